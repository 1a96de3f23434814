"""Induce slot-order rules from the activations of demonstrations that the patterns were not trained on.

On its own training data the factorisation fits every label, said or not, so only held-out demonstrations
show which slots are said, and when.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from statistics import fmean, median, stdev

import numpy as np
from scipy import ndimage

from ownwords.frames import Frame
from ownwords.personal.nmf.decoding import NAT, Trellis
from ownwords.personal.nmf.hac import Floats
from ownwords.personal.nmf.patterns import WHOLE, Patterns, labels_of
from ownwords.personal.nmf.rules import Rule

WORD_BINS = 8
"""About a short word: 320 ms."""
LEAST_TRIALS = 30
"""With fewer held-out demonstrations of a slot than this, it is taken to be said."""
SIGNIFICANT = 1.645
"""Standard errors above chance: a one-sided test at 5%."""


@dataclass(frozen=True)
class Sighting:
    """One slot of one demonstration.

    The true value's activation is highest around bin `when`, where a word's length holds `peak` of it.
    `share` is its part of what all the slot's values have.
    """

    when: int
    peak: float
    share: float


@dataclass(frozen=True)
class Observation:
    """A demonstration's action, and each slot whose value was known: its curve (bins,) and its sighting."""

    action: Frame
    curves: dict[str, Floats]
    sightings: dict[str, Sighting]

    @staticmethod
    def of(action: Frame, curves: Floats, patterns: Patterns) -> Observation:
        evidence = Observation(action, {}, {})
        for label in labels_of(action):
            if label.slot != WHOLE and (column := patterns.column(label)) is not None:
                own = evidence.curves[label.slot] = curves[:, column]
                word = WORD_BINS * ndimage.uniform_filter1d(own, WORD_BINS, mode="constant")
                rivals = curves[:, list(patterns.columns[label.frame, label.slot].values())].sum()
                share = float(own.sum() / rivals) if rivals else 0.0
                evidence.sightings[label.slot] = Sighting(int(word.argmax()), float(word.max()), share)
        return evidence

    def score(self, order: tuple[str, ...]) -> float:
        """The activation that the true values collect when they are said in this order."""
        if not (slots := [slot for slot in order if slot in self.curves]):
            return 0.0
        name, values = self.action.name, self.action.slots
        columns = {(name, slot): {values[slot]: column} for column, slot in enumerate(slots)}
        path = Trellis(np.column_stack([self.curves[slot] for slot in slots]), columns).path(name, slots)
        return (path and path.score(values)) or 0.0


def induce_rules(demonstrations: Sequence[Observation]) -> list[Rule]:
    by_frame: defaultdict[str, list[Observation]] = defaultdict(list)
    for evidence in demonstrations:
        by_frame[evidence.action.name].append(evidence)
    return [
        Rule(frame, order, count)
        for frame, group in by_frame.items()
        for order, count in Counter(_orders(group, _said_slots(group))).most_common()
    ]


def _said_slots(group: Sequence[Observation]) -> set[str]:
    """A slot is said if its values are told apart better than by chance, or if it has a clear word.

    A faint word looks just like none. So a slot that every action has is kept whatever the evidence: an
    unsure guess at it leads to a question, where leaving it out could lead to a confident half of a command.
    """
    slots = {slot for evidence in group for slot in evidence.action.slots}
    seen = {slot: [e for e in group if slot in e.sightings] for slot in slots}
    peaks = {slot: fmean(e.sightings[slot].peak for e in some) for slot, some in seen.items() if some}

    def said(slot: str) -> bool:
        if all(slot in evidence.action.slots for evidence in group):
            return True
        if len(seen[slot]) < LEAST_TRIALS or peaks[slot] >= median(peaks.values()):
            return True
        values = Counter(e.action.slots[slot] for e in seen[slot])
        lifts = [e.sightings[slot].share - values[e.action.slots[slot]] / values.total() for e in seen[slot]]
        return fmean(lifts) > SIGNIFICANT * stdev(lifts) / math.sqrt(len(lifts)) + 1e-6

    return set(filter(said, slots))


def _orders(group: Sequence[Observation], said: set[str]) -> list[tuple[str, ...]]:
    """Each demonstration's order: the speaker's usual one, unless its own sounds outweigh the habit."""
    leads: defaultdict[tuple[str, str], float] = defaultdict(float)
    for evidence in group:
        for (a, first), (b, second) in permutations(evidence.sightings.items(), 2):
            leads[a, b] += np.sign(second.when - first.when) * min(first.peak, second.peak)

    def usual(evidence: Observation) -> tuple[str, ...]:
        slots = [slot for slot in evidence.action.slots if slot in said] or list(evidence.action.slots)
        return tuple(sorted(slots, key=lambda a: (-sum(np.sign(leads[a, b]) for b in slots), a)))

    orders = [usual(evidence) for evidence in group]
    counts = Counter(orders)
    for index, evidence in enumerate(group):
        habit = orders[index]
        if not set(habit) <= evidence.sightings.keys():
            continue
        counts[habit] -= 1
        own = tuple(sorted(habit, key=lambda slot: evidence.sightings[slot].when))
        rivals = dict.fromkeys([habit, own, *(order for order in +counts if set(order) == set(habit))])
        unheard = 1 / math.factorial(len(habit))  # One demonstration's worth, spread over every order.
        scores = {order: evidence.score(order) + NAT * math.log(counts[order] + unheard) for order in rivals}
        orders[index] = max(scores, key=scores.__getitem__)
        counts[orders[index]] += 1
    return orders
