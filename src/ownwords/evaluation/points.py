"""Points on learning curves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from ownwords.evaluation.intervals import Interval, across_speakers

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
    "equal_error": "equal error",
    "never_taught": "never taught",
}
"""Every score, in the order shown."""


@dataclass(frozen=True)
class Point:
    """The scores after learning from `size` commands or takes. A mean over `speakers` has no `speaker`.

    `clips` counts the distinct clips behind each interval. `seeds` holds each seed's `whole`. `group` is a
    column and one of its values.
    """

    speaker: str | None
    size: int
    scores: Mapping[str, float | None]
    intervals: Mapping[str, Interval] = field(default_factory=dict)
    clips: Mapping[str, int] = field(default_factory=dict)
    speakers: int = 1
    seeds: Sequence[float | None] = ()
    group: tuple[str, str] | None = None

    @property
    def subject(self) -> str:
        return self.speaker or (" ".join(self.group) if self.group else "mean of the speakers")

    def to_json(self) -> dict[str, Any]:
        return {
            "speaker": self.speaker,
            "size": self.size,
            **{name: _rounded(value) for name, value in self.scores.items()},
            "intervals": {name: list(map(_rounded, ends)) for name, ends in self.intervals.items()},
            "seeds": list(map(_rounded, self.seeds)),
            "group": self.group and dict([self.group]),
            "speakers": self.speakers,
            "commands": self.clips.get("whole"),
            "non_commands": self.clips.get("false_accepts"),
        }


def means(points: Sequence[Point]) -> list[Point]:
    """The mean over two or more speakers."""
    return [point for point in mean_of(points) if point.speakers > 1]


def mean_of(points: Sequence[Point]) -> list[Point]:
    """At each size that all the speakers reach. Each speaker counts the same."""
    speakers = len({point.speaker for point in points})
    by_size = ([p for p in points if p.size == size] for size in sorted({point.size for point in points}))
    return [_mean(group) for group in by_size if len(group) == speakers]


def _mean(group: Sequence[Point]) -> Point:
    known = {name: [v for p in group if (v := p.scores[name]) is not None] for name in group[0].scores}
    clips = {name: sum(point.clips[name] for point in group) for name in group[0].clips}
    scores = {name: fmean(values) if values else None for name, values in known.items()}
    intervals = {name: across_speakers(known[name], count) for name, count in clips.items() if count}
    return Point(None, group[0].size, scores, intervals, clips, len(group))


def measured(points: Sequence[Point]) -> list[str]:
    """The scores that any point has. `never_taught` only explains the others, so zeros are not shown."""
    found = {name for point in points for name, value in point.scores.items() if value is not None}
    untaught = any(point.scores.get("never_taught") for point in points)
    return [name for name in TITLES if name in found and (untaught or name != "never_taught")]


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 2)
