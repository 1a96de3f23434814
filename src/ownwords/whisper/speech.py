"""One clip's passes through the encoder: adapted for the personal recogniser, and plain for the grammar."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ownwords.audio.trim import STEP, Trimmed, step_decibels, trim
from ownwords.frames import SAMPLE_RATE, Samples, Seconds
from ownwords.whisper import adapter
from ownwords.whisper.window import Window, encode

if TYPE_CHECKING:
    from ownwords.whisper.model import Whisper

FADE_STEPS = 2
WINDOW_STEPS = 1400
"""The most sound in one window. Longer speech is cut."""


class Speech:
    """A clip, with everything that is computed from it kept for the next caller."""

    def __init__(self, whisper: Whisper, samples: Samples) -> None:
        self.samples = samples
        self._whisper = whisper
        self._parts: dict[tuple[Seconds, Seconds], Speech] = {}

    def between(self, start: Seconds, end: Seconds) -> Speech:
        """A part of the clip by itself."""
        if (start, end) not in self._parts:
            part = self.samples[max(0, round(start * SAMPLE_RATE)) : round(end * SAMPLE_RATE)]
            self._parts[start, end] = Speech(self._whisper, isolated(part))
        return self._parts[start, end]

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
        return self._windows(self.trimmed.samples)

    @cached_property
    def middle(self) -> NDArray[np.float32]:
        """(steps, width): the middle block's output for the sound alone."""
        return _sound_of(self.windows)

    @cached_property
    def features(self) -> NDArray[np.float32]:
        """(steps, width + 1): what the nearest voice says, then its level in dB below its peak."""
        return self.features_of(self.trimmed.samples)

    def features_of(self, samples: Samples) -> NDArray[np.float32]:
        """The same for other samples that need no trimming, such as an altered copy of these."""
        if self._whisper.adapter_key:
            pieces = _pieces(samples, adapter.MOST_STEPS)
            found = np.concatenate([adapter.encode(self._whisper.adapted, piece) for piece in pieces])
        else:
            middle = self.middle if samples is self.trimmed.samples else _sound_of(self._windows(samples))
            scales = adapter.USUAL_CLARITY / middle.std(axis=1, keepdims=True)
            found = np.column_stack([middle * scales, step_decibels(samples)])
        found[:, -1] -= found[:, -1].max()
        return found

    @cached_property
    def last(self) -> NDArray[np.float32]:
        """(all steps, width): the encoder's output for each window in turn, with its silent steps."""
        feeds = ({"hidden": window.hidden, "weights": window.weights} for window in self.windows)
        return np.concatenate([self._whisper.upper.run(None, feed)[0] for feed in feeds])

    def _windows(self, samples: Samples) -> tuple[Window, ...]:
        whisper = self._whisper
        return tuple(encode(whisper.lower, piece, whisper.sinks) for piece in _pieces(samples, WINDOW_STEPS))


def isolated(part: Samples) -> Samples:
    """Faded into the adapter's margin of silence on each side."""
    inside = np.minimum(np.arange(len(part)), np.arange(len(part))[::-1])
    faded = (part * np.minimum(1, inside / (FADE_STEPS * STEP))).astype(np.float32)
    return np.pad(faded, adapter.MARGIN_STEPS * STEP)


def _sound_of(windows: tuple[Window, ...]) -> NDArray[np.float32]:
    return np.concatenate([window.hidden[: window.steps] for window in windows])


def _pieces(samples: Samples, most: int) -> Iterator[Samples]:
    """Of at most `most` steps, cut at quiet moments."""
    while len(samples) > most * STEP:
        levels = step_decibels(samples[most // 2 * STEP : most * STEP])
        cut = most // 2 + 5 + int(np.convolve(levels, np.ones(10), "valid").argmin())
        yield samples[: cut * STEP]
        samples = samples[cut * STEP :]
    yield samples
