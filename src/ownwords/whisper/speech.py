"""One clip's single pass through the encoder, shared by both recognisers."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ownwords.audio.trim import STEP, Trimmed, step_decibels, trim
from ownwords.frames import SAMPLE_RATE, Samples, Seconds
from ownwords.whisper.window import Window, encode

if TYPE_CHECKING:
    from ownwords.whisper.model import Whisper

WINDOW_STEPS = 1400
"""The most sound in one window. Longer speech is cut at a quiet moment."""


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
    def last(self) -> NDArray[np.float32]:
        """(all steps, width): the encoder's output for each window in turn, with its silent steps."""
        feeds = ({"hidden": window.hidden, "weights": window.weights} for window in self.windows)
        return np.concatenate([self._whisper.upper.run(None, feed)[0] for feed in feeds])

    def _encode(self, samples: Samples) -> Window:
        return encode(self._whisper.lower, samples, self._whisper.sinks)
