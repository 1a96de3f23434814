"""Recognising a segment, with the evidence of the sound around it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from ownwords.audio import Resampler
from ownwords.decision import Context, Hypotheses, decide
from ownwords.frames import SAMPLE_RATE, Samples, Seconds, Status
from ownwords.listening.pacing import LIKELY, Situation
from ownwords.listening.utterance import TALK, Habits, Segment, Shape, Utterance

DOUBT_OF_A_CUT = 2.0
"""Several starts are tried in a run of sound, and each is another chance to match by accident."""
MOST_DOUBT_OF_TALK = 10.0
"""The recognisers take a clip to be as likely a command as not. In a room full of talk, one utterance in ten
at most is. Each second of recent talk, beyond what a cough leaves, moves the odds one step towards that."""
SLOWEST_WORD: Seconds = 0.7
SLOWEST_LETTER: Seconds = 0.15
DOUBT_OF_A_SKIP = 100.0
"""Whisper can pass over most of a sentence, and find a short command in the rest. The voice then lasts far
longer than those letters could at under half the usual pace. Counting bytes allows for denser scripts."""
REPLAY_SPEEDS = (1.08, 0.92)
"""Well within the range of ordinary voices."""


class Hypothesize(Protocol):
    def __call__(self, audio: Samples, context: Context, /, *, use_grammar: bool = True) -> Hypotheses: ...


def hear_clip(
    samples: Samples, hypothesize: Hypothesize, situation: Situation, now: float, pressed: bool = False
) -> Utterance:
    """A whole clip, as if it had just been said."""
    segment = Segment(samples, Shape.of_clip(samples), now, now, pressed=pressed)
    return Judge(hypothesize, lambda: situation).understand(segment)


class Judge:
    def __init__(self, hypothesize: Hypothesize, situation: Callable[[], Situation]) -> None:
        self._hypothesize, self._situation = hypothesize, situation

    @property
    def habits(self) -> Habits:
        return self._situation().habits

    def pause_needed(self, utterance: Utterance) -> Seconds:
        return self._situation().pause_needed(utterance)

    def understand(self, segment: Segment) -> Utterance:
        situation = self._situation()
        context, caution = situation.context, situation.caution
        # Written words need a typical voice.
        found = self._hypothesize(
            segment.samples, context, use_grammar=segment.pressed or segment.shape.voiced
        )
        alone = decide(found, replace(context, devices=None), caution)
        doubt = _doubt(segment, alone.hearing.text if alone.source == "grammar" else None)
        utterance = self._decided(segment, replace(found, doubt=doubt, amid_talk=segment.amid_talk))
        written = alone.source == "grammar" and alone.status is Status.ACCEPTED
        if not (segment.talk and utterance.decision.plausible and written):
            return utterance
        # A real command is heard at another speed too. What Whisper makes up out of talk seldom is.
        replays = []
        for speed in REPLAY_SPEEDS:
            samples = Resampler(round(SAMPLE_RATE * speed), format="flt").feed(segment.samples.tobytes())
            again = decide(self._hypothesize(samples, context), replace(context, devices=None), caution)
            replays.append(again.best == alone.best and again.confidence >= LIKELY)
        return self._decided(segment, replace(utterance.hypotheses, replays=tuple(replays)))

    def torn(self, longer: Utterance, shorter: Utterance) -> Utterance:
        """Between the readings of a run of sound and of its end."""
        return self._decided(longer, replace(longer.hypotheses, ending=shorter.hypotheses))

    def _decided(self, segment: Segment, hypotheses: Hypotheses) -> Utterance:
        situation = self._situation()
        context = replace(situation.context, addressed=segment.pressed, amid_talk=segment.amid_talk)
        decision = decide(hypotheses, context, situation.caution)
        return replace(Utterance(**vars(segment)), hypotheses=hypotheses, decision=decision)


def _doubt(segment: Segment, text: str | None) -> float:
    if segment.pressed:
        return 1.0
    doubt = min(1 + max(0.0, segment.talk - TALK), MOST_DOUBT_OF_TALK)
    if text and segment.shape.voice > SLOWEST_WORD + SLOWEST_LETTER * len(text.encode()):
        doubt *= DOUBT_OF_A_SKIP
    return doubt * (DOUBT_OF_A_CUT if segment.cut else 1)
