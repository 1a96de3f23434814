"""From Whisper's scores to the search's own probabilities, which are evidence for the confidence model.

`python -m training.confidence grammar` fits the weights, with Whisper base.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ownwords.grammar.edits import Edit, as_sentence, rival_matches
from ownwords.grammar.grammar import Grammar
from ownwords.grammar.rescoring import MinimalPair
from ownwords.grammar.transcripts import Transcript

type Features = Mapping[str, float]

WEIGHTS = Path(__file__).with_name("calibration.json")
MOST_UNHELD = 0.85
"""Trust in a meaning that only a free search found: enough to ask, too little to act."""
CLOSE_GAP = 4.5
"""A command further than this below the best is not rescored."""
CLOSE_ODDS = 3.5
"""A second look rarely moves log odds this far, so pairs beyond it get none."""
MOST_CLOSE = 3


@dataclass(frozen=True)
class Calibration:
    """The weight of each feature of a departure from the grammar, and of a rival command."""

    departure: Features
    rival: Features

    def departure_log_odds(self, features: Features) -> float:
        """That the speaker left the grammar as an edit says, and did not say the command."""
        return sum(self.departure[name] * value for name, value in features.items())

    def rival_log_odds(self, features: Features) -> float:
        """Of another command against the best."""
        return sum(self.rival[name] * value for name, value in features.items())


@cache
def fitted() -> Calibration:
    return Calibration(**json.loads(WEIGHTS.read_bytes()))


def departure(pair: MinimalPair, command: Transcript, grammar: Grammar, plain: Transcript | None) -> Features:
    """Of an edit that takes the command out of the grammar."""
    edit, words = pair.edit, command.texts
    novel = not all(map(grammar.knows, edit.words))
    return {
        "bias": 1,
        "primed": _primed(pair),
        "plain": min(pair.plain, 20),
        # Where a word is foreign to the grammar, Whisper is sure of neither form.
        "held": max(-8, sum(command.logs[edit.start : max(edit.stop, edit.start + 1)])),
        "edited": max(-15, pair.clarity),
        "words_gained": _words_gained(edit) if novel else min(0, _words_gained(edit)),
        "novel": novel,  # mishearings favour the words of the prompt
        "cut_short": not edit.words,
        "likeness": edit.likeness(words),  # "dark rose" is "dark roast" misheard
        "inflects": edit.inflects(words),  # and "dark roasted" means the same
        # A long match shows that the speaker knows the grammar.
        "unchanged": math.log1p(len(words) - (edit.stop - edit.start)),
        # In noise, Whisper departs from what was said more often.
        "clearness": max(-1.5, plain.score / len(plain.logs)) if plain else -1.5,
    }


def searched_rival(gap: float) -> Features:
    """Of a command that the search scored `gap` above the best, and that was not rescored."""
    return {"gap": gap}


def rescored_rival(pair: MinimalPair) -> Features:
    """Of an edit that leads to another command."""
    plain = max(-10, min(10, pair.plain))
    return {"primed": _primed(pair), "plain": plain, "words_gained": _words_gained(pair.edit)}


def probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(min(30, -log_odds)))


def spoken(voice: float, opening: float) -> float:
    """That anyone spoke. Whisper's own `voice` is about 0.8 for one short word and 0.4 for clatter, so it
    also takes opening words that Whisper hears without a prompt."""
    return probability(3 * math.log(voice / (1.0001 - voice)) + 0.5 * opening + 2.5) if voice > 0.01 else 0.0


def unrelated(score: float, prompted_gap: float, plain_gap: float, words: int) -> float:
    """That a whole command is the prompt recited, given its score and the free transcripts' leads.

    Whisper can stop listening at a fixed cost, after which no single edit looks like a gain. The bounds
    lie beyond the gaps of true commands in noise.
    """
    return probability(
        max(-score - 0.8 * words - 7, 0.8 * (prompted_gap - 13), 0.6 * (plain_gap - words - 14))
    )


def spelt(log: float) -> float:
    """That a word is written rightly. Most of what Whisper withholds goes to other forms of the same word."""
    return math.exp(0.1 * max(-4, min(0, log)))


def close_pairs(
    pairs: Sequence[MinimalPair], command: Transcript, grammar: Grammar, plain: Transcript | None
) -> list[MinimalPair]:
    """The pairs that could go either way; none if the command is lost in any case."""
    own, leanings = [match.frame for match in grammar.parse(as_sentence(command.texts))], {}
    for pair in pairs:
        if not (found := rival_matches(pair.edit, command.texts, grammar)):
            leanings[pair] = fitted().departure_log_odds(departure(pair, command, grammar, plain))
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
