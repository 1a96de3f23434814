"""The space in which a user's sounds are compared: Whisper's features, whitened on their own speech."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ownwords.audio.trim import STEP
from ownwords.frames import SAMPLE_RATE, Seconds
from ownwords.personal.interface import Features

type Floats = NDArray[np.float32]

POOL = 2
"""Encoder steps averaged into one of ours. Neighbours are so alike that this only removes noise."""
STEP_SECONDS = POOL * STEP / SAMPLE_RATE
QUIET_DB = -36.0
"""Steps this far below the loudest are pauses; those above half of it are wholly speech."""
WHITENING = 0.3
"""At 0.5 every strong direction would be evened out, with some of what tells a few words apart."""
MOST_STEPS = 12_000
"""Enough to estimate a covariance, however many demonstrations there are."""
STEPS_PER_DIMENSION = 10
"""With this many, how takes vary in each direction is half believed."""
LEAST_VARIATION = 0.1
"""No direction is taken to vary less than this share of the average."""


def decibels(features: Features) -> Floats:
    return features.values[:, -1].astype(np.float32)


def clarity(features: Features) -> Floats:
    """(steps,): the features' root mean square, which shrinks as the room adapter grows unsure."""
    values = features.values[:, :-1].astype(np.float32)
    return np.asarray(np.sqrt(np.vecdot(values, values) / values.shape[1]))


def seconds(times: Floats, start: int, end: int) -> tuple[Seconds, Seconds]:
    """When steps `start` to `end` - 1 begin and end in the original clip."""
    return round(float(times[start]), 2), round(float(times[end - 1]) + STEP_SECONDS, 2)


def unit(rows: Floats) -> Floats:
    """Rows of length 1, except that what rounding leaves of an emptied sum stays next to nothing."""
    return np.asarray(rows / np.sqrt(np.vecdot(rows, rows) + 1e-6)[:, None], np.float32)


def thinned(rows: Floats, most: int = MOST_STEPS) -> Floats:
    """At most `most` rows, evenly spread."""
    return rows[:: -(-len(rows) // most) or 1]


@dataclass(frozen=True)
class Space:
    """A step's place is the unit vector along (features - `mean`) @ `axes`."""

    mean: Floats
    axes: Floats

    @staticmethod
    def fit(clips: list[Features]) -> Space:
        """Standardise, then whiten softly: strong directions are evened out and weak ones not inflated."""
        stride = -(-sum(len(clip.values) for clip in clips) // MOST_STEPS)
        steps = np.concatenate([clip.values[i % stride :: stride, :-1] for i, clip in enumerate(clips)])
        steps = steps.astype(np.float32)
        mean, spread = steps.mean(axis=0), steps.std(axis=0) + 1e-3
        standard = (steps - mean) / spread
        # The identity stands for speech not yet heard, so that a few steps cannot flatten their own variety.
        prior = len(mean)
        covariance = (standard.T @ standard + prior * np.eye(len(mean), dtype=np.float32)) / (
            len(steps) + prior
        )
        variances, directions = np.linalg.eigh(covariance)
        axes = directions / (variances + 1) ** WHITENING / spread[:, None]
        return Space(mean, np.ascontiguousarray(axes, np.float32))

    def place(self, values: NDArray[np.floating]) -> Floats:
        """(steps, dimensions), of unit length."""
        return unit((values[:, :-1].astype(np.float32) - self.mean) @ self.axes)


def within_class_normalisation(residuals: Floats) -> Floats:
    """The map that shrinks the directions in which takes of one sound differ: voice, mood and room.

    `residuals` (steps, dimensions) are steps less the mean of their state.
    """
    size = residuals.shape[1]
    scatter = residuals.T @ residuals
    typical = np.trace(scatter) / size
    trust = len(residuals) / (len(residuals) + STEPS_PER_DIMENSION * size)
    variances, directions = np.linalg.eigh(scatter / max(typical, 1e-9))
    return np.asarray(directions / np.sqrt(trust * variances + (1 - trust) + LEAST_VARIATION), np.float32)
