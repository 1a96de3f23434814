"""SlotSpan path scores into probabilities, calibrated on held-out demonstrations."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, pvariance

import numpy as np
from scipy.special import expit, logsumexp

from ownwords.frames import Candidates, Frame, Reading
from ownwords.personal.nmf.decoding import NAT, Path

READINGS = 5
OFF_LIST = 0.05
"""The prior odds that a command is none of the candidates, so that they cannot make any clip a sure one."""
SHARPNESSES = np.geomspace(0.1, 10, 13) / NAT


@dataclass(frozen=True)
class Calibration:
    """Readings weigh exp(`sharpness` x score). They share P(command) = `ceiling` x logistic(familiarity)."""

    sharpness: float = 1 / NAT
    midpoint: float = 0.0
    slope: float = 0.0
    ceiling: float = 1.0

    def rank(
        self, paths: Sequence[Path], familiarity: float, candidates: Candidates | None = None
    ) -> tuple[Reading, ...]:
        if not paths:
            return ()
        masses = [_log_mass(path, self.sharpness) for path in paths]
        everything = logsumexp(masses)
        weights: defaultdict[Frame, float] = defaultdict(float)
        total = 1.0 if candidates is None else OFF_LIST
        for path, mass in zip(paths, masses, strict=True):
            if candidates is None or path.frame in candidates.open:
                for frame, score in path.readings(READINGS):
                    weights[frame] += np.exp(self.sharpness * score - everything)
                total += 0.0 if candidates is None else np.exp(mass - everything)
                continue
            for action in dict.fromkeys(candidates.actions):
                if action.name == path.frame and (fit := path.score(action.slots)) is not None:
                    weights[action] += (weight := np.exp(self.sharpness * fit - everything))
                    total += weight
        command = self.ceiling * expit(self.slope * (familiarity - self.midpoint))
        best = sorted(weights, key=weights.__getitem__, reverse=True)[:READINGS]
        return tuple(Reading(frame, float(command * weights[frame] / total)) for frame in best)


def calibrate(
    trials: Sequence[tuple[Sequence[Path], Frame]], commands: Sequence[float], strangers: Sequence[float]
) -> Calibration:
    """Fit to held-out demonstrations: their paths and true actions, and two lists of familiarities.

    `commands` are those whose words were known, and `strangers` are sounds that are no command. With too few
    of either, a clip is a command with probability one half, so the answer is a question.
    """
    sharpness = max(SHARPNESSES, key=lambda sharpness: _log_posterior(trials, sharpness))
    if min(len(commands), len(strangers)) < 2:
        return Calibration(float(sharpness))
    # Two normal distributions with one variance make the log odds a straight line.
    high, low = fmean(commands), fmean(strangers)
    variance = (pvariance(commands) + pvariance(strangers)) / 2 + 1e-4
    ceiling = (len(commands) + 1) / (len(commands) + 2)  # Laplace's rule: few trials cannot show certainty.
    return Calibration(float(sharpness), (high + low) / 2, max(high - low, 0) / variance, ceiling)


def _log_mass(path: Path, sharpness: float) -> float:
    """The log of the summed weights of every reading of this path, which factorises over its turns."""
    turns = (np.logaddexp.reduce([sharpness * s for s in turn.scores.values()]) for turn in path.turns)
    return float(sharpness * path.base + sum(turns))


def _log_posterior(trials: Sequence[tuple[Sequence[Path], Frame]], sharpness: float) -> float:
    """How well the best reading's probability foretells whether it is right, with a log-normal prior."""
    total = -(np.log(sharpness * NAT) ** 2) / 2
    for paths, action in trials:
        for reading in Calibration(sharpness, midpoint=-np.inf, slope=1).rank(paths, 0)[:1]:
            chance = reading.confidence if reading.frame.fits(action) else 1 - reading.confidence
            total += np.log(max(chance, 1e-6))
    return float(total)
