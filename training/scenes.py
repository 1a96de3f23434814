"""Continuous sound in a simulated room, and the segments that a listener would try in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ownwords.audio import read_audio
from ownwords.audio.activity import TICK, TICK_SECONDS, ActivityDetector
from ownwords.audio.rooms import Voice, impulse_response, reverberate, voice_level
from ownwords.audio.trim import STEP
from ownwords.decision import Decision
from ownwords.decision.hypotheses import Surroundings
from ownwords.frames import SAMPLE_RATE, Samples, Seconds, Status
from ownwords.listening.endpointing import Endpointer
from ownwords.listening.utterance import Habits, Segment, Utterance

VOICE_LEVEL, HISS = 0.05, 3e-4
GAP: Seconds = 3.0
FRINGE = 0.015
"""The share of a clip's energy at each end that may be a click or a breath."""
WHOLE = 0.8
"""A segment holds a command if it covers this share of it."""


@dataclass(frozen=True)
class Scene:
    """`below` is the background's mean level under the voice, in dB. It `yields` if it pauses for each
    command."""

    far: bool = False
    background: str | None = None
    below: float = 0.0
    tired: bool = False
    yields: bool = False


TELEVISION = "background/reading.opus"
SCENES = {
    "quiet": Scene(),
    "across the room": Scene(far=True),
    "kitchen": Scene(True, "coffee/kitchen.flac", 12),
    "television": Scene(True, TELEVISION, 20),
    "loud television": Scene(True, TELEVISION, 10),
    "tired": Scene(tired=True),
    "between sentences": Scene(background=TELEVISION, below=3, yields=True),
}


class Stream(NamedTuple):
    """`spans` are when each clip's voice begins and ends."""

    samples: Samples
    spans: list[tuple[Seconds, Seconds]]


class Tried(NamedTuple):
    """`clip` is the number of the clip that the segment overlaps, if any, and `whole` says that it has all of
    it."""

    segment: Segment
    clip: int | None
    whole: bool


@cache
def sound(path: Path) -> Samples:
    return read_audio(path, 3600)


def voiced(samples: Samples, depth: float) -> tuple[int, int]:
    """The first and last samples within `depth` dB of the loudest step."""
    powers = samples[: len(samples) // STEP * STEP].reshape(-1, STEP).var(axis=1)
    first, last = np.flatnonzero(powers >= powers.max() * 10 ** (-depth / 10))[[0, -1]]
    return int(first * STEP), int((last + 1) * STEP)


def play(
    clips: Sequence[Samples], scene: Scene, corpora: Path, room: int, random: Generator, gap: Seconds = GAP
) -> Stream:
    """Each clip in turn, half of them in the corpora's room number `room` and the rest in new ones."""
    recorded = sound(corpora / f"background/room-{room + 1}.flac")
    parts, spans = [np.zeros(8 * SAMPLE_RATE, np.float32)], []
    for clip in clips:
        if scene.tired:
            clip = Voice(
                random.uniform(0.88, 0.98), random.uniform(0.6, 0.75), random.uniform(1500, 2400)
            ).apply(clip)
        start = sum(map(len, parts))
        edges = np.searchsorted(np.cumsum(clip**2, dtype=float) / (clip**2).sum(), [FRINGE, 1 - FRINGE])
        spans.append(tuple((start + edges) / SAMPLE_RATE))
        padded = np.pad(clip, (0, round(gap * SAMPLE_RATE)))
        if scene.far:
            new = impulse_response(random, random.uniform(0.3, 0.65), random.uniform(-10, -4))
            padded = reverberate(padded, recorded if random.random() < 0.5 else new)
        parts.append(padded * (VOICE_LEVEL / voice_level(padded)))
    samples = np.concatenate(parts)
    if scene.background:
        source = sound(corpora / scene.background)
        bed = np.resize(np.roll(source, random.integers(len(source))), len(samples))
        for start, end in spans if scene.yields else ():
            first, last = start - random.uniform(0.45, 0.9), end + random.uniform(0.4, 1.2)
            bed[round(first * SAMPLE_RATE) : round(last * SAMPLE_RATE)] = 0
        bed = reverberate(bed, recorded) if scene.far else bed
        samples += bed * (VOICE_LEVEL / bed.std() * 10 ** (-scene.below / 20))
    return Stream(with_hiss(samples, random), spans)


def with_hiss(samples: Samples, random: Generator) -> Samples:
    return samples + HISS * random.standard_normal(len(samples), np.float32)


def segments(stream: Stream, patient: bool = False) -> list[Tried]:
    """Everything that the endpointer proposes to a recogniser that is right about each whole clip.

    A `patient` one understands nothing, and so is offered the ends of each clip as well.
    """
    oracle, detector = _Oracle(stream.spans, patient), ActivityDetector()
    endpointer = Endpointer(oracle)
    for number, tick in enumerate(stream.samples[: len(stream.samples) // TICK * TICK].reshape(-1, TICK)):
        endpointer.push(tick, detector.judge(tick), (number + 0.5) * TICK_SECONDS)
    return oracle.tried


def tightest(tried: Sequence[Tried]) -> dict[int, Segment]:
    """For each clip, the shortest segment that holds all of it."""
    ordered = sorted(tried, key=lambda each: -len(each.segment.samples))
    return {clip: segment for segment, clip, whole in ordered if whole and clip is not None}


class _Oracle:
    habits, moving = Habits(), False

    def __init__(self, spans: Sequence[tuple[Seconds, Seconds]], patient: bool) -> None:
        self._patient = patient
        self._starts, self._ends = np.reshape([*spans, (-2, -1)], (-1, 2)).T
        self.tried: list[Tried] = []

    def understand(self, segment: Segment) -> Utterance:
        margin = 0.1
        overlaps = np.minimum(self._ends, segment.end + margin) - np.maximum(
            self._starts, segment.start - margin
        )
        clip = int(overlaps.argmax())
        length = self._ends[clip] - self._starts[clip]
        whole = overlaps[clip] >= max(WHOLE * length, length - 0.3)
        self.tried.append(Tried(segment, clip if overlaps[clip] > 0 else None, bool(whole)))
        clean = whole and segment.end - segment.start < length + 1.2 and not self._patient
        return Utterance(**vars(segment), decision=Decision(Status.ACCEPTED if clean else Status.REJECTED))

    def reconsider(self, utterance: Utterance, surroundings: Surroundings) -> Utterance:
        return utterance

    def are_two_voices(self, first: Segment, second: Segment) -> bool:
        return False

    def pause_needed(self, utterance: Utterance) -> Seconds:
        return 0.0 if utterance.decision.clear else GAP - 0.5
