"""A command, spoken or typed, with what was decided about it."""

from dataclasses import dataclass, field

from ownwords.decision import Decision, Hypotheses
from ownwords.frames import Frame
from ownwords.listening import Utterance
from ownwords.whisper import Speech


@dataclass(frozen=True)
class Heard(Decision):
    utterance: Utterance | None = None
    hypotheses: Hypotheses = field(default_factory=Hypotheses)

    @staticmethod
    def spoken(utterance: Utterance) -> "Heard":
        return Heard(**vars(utterance.decision), utterance=utterance, hypotheses=utterance.hypotheses)

    @property
    def speech(self) -> Speech | None:
        return self.hypotheses.speech

    @property
    def amid_talk(self) -> bool:
        return self.utterance is not None and self.utterance.amid_talk

    @property
    def addressed(self) -> bool:
        return self.utterance is None or self.utterance.pressed

    def supports(self, action: Frame) -> bool:
        """Whether `action` is among the readings that a question would offer."""
        return any(option.action == action for option in self.options)
