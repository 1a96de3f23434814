"""Audio of any rate, depth and number of channels, turned into Samples."""

from collections.abc import Iterable

import av
import numpy as np
from numpy.typing import NDArray

from ownwords.frames import SAMPLE_RATE, OwnwordsError, Samples, Seconds

POLARITY_MEMORY: Seconds = 1.0
CORRELATED = 0.5
"""Channels that correlate this much, either way, carry the same sound."""
INTEGER_SCALES = (2.0**15, 2.0**23, 2.0**31)
"""Full scale for floats that were cast from integers and never divided."""
OVERSHOOT = 2.0
"""How far past full scale sound may go."""
FEWEST_BEYOND = 32
"""Fewer samples than this beyond full scale are a glitch."""

_SAMPLE_BYTES = {"u8": 1, "s16": 2, "s32": 4, "flt": 4}


class Mixer:
    """Takes decoded blocks, whose format may change from one to the next."""

    def __init__(self) -> None:
        self._format: object = None
        self._resampler = av.AudioResampler()
        self._downmix = _Downmix(1)

    def mix(self, block: av.AudioFrame | None) -> Samples:
        """None ends the stream and gives what the filter still holds."""
        held = []
        if block is not None and (found := format_of(block)) != self._format:
            held.append(self.mix(None))
            self._format, self._resampler = found, av.AudioResampler("flt", rate=SAMPLE_RATE)
            self._downmix = _Downmix(block.layout.nb_channels)
        parts = [part.to_ndarray().reshape(part.samples, -1) for part in self._resampler.resample(block)]
        return join([*held, *(self._downmix.mono(part) for part in parts)])


def format_of(block: av.AudioFrame) -> tuple[str, str, int]:
    return block.format.name, block.layout.name, block.rate


class _Downmix:
    """The mean of the channels, once any that is wired the other way round has been turned over."""

    def __init__(self, channels: int) -> None:
        self._covariance = np.zeros((channels, channels))
        self._signs = np.ones(channels, np.float32)

    def mono(self, block: NDArray[np.generic]) -> Samples:
        """`block` is (samples, channels)."""
        if len(self._signs) == 1:
            return np.asarray(block[:, 0], np.float32)
        if np.isfinite(block).all():
            self._follow(block.astype(np.float64))
        with np.errstate(invalid="ignore", over="ignore"):  # damage is for the caller to judge
            return np.asarray(np.mean(block.astype(np.float32) * self._signs, axis=1), np.float32)

    def _follow(self, block: NDArray[np.float64]) -> None:
        centred = block - block.mean(axis=0)
        self._covariance *= np.exp(-len(block) / SAMPLE_RATE / POLARITY_MEMORY)
        self._covariance += centred.T @ centred
        energy = self._covariance.diagonal()
        shared = self._covariance[loudest := energy.argmax()]
        same_sound = shared**2 > CORRELATED**2 * energy * energy[loudest]
        self._signs[same_sound] = self._signs[loudest] * np.sign(shared[same_sound])
        self._signs *= self._signs[0]


class Resampler:
    """Turns a stream of interleaved PCM, cut anywhere, into Samples."""

    def __init__(self, rate: int, channels: int = 1, format: str = "s16") -> None:
        if not (4_000 <= rate <= 384_000 and 1 <= channels <= 8 and format in _SAMPLE_BYTES):
            raise OwnwordsError(f"cannot take {format} audio at {rate} Hz with {channels} channels")
        self._rate, self._layout, self._format = rate, f"{channels}c", format
        self._stride = channels * _SAMPLE_BYTES[format]
        self._rest = b""
        self._full_scale = 1.0
        self._mixer = Mixer()

    def feed(self, pcm: bytes) -> Samples:
        pcm = self._rest + pcm
        count = len(pcm) // self._stride
        pcm, self._rest = pcm[: count * self._stride], pcm[count * self._stride :]
        if not count:
            return join([])
        if self._format == "flt":
            floats = np.frombuffer(pcm, np.float32)
            self._full_scale = _full_scale(floats, self._full_scale)
            pcm = (np.nan_to_num(floats, posinf=0, neginf=0) / np.float32(self._full_scale)).tobytes()
        block = av.AudioFrame(self._format, self._layout, count)
        block.sample_rate = self._rate
        memoryview(block.planes[0])[: len(pcm)] = pcm
        return np.nan_to_num(self._mixer.mix(block), posinf=0, neginf=0)

    def flush(self) -> Samples:
        """End the stream. The next `feed` starts a new one."""
        mixer, self._mixer, self._rest = self._mixer, Mixer(), b""
        return np.nan_to_num(mixer.mix(None), posinf=0, neginf=0)


def _full_scale(floats: Samples, so_far: float) -> float:
    """The smallest scale that holds a waveform which is past the present one. Damage fits none."""
    limit = OVERSHOOT * so_far
    if min(np.count_nonzero(floats > limit), np.count_nonzero(floats < -limit)) < FEWEST_BEYOND // 2:
        return so_far
    peak = np.abs(floats).max()
    return next((scale for scale in INTEGER_SCALES if peak <= OVERSHOOT * scale), so_far)


def join(parts: Iterable[Samples]) -> Samples:
    return np.concatenate([np.zeros(0, np.float32), *parts], dtype=np.float32)
