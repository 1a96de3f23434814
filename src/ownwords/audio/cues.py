"""Short sounds for those who cannot read a reply. The page makes the same ones."""

import numpy as np

from ownwords.frames import SAMPLE_RATE, Samples, Seconds

CUES: dict[str, tuple[tuple[float, Seconds], ...]] = {
    "done": ((1047, 0.14),),
    "asking": ((523, 0.08), (659, 0.08), (880, 0.14)),
    "missed": ((587, 0.1), (392, 0.16)),
    "failed": ((196, 0.35),),
}
"""Each note's hertz and length."""
VOLUME = 0.2
_HARMONICS = {"failed": 6, "missed": 2}
"""A small loudspeaker gives little of a low note but its harmonics."""


def cue(name: str) -> Samples:
    notes = []
    for hertz, seconds in CUES[name]:
        time = np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE
        tone = sum(np.sin(2 * np.pi * n * hertz * time) / n for n in range(1, _HARMONICS.get(name, 1) + 1))
        notes.append(tone * np.interp(time, [0, seconds / 10, seconds], [0, VOLUME, 0]))
    return np.concatenate(notes).astype(np.float32)
