"""Points on learning curves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

TITLES = {
    "slot_accuracy": "slot acc.",
    "slot_f": "slot F",
    "chunk_f": "chunk F",
    "tagger_f": "tagger F",
    "baseline_f": "focus word F",
    "whole": "whole",
    "n_best": "n-best",
    "among_candidates": "among legal",
    "acted_rightly": "acted rightly",
    "acted_wrongly": "acted wrongly",
    "false_accepts": "false accepts",
}
"""Every score, in the order shown."""


@dataclass(frozen=True)
class Point:
    """The scores after learning from `size` commands. The mean over speakers has no `speaker`."""

    speaker: str | None
    size: int
    scores: Mapping[str, float | None]

    def to_json(self) -> dict[str, object]:
        scores = {name: None if value is None else round(value, 2) for name, value in self.scores.items()}
        return {"speaker": self.speaker, "size": self.size, **scores}


def means(points: Sequence[Point]) -> list[Point]:
    """The mean over two or more speakers, at each size that they all reach."""
    speakers = len({point.speaker for point in points})
    averaged = []
    for size in sorted({point.size for point in points}):
        if len(group := [point.scores for point in points if point.size == size]) == speakers > 1:
            known = {name: [v for scores in group if (v := scores[name]) is not None] for name in group[0]}
            averaged.append(Point(None, size, {name: fmean(v) if v else None for name, v in known.items()}))
    return averaged


def measured(points: Sequence[Point]) -> list[str]:
    """The scores that any point has."""
    return [name for name in TITLES if any(point.scores.get(name) is not None for point in points)]
