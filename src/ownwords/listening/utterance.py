"""A stretch of sound that may be a command, and how this user's commands tend to sound."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ownwords.audio.activity import TICK_SECONDS, Activity, survey
from ownwords.decision import Decision, Hypotheses
from ownwords.decision.hypotheses import Surroundings
from ownwords.frames import Samples, Seconds

CLICK: Seconds = 0.13
"""Shorter than any syllable: a mouse, a switch or a cup."""


@dataclass(frozen=True)
class Shape:
    """How much of a clip is `sound`, how much of that is typical `voice`, and its longest `pause`.

    `peak` is its level in dB below full scale.
    """

    sound: Seconds = 0.0
    voice: Seconds = 0.0
    pause: Seconds = 0.0
    peak: float = 0.0

    @staticmethod
    def of(activity: Sequence[Activity]) -> Shape:
        sounding = np.flatnonzero([tick.sound for tick in activity])
        pause = int(np.diff(sounding).max(initial=1)) - 1
        voice = sum(tick.voice for tick in activity)
        peak = max(tick.decibels for tick in activity)
        return Shape(len(sounding) * TICK_SECONDS, voice * TICK_SECONDS, pause * TICK_SECONDS, peak)

    @staticmethod
    def of_clip(samples: Samples) -> Shape:
        return Shape.of(survey(samples))

    @property
    def voiced(self) -> bool:
        """Breath and consonants make up much of a short word, so a quarter of voice is enough."""
        return self.voice >= max(CLICK / 2, min(self.sound / 4, 0.3))


@dataclass(frozen=True)
class Segment:
    """`start` and `end` are on the session's clock.

    `cut` says that it is only the end of a longer run of sound, and `pressed` that the user said it was meant
    for us.
    """

    samples: Samples
    shape: Shape
    start: float
    end: float
    surroundings: Surroundings = field(default_factory=Surroundings)
    cut: bool = False
    pressed: bool = False

    @property
    def amid_talk(self) -> bool:
        return self.surroundings.amid_talk

    @property
    def click(self) -> bool:
        return self.shape.sound < CLICK and not self.shape.voiced


@dataclass(frozen=True)
class Utterance(Segment):
    """A segment that was recognised, with the `decision` as things stood. It ended `at` this point."""

    hypotheses: Hypotheses = field(default_factory=Hypotheses)
    decision: Decision = field(default_factory=Decision)
    at: Seconds = 0.0


@dataclass(frozen=True)
class Habits:
    """The `pause` that this user makes inside commands, the `longest` sound of one, and whether Silero VAD
    recognises them as speech. With no demonstrations, those of a typical speaker."""

    pause: Seconds = 0.0
    longest: Seconds = 0.0
    voiced: bool = True

    @staticmethod
    def of(shapes: Sequence[Shape]) -> Habits:
        if not shapes:
            return Habits()
        # The ninth decile ignores one interrupted recording in ten.
        pause = float(np.quantile([shape.pause for shape in shapes], 0.9, method="higher"))
        voiced = sum(shape.voiced for shape in shapes) >= 0.7 * len(shapes)
        return Habits(pause, max(shape.sound for shape in shapes), voiced)

    @property
    def usual_pause(self) -> Seconds:
        """Once this has passed, a command that could be whole most likely is."""
        return max(0.8, 1.25 * self.pause)

    @property
    def patience(self) -> Seconds:
        """How long to wait inside a command that is not whole."""
        return min(1.5 * self.pause, 15.0)

    @property
    def most_sound(self) -> Seconds:
        """More than this, in a run of sound, is not all one command."""
        return max(12.0, self.most_after_talk)

    @property
    def most_after_talk(self) -> Seconds:
        """The same for the end of a longer run, which is tried so often that it must be short."""
        return max(5.0, 1.5 * self.longest)
