"""A clip as the learner sees it. A demonstration is also heard as it might have sounded elsewhere."""

import zlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ownwords.audio.rooms import Voice, beneath, coloured_noise, impulse_response, reverberate
from ownwords.audio.trim import STEP, levelled, widen
from ownwords.frames import Samples
from ownwords.personal.hmm.space import POOL
from ownwords.personal.interface import Features
from ownwords.personal.speaker.encoder import embed
from ownwords.whisper import Speech

EDGE_STEPS = 3
"""Encoder steps kept beside each sound. The rest of a pause is dropped, so its length cannot matter."""
FAINTEST_DB = -33.0
"""A step in which the nearest voice is further below its peak than this is part of a pause."""
TALKERS = (0.72, 0.8, 1.25, 1.4)
"""Played backwards at these speeds, a recording passes for other people talking."""


def extract(speech: Speech, voices: NDArray[np.float32] | None = None) -> Features:
    """Values are (steps, width + 1): the encoder's features, then decibels below the loudest step."""
    groups = _groups(speech)
    voices = embed(speech.trimmed.samples)[None] if voices is None else voices
    return Features(
        speech.features[groups].mean(axis=1).astype(np.float16), speech.times[groups[:, 0]], voices
    )


def extract_with_copies(speech: Speech) -> Features:
    """The simulated steps are the mean over the copies, which leaves what they all share."""
    groups, samples, recorded = _groups(speech), speech.trimmed.samples, extract(speech)
    planes, voices = [], list(recorded.voices)
    for copy, pace, alone in _copies(samples, np.random.default_rng(zlib.crc32(samples.tobytes()))):
        features = speech.features_of(copy)
        planes.append(features[np.minimum((groups + 0.5) / pace, len(features) - 1).astype(int)])
        voices += [embed(copy)] if alone else []
    return replace(
        recorded, voices=np.array(voices), simulated=np.mean(planes, axis=(0, 2)).astype(np.float16)
    )


def _groups(speech: Speech) -> NDArray[np.intp]:
    """(steps, POOL): the encoder's steps that make each of ours."""
    near = widen(speech.features[:, -1] > FAINTEST_DB, EDGE_STEPS)
    return np.flatnonzero(near)[: near.sum() // POOL * POOL].reshape(-1, POOL)


def _copies(samples: Samples, random: Generator) -> Iterator[tuple[Samples, float, bool]]:
    """Across a room, there in noise and under talk, and tired. Each has its pace, and whether it is alone."""

    def far(sound: Samples) -> Samples:
        return reverberate(sound, impulse_response(random, random.uniform(0.3, 0.7), random.uniform(-11, -3)))

    def under(background: Samples) -> Samples:
        return levelled((sound := far(samples)) + beneath(sound, background, random.uniform(8, 18)))

    def talker(speed: float) -> Samples:
        backwards = np.interp(np.arange(0, len(samples), speed), np.arange(len(samples)), samples[::-1])
        return np.roll(np.resize(backwards, len(samples)), random.integers(len(samples))).astype(np.float32)

    yield levelled(far(samples)), 1.0, True
    yield under(coloured_noise(random, len(samples))), 1.0, False
    yield under(far(np.sum([talker(speed) for speed in random.choice(TALKERS, 2)], axis=0))), 1.0, False
    tired = Voice(random.uniform(0.88, 1), random.uniform(0.6, 0.85), random.uniform(1300, 3000))
    yield levelled(np.pad(tired.apply(samples), (0, STEP))), tired.pace, True
