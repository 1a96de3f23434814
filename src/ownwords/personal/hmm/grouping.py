"""Sort takes into words by how alike they sound."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import compress

import numpy as np

from ownwords.personal.hmm.clips import WHOLE, Clip, Span, Take
from ownwords.personal.hmm.search import likeness
from ownwords.personal.hmm.space import Floats
from ownwords.personal.hmm.usage import NEW

ALIKE = 0.35
"""Two takes with one meaning are of one word if they match by this share of the level."""
MOST_COMPARED = 48
"""Takes compared pair by pair. Older ones find their word in the next round of training."""


def name_words(
    takes: Iterable[tuple[Hashable, Clip, Span]], level: float, numbers: Iterator[int], fewest: int
) -> None:
    """Make a word of each `fewest` or more takes that mean the same and sound alike, and add their spans."""
    meanings: dict[Hashable, list[Take]] = defaultdict(list)
    for meaning, clip, span in takes:
        meanings[meaning].append((clip, span))
    for same in meanings.values():
        for members in _groups(same[-MOST_COMPARED:], ALIKE * level):
            word = next(numbers)
            for clip, span in members if len(members) >= fewest else ():
                span.word = word
                clip.add(span)


def name_whole_commands(clips: Iterable[Clip], level: float, numbers: Iterator[int]) -> None:
    """A command that has no parts, and fits no known word, is a word from end to end."""
    unnamed = [clip for clip in clips if clip.pattern == WHOLE and not clip.spans]
    takes = [(clip.labels, clip, Span.even(clip.labels[0], NEW, 0, len(clip.steps))) for clip in unnamed]
    name_words(takes, level, numbers, fewest=1)


def _groups(takes: Sequence[Take], alike: float) -> Iterator[list[Take]]:
    """Gather the takes that are `alike` the most central one, then do the same with the rest."""
    scores = _likeness(takes)
    left = np.ones(len(takes), bool)
    while left.any():
        support = (np.maximum(scores - alike, 0) * left).sum(axis=1) * left
        members = left & (scores[support.argmax()] >= alike)
        yield list(compress(takes, members))
        left &= ~members


def _likeness(takes: Sequence[Take]) -> Floats:
    stretches = [clip.steps[span.start : span.end] for clip, span in takes]
    steps = np.concatenate(stretches)
    return likeness(steps @ steps.T, np.cumsum([0, *map(len, stretches)]))
