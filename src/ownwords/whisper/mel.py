"""Whisper's input: the log-mel spectrogram."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.fft import rfft

from ownwords.frames import SAMPLE_RATE, Samples
from ownwords.whisper.cores import one_blas_thread

WINDOW = 400
HOP = 160
RANGE = 8.0
"""Whisper keeps this many decades of power below the peak."""


@cache
def _filters(bands: int) -> NDArray[np.float32]:
    """Slaney's triangles of equal area (frequencies, bands): linear up to 1 kHz, logarithmic above."""
    octave = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SAMPLE_RATE / 2000) / octave, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(octave * (mels - 15)))
    hertz = np.fft.rfftfreq(WINDOW, 1 / SAMPLE_RATE)[:, None]
    low, centre, high = edges[:-2], edges[1:-1], edges[2:]
    triangles = np.minimum((hertz - low) / (centre - low), (high - hertz) / (high - centre)).clip(0)
    return np.asarray(triangles * 2 / (high - low), np.float32)


@one_blas_thread()
def mel_power(samples: Samples, bands: int) -> NDArray[np.float32]:
    """(bands, samples // HOP)"""
    padded = np.pad(samples, WINDOW // 2, "reflect")
    slices = np.lib.stride_tricks.sliding_window_view(padded, WINDOW)[::HOP][:-1]
    spectrum = rfft(slices * np.hanning(WINDOW + 1)[:-1].astype(np.float32))
    return np.asarray((spectrum.real**2 + spectrum.imag**2) @ _filters(bands)).T


def log_mel(samples: Samples, bands: int) -> NDArray[np.float32]:
    """(bands, samples // HOP), scaled as in Whisper's training."""
    decades = np.log10(np.maximum(mel_power(samples, bands), 1e-10))
    return np.ascontiguousarray((np.maximum(decades, decades.max() - RANGE) + 4) / 4, np.float32)
