"""The most probable weights for the grammar's minimal pairs.

Only whole clips are labelled. One stays in the grammar if every departure from it is false.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit

from ownwords.frames import Frame
from ownwords.grammar.backoff import Contest
from ownwords.grammar.calibration import Calibration, Features
from training.confidence.design import SYNTHETIC_SHARE
from training.confidence.grammar import Decoded

DEPARTURE = {
    "bias": -2.6,
    "primed": 1.0,
    "plain": 0.1,
    "held": 0.0,
    "edited": 0.0,
    "words_gained": 1.1,
    "novel": 3.0,
    "cut_short": 1.5,
    "likeness": -5.5,
    "inflects": -1.5,
    "unchanged": -1.3,
    "clearness": 1.1,
}
RIVAL = {"gap": 1.3, "primed": 1.7, "plain": 0.5, "words_gained": 1.1}
"""The prior means, which were chosen on all the coffee orders and on synthetic commands. Some features are
too rare in these clips to be fitted without one."""
SHRINKAGE = 3.0
"""The penalty on each weight's squared distance from its prior mean, in clips. With less, no fewer clips
that were left out were acted on wrongly, and fewer rightly."""
TASK_SHARES = {
    "orders": 1.0,
    "changed orders": 1.0,
    "commands": SYNTHETIC_SHARE,
    "changed commands": SYNTHETIC_SHARE,
}
OUTSIDE = 0.1
"""The share of commands that are taken to leave the grammar."""
UNSEEN, MISLABELLED = 0.03, 0.003
"""The shares of clips that leave it with no pair to show for it, and that are not what their label says."""


class _Labelled(NamedTuple):
    contest: Contest
    meant: set[Frame]
    weight: float


def fit_calibration(clips: Sequence[Decoded]) -> Calibration:
    labelled = []
    for clip in clips:
        if clip.decoding.commands and clip.line and (weight := TASK_SHARES.get(clip.trial.task)):
            contest = Contest.of(clip.decoding, clip.grammar)
            labelled.append(_Labelled(contest, set(filter(clip.line.is_meant, contest.frames)), weight))
    return Calibration(_fit_departures(labelled), _fit_rivals([clip for clip in labelled if clip.meant]))


def _fit_departures(clips: Sequence[_Labelled]) -> dict[str, float]:
    inside, weights = (
        np.array([bool(clip.meant) for clip in clips]),
        np.array([clip.weight for clip in clips]),
    )
    weights[~inside] *= OUTSIDE / (1 - OUTSIDE) * weights[inside].sum() / weights[~inside].sum()
    x, per_clip = _stacked([list(clip.contest.departures.values()) for clip in clips], DEPARTURE)

    def loss(w: np.ndarray) -> float:
        stays = (1 - UNSEEN) * np.exp(per_clip(log_expit(-x @ w)))
        return -weights @ np.log(np.where(inside, stays + MISLABELLED, 1 - stays))

    return _fit(loss, DEPARTURE)


def _fit_rivals(clips: Sequence[_Labelled]) -> dict[str, float]:
    ways = [
        [(way, share, frame in meant) for frame, found in contest.frames.items() for way, share in found]
        for contest, meant, _ in clips
    ]
    x, per_clip = _stacked([[way for way, *_ in clip] for clip in ways], RIVAL)
    shares, right = np.array([rest for clip in ways for _, *rest in clip]).T

    def loss(w: np.ndarray) -> float:
        odds = shares * np.exp(np.minimum(30, x @ w))
        return -np.log(MISLABELLED + per_clip(odds * right) / per_clip(odds)).sum()

    return _fit(loss, RIVAL)


def _fit(loss: Callable[[np.ndarray], float], prior: Features) -> dict[str, float]:
    means, held = np.array(list(prior.values())), np.array([name != "bias" for name in prior])
    found = minimize(lambda w: loss(w) + SHRINKAGE * held @ (w - means) ** 2, means, method="L-BFGS-B").x
    return {name: round(float(weight), 3) for name, weight in zip(prior, found, strict=True)}


def _stacked(
    clips: Sequence[Sequence[Features]], names: Features
) -> tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]:
    """All clips' rows (rows, names), and what sums a value for each row into one for each clip."""
    owners = np.repeat(np.arange(len(clips)), [len(rows) for rows in clips])
    x = np.array([[row.get(name, 0) for name in names] for rows in clips for row in rows], float)
    return x, lambda values: np.bincount(owners, values, len(clips))
