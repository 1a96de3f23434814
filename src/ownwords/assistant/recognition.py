"""One clip through whichever recognisers there are."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ownwords.assistant.cascade import Resolve, Source, agree, combine, is_sure
from ownwords.assistant.learning import Learnt
from ownwords.assistant.result import Result
from ownwords.audio import read_audio
from ownwords.frames import Candidates, Frame, Hearing, OwnwordsError
from ownwords.personal.interface import Learner
from ownwords.profile import Profile
from ownwords.whisper import Speech, Whisper

if TYPE_CHECKING:
    from ownwords.grammar import GrammarRecognizer


@dataclass(frozen=True)
class Request:
    """The circumstances of one command."""

    candidates: Candidates | None
    caution: float
    resolve: Resolve | None

    @property
    def grammar_candidates(self) -> Candidates | None:
        """A device that resolves commands itself understands slots, such as "red", that no action has."""
        if self.candidates is None or self.resolve is None:
            return self.candidates
        return Candidates(open=self.candidates.open | {action.name for action in self.candidates.actions})


class Recognition:
    def __init__(self, profile: Profile, whisper: Whisper, learner: Learner) -> None:
        self._profile, self._whisper, self._learner = profile, whisper, learner

    def run(
        self, speech: Speech, learnt: Learnt, grammar: GrammarRecognizer | None, request: Request
    ) -> Result:
        personal = written = None
        if not speech.silent:
            if learnt.model is not None:
                personal = learnt.model.recognize(self._learner.features(speech), request.candidates)
            if grammar is not None:
                written = grammar.hear(speech, request.grammar_candidates)
        source: Source | None
        if personal is None or written is None or grammar is None:
            hearing, source = personal or written or Hearing(), "personal" if personal else "grammar"
        elif self._is_outclassed(personal, written, learnt, grammar, request):
            hearing, source = written, "grammar"
        else:
            hearing, source = combine(personal, written, request.caution, request.resolve)
        source = source if hearing.readings else None
        return Result(hearing, hearing.status(request.caution), source, personal, written, speech)

    def _is_outclassed(
        self,
        personal: Hearing,
        written: Hearing,
        learnt: Learnt,
        grammar: GrammarRecognizer,
        request: Request,
    ) -> bool:
        """Whether the personal recogniser disagrees with a sure grammar only for want of the right words.

        Taught "the kitchen light", it hears that in "the hall light" too. Its opinion is worthless when it
        was never taught what the grammar heard, and the grammar understands how this user says the rival.
        """
        if (
            not personal.readings
            or not is_sure(written, request.caution)
            or agree(personal, written, request.resolve)
        ):
            return False
        said, rival = written.readings[0].frame, personal.readings[0].frame
        actions = (request.resolve(said) if request.resolve else ()) or (said,)
        if all(_is_taught(action, learnt) for action in actions):
            return False
        shown = [member for member in learnt.members if member.frame.name == rival.name]
        if not shown:
            return True
        nearest = max(
            reversed(shown), key=lambda member: len(member.frame.slots.items() & rival.slots.items())
        )
        try:
            heard = grammar.hear(self._whisper.hear(read_audio(self._profile.recording(nearest.id))))
        except OwnwordsError:  # deleted a moment ago
            return False
        return (
            is_sure(heard, request.caution)
            and heard.readings[0].frame.name == rival.name
            and (heard.readings[0].frame != said)
        )


def _is_taught(action: Frame, learnt: Learnt) -> bool:
    """Whether the frame and each of its values have been demonstrated, in any slot of the same type."""
    if learnt.schema.fault(action) or all(member.frame.name != action.name for member in learnt.members):
        return False
    kinds = learnt.schema.frames
    shown = {(kinds[m.frame.name][s], v) for m in learnt.members for s, v in m.frame.slots.items()}
    return all((kinds[action.name][slot], value) in shown for slot, value in action.slots.items())
