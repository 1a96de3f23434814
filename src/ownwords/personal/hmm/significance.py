"""A word is kept only if it predicts its meaning in demonstrations that it was not trained on."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from math import log
from typing import NamedTuple

import numpy as np

from ownwords.personal.hmm.chance import Chance
from ownwords.personal.hmm.clips import Clip, Label, Meaning, Span
from ownwords.personal.hmm.parser import Hit

RELIABLE = 0.9
"""How often a real word, when heard, is taken to agree with the action."""
SIGNIFICANT = 3.0
"""Log odds, against chance, at which a word or a whole type is believed."""
REFUTED = -2.5
"""The main word of a value, in a type that is believed, stays until its log odds fall to this."""


class Detection(NamedTuple):
    kind: str
    hit: Hit


Sense = tuple[int, str]
"""A word, in one type."""


class Tally:
    """Where each word was heard, and how well that agrees with the actions."""

    def __init__(self, clips: Sequence[Clip], heard: dict[Clip, list[Detection]]) -> None:
        self._demonstrated = Counter(label.meaning for clip in clips for label in clip.labels)
        self._chance = Chance(clips)
        self.hits: dict[Sense, list[tuple[Clip, Hit, Label | None]]] = defaultdict(list)
        """Each hit, with the action's label for the slot in which it was heard."""
        for clip in clips:
            labels = {label.slot: label for label in clip.labels}
            for kind, hit in heard[clip]:
                self.hits[hit.word, kind].append((clip, hit, labels.get(hit.slot)))

    def odds(self, sense: Sense, values: Collection[str]) -> float:
        """Log odds that a word means `values`, rather than agreeing with the actions by chance."""
        total = 0.0
        for clip, hit, label in self.hits[sense]:
            chance = min(0.95, max(0.03, self._chance.of(clip, hit.slot, values)))
            if label and label.value in values:
                total += log(RELIABLE / chance)
            elif not label or self._demonstrated[label.meaning] > 1:  # or else no word could have been right
                total += min(0, log((1 - RELIABLE) / (1 - chance)))
        return total


def idle_senses(clips: Sequence[Clip], tally: Tally) -> set[Sense]:
    """The words that do not predict their meaning better than chance does."""
    values: dict[Sense, Counter[str]] = defaultdict(Counter)
    for span in (span for clip in clips for span in clip.spans):
        values[span.word, span.label.kind][span.label.value] += 1
    odds = {sense: tally.odds(sense, covered) for sense, covered in values.items()}
    by_kind: dict[str, float] = defaultdict(float)
    most: Counter[Meaning] = Counter()
    for (word, kind), covered in values.items():
        by_kind[kind] += max(odds[word, kind], 2 * REFUTED)
        for value, takes in covered.items():
            most[kind, value] = max(most[kind, value], takes)
    idle = set()
    for (word, kind), covered in values.items():
        main = len(covered) == 1 and all(takes == most[kind, value] for value, takes in covered.items())
        if odds[word, kind] < (REFUTED if main and by_kind[kind] > SIGNIFICANT else SIGNIFICANT):
            idle.add((word, kind))
    return idle


def broaden(sense: Sense, tally: Tally, kept: bool) -> None:
    """Give a word the further values that it predicts, as "red" does diamonds as well as hearts.

    That may also bring back a word that was dropped because it predicted too little of one value alone.
    """
    hits = [(clip, hit, label) for clip, hit, label in tally.hits[sense] if label]
    common = [value for value, count in Counter(label.value for *_, label in hits).most_common() if count > 2]
    sets = [common[:size] for size in range(1, len(common) + 1)]
    if kept and len(sets) < 2:
        return
    # Having picked the values to suit the hits, we ask for more proof than usual.
    proven = [values for values in sets if tally.odds(sense, values) >= 2 * SIGNIFICANT]
    values = max(proven, key=lambda values: tally.odds(sense, values), default=[])
    for clip, hit, label in hits:
        if (
            label.value in values
            and label in clip.unsaid()
            and clip.unclaimed()[hit.start : hit.end].mean() > 0.7
        ):
            free = hit.start + np.flatnonzero(clip.unclaimed()[hit.start : hit.end])
            if free[-1] - free[0] < len(free):
                clip.add(Span.even(label, hit.word, int(free[0]), int(free[-1]) + 1))
