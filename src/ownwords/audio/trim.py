"""Cut the silence in and around a clip, and bring it to one level."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ownwords.frames import SAMPLE_RATE, Samples

STEP = SAMPLE_RATE // 50
"""Samples in one 20 ms step."""
MARGIN_STEPS = 10
"""Kept on each side of a sound, so that weak consonants survive. Pauses shrink to twice this."""
NOISY_MARGIN_STEPS = 25
"""The margin when noise may hide whole weak words: when the floor lies within NOISY_DB of the peak."""
NOISY_DB = 35.0
DIGITAL_SILENCE_DB = -110.0
"""Below the quantisation noise of 16-bit audio: padding, which says nothing about the room."""
PADDING_DB = 80.0
"""So is anything this far below the peak."""
ABOVE_FLOOR_DB = 6.0
"""Steady noise stays within this of its own floor."""
DEEPEST_DB = 45.0
"""The weakest sounds of speech lie about this far below the strongest."""
LEVEL = 0.2
"""The RMS given to the loudest step: that of a well-set recording, which is what Whisper heard most."""


@dataclass(frozen=True)
class Trimmed:
    """What is left of a clip.

    `times` (steps,) is each step's start in the original. `sounding` (steps,) marks those that stand out
    from the background: none do in silence or steady noise.
    """

    samples: Samples
    times: NDArray[np.float32]
    sounding: NDArray[np.bool_]


def step_decibels(samples: Samples) -> NDArray[np.float32]:
    """The level of each whole step, after a pre-emphasis that removes rumble and any offset."""
    emphasised = np.diff(samples, prepend=samples[:1]) + 0.03 * samples
    steps = emphasised[: len(samples) // STEP * STEP].reshape(-1, STEP)
    return np.asarray(10 * np.log10(steps.var(axis=1) + 1e-20), np.float32)


def widen(marked: NDArray[np.bool_], steps: int) -> NDArray[np.bool_]:
    """Also mark `steps` on each side of every mark."""
    return np.convolve(marked, np.ones(2 * steps + 1))[steps:-steps] > 0


def levelled(samples: Samples) -> Samples:
    """With its loudest whole step at LEVEL."""
    loudest = samples[: len(samples) // STEP * STEP].reshape(-1, STEP).std(axis=1).max()
    return np.asarray(samples * (LEVEL / np.maximum(loudest, 1e-7)), np.float32)


def trim(samples: Samples) -> Trimmed:
    """Keep every sound with a margin. Only levels relative to the clip's own matter."""
    padded = np.pad(samples, (0, -len(samples) % STEP if len(samples) else STEP), "constant")
    steps = (padded - padded.mean()).reshape(-1, STEP)
    decibels = step_decibels(padded)
    peak = decibels.max()
    audible = decibels[decibels > np.maximum(DIGITAL_SILENCE_DB, peak - PADDING_DB)]
    floor = np.percentile(audible, 10) if len(audible) else peak
    if len(audible) < 0.9 * len(decibels) and len(audible) < 100 and peak - floor < ABOVE_FLOOR_DB:
        # A short steady sound, such as a hum, from a microphone with a noise gate.
        floor = np.float32(DIGITAL_SILENCE_DB)
    sounding = decibels > max(floor + ABOVE_FLOOR_DB, peak - DEEPEST_DB)
    near = widen(sounding, NOISY_MARGIN_STEPS if peak - floor < NOISY_DB else MARGIN_STEPS)
    kept = np.flatnonzero(near) if near.any() else np.arange(min(len(steps), MARGIN_STEPS))
    return Trimmed(
        levelled(steps[kept].ravel()),
        (kept * STEP / SAMPLE_RATE).astype(np.float32),
        sounding[kept],
    )


def noisiness(samples: Samples) -> float:
    """From 0, where the quietest moments lie NOISY_DB below the loudest, to 1 for steady noise."""
    depths = (decibels := step_decibels(samples)).max() - decibels
    return max(0.0, 1 - float(np.percentile(depths[depths < PADDING_DB], 90)) / NOISY_DB) ** 2
