"""One clip before one recogniser, with what was really said."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ownwords.frames import Frame, Hearing, Samples
from training.scenes import sound

FOLDS = 4
"""Each has its own speakers and its own one of the corpora's rooms."""


@dataclass(frozen=True)
class Trial:
    """`said` is command, unknown, sentence, background or stranger. `right` marks each of the raw
    `shares`."""

    fold: int
    task: str
    profile: str
    scene: str
    said: str
    evidence: Mapping[str, float]
    shares: tuple[float, ...]
    right: tuple[bool, ...]


@dataclass(frozen=True)
class Line:
    """A clip. `spoken` gives the values that each slot that was said can have."""

    samples: Samples
    frame: Frame | None
    spoken: Mapping[str, list[str]] = field(default_factory=dict)
    candidates: tuple[Frame, ...] = ()

    def is_meant(self, frame: Frame, chosen: bool = False) -> bool:
        """A reading that was `chosen` from the candidates also has slots that were not said."""
        if self.frame is None or frame.name != self.frame.name:
            return False
        agrees = all(frame.slots.get(slot) in values for slot, values in self.spoken.items())
        return agrees and (chosen or len(frame.slots) == len(self.spoken))


def lines(folder: Path, split: str) -> list[Line]:
    found = []
    for row in map(json.loads, (folder / f"{split}.jsonl").read_text("utf-8").splitlines()):
        spoken = row.get("spoken", {slot: [value] for slot, value in row["slots"].items()})
        candidates = tuple(Frame(each["frame"], each["slots"]) for each in row.get("candidates", ()))
        frame = row["frame"] and Frame(row["frame"], row["slots"])
        found.append(Line(sound(folder / row["audio"]), frame, spoken, candidates))
    return found


def shares(hearing: Hearing) -> tuple[float, ...]:
    return tuple(reading.confidence for reading in hearing.readings)
