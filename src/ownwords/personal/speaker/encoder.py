"""Speaker embeddings: vectors that are alike for one voice, whatever it says."""

import logging
import threading
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ownwords.frames import OwnwordsError, Samples
from ownwords.whisper.mel import mel_power
from ownwords.whisper.runtime import open_prepared

if TYPE_CHECKING:
    from onnx import ModelProto
    from onnxruntime import InferenceSession

BANDS, WIDTH = 40, 256
DEPTH_DB = 35.0
"""Slices further than this below the loudest are pauses, and are left out."""
POWER = 0.1
"""The summed power of a slice at the level that the encoder was trained on. Its input is not logarithmic."""
SLICES, READINGS = 80, 4
"""The encoder goes mostly by the last half second that it reads. So it reads stretches of 0.8 s that end at
several places, with a short word repeated to fill them, and the results are averaged."""

_log = logging.getLogger(__name__)
_opening = threading.Lock()


def is_available() -> bool:
    return _session() is not None


def embed(samples: Samples) -> NDArray[np.float32]:
    """(WIDTH,) of unit length, or of zeros if there is no model."""
    if (session := _session()) is None:
        return np.zeros(WIDTH, np.float32)
    slices = mel_power(samples, BANDS).T
    # The triangles have equal areas, so the wider ones must count for more in a slice's power.
    powers = slices @ np.geomspace(1, 5, BANDS, dtype=np.float32) + 1e-12
    loud = powers >= powers.max() * 10 ** (-DEPTH_DB / 10)
    slices = slices[loud] * (POWER / powers[loud].mean())
    order = np.arange(-SLICES, 0)[:, None] + np.arange(READINGS) * len(slices) // READINGS
    voices = session.run(None, {"mel": slices[order % len(slices)].astype(np.float32)})[0]
    mean = (voices / (np.linalg.norm(voices, axis=1, keepdims=True) + 1e-9)).mean(axis=0)
    return np.asarray(mean / (np.linalg.norm(mean) + 1e-9), np.float32)


def _session() -> InferenceSession | None:
    with _opening:
        return _opened()


@cache
def _opened() -> InferenceSession | None:
    """Without the model, everything works but telling voices apart. The next start tries again."""

    def build() -> ModelProto:
        from ownwords.personal.speaker import weights

        return weights.graph(weights.download())

    try:
        return open_prepared("resemblyzer.2", build)
    except OwnwordsError as error:
        _log.warning("voices cannot be told apart for now: %s", error)
        return None
