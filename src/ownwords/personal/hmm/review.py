"""Judge words by demonstrations that they were not trained on: join, reinterpret or drop them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise
from math import log
from typing import NamedTuple

import numpy as np

from ownwords.personal.hmm.chance import Chance
from ownwords.personal.hmm.clips import FRAME, WHOLE, Clip, Label, Meaning, Span, takes_by_word
from ownwords.personal.hmm.parser import Hit, Parser
from ownwords.personal.hmm.search import NEVER, best_path
from ownwords.personal.hmm.space import Floats
from ownwords.personal.hmm.usage import NEW

RELIABLE = 0.9
"""How often a real word, when heard, is taken to agree with the action."""
MOSTLY = 0.8
PROOF = 3.0
"""Log odds, against chance, at which a word or a whole type is believed."""
DISPROOF = -2.5
"""The main word of a value, in a type that is believed, stays until its log odds fall to this."""
SAME = 0.9
"""Words for different values are one if each fits the other's takes this well, relative to its own."""
REDUNDANT = 0.7
"""A value's second word adds nothing if the first fits its takes by this share of the level."""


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
        heard[clip] = [
            Heard(kind, hit._replace(word=joined.get(hit.word, hit.word))) for kind, hit in heard[clip]
        ]
        clip.spans = [span for span in clip.spans if span.word not in redundant]
        for span in clip.spans:
            span.word = joined.get(span.word, span.word)
    moved = _fuse(parser, clips) | _reinterpret(parser, clips)
    tally = _Tally(clips, heard)
    idle = {sense for sense in _idle(clips, tally) if sense[0] not in moved}
    for clip in clips:
        clip.spans = [span for span in clip.spans if (span.word, span.label.kind) not in idle]
    for sense in list(tally.hits):
        _broaden(sense, tally, sense not in idle)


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
        synonyms = (_shares(words[a].meanings) & _shares(words[b].meanings)).total() >= 30
        if other >= REDUNDANT * own if synonyms else other >= SAME * own and told_apart < 0.8:
            if root(a) != root(b):
                joined[root(a)] = root(b)
        elif (
            words[a].meanings.keys() <= words[b].meanings.keys()
            and there[:, 1].mean() >= REDUNDANT * parser.level
        ):
            redundant.add(a)
    return {word: root(word) for word in joined}, redundant - joined.keys() - set(joined.values())


def _shares(meanings: Counter[Meaning]) -> Counter[Meaning]:
    return Counter({meaning: 100 * takes // meanings.total() for meaning, takes in meanings.items()})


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


def _fuse(parser: Parser, clips: Sequence[Clip]) -> set[int]:
    """Two words that are only ever said back to back are one, in the slot that is said more often."""
    takes = Counter(span.word for clip in clips for span in clip.spans)
    pairs: dict[tuple[int, int], list[tuple[Clip, Span, Span]]] = defaultdict(list)
    for clip in clips:
        for first, second in pairwise(clip.spans):
            if second.start - first.end <= 1:
                pairs[first.word, second.word].append((clip, first, second))
    said, fused = parser.phrasings.said, set[int]()
    for words, found in pairs.items():
        if len(found) >= max(4, MOSTLY * max(takes[word] for word in words)) and not fused & set(words):
            fused |= set(words)
            for clip, first, second in found:
                kept = max(first, second, key=lambda span: said[span.label.slot])
                clip.spans = [span for span in clip.spans if span not in (first, second)]
                clip.add(Span.even(kept.label, kept.word, first.start, second.end))
    return fused


def _reinterpret(parser: Parser, clips: Sequence[Clip]) -> set[int]:
    """Give a word to a slot that other words show to be said, if that slot lacks a word just where this one is said.

    Labels can go together by accident: in a few games, hearts may always lie on the first foundation.
    """
    takes = takes_by_word(clips)
    alternatives: dict[int, Label] = {}
    for word, found in takes.items():
        missing = Counter(label for clip, _ in found for label in clip.unsaid() if label.slot != FRAME)
        fitting = [label for label, count in missing.items() if count >= max(3, MOSTLY * len(found))]
        if fitting:
            alternatives[word] = max(fitting, key=lambda label: parser.phrasings.said[label.slot])
    support = Counter(
        span.label.slot for clip in clips for span in clip.spans if span.word not in alternatives
    )
    moved = {
        w for w, label in alternatives.items() if support[label.slot] > support[takes[w][0][1].label.slot]
    }
    for word in moved:
        for clip, span in takes[word]:
            if alternatives[word] in clip.unsaid():
                span.label = alternatives[word]
            else:
                clip.spans.remove(span)
    return moved


class _Tally:
    """Where each word was heard, and how well that agrees with the actions."""

    def __init__(self, clips: Sequence[Clip], heard: dict[Clip, list[Heard]]) -> None:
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


def _idle(clips: Sequence[Clip], tally: _Tally) -> set[Sense]:
    """The words that do not predict their meaning better than chance does."""
    values: dict[Sense, Counter[str]] = defaultdict(Counter)
    for span in (span for clip in clips for span in clip.spans):
        values[span.word, span.label.kind][span.label.value] += 1
    odds = {sense: tally.odds(sense, covered) for sense, covered in values.items()}
    by_kind: dict[str, float] = defaultdict(float)
    most: Counter[Meaning] = Counter()
    for (word, kind), covered in values.items():
        by_kind[kind] += max(odds[word, kind], 2 * DISPROOF)
        for value, takes in covered.items():
            most[kind, value] = max(most[kind, value], takes)
    idle = set()
    for (word, kind), covered in values.items():
        main = len(covered) == 1 and all(takes == most[kind, value] for value, takes in covered.items())
        if odds[word, kind] < (DISPROOF if main and by_kind[kind] > PROOF else PROOF):
            idle.add((word, kind))
    return idle


def _broaden(sense: Sense, tally: _Tally, kept: bool) -> None:
    """Give a word the further values that it predicts, as "red" does diamonds as well as hearts.

    That may also bring back a word that was dropped because it predicted too little of one value alone.
    """
    hits = [(clip, hit, label) for clip, hit, label in tally.hits[sense] if label]
    common = [value for value, count in Counter(label.value for *_, label in hits).most_common() if count > 2]
    sets = [common[:size] for size in range(1, len(common) + 1)]
    if kept and len(sets) < 2:
        return
    # Having picked the values to suit the hits, we ask for more proof than usual.
    proven = [values for values in sets if tally.odds(sense, values) >= 2 * PROOF]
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
