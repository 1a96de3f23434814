"""Find words that are really the same word."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from ownwords.personal.hmm.clips import WHOLE, Clip, Meaning
from ownwords.personal.hmm.parser import Parser
from ownwords.personal.hmm.search import NEVER, best_path
from ownwords.personal.hmm.significance import Detection
from ownwords.personal.hmm.space import Floats

SAME, TOLD_APART = 0.9, 0.8
"""Words for different values are one if each fits the other's takes this well, relative to its own, and
fewer than this share of takes prefer their own."""
REDUNDANT = 0.7
"""Words for one value need fit each other only this well: little is lost by joining them."""
SYNONYMS = 0.3
"""Words are for one value if this share of their takes have the same meanings."""


def find_duplicates(
    parser: Parser, clips: Sequence[Clip], heard: dict[Clip, list[Detection]]
) -> tuple[dict[int, int], set[int]]:
    """Words that are another under a second meaning ("red" for hearts and diamonds), and needless ones."""
    words = parser.vocabulary.words
    fits = _cross_fits(parser, clips, _rivals(parser, clips, heard))
    joined: dict[int, int] = {}
    redundant = set()

    def root(word: int) -> int:
        return root(joined[word]) if word in joined else word

    for (a, b), there in fits.items():
        if (words[a].takes, a) > (words[b].takes, b) or (b, a) not in fits:
            continue
        back = fits[b, a]
        own, other = there.mean(axis=0) + back.mean(axis=0)
        told_apart = ((there[:, 0] > there[:, 1]).mean() + (back[:, 0] > back[:, 1]).mean()) / 2
        synonyms = _overlap(words[a].meanings, words[b].meanings) >= SYNONYMS
        if other >= REDUNDANT * own if synonyms else other >= SAME * own and told_apart < TOLD_APART:
            if root(a) != root(b):
                joined[root(a)] = root(b)
        elif (
            words[a].meanings.keys() <= words[b].meanings.keys()
            and there[:, 1].mean() >= REDUNDANT * parser.level
        ):
            redundant.add(a)
    return {word: root(word) for word in joined}, redundant - joined.keys() - set(joined.values())


def _overlap(one: Counter[Meaning], other: Counter[Meaning]) -> float:
    return sum(min(takes / one.total(), other[meaning] / other.total()) for meaning, takes in one.items())


def _rivals(parser: Parser, clips: Sequence[Clip], heard: dict[Clip, list[Detection]]) -> dict[int, set[int]]:
    """For each word, those that share a meaning with it or have been mistaken for it."""
    rivals: dict[int, set[int]] = defaultdict(set)
    for (kind, _), words in parser.words_for.items():
        for word in words if kind != WHOLE and len(words) > 1 else ():
            rivals[word] |= words.keys() - {word}
    for clip in clips:
        for span in clip.spans:
            for kind, hit in heard[clip]:
                overlap = min(span.end, hit.end) - max(span.start, hit.start)
                if hit.word != span.word and kind == span.label.kind and 2 * overlap > len(span.progress):
                    rivals[span.word].add(hit.word)
                    rivals[hit.word].add(span.word)
    return rivals


def _cross_fits(
    parser: Parser, clips: Sequence[Clip], rivals: dict[int, set[int]]
) -> dict[tuple[int, int], Floats]:
    """For each word and rival, how well the word and the rival fit each of the word's takes (takes, 2)."""
    vocabulary = parser.vocabulary
    fits: dict[tuple[int, int], list[tuple[float, float]]] = defaultdict(list)
    for clip in clips:
        spans = [span for span in clip.spans if span.word in rivals and vocabulary.takes(span.word, clip.key)]
        scores = vocabulary.scores(clip.steps, clip.key) if spans else clip.steps
        for span in spans:
            near = scores[max(0, span.start - 1) : span.end + 1]
            own = _fit(near[:, vocabulary.columns(span.word)], parser.level)
            for rival in rivals[span.word]:
                fits[span.word, rival].append((own, _fit(near[:, vocabulary.columns(rival)], parser.level)))
    return {pair: np.array(found, np.float32) for pair, found in fits.items()}


def _fit(scores: Floats, level: float) -> float:
    """A word's mean cosine, `scores` (steps, states), on the part of a take that it matches best."""
    gaps = np.full(len(scores), 0.4 * level, np.float32)
    entries = np.array([[1, 0, scores.shape[1]]], np.int32)
    once = np.array([[NEVER / 2, 0], [0, 0]], np.float32)
    score, found = best_path(np.ascontiguousarray(scores), gaps, entries, np.zeros(1, np.float32), once)
    return float(gaps[0] + score / (found[0, 2] - found[0, 1])) if len(found) else 0.0
