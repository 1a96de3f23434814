"""Frame decoding: a Viterbi path through the label activations for each slot-order rule."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from ownwords.frames import Frame
from ownwords.personal.nmf.hac import Floats
from ownwords.personal.nmf.patterns import WHOLE, Patterns
from ownwords.personal.nmf.rules import Rule, log_priors

ELSEWHERE = 1 / 3
"""What a label's activation counts for outside its own turn: a pattern also holds its neighbours' sounds."""
SLOT_COST = 0.02
"""The activation that a word must bring to be worth having, or else the longest rule would always win."""
NAT = 0.05
"""The activation that is worth as much as one nat of a rule's prior."""

type Scores = NDArray[np.float64]


@dataclass(frozen=True)
class SlotSpan:
    """The bins from `first` up to `stop`, in which a slot is said, and what each value scores there."""

    slot: str
    first: int
    stop: int
    scores: Mapping[str, float]

    @property
    def best(self) -> str:
        return max(self.scores, key=self.scores.__getitem__)


@dataclass(frozen=True)
class Path:
    """The best way through one rule. A reading scores `base` plus each turn's score for its value."""

    frame: str
    turns: tuple[SlotSpan, ...]
    base: float

    def score(self, values: Mapping[str, str]) -> float | None:
        """None if `values` lacks a slot that this rule says. A value never demonstrated has no activation."""
        values = {WHOLE: WHOLE, **values}
        if any(turn.slot not in values for turn in self.turns):
            return None
        return self.base + sum(turn.scores.get(values[turn.slot], 0.0) for turn in self.turns)

    def readings(self, count: int) -> list[tuple[Frame, float]]:
        """The `count` best choices of a value for each turn."""
        beam: list[tuple[dict[str, str], float]] = [({}, self.base)]
        for turn in self.turns:
            best = nlargest(count, turn.scores.items(), key=itemgetter(1))
            longer = [(slots | {turn.slot: value}, a + b) for slots, a in beam for value, b in best]
            beam = nlargest(count, longer, key=itemgetter(1))
        return [(Frame(self.frame, {} if WHOLE in slots else slots), score) for slots, score in beam]


class Trellis:
    """One clip's Viterbi search. Rules that begin with the same slots share that part of the work."""

    def __init__(self, curves: Floats, columns: Mapping[tuple[str, str], Mapping[str, int]]) -> None:
        """`curves` is (bins, labels), and `columns` lists the labels that each frame's slot may take."""
        self._columns = columns
        self._before = np.vstack([np.zeros(curves.shape[1]), curves.cumsum(0, np.float64)])
        self._lattice: dict[tuple[str, ...], tuple[Scores, Scores]] = {}

    def path(self, frame: str, slots: Sequence[str], prior: float = 0.0) -> Path | None:
        """None if a slot has no labels, or the clip is too short to give each slot a bin."""
        slots = slots or (WHOLE,)
        stop = len(self._before) - 1
        if len(slots) > stop or any((frame, slot) not in self._columns for slot in slots):
            return None
        turns: list[SlotSpan] = []
        for said in range(len(slots), 0, -1):
            entering, leaving = self._extend(frame, *slots[:said])
            first = int(entering[:stop, leaving[stop].argmax()].argmax())
            labels = self._columns[frame, slots[said - 1]]
            before = self._before[np.ix_([first, stop, -1], list(labels.values()))]
            scores = (1 - ELSEWHERE) * (before[1] - before[0]) + ELSEWHERE * before[2]
            turns.insert(
                0, SlotSpan(slots[said - 1], first, stop, dict(zip(labels, scores.tolist(), strict=True)))
            )
            stop = first
        return Path(frame, tuple(turns), NAT * prior - SLOT_COST * len(turns))

    def _extend(self, frame: str, *slots: str) -> tuple[Scores, Scores]:
        """For the last of `slots`: the scores of entering and of leaving each value, both (bins + 1, values).

        A turn collects a difference of running sums, so the best entry before each exit is a running maximum.
        """
        if (key := (frame, *slots)) not in self._lattice:
            before = self._before[:, list(self._columns[frame, slots[-1]].values())]
            so_far = self._extend(frame, *slots[:-1])[1].max(1, keepdims=True) if slots[1:] else 0.0
            entering = so_far - (1 - ELSEWHERE) * before
            leaving = np.full_like(entering, -np.inf)
            leaving[1:] = np.maximum.accumulate(entering)[:-1] + (1 - ELSEWHERE) * before[1:]
            self._lattice[key] = entering, leaving + ELSEWHERE * before[-1]
        return self._lattice[key]


def decode(curves: Floats, patterns: Patterns, rules: Sequence[Rule]) -> Iterator[Path]:
    """The best path of every rule that has one."""
    trellis = Trellis(curves, patterns.columns)
    for rule, prior in zip(rules, log_priors(rules), strict=True):
        if path := trellis.path(rule.frame, rule.slots, prior):
            yield path
