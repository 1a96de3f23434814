"""Simulated rooms, noises and voice states: how a recording might have sounded elsewhere, or on a bad day."""

from dataclasses import dataclass
from fractions import Fraction

import av
import av.filter
import numpy as np
from numpy.random import Generator
from scipy.fft import irfft, next_fast_len, rfft, rfftfreq

from ownwords.frames import SAMPLE_RATE, Samples, Seconds

VOICED_DB = 25.0
"""A voice's level is measured over the moments within this of its loudest."""
REFLECTIONS_A_SECOND = 4000
"""How many echoes arrive a tenth of a second after the direct sound. It grows with the square of the time."""


@dataclass(frozen=True)
class Voice:
    """`pitch` scales every frequency, `pace` the speed of speech, and nothing passes far above `cutoff`
    Hz."""

    pitch: float = 1.0
    pace: float = 1.0
    cutoff: float = SAMPLE_RATE

    def apply(self, samples: Samples) -> Samples:
        """The result lasts 1 / `pace` times as long."""
        if self == Voice():
            return samples
        graph = av.filter.Graph()
        rate = round(SAMPLE_RATE * self.pitch)
        graph.link_nodes(
            graph.add_abuffer(sample_rate=rate, format="flt", layout="mono", time_base=Fraction(1, rate)),
            graph.add("aresample", str(SAMPLE_RATE)),
            graph.add("atempo", str(self.pace / self.pitch)),
            graph.add("lowpass", str(min(self.cutoff, 0.49 * SAMPLE_RATE))),
            graph.add("aformat", "sample_fmts=flt"),
            graph.add("abuffersink"),
        ).configure()
        # The filters hold back their last moment, which the silence pushes out.
        block = av.AudioFrame.from_ndarray(np.pad(samples, (0, SAMPLE_RATE // 4))[None], "flt", "mono")
        block.sample_rate, block.pts = rate, 0
        graph.push(block)
        graph.push(None)
        parts = []
        try:
            while True:
                parts.append(np.frombuffer(graph.pull().to_ndarray().tobytes(), np.float32))
        except EOFError:
            return np.concatenate(parts)[: round(len(samples) / self.pace)]


def impulse_response(random: Generator, echo: Seconds, direct_db: float) -> Samples:
    """A room whose echo falls by 60 dB in `echo`, and is `direct_db` weaker than the direct sound."""
    times = np.arange(round(echo * SAMPLE_RATE)) / SAMPLE_RATE
    density = (0.01 + REFLECTIONS_A_SECOND / SAMPLE_RATE * (times / 0.1) ** 2).clip(max=1)
    arrivals = random.standard_normal(len(times)) * (random.random(len(times)) < density) / np.sqrt(density)
    arrivals[times < 0.002] = 0
    # Walls and air take the high frequencies sooner.
    low = _shaped(arrivals, 1 / (1 + (rfftfreq(len(times), 1 / SAMPLE_RATE) / 2000) ** 2))
    tail = low * 10 ** (-3 * times / echo) + (arrivals - low) * 10 ** (
        -3 * random.uniform(1, 1.6) * times / echo
    )
    response = tail * (10 ** (-direct_db / 20) / np.linalg.norm(tail))
    response[0] = 1
    return np.asarray(response / np.linalg.norm(response), np.float32)


def reverberate(samples: Samples, response: Samples) -> Samples:
    """As long as `samples`, so the end of the echo is lost unless they end in silence."""
    size = next_fast_len(len(samples) + len(response), real=True)
    return np.asarray(irfft(rfft(samples, size) * rfft(response, size), size)[: len(samples)], np.float32)


def coloured_noise(random: Generator, length: int) -> Samples:
    """Steady noise with a random, falling spectrum: a fan, a tap or traffic."""
    octaves = np.log2(1 + rfftfreq(length, 1 / SAMPLE_RATE) / 125)
    decibels = np.interp(octaves, np.arange(7), random.normal(0, 4, 7)) - random.uniform(0, 6) * octaves
    return _shaped(random.standard_normal(length), 10 ** (decibels / 20))


def voice_level(samples: Samples) -> float:
    """The RMS of the moments in which there is a voice."""
    size = SAMPLE_RATE // 50
    powers = (np.pad(samples, (0, size - len(samples) % size)).reshape(-1, size) ** 2).mean(axis=1)
    return float(np.sqrt(powers[powers >= powers.max() * 10 ** (-VOICED_DB / 10)].mean()))


def beneath(samples: Samples, background: Samples, decibels: float) -> Samples:
    """`background` at a mean level `decibels` under the voice in `samples`."""
    gain = voice_level(samples) / (float(background.std()) + 1e-9) * 10 ** (-decibels / 20)
    return np.asarray(gain * background, np.float32)


def _shaped(samples: np.typing.NDArray[np.float64], gains: np.typing.NDArray[np.floating]) -> Samples:
    return np.asarray(irfft(rfft(samples) * gains, len(samples)), np.float32)
