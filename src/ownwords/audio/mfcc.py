"""Mel-frequency cepstral coefficients, the classic description of a voice's spectrum."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft, ndimage

from ownwords.frames import SAMPLE_RATE, Samples, Seconds

WINDOW = SAMPLE_RATE * 25 // 1000
HOP = SAMPLE_RATE * 10 // 1000
STEP: Seconds = HOP / SAMPLE_RATE
CEPSTRA = 13
DIMENSIONS = 3 * CEPSTRA

FFT_SIZE = 512
BANDS = 26
PRE_EMPHASIS = 0.97
DYNAMIC_RANGE = 1e-6
"""Bands are floored 60 dB below the clip's loudest, so that digital silence is like a quiet room."""


def mfcc(samples: Samples) -> NDArray[np.float32]:
    """13 cepstra with their first and second differences, every 10 ms: (steps, 39).

    Each dimension has mean 0 and variance 1 over the clip, or is all zero if it never changes.
    """
    if len(samples) < WINDOW:
        return np.zeros((0, DIMENSIONS), np.float32)
    emphasised = np.append(samples[0], samples[1:] - PRE_EMPHASIS * samples[:-1])
    windows = sliding_window_view(emphasised, WINDOW)[::HOP] * np.hamming(WINDOW)
    bands = np.abs(fft.rfft(windows, FFT_SIZE)) ** 2 @ _mel_filters()
    floor = max(DYNAMIC_RANGE * bands.max(), np.finfo(float).tiny)
    cepstra = fft.dct(np.log(bands + floor), norm="ortho")[:, :CEPSTRA]
    values = np.hstack([cepstra, velocity := _slope(cepstra), _slope(velocity)])
    return np.asarray((values - values.mean(0)) / np.maximum(values.std(0), 1e-3), np.float32)


def _slope(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """The least-squares slope over two steps on either side."""
    return np.asarray(ndimage.correlate1d(values, np.arange(-2, 3) / 10, axis=0, mode="nearest"))


@cache
def _mel_filters() -> NDArray[np.float64]:
    """Triangles evenly spaced on the mel scale, log(1 + hertz / 700): (FFT bins, BANDS)."""
    mels = np.log1p(np.fft.rfftfreq(FFT_SIZE, 1 / SAMPLE_RATE) / 700)
    position = mels / mels[-1] * (BANDS + 1)
    return np.asarray(np.maximum(0, 1 - np.abs(position[:, None] - np.arange(1, BANDS + 1))))
