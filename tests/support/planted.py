"""Features with words planted in noise: a made-up language that needs no audio and no model."""

import numpy as np

from ownwords.frames import Frame
from ownwords.personal.interface import Example, Features
from ownwords.whisper.adapter import USUAL_CLARITY

WIDTH = 96


class Voice:
    """Says any word, as the same few random sounds each time, at an uneven pace and with fresh noise."""

    def __init__(self, seed=0, noise=0.7):
        self.random, self.noise, self.sounds = np.random.default_rng(seed), noise, {}

    def word(self, name):
        if name not in self.sounds:
            self.sounds[name] = self.random.standard_normal((self.random.integers(4, 7), WIDTH))
        return np.repeat(self.sounds[name], self.random.integers(1, 4, len(self.sounds[name])), axis=0)

    def say(self, text):
        """`text` is words with spaces between. "hearts-" is a false start: the first half of "hearts"."""
        words = [self.word(name.rstrip("-")) for name in text.split()]
        parts = [w[: len(w) // 2] if n.endswith("-") else w for n, w in zip(text.split(), words, strict=True)]
        steps = np.concatenate(parts)
        steps += self.noise * self.random.standard_normal(steps.shape)
        values = np.column_stack([steps * (USUAL_CLARITY / steps.std()), np.zeros(len(steps))]).astype(
            np.float16
        )
        return Features(values, np.arange(len(steps), dtype=np.float32) * 0.04)

    def demonstrations(self, commands, first=0):
        """`commands` are (text, frame name, slots)."""
        return [
            Example(key, self.say(text), Frame(name, slots))
            for key, (text, name, slots) in enumerate(commands, first)
        ]
