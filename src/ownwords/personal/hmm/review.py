"""Judge words by demonstrations that they were not trained on: join the same, drop those that predict nothing."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log

import numpy as np

from ownwords.personal.hmm.clips import FRAME, WHOLE, Clip
from ownwords.personal.hmm.parser import NEW, Hit, Parse, Parser
from ownwords.personal.hmm.search import NEVER, best_path
from ownwords.personal.hmm.space import Floats

RELIABLE = 0.8
"""How often a real word, when heard, is taken to agree with the action."""
PROOF = 3.0
"""Log odds, against chance, at which a word or a whole type is believed."""
DISPROOF = -2.5
SAME_VALUE = 0.8
SAME = 0.9
"""Two words are one if each fits the other's takes this well, relative to its own."""


def free_parse(parser: Parser, clip: Clip) -> Parse | None:
    """What the clip would be heard as, part by part, had it never been demonstrated."""
    lattice = parser.lattice(clip.steps, clip.decibels, clip.key)
    parses = [network.parse(lattice) for network in parser.free if network.pattern != WHOLE]
    return max(parses, key=lambda parse: parse.score, default=None)


def same_words(parser: Parser, clips: Sequence[Clip], heard: dict[Clip, list[tuple[str, Hit]]]) -> dict[int, int]:
    """Map each word that is another under a second meaning ("red" for hearts and diamonds) to that one."""
    vocabulary = parser.vocabulary
    rivals: dict[int, set[int]] = defaultdict(set)
    for clip in clips:
        for span in clip.spans:
            for _, hit in heard[clip]:
                overlap = min(span.end, hit.end) - max(span.start, hit.start)
                same_kind = any(kind == span.label.kind for kind, _ in vocabulary.words[hit.word].meanings)
                if hit.word != span.word and same_kind and 2 * overlap > len(span.progress):
                    rivals[span.word].add(hit.word)
                    rivals[hit.word].add(span.word)
    fits: dict[tuple[int, int], list[tuple[float, float]]] = defaultdict(list)
    for clip in clips:
        for span in clip.spans:
            if span.word in rivals and vocabulary.takes(span.word, clip.key):
                scores = vocabulary.scores(clip.steps[max(0, span.start - 1) : span.end + 1], clip.key)
                own, *others = (
                    _fit(scores[:, vocabulary.columns(word)], parser.level) for word in (span.word, *rivals[span.word])
                )
                for word, other in zip(rivals[span.word], others, strict=True):
                    fits[span.word, word].append((own, other))
    joined: dict[int, int] = {}

    def root(word: int) -> int:
        return root(joined[word]) if word in joined else word

    for a, b in list(fits):
        if a < b and (b, a) in fits and root(a) != root(b):
            there, back = np.array(fits[a, b]), np.array(fits[b, a])
            own, other = there.mean(axis=0) + back.mean(axis=0)
            told_apart = ((there[:, 0] > there[:, 1]).mean() + (back[:, 0] > back[:, 1]).mean()) / 2
            synonyms = vocabulary.words[a].meanings.keys() & vocabulary.words[b].meanings.keys()
            if other >= SAME_VALUE * own if synonyms else other >= SAME * own and told_apart < 0.8:
                joined[root(b)] = root(a)
    return {word: root(word) for word in joined}


def _fit(scores: Floats, level: float) -> float:
    """How well a word (steps, states) matches the best part of a take, less a little for the rest."""
    gaps = np.full(len(scores), 0.7 * level, np.float32)
    entries = np.array([[1, 0, scores.shape[1]]], np.int32)
    must = np.array([[NEVER / 2, 0], [0, 0]], np.float32)
    return max(0, best_path(np.ascontiguousarray(scores), gaps, entries, np.zeros(1, np.float32), must)[0] / len(scores))


def idle_senses(parser: Parser, clips: Sequence[Clip], heard: dict[Clip, list[tuple[str, Hit]]]) -> set[tuple[int, str]]:
    """The words, each with a type, that do not predict their meaning better than chance does.

    Chance knows the other slots that were said. So "on" is no word for "any column" if a card to lie on is
    always named as well, while "up" is a word for "any foundation".
    """
    values: dict[tuple[int, str], set[str]] = defaultdict(set)
    for span in (span for clip in clips for span in clip.spans):
        values[span.word, span.label.kind].add(span.label.value)
    actions = [{label.slot: label.value for label in clip.labels} for clip in clips]
    demonstrated = Counter(label.meaning for clip in clips for label in clip.labels)
    shapes: dict[frozenset[str], Counter[tuple[str, str]]] = defaultdict(Counter)
    sizes = Counter(frozenset(action) for action in actions)
    for action in actions:
        shapes[frozenset(action)].update(action.items())
    odds: dict[tuple[int, str], float] = defaultdict(float)
    for clip, action in zip(clips, actions, strict=True):
        for kind, hit in heard[clip]:
            if (sense := (hit.word, kind)) not in values:
                continue
            agrees = action.get(hit.slot) in values[sense]
            if not agrees and demonstrated[kind, action.get(hit.slot, "")] == 1:
                continue  # the right word could not have been known
            others = {span.label.slot for span in clip.spans} - {hit.slot}
            possible = [shape for shape in shapes if others <= shape]
            agreeing = sum(shapes[shape][hit.slot, value] for shape in possible for value in values[sense])
            chance = min(0.95, max(0.03, agreeing / sum(sizes[shape] for shape in possible)))
            odds[sense] += log(RELIABLE / chance) if agrees else min(0.0, log((1 - RELIABLE) / (1 - chance)))
    by_kind: dict[str, float] = defaultdict(float)
    for (_, kind), value in odds.items():
        by_kind[kind] += max(value, 2 * DISPROOF)
    return {
        sense
        for sense, covered in values.items()
        if odds[sense] < (DISPROOF if by_kind[sense[1]] > PROOF and len(covered) == 1 else PROOF)
    }
