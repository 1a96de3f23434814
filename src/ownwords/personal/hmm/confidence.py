"""Is this a command at all? Judged against how the user's own demonstrations match one another."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ownwords.personal.hmm.clips import FRAME, WHOLE
from ownwords.personal.hmm.lattice import Lattice
from ownwords.personal.hmm.parser import Parse, Parser
from ownwords.personal.hmm.space import DIMENSIONS
from ownwords.personal.hmm.usage import NEW

USUAL, STRANGER, SPREAD = 0.62, 0.22, 0.1
"""Before a user's own trials say otherwise: how a take matches its word, how some other word matches the
nearest that is known, and how much either varies."""
PRIOR_TRIALS = 4
"""Those three count as this many trials."""
TAUGHT = 1.0
"""Log odds that a lone utterance of a command's length is one, before we listen to it."""
FULL_WORD = 12
"""Loud steps from which one word's match is half as telling as a whole command's."""
IN_CONTEXT = 3.0
"""Log odds that a word is a known one, given that the command around it is."""
LONG, STRETCH = 20, 6
"""What is learnt as one word but is LONG steps or more may be a sentence, in which one word could differ.
So we look at how far its worst STRETCH dips below the rest."""
DIP, FOREIGN_DIP, DIP_SPREAD = 0.15, 0.2, 0.04
"""The usual dip before the user's trials say otherwise, and how much deeper another word makes it."""
MOST_STRAY, STRAY_SPREAD = 0.55, 0.06
"""A cough or an "ah" may go with a command, but a clip that is over half unfamiliar is other talk."""
NEIGHBOUR = 0.7
"""How well an untaught value in a sentence may match a taught one, as a share of the usual match. Values of
one type, such as letters or numbers, are more alike than words at large."""
NOVICE = 12
"""With this many demonstrations of a slot and no word found, it is as likely missed by us as not said."""


class Match(NamedTuple):
    """How well a parse fits its clip.

    For each known word: its mean cosine, its length in loud steps, and the share of its type's values that
    have no word. `dip` is the deepest in any long word. `stray` is the share of the clip's sound
    that is neither those words, nor pieces of them, nor the user's usual fillers.
    """

    cosines: Sequence[float]
    lengths: Sequence[float]
    untaught: Sequence[float]
    dip: float
    stray: float

    @property
    def mean(self) -> float:
        return sum(c * n for c, n in zip(self.cosines, self.lengths, strict=True)) / (sum(self.lengths) or 1)


def measure(parser: Parser, lattice: Lattice, parse: Parse) -> Match:
    weights, familiar, kinds = lattice.loudness + 0.05, lattice.fillers, parser.slots(parse.pattern)
    cosines, lengths, untaught, dip = [], [], [], 0.0
    for hit in (hit for hit in parse.hits if hit.word != NEW):
        own, along = weights[hit.start : hit.end], parser.pass_through(lattice, hit)[1]
        lengths.append(round(float(own.sum()), 1))
        cosines.append(round(float(along @ own / own.sum()), 3))
        untaught.append(round(parser.untaught(kinds[hit.slot]), 2))
        if len(loud := along[own > 0.5]) >= LONG:
            worst = np.convolve(loud, np.ones(STRETCH), "valid").min() / STRETCH
            dip = max(dip, round(float(loud.mean() - worst), 3))
        familiar = np.maximum(familiar, lattice.scores[:, parser.vocabulary.columns(hit.word)].max(axis=1))
    # Wholly strange at half the user's level, and wholly familiar at three quarters.
    strange = np.clip(3 - 4 * familiar / parser.level, 0, 1) * lattice.loudness
    for hit in parse.hits:
        strange[hit.start : hit.end] = 0
    stray = float(strange.sum() / (strange.sum() + sum(lengths) + 1e-6))
    return Match(cosines, lengths, untaught, dip, round(stray, 3))


def completeness(parser: Parser, parse: Parse) -> float:
    """The probability that the slots which a parse leaves empty were really not said.

    After a few demonstrations, a slot with no words may only be one whose words have not been found yet.
    And one that the user has always said was as likely lost by us as left out by them.
    """
    phrasings = parser.phrasings
    empty = parser.slots(parse.pattern).keys() - {FRAME, WHOLE, *(hit.slot for hit in parse.hits)}
    doubts = (
        (1 - phrasings.said[slot] / filled) / (1 + (filled / NOVICE) ** 3)
        for slot in empty
        if (filled := phrasings.filled[slot])
    )
    if empty & phrasings.required(parse.pattern):
        return 0.5
    return 1 - max(doubts, default=0) / 2


@dataclass(frozen=True)
class Calibration:
    """Known words and strangers match by normal distributions about `usual` and `stranger`."""

    usual: float
    stranger: float
    spread: float
    dip: float

    @staticmethod
    def of(genuine: Sequence[Match], strangers: Sequence[Match], dimensions: int) -> "Calibration":
        """`strangers` are demonstrations matched against the nearest word that is not theirs."""
        scale = (DIMENSIONS / max(dimensions, DIMENSIONS)) ** 0.3  # weak directions dilute every cosine
        own, other = ([match.mean for match in matches] for matches in (genuine, strangers))
        usual = float(np.median(own + [scale * USUAL] * PRIOR_TRIALS))
        # Takes from one sitting match each other better than tomorrow's will: half of any excess is believed.
        usual = min(usual, (usual + scale * USUAL) / 2)
        # A few commands are unlike each other by construction, and a few takes alike, which says little
        # about all that may be said later. So trials can make us more careful than the prior, never less.
        stranger = max(scale * STRANGER, float(np.median(other + [scale * STRANGER] * PRIOR_TRIALS)))
        spread = max(scale * SPREAD, float(np.std(own + [usual] * PRIOR_TRIALS)))
        dip = max(DIP, float(np.median([match.dip for match in genuine if match.dip] + [DIP] * PRIOR_TRIALS)))
        return Calibration(usual, min(stranger, usual - spread), spread, dip)

    def belief(self, match: Match) -> float:
        """The probability that the parse is a command, made of the known words that it seems to be."""
        if not match.cosines:
            return 0.0
        others = len(match.cosines) - 1
        odds = [
            TAUGHT + self._evidence(match.mean, self.stranger) + IN_CONTEXT * min(2, others),
            (MOST_STRAY - match.stray) / STRAY_SPREAD,
            (self.dip + FOREIGN_DIP - match.dip) / DIP_SPREAD,
        ]
        for cosine, length, untaught in zip(match.cosines, match.lengths, match.untaught, strict=True):
            if others:
                odds.append(
                    IN_CONTEXT + self._evidence(cosine, self.stranger) * min(1, length / FULL_WORD) / 2
                )
            if others and untaught:
                # People mostly say what they have taught, however many values the device has.
                prior = np.log((1 - untaught / 4) / (untaught / 4))
                odds.append(prior + self._evidence(cosine, NEIGHBOUR * self.usual))
        return float(np.exp(-np.logaddexp(0, -np.array(odds)).sum()))

    def _evidence(self, cosine: float, stranger: float) -> float:
        """The log likelihood ratio of a known word to a stranger."""
        return (self.usual - stranger) * (cosine - (self.usual + stranger) / 2) / self.spread**2
