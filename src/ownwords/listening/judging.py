"""Recognising a segment and deciding about it, as things stand."""

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Protocol

from ownwords.decision import Context, Hypotheses, decide
from ownwords.decision.hypotheses import Surroundings
from ownwords.frames import Samples, Seconds
from ownwords.listening.pacing import Situation
from ownwords.listening.utterance import Habits, Segment, Shape, Utterance
from ownwords.personal.speaker.encoder import embed

GRAMMAR_SHARE, GRAMMAR_RESERVE = 0.4, 30.0
"""The grammar costs twenty times what own words do. Of sound that may be the room's own, it is given at most
this share of the stream's seconds, and may save up this many. Half of those are kept for what stands out."""
GRAMMAR_OVERHEAD: Seconds = 2.0
"""Each run costs as much as this much more speech would."""
ONE_VOICE = 0.66
"""The embeddings of two things that one person said are seldom less alike than this."""
MID_SENTENCE_DB = 6.0
"""Sound that is no further apart from the voice before it is not worth the grammar's time."""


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
        self._allowance = GRAMMAR_RESERVE

    @property
    def habits(self) -> Habits:
        return self._situation().habits

    @property
    def moving(self) -> bool:
        return bool(self._situation().context.stops)

    def pass_time(self, seconds: Seconds) -> None:
        self._allowance = min(GRAMMAR_RESERVE, self._allowance + GRAMMAR_SHARE * seconds)

    def pause_needed(self, utterance: Utterance) -> Seconds:
        return self._situation().pause_needed(utterance)

    def understand(self, segment: Segment) -> Utterance:
        found = self._hypothesize(
            segment.samples, self._situation().context, use_grammar=self._may_read(segment)
        )
        cut = {field.name: getattr(segment, field.name) for field in fields(Segment)}
        return self.reconsider(Utterance(**cut, hypotheses=found), segment.surroundings)

    def reconsider(self, utterance: Utterance, surroundings: Surroundings) -> Utterance:
        situation = self._situation()
        hypotheses = replace(utterance.hypotheses, surroundings=surroundings)
        context = replace(situation.context, addressed=utterance.pressed, amid_talk=surroundings.amid_talk)
        decision = decide(hypotheses, context, situation.caution)
        return replace(utterance, surroundings=surroundings, hypotheses=hypotheses, decision=decision)

    def are_two_voices(self, first: Segment, second: Segment) -> bool:
        """Without the speaker model, whose embeddings are then zero, nothing shows that they are."""
        return 0 < float(embed(first.samples) @ embed(second.samples)) < ONE_VOICE

    def _may_read(self, segment: Segment) -> bool:
        """Whether to run the grammar. Written words need a typical voice."""
        around = segment.surroundings
        if segment.pressed:
            return True
        if not segment.shape.voiced or around.before < MID_SENTENCE_DB:
            return False
        if around.prominent:
            return True
        cost = GRAMMAR_OVERHEAD + segment.shape.sound
        if self._allowance - cost < (0 if around.salient else GRAMMAR_RESERVE / 2):
            return False
        self._allowance -= cost
        return True
