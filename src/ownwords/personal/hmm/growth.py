"""Give a word the rest of itself, when only a piece of it was found and the fillers have learnt the rest."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ownwords.personal.hmm.clips import Clip, Span
from ownwords.personal.hmm.space import QUIET_DB
from ownwords.personal.hmm.vocabulary import Vocabulary

FAITHFUL = 0.7
"""A filler is part of a word if this share of it lies beside the word..."""
COMMON = 0.3
"""...in at least this share of the word's takes. One sound is often split among several fillers."""
REACH = 15
"""Steps looked at on each side: a long word."""
HOLE = 2
"""Other steps that may lie among those that are taken in."""


def grow(vocabulary: Vocabulary, clips: Sequence[Clip]) -> None:
    fillers = {clip: vocabulary.nearest_fillers(clip.steps) for clip in clips}
    everywhere: Counter[int] = Counter()
    beside: Counter[tuple[int, int, int]] = Counter()
    takes_beside: Counter[tuple[int, int, int]] = Counter()
    for clip in clips:
        everywhere.update(fillers[clip][clip.unclaimed()].tolist())
        for span, side, steps in _margins(clip):
            found = [(span.word, side, filler) for filler in fillers[clip][steps].tolist()]
            beside.update(found)
            takes_beside.update(set(found))
    own = {
        (word, side, filler)
        for (word, side, filler), count in beside.items()
        if count >= FAITHFUL * everywhere[filler]
        and takes_beside[word, side, filler] >= max(3, COMMON * vocabulary.words[word].takes)
    }
    for clip in clips:
        for span, side, steps in _margins(clip):
            taken = 0
            for distance, step in enumerate(steps, 1):
                if distance - taken > HOLE + 1:
                    break
                if (span.word, side, fillers[clip][step]) in own and clip.decibels[step] > QUIET_DB:
                    taken = distance
            if taken:
                start, end = (span.start - taken, span.end) if side < 0 else (span.start, span.end + taken)
                span.start, span.progress = start, Span.even(span.label, span.word, start, end).progress


def _margins(clip: Clip) -> Iterator[tuple[Span, int, list[int]]]:
    """The unclaimed steps on each side (-1 or 1) of each take, nearest first, as they are when asked for."""
    for i, span in enumerate(clip.spans):
        before = clip.spans[i - 1].end if i else 0
        yield span, -1, list(range(span.start - 1, before - 1, -1))[:REACH]
        after = clip.spans[i + 1].start if i + 1 < len(clip.spans) else len(clip.steps)
        yield span, 1, list(range(span.end, after))[:REACH]
