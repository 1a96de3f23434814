"""One clip through whichever recognisers there are."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from ownwords.assistant.background import Foreground
from ownwords.assistant.learning import Learnt
from ownwords.assistant.refusals import Refusals
from ownwords.audio import read_audio
from ownwords.decision import Context, Hypotheses
from ownwords.decision.confidence import SURE, Resolve, agree
from ownwords.decision.hypotheses import Recognizer
from ownwords.decision.model import calibrated, whose_voice
from ownwords.frames import Frame, Hearing, OwnwordsError, Status
from ownwords.personal.interface import Learner
from ownwords.profile import Demonstration, Profile
from ownwords.whisper import Speech, Whisper

if TYPE_CHECKING:
    from ownwords.grammar import Grammar, GrammarRecognizer

WITNESSES = 3
"""How many demonstrations are played to the grammar, to see whether it understands this user."""
ANSWERS = ("confirmed", "corrected")
"""The sources of demonstrations in which the user chose between readings."""
LOOK_AHEAD = 40
"""For how many of the latest actions that is done in spare time. For others, it is when first needed."""
NEGLIGIBLE = 0.05
"""A reading below this confidence hardly moves the other recogniser's, so it is not looked into."""
KNOWN = 0.15
"""From this probability, the words are taken to be taught ones when the voice is judged."""
CHANCE_WORDS = 2
"""The grammar finds this many of its words in any sound. More may be a sentence that resembles a command."""


@dataclass(frozen=True)
class _Opinion:
    """The `frame` that the grammar took a demonstration for. `foreign` says that it could only guess."""

    frame: Frame | None
    foreign: bool

    @staticmethod
    def of(heard: Hearing, action: Frame, grammar: Grammar) -> _Opinion:
        frame = heard.readings[0].frame if _leans(heard) and not heard.unknown_words else None
        status = heard.status()
        partly_right = status is Status.CONFIRM and _overlaps(heard.readings[0].frame, action)
        sentence = sum(map(grammar.knows, (heard.text or "").split())) > CHANCE_WORDS
        return _Opinion(frame, foreign=not (partly_right or sentence or status is Status.ACCEPTED))


class Recognition:
    def __init__(self, profile: Profile, whisper: Whisper, learner: Learner) -> None:
        self._profile, self._whisper, self._learner = profile, whisper, learner
        self.refusals, self._foreground = Refusals(profile), Foreground()
        self._read: WeakKeyDictionary[Grammar, dict[int, _Opinion]] = WeakKeyDictionary()

    def run(
        self, speech: Speech, learnt: Learnt, grammar: GrammarRecognizer | None, context: Context
    ) -> Hypotheses:
        if speech.silent:
            return Hypotheses(speech=speech)
        personal = written = trusted = None
        if learnt.model is not None:
            personal = self._learner.recognize(
                learnt.model, speech, self._learner.features(speech), context.candidates
            )
        own = calibrated(personal or Hearing(), "personal")
        if grammar is not None and not self._is_beyond(own, learnt, grammar.grammar):
            with self._foreground:
                written = grammar.hear(speech, context.grammar_candidates)
                trusted = self._trusted(own, calibrated(written, "grammar"), learnt, grammar, context)
        voice = whose_voice(personal, known_words=sum(reading.confidence for reading in own.readings) > KNOWN)
        refused = self.refusals.standing(learnt.members)
        return Hypotheses(personal, written, speech, voice, trusted=trusted, refusals=refused)

    def _trusted(
        self,
        personal: Hearing,
        written: Hearing,
        learnt: Learnt,
        grammar: GrammarRecognizer,
        context: Context,
    ) -> Recognizer | None:
        """Which is right, judging by what the grammar makes of the demonstrations of the personal reading."""
        differs = (
            written.readings
            and written.readings[0].confidence > NEGLIGIBLE
            and not agree(personal, written, context.resolve)
        )
        if differs and _is_sure(personal):
            # These would be read in spare time. The outcome must not depend on whether there has been any.
            for member in _takes(personal.readings[0].frame, learnt):
                self._reading_of(member, grammar)
            if self._is_beyond(personal, learnt, grammar.grammar) or self._was_answered(
                personal, written, learnt, grammar
            ):
                return "personal"
        if self._is_out_of_its_depth(personal, written, learnt, grammar, context.resolve):
            return "grammar"
        # A word that the user has taught is not unknown, and the grammar has read only part of the clip.
        return "personal" if written.unknown_words and _is_sure(personal) else None

    def _was_answered(
        self,
        personal: Hearing,
        written: Hearing,
        learnt: Learnt,
        grammar: GrammarRecognizer,
    ) -> bool:
        """Whether the grammar has taken these words for the same thing before, and been overruled."""
        said, rival = written.readings[0].frame, personal.readings[0].frame
        answers = [
            member for member in learnt.members if member.source in ANSWERS and rival.fits(member.frame)
        ]
        return any(self._reading_of(answer, grammar) == said for answer in reversed(answers[-WITNESSES:]))

    def _is_out_of_its_depth(
        self,
        personal: Hearing,
        written: Hearing,
        learnt: Learnt,
        grammar: GrammarRecognizer,
        resolve: Resolve | None,
    ) -> bool:
        """Whether the personal recogniser has only picked the nearest sentence that it was taught.

        Taught "the kitchen light", it hears that in "the hall light" and "the pantry light" too. We can tell
        that from a made-up word: the grammar heard something that was never taught, or an unknown word,
        although it does understand this user's demonstrations of the rival.
        """
        if not personal.readings or personal.readings[0].confidence < NEGLIGIBLE or not _leans(written):
            return False
        said, rival = written.readings[0].frame, personal.readings[0].frame
        if not written.unknown_words:
            actions = (resolve(said) if resolve else ()) or (said,)
            if agree(personal, written, resolve) or all(_is_taught(action, learnt) for action in actions):
                return False
        readings = (self._reading_of(shown, grammar) for shown in _nearest(learnt.members, rival, said))
        understood = (frame is not None and frame.name == rival.name and frame != said for frame in readings)
        if written.unknown_words:
            # Unclear speech yields unknown words too, so this takes a user who is usually understood.
            return 2 * sum(votes := list(understood)) > len(votes)
        return any(understood)

    def _is_beyond(self, personal: Hearing, learnt: Learnt, grammar: Grammar) -> bool:
        """Whether the grammar is already known to make nothing of these words, so that it need not run.

        They must be a command that was demonstrated, and that no sentences which the grammar understands
        could have been put together to give.
        """
        if not _is_sure(personal):
            return False
        rival, read = personal.readings[0].frame, self._read.get(grammar, {})
        if not (own := _takes(rival, learnt)) or any(member.id not in read for member in own):
            return False
        familiar = [
            m.frame
            for m in learnt.members
            if m.frame.name == rival.name and m.id in read and not read[m.id].foreign
        ]
        values = {value for frame in familiar for value in frame.slots.values()}
        return not (familiar and values.issuperset(rival.slots.values()))

    def look_ahead(self, learnt: Learnt, grammar: GrammarRecognizer | None) -> bool:
        """Play a demonstration to the grammar, so that no command waits for it. False when done."""
        if grammar is None:
            return False
        self._foreground.wait_until_idle()  # two decodings at once take twice the time and memory
        read = self._read.setdefault(grammar.grammar, {})
        unread = next((member for member in _likely_witnesses(learnt.members) if member.id not in read), None)
        if unread:
            self._reading_of(unread, grammar)
        return unread is not None and unread.id in read

    def _reading_of(self, demonstration: Demonstration, grammar: GrammarRecognizer) -> Frame | None:
        """What the grammar takes a demonstration for, which is worked out once."""
        read = self._read.setdefault(grammar.grammar, {})
        if demonstration.id not in read:
            try:
                heard = grammar.hear(
                    self._whisper.hear(read_audio(self._profile.recording(demonstration.id)))
                )
            except OwnwordsError:  # deleted a moment ago
                return None
            read[demonstration.id] = _Opinion.of(
                calibrated(heard, "grammar"), demonstration.frame, grammar.grammar
            )
        return read[demonstration.id].frame


def _likely_witnesses(members: Sequence[Demonstration]) -> list[Demonstration]:
    """The latest few demonstrations of each of the latest actions, newest first."""
    by_action: dict[Frame, list[Demonstration]] = {}
    for member in reversed(members):
        by_action.setdefault(member.frame, []).append(member)
    return [member for shown in islice(by_action.values(), LOOK_AHEAD) for member in shown[:WITNESSES]]


def _takes(said: Frame, learnt: Learnt) -> list[Demonstration]:
    return [member for member in learnt.members if said.fits(member.frame)][-WITNESSES:]


def _is_sure(hearing: Hearing) -> bool:
    return bool(hearing.readings) and hearing.readings[0].confidence > SURE


def _overlaps(said: Frame, action: Frame) -> bool:
    return said.name == action.name and (not said.slots or bool(said.slots.items() & action.slots.items()))


def _leans(hearing: Hearing) -> bool:
    return bool(hearing.readings) and hearing.readings[0].confidence > 0.5


def _nearest(members: Sequence[Demonstration], rival: Frame, said: Frame) -> list[Demonstration]:
    """The latest demonstrations that have the most of what sets `rival` apart from `said`."""
    differing = rival.slots.items() - said.slots.items()
    shown = [(len(m.frame.slots.items() & differing), m) for m in members if m.frame.name == rival.name]
    most = max((overlap for overlap, _ in shown), default=0)
    return [member for overlap, member in reversed(shown) if overlap == most][:WITNESSES]


def _is_taught(action: Frame, learnt: Learnt) -> bool:
    """Whether the frame and each of its values have been demonstrated, in any slot of the same type."""
    if learnt.schema.fault(action) or all(member.frame.name != action.name for member in learnt.members):
        return False
    kinds = learnt.schema.frames
    shown = {(kinds[m.frame.name][s], v) for m in learnt.members for s, v in m.frame.slots.items()}
    return all((kinds[action.name][slot], value) in shown for slot, value in action.slots.items())
