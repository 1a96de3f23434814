"""The fitted confidence model: from a recogniser's evidence to probabilities.

A clip is one of a recogniser's readings, or else it is none of them in one of a few ways: an untaught word,
the room's own sound, part of a longer sentence. Each way has log odds that are linear in the evidence, so
strong evidence against one way cannot make up for another. `python -m training.confidence` fits the weights.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from ownwords.decision.hypotheses import Recognizer, Surroundings, Voice
from ownwords.frames import Hearing, Reading

type Weights = Mapping[str, float]
"""By the name of each piece of evidence, and "bias". Evidence that is missing counts as a model's `typical`
value."""

WEIGHTS = Path(__file__).with_name("weights.json")
FEWEST_VOICES = 0.6
"""Beyond this `few_voices`, with one or two demonstrations, a voice is only judged on the same words."""


@dataclass(frozen=True)
class ConfidenceModel:
    """`none` gives the log odds of each way to be none of the readings. `sharpness` is the logarithm of the
    power to which the recogniser's own shares are raised."""

    none: Mapping[str, Weights]
    sharpness: Weights
    typical: Mapping[str, float]

    def log_odds(self, evidence: Mapping[str, float]) -> float:
        """That the clip is one of the readings."""
        return -float(np.logaddexp.reduce([self._linear(way, evidence) for way in self.none.values()]))

    def shares(self, raw: Sequence[float], evidence: Mapping[str, float]) -> list[float]:
        raised = (np.maximum(raw, 1e-30) / max(*raw, 1e-30)) ** np.exp(self._linear(self.sharpness, evidence))
        return list(map(float, raised / raised.sum()))

    def _linear(self, weights: Weights, evidence: Mapping[str, float]) -> float:
        return sum(
            weight * evidence.get(name, self.typical.get(name, 1.0)) for name, weight in weights.items()
        )


@cache
def fitted(name: str) -> ConfidenceModel:
    return ConfidenceModel(**json.loads(WEIGHTS.read_bytes())[name])


def calibrated(hearing: Hearing, recognizer: Recognizer, around: Surroundings | None = None) -> Hearing:
    """With probabilities for confidences. A hearing that has no evidence, such as typed text, has them
    already."""
    if not (hearing.readings and hearing.evidence):
        return replace(hearing, evidence={})
    model = fitted("back_off" if hearing.unknown_words else recognizer)
    evidence = {**hearing.evidence, **(around or Surroundings()).evidence}
    belief = probability(model.log_odds(evidence))
    shares = model.shares([reading.confidence for reading in hearing.readings], evidence)
    readings = (Reading(r.frame, belief * share) for r, share in zip(hearing.readings, shares, strict=True))
    return replace(hearing, readings=tuple(readings), evidence={})


def whose_voice(personal: Hearing | None, known_words: bool) -> Voice:
    """With `known_words`, how well they match the user's own is evidence too."""
    if personal is None or "voice" not in personal.evidence:
        return "unknown"
    if not known_words and personal.evidence["few_voices"] > FEWEST_VOICES:
        return "unknown"
    return (
        "user"
        if fitted("voice" if known_words else "voice_alone").log_odds(personal.evidence) > 0
        else "other"
    )


def probability(log_odds: float) -> float:
    return float(np.exp(-np.logaddexp(0, -log_odds)))


def log_odds_of(chance: float) -> float:
    return float(np.log(max(chance, 1e-9) / max(1 - chance, 1e-9)))
