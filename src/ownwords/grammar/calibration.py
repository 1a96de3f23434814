"""From Whisper's scores to probabilities."""

import math
from collections.abc import Sequence

from ownwords.grammar.decoding import Decoding
from ownwords.grammar.grammar import Grammar
from ownwords.grammar.rescoring import Dispute

MOST_UNHELD = 0.95


def probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(min(30, -log_odds)))


def spoken(decoding: Decoding) -> float:
    if decoding.voice < 0.01:
        return 0.0
    heard = max(decoding.opening, sum(decoding.plain.logs[:2]) if decoding.plain else -20)
    return probability(3 * math.log(decoding.voice / (1.0001 - decoding.voice)) + 0.5 * heard + 2.5)


def log_odds(dispute: Dispute, words: Sequence[str], grammar: Grammar) -> float:
    return 0.6 * dispute.prompted + 0.3 * dispute.plain - 4 * dispute.edit.likeness(words) - 2


def weight(gap: float) -> float:
    return math.exp(gap)


def disputed_weight(dispute: Dispute) -> float:
    return math.exp(min(30, 0.7 * dispute.prompted + 0.3 * dispute.plain))


def spelt(log: float) -> float:
    return math.exp(0.1 * min(0, log))
