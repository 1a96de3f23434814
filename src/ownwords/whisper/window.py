"""Whisper's 30 s window, at the cost of little more than the sound in it.

Whisper expects silence to fill the window, and both recognisers suffer without it. Nearly all silent steps
are alike, so a few stand in for the rest, and attention counts each as all the steps that it stands for.
The exceptions are the sinks: fixed positions where the model parks the attention that it has no use for.
Those are kept as they are.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ownwords.audio.trim import STEP
from ownwords.frames import Samples
from ownwords.whisper.mel import log_mel

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

POSITIONS = 1500
"""Steps in the window that Whisper was trained on."""
STAND_INS = 16
EDGE_STEPS = 3
"""How far the convolutions carry sound into the silence after it."""
TAIL_STEPS = 5
"""Steps of silence kept directly after the sound."""
SINK_SIZE = 5
"""A sink's vector is over this many times the usual length."""


@dataclass(frozen=True)
class Window:
    """`steps` of sound, then silence. `hidden` (all steps, width) is the lower graph's output.

    `weights` (all steps,) is the logarithm of how many steps each stands for.
    """

    steps: int
    hidden: NDArray[np.float32]
    weights: NDArray[np.float32]


def encode(lower: InferenceSession, samples: Samples, sinks: NDArray[np.int64]) -> Window:
    steps = len(samples) // STEP
    near = steps + TAIL_STEPS
    exact = np.r_[np.arange(near), sinks[sinks >= near]]
    # A step beside a sink may turn into one, which must not then be counted many times over.
    plain = np.setdiff1d(np.arange(near, POSITIONS), np.r_[sinks - 1, sinks, sinks + 1])
    stretches = np.array_split(plain, STAND_INS)
    positions = np.r_[exact, [stretch[len(stretch) // 2] for stretch in stretches]]
    weights = np.log(np.r_[np.ones(len(exact)), [len(stretch) for stretch in stretches]]).astype(np.float32)
    return Window(steps, run_lower(lower, samples, positions, positions, weights), weights)


def find_sinks(lower: InferenceSession) -> NDArray[np.int64]:
    """The positions whose vectors grow huge in a whole window of silence."""
    every = np.arange(POSITIONS)
    hidden = run_lower(lower, np.zeros(STEP, np.float32), every, every, np.zeros(POSITIONS, np.float32))
    lengths = np.linalg.norm(hidden, axis=1)
    return np.flatnonzero(lengths > SINK_SIZE * np.median(lengths)).astype(np.int64)


def padded_mel(samples: Samples, bands: int) -> NDArray[np.float32]:
    """The log-mel spectrogram, with enough silence after it that its last step holds no sound."""
    return log_mel(np.pad(samples, (0, 2 * EDGE_STEPS * STEP)), bands)


def run_lower(
    lower: InferenceSession,
    samples: Samples,
    sources: NDArray[np.int64],
    positions: NDArray[np.int64],
    weights: NDArray[np.float32],
) -> NDArray[np.float32]:
    """Step i has the sound of step `sources[i]`, or silence if that is past the end."""
    inputs = {
        "mel": padded_mel(samples, lower.get_inputs()[0].shape[1])[None],
        "sources": np.minimum(sources, len(samples) // STEP + EDGE_STEPS).astype(np.int64),
        "positions": positions.astype(np.int64),
        "weights": weights,
    }
    return np.asarray(lower.run(None, inputs)[0])
