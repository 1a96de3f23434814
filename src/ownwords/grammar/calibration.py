"""From Whisper's scores to probabilities."""

import math
from collections.abc import Sequence

from ownwords.grammar.disputes import as_sentence, rival_matches
from ownwords.grammar.grammar import Grammar
from ownwords.grammar.rescoring import Dispute

MOST_UNHELD = 0.95


def probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(min(30, -log_odds)))


CLOSE_GAP = 4.5


def spoken(voice: float, opening: float) -> float:
    if voice < 0.01:
        return 0.0
    return probability(3 * math.log(voice / (1.0001 - voice)) + 0.5 * opening + 2.5)


def _primed(dispute: Dispute) -> float:
    if not dispute.again:
        return dispute.prompted
    other, *orders = dispute.again
    return (dispute.prompted + other + sum(orders) / len(orders)) / 3


def log_odds(dispute: Dispute, words: Sequence[str], grammar: Grammar) -> float:
    edit = dispute.edit
    kept = len(words) - (edit.stop - edit.start)
    novel = not all(map(grammar.knows, edit.words))
    return (
        0.9 * _primed(dispute)
        + 0.1 * min(dispute.plain, 15)
        - 1.2 * math.log1p(kept)
        - 9 * max(0, edit.likeness(words) - 0.5)
        + 2 * novel
        - 2
    )


def close_disputes(disputes: Sequence[Dispute], words: Sequence[str], grammar: Grammar) -> list[Dispute]:
    own = grammar.parse(as_sentence(words))
    leanings = {}
    for d in disputes:
        if not (found := rival_matches(d.edit, words, grammar)):
            leanings[d] = log_odds(d, words, grammar)
        elif not own or found[0].frame != own[0].frame:
            leanings[d] = min(0, d.prompted + 0.2 * d.plain)
    if max(leanings.values(), default=0) > 3.5:
        return []
    return sorted((d for d in leanings if leanings[d] > -3.5), key=lambda d: -leanings[d])[:3]


def weight(gap: float) -> float:
    return math.exp(1.3 * gap)


def disputed_weight(dispute: Dispute) -> float:
    edit = dispute.edit
    more = max(-2, min(2, len(edit.words) - (edit.stop - edit.start)))
    return math.exp(min(30, 1.8 * _primed(dispute) + 0.2 * dispute.plain + 1.2 * more))


def spelt(log: float) -> float:
    return math.exp(0.1 * max(-4, min(0, log)))
