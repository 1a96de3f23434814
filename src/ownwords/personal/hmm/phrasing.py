"""The induced grammar: which slots this user says, and in what order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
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
ALWAYS = 0.85
"""A slot said this often was more likely missed by us than left out by the user."""


@dataclass(frozen=True)
class Phrasings:
    """How many demonstrations use each order of slots, fill each slot, say it, and miss a word for it."""

    counts: Counter[Order]
    filled: Counter[str]
    said: Counter[str]
    missed: Counter[str]

    @staticmethod
    def of(clips: Sequence[Clip], strict: bool = False) -> Phrasings:
        """`strict` takes no word order from a clip in which a word could belong to either of two slots."""
        demonstrated = Counter(label.meaning for clip in clips for label in clip.labels)
        phrasings = Phrasings(
            Counter(),
            Counter(label.slot for clip in clips for label in clip.labels),
            Counter(span.label.slot for clip in clips for span in clip.spans),
            Counter(
                label.slot for clip in clips for label in clip.unsaid() if demonstrated[label.meaning] > 1
            ),
        )
        for clip in clips:
            unsaid, meanings = clip.unsaid(), {span.label.meaning for span in clip.spans}
            unclear = strict and any(label.meaning in meanings for label in unsaid)
            if clip.spans and not unclear and all(phrasings.rate(label.slot) < ALWAYS for label in unsaid):
                phrasings.counts[clip.pattern, tuple(span.label.slot for span in clip.spans)] += 1
        return phrasings

    def __add__(self, other: Phrasings) -> Phrasings:
        return Phrasings(
            self.counts + other.counts,
            self.filled + other.filled,
            self.said + other.said,
            self.missed + other.missed,
        )

    def rate(self, slot: str) -> float:
        """How often the user says a slot that the action fills. A value demonstrated once proves nothing."""
        return self.said[slot] / (self.said[slot] + self.missed[slot] + 1)

    @cached_property
    def _pairs(self) -> Counter[tuple[str | None, str, str]]:
        """How often each slot follows each other, in each pattern and (None) in all."""
        pairs: Counter[tuple[str | None, str, str]] = Counter()
        for (pattern, slots), count in self.counts.items():
            for before, after in pairwise((EDGE, *slots, EDGE)):
                pairs[pattern, before, after] += count
                pairs[None, before, after] += count
        return pairs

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

    def required(self, pattern: str) -> set[str]:
        """The slots that the user has said in every order of a pattern."""
        orders = [set(slots) for owner, slots in self.counts if owner == pattern]
        return set.intersection(*orders) if orders else set()

    def continues(self, pattern: str, slots: tuple[str, ...]) -> bool:
        """Whether the user has been heard to go on after `slots`, or never to stop there."""
        last = slots[-1]
        following = {after for (owner, before, after) in self._pairs if (owner, before) == (pattern, last)}
        stops = self._pairs[pattern, last, EDGE]
        return sum(self._pairs[pattern, last, s] for s in following - {EDGE, *slots}) >= 0.05 * stops


def _rows_to_one(counts: Floats) -> Floats:
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))
