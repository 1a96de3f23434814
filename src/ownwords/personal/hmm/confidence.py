"""Is this a command at all? Judged against how the user's own demonstrations match one another."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ownwords.personal.hmm.lattice import Lattice
from ownwords.personal.hmm.parser import Parse, Parser
from ownwords.personal.hmm.usage import NEW

SHARPNESS = 6.0
"""Log odds between two readings, per unit of summed cosine. Steps overlap, so it is below NATS."""
USUAL, STRANGER, SPREAD = 0.62, 0.22, 0.1
"""Before a user's own trials say otherwise: how a take matches its word, how some other word matches the
nearest that is known, and how much either varies."""
PRIOR_TRIALS = 4
"""Those three count as this many trials."""
FULL_WORD = 12
"""Steps from which a word's match is as telling as a whole command's."""
IN_CONTEXT = 3.0
"""Log odds that a word is a known one, given that the command around it is."""
MOST_STRAY, STRAY_SPREAD = 0.55, 0.06
"""A cough or an "ah" may go with a command, but a clip that is over half unfamiliar is other talk."""


class Match(NamedTuple):
    """How well a parse fits: each known word's mean cosine and its length in loud steps, and the share of
    the clip's sound that is neither those words, nor pieces of them, nor the user's usual fillers."""

    cosines: Sequence[float]
    lengths: Sequence[float]
    stray: float

    @property
    def mean(self) -> float:
        return sum(c * n for c, n in zip(self.cosines, self.lengths, strict=True)) / (sum(self.lengths) or 1)


def measure(parser: Parser, lattice: Lattice, parse: Parse) -> Match:
    weights = lattice.loudness + 0.05
    familiar = lattice.fillers
    cosines, lengths = [], []
    for hit in (hit for hit in parse.hits if hit.word != NEW):
        own = weights[hit.start : hit.end]
        lengths.append(round(float(own.sum()), 1))
        cosines.append(round(float(parser.pass_through(lattice, hit)[1] @ own / own.sum()), 3))
        familiar = np.maximum(familiar, lattice.scores[:, parser.vocabulary.columns(hit.word)].max(axis=1))
    # Wholly strange at half the user's level, and wholly familiar at three quarters.
    strange = np.clip(3 - 4 * familiar / parser.level, 0, 1) * lattice.loudness
    for hit in parse.hits:
        strange[hit.start : hit.end] = 0
    return Match(cosines, lengths, round(float(strange.sum() / (strange.sum() + sum(lengths) + 1e-6)), 3))


@dataclass(frozen=True)
class Calibration:
    """Known words and strangers match by normal distributions about `usual` and `stranger`."""

    usual: float
    stranger: float
    spread: float

    @staticmethod
    def of(genuine: Sequence[Match], strangers: Sequence[Match]) -> "Calibration":
        """`strangers` are demonstrations matched against the nearest word that is not theirs."""
        own, other = ([match.mean for match in matches] for matches in (genuine, strangers))
        usual = float(np.median(own + [USUAL] * PRIOR_TRIALS))
        # A few commands are unlike each other by construction, and a few takes alike, which says little
        # about all that may be said later. So trials can make us more careful than the prior, never less.
        stranger = max(STRANGER, float(np.median(other + [STRANGER] * PRIOR_TRIALS)))
        spread = max(SPREAD, float(np.std(own + [usual - SPREAD, usual + SPREAD] * (PRIOR_TRIALS // 2))))
        return Calibration(usual, min(stranger, usual - SPREAD), spread)

    @property
    def threshold(self) -> float:
        """The match at which a known word and a stranger are equally likely."""
        return (self.usual + self.stranger) / 2

    def belief(self, match: Match) -> float:
        """The probability that the parse is a command, made of the known words that it seems to be."""
        if not match.cosines:
            return 0.0
        slope = (self.usual - self.stranger) / self.spread**2
        odds = [
            slope * (match.mean - self.threshold) + IN_CONTEXT * min(2, len(match.cosines) - 1),
            (MOST_STRAY - match.stray) / STRAY_SPREAD,
        ]
        if len(match.cosines) > 1:
            odds += [
                IN_CONTEXT + slope * (cosine - self.threshold) * min(1, length / FULL_WORD) / 2
                for cosine, length in zip(match.cosines, match.lengths, strict=True)
            ]
        return float(np.exp(-np.logaddexp(0, -np.array(odds)).sum()))
