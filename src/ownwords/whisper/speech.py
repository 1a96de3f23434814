"""One clip's single pass through the encoder, shared by both recognisers."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ownwords.audio.trim import STEP, Trimmed, step_decibels, trim
from ownwords.frames import SAMPLE_RATE, Samples, Seconds
from ownwords.whisper.mel import log_mel

if TYPE_CHECKING:
    from ownwords.whisper.model import Whisper

POSITIONS = 1500
"""Steps in the 30 s window that Whisper was trained on."""
TAIL_STEPS = 50
"""Steps of silence that directly follow the sound. With much less, the decoder hears no speech."""
STAND_INS = 32
"""Steps that stand in for the rest of the window's silence."""
WINDOW_STEPS = 1400
"""The most sound in one window. Longer speech is cut at a quiet moment."""


@dataclass(frozen=True)
class Window:
    """Up to 28 s of speech: `steps` of sound, then silence. `hidden` is (all steps, width).

    Whisper expects silence to fill its window, and without it the features suffer. So a few silent steps
    are spread over the rest of the window, and attention counts each as all the steps that it stands for:
    `weights` (all steps,) is the logarithm of that number.
    """

    steps: int
    hidden: NDArray[np.float32]
    weights: NDArray[np.float32]


class Speech:
    """A clip, with everything that is computed from it kept for the next caller."""

    def __init__(self, whisper: Whisper, samples: Samples) -> None:
        self.samples = samples
        self._whisper = whisper

    @property
    def seconds(self) -> Seconds:
        return len(self.samples) / SAMPLE_RATE

    @cached_property
    def trimmed(self) -> Trimmed:
        return trim(self.samples)

    @property
    def times(self) -> NDArray[np.float32]:
        """(steps,): where each step of `middle` starts in the original clip."""
        return self.trimmed.times

    @property
    def silent(self) -> bool:
        """Whether nothing stands out from the background."""
        return not self.trimmed.sounding.any()

    @cached_property
    def windows(self) -> tuple[Window, ...]:
        samples, windows = self.trimmed.samples, []
        while len(samples) > WINDOW_STEPS * STEP:
            first = WINDOW_STEPS // 2
            levels = step_decibels(samples[first * STEP : WINDOW_STEPS * STEP])
            cut = first + 5 + int(np.convolve(levels, np.ones(10), "valid").argmin())
            windows.append(self._encode(samples[: cut * STEP]))
            samples = samples[cut * STEP :]
        return (*windows, self._encode(samples))

    @cached_property
    def middle(self) -> NDArray[np.float32]:
        """(steps, width): the middle block's output for the sound alone."""
        return np.concatenate([window.hidden[: window.steps] for window in self.windows])

    @cached_property
    def last_by_window(self) -> tuple[NDArray[np.float32], ...]:
        """The encoder's output for each window, with its silent steps."""
        upper = self._whisper.upper
        return tuple(upper.run(None, {"hidden": w.hidden, "weights": w.weights})[0] for w in self.windows)

    @property
    def last(self) -> NDArray[np.float32]:
        return np.concatenate(self.last_by_window)

    def _encode(self, samples: Samples) -> Window:
        steps = len(samples) // STEP
        near = steps + TAIL_STEPS
        each = (POSITIONS - near) / STAND_INS
        weights = np.r_[np.zeros(near), np.full(STAND_INS, np.log(each))].astype(np.float32)
        still = steps + 3  # from this step on, the convolutions see nothing but silence
        inputs = {
            "mel": log_mel(np.pad(samples, (0, 6 * STEP)), self._whisper.config["num_mel_bins"])[None],
            "sources": np.minimum(np.arange(near + STAND_INS, dtype=np.int64), still),
            "positions": np.r_[np.arange(near), near + (np.arange(STAND_INS) + 0.5) * each].astype(np.int64),
            "weights": weights,
        }
        return Window(steps, self._whisper.lower.run(None, inputs)[0], weights)
