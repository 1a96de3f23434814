"""One clip before one recogniser, with what was really said."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ownwords.assistant.manifest import Entry, read_manifest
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
    return list(map(_line, read_manifest(folder / f"{split}.jsonl", labelled=True)))


def _line(entry: Entry) -> Line:
    every = {slot: [value] for slot, value in entry.frame.slots.items()} if entry.frame else {}
    return Line(sound(entry.audio), entry.frame, entry.data.get("spoken", every), entry.candidates or ())


def shares(hearing: Hearing) -> tuple[float, ...]:
    return tuple(reading.confidence for reading in hearing.readings)
