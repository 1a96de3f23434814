"""From Whisper's scores to probabilities.

The weights of `log_odds` and `rescored_weight` are rounded from logistic fits with Whisper base, to coffee
orders (clean and in noise, with three sets of words taken out of the grammar) and to synthetic short
commands and near misses, weighted so that about one command in ten leaves the grammar.
"""

import math
from collections.abc import Sequence

from ownwords.grammar.edits import Edit, as_sentence, rival_matches
from ownwords.grammar.grammar import Grammar
from ownwords.grammar.rescoring import MinimalPair
from ownwords.grammar.transcripts import Transcript

MOST_UNHELD = 0.85
"""Trust in a meaning that only a free search found: enough to ask, too little to act."""
CLOSE_GAP = 4.5
"""A command further than this below the best is not rescored."""
CLOSE_ODDS = 4.0
"""A second look rarely moves log odds this far, so pairs beyond it get none."""
MOST_CLOSE = 3


def probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(min(30, -log_odds)))


def spoken(voice: float, opening: float) -> float:
    """That anyone spoke. Whisper's own `voice` is about 0.8 for one short word and 0.4 for clatter, so it
    also takes opening words that Whisper hears without a prompt."""
    return probability(3 * math.log(voice / (1.0001 - voice)) + 0.5 * opening + 2.5) if voice > 0.01 else 0.0


def log_odds(pair: MinimalPair, words: Sequence[str], grammar: Grammar, plain: Transcript | None) -> float:
    """That the speaker left the grammar as the edit says, and did not say the command `words`."""
    edit = pair.edit
    unchanged = len(words) - (edit.stop - edit.start)
    novel = not all(map(grammar.knows, edit.words))
    clearness = max(-1.5, plain.score / len(plain.logs)) if plain else -1.5
    return (
        _primed(pair)
        + 0.1 * min(pair.plain, 20)
        + 1.1 * (_words_gained(edit) if novel else min(0, _words_gained(edit)))
        + 3.0 * novel  # mishearings favour the words of the prompt
        + 1.5 * (not edit.words)  # a command that was cut short
        - 5.5 * edit.likeness(words)  # "dark rose" is "dark roast" misheard
        - 1.5 * edit.inflects(words)  # and "dark roasted" means the same
        - 1.3 * math.log1p(unchanged)  # a long match shows that the speaker knows the grammar
        + 1.1 * clearness  # in noise, Whisper departs from what was said more often
        - 2.6
    )


def unrelated(score: float, prompted_gap: float, plain_gap: float, words: int) -> float:
    """That a whole command is the prompt recited, given its score and the free transcripts' leads.

    Whisper can stop listening at a fixed cost, after which no single edit looks like a gain. The bounds
    lie beyond the gaps of true commands in noise.
    """
    return probability(
        max(-score - 0.8 * words - 7, 0.8 * (prompted_gap - 13), 0.6 * (plain_gap - words - 14))
    )


def weight(gap: float) -> float:
    """The odds of another command against the best, from the search alone. Whisper is too diffident."""
    return math.exp(1.3 * gap)


def rescored_weight(pair: MinimalPair) -> float:
    """The same odds, once the other command has been rescored."""
    plain = max(-10, min(10, pair.plain))
    return math.exp(min(30, 1.7 * _primed(pair) + 0.5 * plain + 1.1 * _words_gained(pair.edit)))


def spelt(log: float) -> float:
    """That a word is written rightly. Most of what Whisper withholds goes to other forms of the same word."""
    return math.exp(0.1 * max(-4, min(0, log)))


def close_pairs(
    pairs: Sequence[MinimalPair], words: Sequence[str], grammar: Grammar, plain: Transcript | None
) -> list[MinimalPair]:
    """The pairs that could go either way; none if the command is lost in any case."""
    own, leanings = [match.frame for match in grammar.parse(as_sentence(words))], {}
    for pair in pairs:
        if not (found := rival_matches(pair.edit, words, grammar)):
            leanings[pair] = log_odds(pair, words, grammar, plain)
        elif found[0].frame not in own:
            leanings[pair] = min(0, pair.prompted + 0.2 * pair.plain)
    if max(leanings.values(), default=0) > CLOSE_ODDS:
        return []
    return sorted((p for p in leanings if leanings[p] > -CLOSE_ODDS), key=lambda p: -leanings[p])[:MOST_CLOSE]


def _primed(pair: MinimalPair) -> float:
    """The mean gain under the prompts. The two orders of the contenders count as one."""
    if not pair.again:
        return pair.prompted
    other, *orders = pair.again
    return (pair.prompted + other + sum(orders) / len(orders)) / 3


def _words_gained(edit: Edit) -> int:
    """Whisper pays for each word that it writes, which makes it drop faint ones."""
    return max(-2, min(2, len(edit.words) - (edit.stop - edit.start)))
