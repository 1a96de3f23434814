"""The induced grammar: which slots this user says, and in what order."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from ownwords.personal.hmm.clips import Clip
from ownwords.personal.hmm.space import Floats

Order = tuple[str, tuple[str, ...]]
"""A pattern, and the slots said in it."""

EDGE = "\0edge"
BORROWED = 1.0
"""The word order of all frames together counts as this many demonstrations of each."""
UNHEARD = 0.1
"""And this many are spread over every order, so that none is impossible."""


class Phrasings:
    """How many demonstrations use each order of slots."""

    def __init__(self, counts: Counter[Order], missed: Counter[str]) -> None:
        self.counts, self.missed = counts, missed
        self._pairs: Counter[tuple[str | None, str, str]] = Counter()
        self.said: Counter[str] = Counter()
        for (pattern, slots), count in counts.items():
            self.said.update(dict.fromkeys(slots, count))
            for before, after in pairwise((EDGE, *slots, EDGE)):
                self._pairs[pattern, before, after] += count
                self._pairs[None, before, after] += count

    @staticmethod
    def of(clips: Sequence[Clip]) -> "Phrasings":
        demonstrated = Counter(label.meaning for clip in clips for label in clip.labels)
        missed = (label.slot for clip in clips for label in clip.unsaid() if demonstrated[label.meaning] > 1)
        orders = ((clip.pattern, tuple(span.label.slot for span in clip.spans)) for clip in clips if clip.spans)
        return Phrasings(Counter(orders), Counter(missed))

    def __add__(self, other: "Phrasings") -> "Phrasings":
        return Phrasings(self.counts + other.counts, self.missed + other.missed)

    def rate(self, slot: str) -> float:
        """How often the user says a slot that the action fills."""
        return self.said[slot] / (self.said[slot] + self.missed[slot] + 1)

    def transitions(self, pattern: str, slots: Sequence[str], doubt: float = 0.0) -> Floats:
        """Log probabilities of each slot after each other, (slots + 1, slots + 1), with the ends at 0.

        `doubt` is the share of probability spread evenly, while the orders are still being found.
        """
        nodes = (EDGE, *slots)
        own, pooled = (
            np.array([[self._pairs[owner, before, after] for after in nodes] for before in nodes], float)
            for owner in (pattern, None)
        )
        used = np.array([self.counts.total(), *(self.said[slot] for slot in slots)]) + UNHEARD
        counts = own + BORROWED * _rows_to_one(pooled + used / used.sum()) + UNHEARD * used / used.sum()
        return np.log((1 - doubt) * _rows_to_one(counts) + doubt / len(nodes)).astype(np.float32)

    def continues(self, pattern: str, slots: tuple[str, ...]) -> bool:
        """Whether the user has been heard to go on after `slots`, or never to stop there."""
        last = slots[-1]
        following = {after for (owner, before, after) in self._pairs if (owner, before) == (pattern, last)}
        stops = self._pairs[pattern, last, EDGE]
        return sum(self._pairs[pattern, last, s] for s in following - {EDGE, *slots}) >= 0.05 * stops


def _rows_to_one(counts: Floats) -> Floats:
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))
