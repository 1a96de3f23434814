"""Maximum likelihood weights for the confidence model, each held to the sign that it must have."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from ownwords.decision.model import ConfidenceModel
from training.confidence.trials import Trial

Signs = Mapping[str, int]
"""For each piece of evidence: 1 if more of it can only make a way of being wrong likelier, -1 if less, or
0."""

BY_WAY = 0.3
"""The share of the loss that is for naming the way, which keeps each way to its own job."""
SHRINKAGE = 0.3
"""The penalty on each squared weight, for evidence of unit spread, in trials."""


def signs(rising: str = "", falling: str = "", free: str = "") -> dict[str, int]:
    return (
        dict.fromkeys(rising.split(), 1) | dict.fromkeys(falling.split(), -1) | dict.fromkeys(free.split(), 0)
    )


def fit_none(
    trials: Sequence[Trial], outcomes: Sequence[str | None], weights: np.ndarray, ways: Mapping[str, Signs]
) -> ConfidenceModel:
    """`outcomes` name the way in which each trial is none of its readings, or are None if it is one of
    them."""
    names = sorted({name for way in ways.values() for name in way})
    typical = {
        name: float(
            np.median(
                [
                    t.evidence[name]
                    for t, o in zip(trials, outcomes, strict=True)
                    if o is None and name in t.evidence
                ]
            )
        )
        for name in names
    }
    x = np.array([[trial.evidence.get(name, typical[name]) for name in names] for trial in trials])
    mean, spread = (
        np.average(x, 0, weights),
        np.sqrt(np.diag(np.atleast_2d(np.cov(x.T, aweights=weights)))) + 1e-3,
    )
    x = np.column_stack([(x - mean) / spread, np.ones(len(x))])
    labels = np.array([[outcome == way for way in (*ways, None)] for outcome in outcomes], float)
    none, penalty = 1 - labels[:, -1:], SHRINKAGE * np.r_[np.ones(len(names)), 0]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        w = flat.reshape(len(ways), -1)
        logits = np.column_stack([x @ w.T, np.zeros(len(x))])
        blame = np.column_stack([softmax(logits[:, :-1], axis=1) * none, 1 - none])
        own = (1 - BY_WAY) * none[:, 0] * logsumexp(logits[:, :-1], axis=1) + BY_WAY * (labels * logits).sum(
            axis=1
        )
        errors = softmax(logits, axis=1) - (1 - BY_WAY) * blame - BY_WAY * labels
        total = weights @ (logsumexp(logits, axis=1) - own) + (penalty * w**2).sum()
        return total, ((errors[:, :-1].T * weights) @ x + 2 * penalty * w).ravel()

    limits = {1: (0, None), -1: (None, 0), 0: (None, None), None: (0, 0)}
    bounds = [limits[sign] for way in ways.values() for sign in (*map(way.get, names), 0)]
    found = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, options={"maxiter": 400}).x
    plain = {}
    for way, row in zip(ways, found.reshape(len(ways), -1), strict=True):
        slopes = row[:-1] / spread
        plain[way] = _rounded({"bias": row[-1] - slopes @ mean} | dict(zip(names, slopes, strict=True)))
    return ConfidenceModel(plain, {}, {name: round(value, 3) for name, value in typical.items()})


def fit_sharpness(trials: Sequence[Trial], weights: np.ndarray, names: Sequence[str]) -> dict[str, float]:
    """On the trials in which some reading is right."""
    width = max(len(trial.shares) for trial in trials)
    logs = np.log(
        [
            np.pad(np.maximum(t.shares, 1e-12), (0, width - len(t.shares)), constant_values=1e-300)
            for t in trials
        ]
    )
    right = np.array([np.pad(trial.right, (0, width - len(trial.right))) for trial in trials])
    x = np.array([[1, *(trial.evidence[name] for name in names)] for trial in trials])

    def loss(w: np.ndarray) -> float:
        raised = logs * np.exp(x @ w)[:, None]
        return weights @ (logsumexp(raised, axis=1) - logsumexp(raised, axis=1, b=right)) + SHRINKAGE * w @ w

    return _rounded(dict(zip(("bias", *names), minimize(loss, np.zeros(x.shape[1])).x, strict=True)))


def _rounded(weights: Mapping[str, float]) -> dict[str, float]:
    return {name: round(float(weight), 3) for name, weight in weights.items() if abs(weight) >= 0.001}
