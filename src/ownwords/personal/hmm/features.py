"""A clip as the learner sees it. A demonstration is also heard as it might have sounded elsewhere."""

import zlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ownwords.audio.rooms import Voice, beneath, coloured_noise, impulse_response, reverberate
from ownwords.audio.trim import STEP, levelled, widen
from ownwords.frames import SAMPLE_RATE, Samples, Seconds
from ownwords.personal.hmm.space import POOL
from ownwords.personal.interface import Features
from ownwords.personal.speaker.encoder import embed
from ownwords.whisper import Speech
from ownwords.whisper.adapter import MARGIN_STEPS
from ownwords.whisper.speech import isolated

ENCODER_STEP: Seconds = STEP / SAMPLE_RATE
EDGE_STEPS = 3
"""Encoder steps kept beside each sound. The rest of a pause is dropped, so its length cannot matter."""
FAINTEST_DB = -33.0
"""A step in which the nearest voice is further below its peak than this is part of a pause."""
TALKERS = (0.72, 0.8, 1.25, 1.4)
"""Played backwards at these speeds, a recording passes for other people talking."""
BEFORE_A_WORD, AFTER_A_WORD = 5, 3
"""Encoder steps kept around a word that is heard by itself."""
WORD_DB, LONGEST_WORD = -25.0, 75
"""A demonstration whose voice is this near its peak for no more than this many steps may be a lone word."""


def extract(speech: Speech, voices: NDArray[np.float32] | None = None) -> Features:
    """Values are (steps, width + 1): the encoder's features, then decibels below the loudest step."""
    groups = _groups(speech)
    voices = embed(speech.trimmed.samples)[None] if voices is None else voices
    return Features(
        speech.features[groups].mean(axis=1).astype(np.float16), speech.times[groups[:, 0]], voices
    )


def closely(speech: Speech, start: Seconds, end: Seconds) -> Speech:
    """A word by itself, because whatever is around it colours the encoder's features."""
    return speech.between(start - BEFORE_A_WORD * ENCODER_STEP, end + AFTER_A_WORD * ENCODER_STEP)


def extract_with_copies(speech: Speech) -> Features:
    """The simulated steps are the mean over the copies, which leaves what they all share.

    A lone word's copies are also heard closely cut, as the word itself will be.
    """
    groups, samples, recorded = _groups(speech), speech.trimmed.samples, extract(speech)
    planes, voices = [], list(recorded.voices)
    first, last = np.flatnonzero(speech.features[:, -1] > WORD_DB)[[0, -1]]
    for copy, pace, alone in _copies(samples, np.random.default_rng(zlib.crc32(samples.tobytes()))):
        places = ((groups + 0.5) / pace).astype(int)
        planes.append(speech.features_of(copy).take(places, axis=0, mode="clip"))
        if last - first < LONGEST_WORD:
            start, end = max(0, int(first / pace) - BEFORE_A_WORD), int((last + 1) / pace) + AFTER_A_WORD
            cut = speech.features_of(levelled(isolated(copy[start * STEP : end * STEP])))
            planes.append(cut.take(places - start + MARGIN_STEPS, axis=0, mode="clip"))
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
