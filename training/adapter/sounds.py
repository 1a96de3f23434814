"""What the adapter learns from: short stretches of clean sound, and each as a room might deliver it.

No recording of the `words-*`, `digits`, `grid` or `patience-*` speakers is used, nor the kitchen, the reading
or the rooms that the results are measured with.
"""

from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.fft import irfft, rfft, rfftfreq
from scipy.signal import resample

from ownwords.audio import read_audio
from ownwords.audio.rooms import Voice, beneath, coloured_noise, impulse_response, reverberate, voice_level
from ownwords.audio.trim import LEVEL, STEP, levelled, step_decibels, trim
from ownwords.frames import SAMPLE_RATE, Samples
from training.voices import robotic

LANGUAGES = "am bn cs de el es fa fi fr-fr he hi hu id it ja ka ko nl pl pt ru sv sw ta th tr vi yue"
"""espeak-ng reads numbers in these, for the sounds that English lacks."""
VARIANTS = "m1 m2 m3 m4 m7 f1 f2 f3 f4 f5 klatt klatt2 klatt3 Annie Andy linda steph"
SYNTHETIC_CLIPS = 500
ROOMS = 300
SHARES = {"read": 0.44, "orders": 0.28, "meeting": 0.06, "synthetic": 0.13, "noises": 0.09}
"""Of the sounds to be preserved. A user's word may be no speech at all, so noises are among them."""


class Sounds:
    def __init__(self, corpora: Path, random: Generator) -> None:
        def joined(folder: str) -> Samples:
            clips = (
                trim(read_audio(path)).samples for path in sorted((corpora / folder / "audio").iterdir())
            )
            return np.concatenate(list(clips))

        noises = read_audio(corpora / "background/noises.opus", 3600)
        self._random = random
        self._sources = {
            "read": joined("chatter"),
            "orders": joined("coffee"),
            "meeting": trim(read_audio(corpora / "background/conversation.opus", 3600)).samples,
            "synthetic": np.concatenate([_numbers(random) for _ in range(SYNTHETIC_CLIPS)]),
            "noises": np.concatenate([trim(part).samples for part in np.array_split(noises, 84)]),
            "knocks": knocks(random),
        }
        self._rooms = [
            impulse_response(random, random.uniform(0.2, 0.8), random.uniform(-13, 2)) for _ in range(ROOMS)
        ]

    def clean(self, steps: int) -> Samples:
        """Sound between two quiet moments, in a new voice, with silence around it: `steps` long."""
        random = self._random
        before, after = random.integers(3, 14), random.integers(5, 16)
        source = random.choice(list(SHARES), p=list(SHARES.values()))
        while True:
            stretch = self._stretch(source, (steps - before - after + 16) * STEP, 0.2)
            levels = step_decibels(stretch)
            start, end = levels[:10].argmin(), len(levels) - 1 - levels[::-1][:10].argmin()
            sound = stretch[start * STEP : min(end, start + steps - before - 3) * STEP]
            if len(sound) >= 6 * STEP and sound.std() > LEVEL / 30:
                break
        fade = np.minimum(1, np.minimum(np.arange(len(sound)) / 200, np.arange(len(sound))[::-1] / 500))
        padded = np.pad(sound * fade, (before * STEP, (steps - before) * STEP - len(sound)))
        return levelled(self._hiss(self._coloured(padded, 3), 45, 60))

    def spoilt(self, clean: Samples, pace: float) -> Samples:
        """`clean` as a microphone might get it, 1 / `pace` times as long."""
        random, sound = self._random, clean
        if pace != 1 or random.random() < 0.15:
            cutoff = random.uniform(1200, 3500) if random.random() < 0.6 else SAMPLE_RATE
            sound = Voice(random.uniform(0.88, 1.06), pace, cutoff).apply(clean)
            sound = np.resize(sound, round(len(clean) / pace))
        if random.random() < (0.75 if pace == 1 else 0.35):
            sound = self._in_room(sound)
        kind = random.random() * (1 if pace == 1 else 1.7)
        if kind < 0.42:
            sound = sound + beneath(sound, self._background("read", "orders", sound), random.uniform(6, 26))
        elif kind < 0.72:
            sound = sound + beneath(sound, self._background("noises", "knocks", sound), random.uniform(6, 22))
        return levelled(
            self._hiss(self._coloured(sound, 3.5), *((12, 35) if random.random() < 0.25 else (35, 60)))
        )

    def _background(self, usual: str, other: str, under: Samples) -> Samples:
        """One or two sounds that began earlier, and often a steady one."""
        random, length = self._random, len(under) + SAMPLE_RATE // 4
        sources = [usual if random.random() < 0.6 else other for _ in range(1 + (random.random() < 0.3))]
        sound = sum(levelled(self._stretch(source, length, 0.3)) for source in sources)
        if random.random() < (0.7 if usual == "noises" else 0.25):
            steady = coloured_noise(random, length)
            sound = sound + steady * (sound.std() / steady.std() * 10 ** random.uniform(-0.7, 0.4))
        return self._in_room(sound)[-len(under) :]

    def _stretch(self, source: str, length: int, spread: float) -> Samples:
        """Played at another speed, which also makes it another voice."""
        sound, taken = (
            self._sources[source],
            round(length * np.exp(self._random.uniform(-spread, spread)) / 256),
        )
        start = self._random.integers(len(sound) - 256 * taken)
        return resample(sound[start : start + 256 * taken], length).astype(np.float32)

    def _in_room(self, sound: Samples) -> Samples:
        return reverberate(sound, self._rooms[self._random.integers(ROOMS)])

    def _coloured(self, sound: Samples, decibels: float) -> Samples:
        """Through a microphone with an uneven response. One in ten stops at 4 kHz."""
        hertz = rfftfreq(len(sound), 1 / SAMPLE_RATE)
        gains = 10 ** (
            np.interp(np.log2(1 + hertz / 62), np.arange(8), self._random.normal(0, decibels, 8)) / 20
        )
        gains *= hertz < (3900 if self._random.random() < 0.1 else SAMPLE_RATE)
        return irfft(rfft(sound) * gains, len(sound)).astype(np.float32)

    def _hiss(self, sound: Samples, least: float, most: float) -> Samples:
        noise = coloured_noise(self._random, len(sound))
        return sound + noise * (
            voice_level(sound) / noise.std() * 10 ** (-self._random.uniform(least, most) / 20)
        )


def knocks(random: Generator) -> Samples:
    """Five minutes of things being struck: crockery, doors, and notes of music."""
    sound, times = np.zeros(301 * SAMPLE_RATE, np.float32), np.arange(SAMPLE_RATE) / SAMPLE_RATE
    for start in random.integers(300 * SAMPLE_RATE, size=1200):
        musical = random.random() < 0.3
        hertz = random.uniform(90, 700) * np.arange(1, 9) if musical else np.exp(random.uniform(5, 8.9, 8))
        ringing = random.random(8) @ np.sin(2 * np.pi * hertz[:, None] * times)
        rattle = coloured_noise(random, SAMPLE_RATE)
        struck = ringing / ringing.std() + rattle / rattle.std() * (
            0 if musical else 10 ** random.uniform(-1, 1)
        )
        lasts = random.uniform(0.1, 0.3) if musical else 10 ** random.uniform(-2.2, -0.8)
        sound[start : start + SAMPLE_RATE] += (
            struck / struck.std() * np.exp(-times / lasts) * 10 ** random.uniform(-1, 0)
        )
    return sound


def _numbers(random: Generator) -> Samples:
    voice = f"{random.choice(LANGUAGES.split())}+{random.choice(VARIANTS.split())}"
    letters = "".join(
        c + v
        for c, v in zip(
            random.choice(list("bdfghjklmnprstvz"), 3), random.choice(list("aeiou"), 3), strict=True
        )
    )
    text = f"{random.integers(10, 9999)}, {letters}"
    return trim(robotic(text, voice, random.integers(120, 190), random.integers(25, 75))).samples
