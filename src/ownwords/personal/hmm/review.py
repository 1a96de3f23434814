"""Judge words by demonstrations that they were not trained on: join, reinterpret or drop them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np

from ownwords.personal.hmm.clips import FRAME, WHOLE, Clip, Label, Span
from ownwords.personal.hmm.parser import NEW, Hit, Parser
from ownwords.personal.hmm.search import NEVER, best_path
from ownwords.personal.hmm.space import Floats

RELIABLE = 0.8
"""How often a real word, when heard, is taken to agree with the action."""
PROOF = 3.0
"""Log odds, against chance, at which a word or a whole type is believed."""
DISPROOF = -2.5
"""The main word of a value, in a type that is believed, stays until its log odds fall to this."""
SAME = 0.9
"""Words for different values are one if each fits the other's takes this well, relative to its own."""
REDUNDANT = 0.7
"""A value's second word adds nothing if the first fits its takes by this share of the level."""
DEBUG = False


class Heard(NamedTuple):
    kind: str
    hit: Hit


Sense = tuple[int, str]
"""A word, in one type."""


def review(parser: Parser, clips: Sequence[Clip]) -> None:
    """Revise the spans of commands that have parts."""
    heard = {clip: _hear(parser, clip) for clip in clips}
    joined, redundant = _duplicates(parser, clips, heard)
    for clip in clips:
        heard[clip] = [Heard(kind, hit._replace(word=joined.get(hit.word, hit.word))) for kind, hit in heard[clip]]
        clip.spans = [span for span in clip.spans if span.word not in redundant]
        for span in clip.spans:
            span.word = joined.get(span.word, span.word)
    moved = _reinterpret(parser, clips)
    idle = _idle(clips, heard)
    for clip in clips:
        clip.spans = [s for s in clip.spans if s.word in moved or (s.word, s.label.kind) not in idle]


def _hear(parser: Parser, clip: Clip) -> list[Heard]:
    """The words that would be heard in a clip, had it never been demonstrated."""
    lattice = parser.lattice(clip.steps, clip.decibels, clip.key)
    parses = [network.parse(lattice) for network in parser.free if network.pattern != WHOLE]
    best = max(parses, key=lambda parse: parse.score, default=None)
    return [Heard(parser.slots(best.pattern)[h.slot], h) for h in best.hits if h.word != NEW] if best else []


def _duplicates(
    parser: Parser, clips: Sequence[Clip], heard: dict[Clip, list[Heard]]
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
        synonyms = bool(words[a].meanings.keys() & words[b].meanings.keys())
        if other >= REDUNDANT * own if synonyms else other >= SAME * own and told_apart < 0.8:
            if root(a) != root(b):
                joined[root(a)] = root(b)
        elif words[a].meanings.keys() <= words[b].meanings.keys() and there[:, 1].mean() >= REDUNDANT * parser.level:
            redundant.add(a)
    return {word: root(word) for word in joined}, redundant - joined.keys() - set(joined.values())


def _rivals(parser: Parser, clips: Sequence[Clip], heard: dict[Clip, list[Heard]]) -> dict[int, set[int]]:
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


def _cross_fits(parser: Parser, clips: Sequence[Clip], rivals: dict[int, set[int]]) -> dict[tuple[int, int], Floats]:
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
    return float(gaps[0] + (score - gaps.sum()) / (found[0, 2] - found[0, 1])) if len(found) else 0.0


def _reinterpret(parser: Parser, clips: Sequence[Clip]) -> set[int]:
    """Give a word to a slot that is said more often, if that slot lacks a word just where this one is said.

    Labels can go together by accident: in a few games, hearts may always lie on the first foundation.
    """
    takes: dict[int, list[tuple[Clip, Span]]] = defaultdict(list)
    for clip in clips:
        for span in clip.spans:
            takes[span.word].append((clip, span))
    said, moved = parser.phrasings.said, set()
    for word, found in takes.items():
        missing: Counter[Label] = Counter(
            label
            for clip, span in found
            for label in clip.unsaid()
            if label.slot != FRAME and said[label.slot] > said[span.label.slot]
        )
        for label, count in missing.most_common(1):
            if count >= max(3, RELIABLE * len(found)):
                moved.add(word)
                for clip, span in found:
                    if label in clip.unsaid():
                        span.label = label
                    else:
                        clip.spans.remove(span)
    return moved


def _idle(clips: Sequence[Clip], heard: dict[Clip, list[Heard]]) -> set[Sense]:
    """The words that do not predict their meaning better than chance does."""
    values: dict[Sense, Counter[str]] = defaultdict(Counter)
    for span in (span for clip in clips for span in clip.spans):
        values[span.word, span.label.kind][span.label.value] += 1
    odds = _odds(clips, heard, values)
    by_kind: dict[str, float] = defaultdict(float)
    most: Counter[tuple[str, str]] = Counter()
    for (word, kind), covered in values.items():
        by_kind[kind] += max(odds[word, kind], 2 * DISPROOF)
        most |= Counter({(kind, value): takes for value, takes in covered.items()})
    idle = set()
    for (word, kind), covered in values.items():
        main = len(covered) == 1 and all(takes == most[kind, value] for value, takes in covered.items())
        if odds[word, kind] < (DISPROOF if main and by_kind[kind] > PROOF else PROOF):
            idle.add((word, kind))
    if DEBUG:
        print([(k[1][:3], "".join(sorted(values[k])), round(odds[k], 1)) for k in values if k[1] in DEBUG])
    return idle


def _odds(
    clips: Sequence[Clip], heard: dict[Clip, list[Heard]], values: dict[Sense, Counter[str]]
) -> dict[Sense, float]:
    """Log odds that each word means its values, rather than agreeing with the actions by chance.

    Chance knows which other slots were said. So "on" is no word for "any column" if the card to lie on is
    named as well, while "up" is a word for "any foundation".
    """
    demonstrated = Counter(label.meaning for clip in clips for label in clip.labels)
    said = {clip: frozenset(span.label.slot for span in clip.spans) for clip in clips}
    sizes = Counter(said.values())
    outcomes: dict[frozenset[str], Counter[tuple[str, str]]] = defaultdict(Counter)
    for clip in clips:
        outcomes[said[clip]].update((label.slot, label.value) for label in clip.labels)
    odds: dict[Sense, float] = defaultdict(float)
    for clip in clips:
        action = {label.slot: label.value for label in clip.labels}
        for kind, hit in heard[clip]:
            covered = values.get((hit.word, kind), ())
            agrees = action.get(hit.slot) in covered
            if not covered or (not agrees and demonstrated[kind, action.get(hit.slot, "")] == 1):
                continue  # no evidence if the right word could not have been known
            alike = [shape for shape in sizes if said[clip] - {hit.slot} <= shape]
            agreeing = sum(outcomes[shape][hit.slot, value] for shape in alike for value in covered)
            chance = min(0.95, max(0.03, agreeing / sum(sizes[shape] for shape in alike)))
            odds[hit.word, kind] += log(RELIABLE / chance) if agrees else min(0, log((1 - RELIABLE) / (1 - chance)))
    return odds
