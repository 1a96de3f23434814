"""Word finding by supervised NMF: acoustic patterns, and the labels that they stand for.

Section numbers are those of the ALADIN paper. Training factorises [V0; V1] ≈ [W0; W1] H, where V0 holds each
demonstration's labels and V1 its histogram. A new command's labels are scored by a = W0 h, with v1 ≈ W1 h.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ownwords.frames import Frame
from ownwords.personal.nmf.factorise import divergence, explain, factorise
from ownwords.personal.nmf.hac import NO_PAIR, Floats, Pairs, histograms

PATTERNS_PER_LABEL = 2
GARBAGE_PATTERNS = 15
ITERATIONS = 100
SMALL = 1e-5
"""The most that section 3.2 gives, at the start, to an entry that the labels say should be zero."""
DECODING_ITERATIONS = 30
"""With W fixed the problem is convex, and the ranking of labels has settled by then."""
SMOOTHING = 0.1
"""The weight that each pattern spreads evenly, since a few takes of a word show few of its co-occurrences."""
BIN = 4
"""Steps that decoding takes together: 40 ms."""
WHOLE = ""
"""Stands for the slot and the value in the label of a frame that has no slots filled."""


class SlotValue(NamedTuple):
    frame: str
    slot: str
    value: str


def labels_of(frame: Frame) -> list[SlotValue]:
    return [SlotValue(frame.name, *pair) for pair in frame.slots.items() or [(WHOLE, WHOLE)]]


@dataclass(frozen=True)
class Activations:
    """`curves` (bins, labels) is the paper's a, spread over the moments whose sounds gave rise to it.

    `familiarity` is how well the patterns explain the clip, in nats per co-occurrence.
    """

    curves: Floats
    familiarity: float


@dataclass(frozen=True)
class Patterns:
    """`w0` is (labels, patterns). `w1` is (co-occurrences, patterns), and its columns sum to 1."""

    labels: tuple[SlotValue, ...]
    w0: Floats
    w1: sparse.csr_array
    heard: NDArray[np.bool_]
    """(co-occurrences,): those that any demonstration has."""

    @cached_property
    def columns(self) -> dict[tuple[str, str], dict[str, int]]:
        """Each label's place in `labels`: by frame and slot, then by value."""
        columns: dict[tuple[str, str], dict[str, int]] = {}
        for column, label in enumerate(self.labels):
            columns.setdefault((label.frame, label.slot), {})[label.value] = column
        return columns

    def column(self, label: SlotValue) -> int | None:
        return self.columns.get((label.frame, label.slot), {}).get(label.value)

    def activations(self, pairs: Pairs) -> Activations:
        """Find h for the whole clip, then share each co-occurrence among the patterns that explain it."""
        steps, lags = np.nonzero((pairs != NO_PAIR) & self.heard[pairs])
        curves = np.zeros((len(pairs) // BIN + 1, len(self.labels)), np.float32)
        if not len(steps):
            return Activations(curves, 0.0)
        rows, which, counts = np.unique(pairs[steps, lags], return_inverse=True, return_counts=True)
        floor = np.float32(SMOOTHING / np.count_nonzero(self.heard))
        w = (1 - SMOOTHING) * self.w1[rows].toarray() + floor
        h = explain(counts.astype(np.float32), w, DECODING_ITERATIONS)
        expected = w @ h
        in_bin = sparse.csr_array((1 / expected[which], (steps // BIN, which)), (len(curves), len(rows)))
        familiarity = counts @ np.log(expected / (floor * h.sum())) / np.count_nonzero(pairs != NO_PAIR)
        return Activations((in_bin @ w * h) @ self.w0.T, float(familiarity))


@dataclass(frozen=True)
class Problem:
    """V = [V0; V1] without V1's empty rows, which would only stay zero in W. V1's rows are `heard`."""

    labels: tuple[SlotValue, ...]
    v: sparse.csr_array
    heard: NDArray[np.bool_]
    scale: float
    """What V1's counts were multiplied by, so that V0 and V1 weigh the same."""

    @staticmethod
    def of(clips: Sequence[Pairs], frames: Sequence[Frame]) -> Problem:
        labels = tuple(sorted({label for frame in frames for label in labels_of(frame)}))
        rows = {label: row for row, label in enumerate(labels)}
        v0 = np.zeros((len(labels), len(frames)), np.float32)
        for column, frame in enumerate(frames):
            v0[[rows[label] for label in labels_of(frame)], column] = 1
        v1 = histograms(clips)
        heard = np.diff(v1.indptr) > 0
        scale = float(v0.sum() / v1.sum())
        return Problem(labels, sparse.vstack([sparse.csr_array(v0), v1[heard] * scale], "csr"), heard, scale)

    def start(self, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """W and H as section 3.2 initialises them: each label's two patterns first, then the garbage."""
        labels, (rows, clips) = len(self.labels), self.v.shape
        tied = PATTERNS_PER_LABEL * labels
        w = rng.random((rows, tied + GARBAGE_PATTERNS), np.float32)
        h = rng.random((tied + GARBAGE_PATTERNS, clips), np.float32)
        w[:labels, :tied] = np.maximum(np.tile(np.eye(labels), PATTERNS_PER_LABEL), SMALL * w[:labels, :tied])
        h[:tied] = np.maximum(np.tile(self.v[:labels].toarray(), (PATTERNS_PER_LABEL, 1)), SMALL * h[:tied])
        return w, h

    def solve(self, rng: np.random.Generator, restarts: int = 1) -> Patterns:
        """Factorise from `restarts` random starts, and keep the result with the least divergence."""
        attempts = (factorise(self.v, *self.start(rng), ITERATIONS) for _ in range(restarts))
        w, _ = min(attempts, key=lambda attempt: divergence(self.v, *attempt) if restarts > 1 else 0)
        w0, w1 = np.split(w / w.sum(0), [len(self.labels)])
        # As in Lee and Seung, whole columns sum to 1, so a pattern with hardly any sound cannot score without
        # bound. A typical one is half label and half sound; this factor gives a label said once about 1.
        w0 *= 2 * self.scale
        w1 /= w1.sum(0)
        # Nearly all of W1 ends far below what smoothing adds to it, and need not be kept.
        rows, patterns = np.nonzero(w1 > 0.01 * SMOOTHING / len(w1))
        places = np.flatnonzero(self.heard)[rows], patterns
        kept = sparse.csr_array((w1[rows, patterns], places), (len(self.heard), w1.shape[1]))
        return Patterns(self.labels, w0, kept, self.heard)
