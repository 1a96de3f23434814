"""From what the recognisers heard to what the devices could do about it."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ownwords.assistant import Assistant, Result
from ownwords.assistant.live.controls import CONTROLS, SLEEP
from ownwords.assistant.live.switchboard import Switchboard
from ownwords.assistant.live.utterance import TALK, Utterance
from ownwords.audio import Resampler
from ownwords.frames import SAMPLE_RATE, Candidates, Frame, Hearing, Reading, Samples, Seconds, Status

LIKELY = 0.5
"""More probable than everything else together."""
WORTH_OFFERING = 0.04
"""A reading with less than this share of the best one's confidence only lengthens a question."""
MOST_OPTIONS = 12
MOST_UNKNOWN_WORDS = 3
"""With more, it was not a command with a new word in it but talk about something else."""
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


@dataclass(frozen=True)
class Option:
    """A whole action that the user may have meant, and the part of it that they `said`."""

    action: Frame
    confidence: float
    said: Frame


@dataclass(frozen=True)
class Heard:
    """One command, spoken or typed (with no `utterance`), as the devices stood when it was understood.

    `whole` says that it names one action and leaves nothing open. `obstacle` is set, with no options, when it
    was clear and cannot be done.
    """

    utterance: Utterance | None
    result: Result
    status: Status
    options: tuple[Option, ...]
    whole: bool = False
    obstacle: str | None = None

    @property
    def best(self) -> Frame | None:
        return self.options[0].action if self.options else None

    @property
    def confidence(self) -> float:
        return self.options[0].confidence if self.options else 0.0

    @property
    def clear(self) -> bool:
        return self.status is Status.ACCEPTED or self.obstacle is not None

    @property
    def plausible(self) -> bool:
        return self.status is not Status.REJECTED or self.obstacle is not None

    @property
    def control(self) -> Frame | None:
        return self.best if self.status is Status.ACCEPTED and self.best in CONTROLS else None

    @property
    def amid_talk(self) -> bool:
        return self.utterance is not None and self.utterance.amid_talk

    @property
    def addressed(self) -> bool:
        """Whether it was certainly meant for us."""
        return self.utterance is None or self.utterance.pressed

    @property
    def unknown_words(self) -> tuple[str, ...]:
        """The unknown words that are worth naming. A television uses them all the time."""
        words = tuple(word.text for word in self.result.hearing.unknown_words)
        if self.addressed:
            return words
        return words if len(words) <= MOST_UNKNOWN_WORDS and not self.amid_talk else ()

    def without(self, pointless: Collection[Frame], caution: float) -> "Heard":
        """Leave out readings that are both unclear and `pointless`."""
        if self.clear:
            return self
        options = tuple(option for option in self.options if option.action not in pointless)
        if options == self.options or not self.plausible:
            return self
        status = Hearing(tuple(Reading(o.action, o.confidence) for o in options)).status(caution)
        return replace(self, status=status, options=options, whole=False)

    def supports(self, action: Frame) -> bool:
        """Whether `action` is among the readings that a question would offer."""
        return self.plausible and any(option.action == action for option in self.options)


class Interpreter:
    """Recognises commands for all of a session's devices, or for `only` one. It changes nothing."""

    def __init__(self, assistant: Assistant, board: Switchboard, only: str | None = None) -> None:
        self._assistant, self._board, self._only = assistant, board, only

    def spoken(
        self, utterance: Utterance, done: Sequence[Frame] = (), pointless: Collection[Frame] = ()
    ) -> Heard:
        """`done` are actions just done by hand, which may be meant though they are no longer possible.

        `pointless` are controls that nobody would say now, such as yes when there is no question.
        """
        recognize = partial(
            self._assistant.recognize, candidates=self._candidates(done), resolve=self._board.resolve
        )
        result = recognize(
            utterance.samples,
            use_grammar=utterance.pressed or utterance.shape.voiced,  # written words need a typical voice
        )
        if result.grammar and result.grammar.readings and result.grammar.readings[0].frame in pointless:
            # Short English words are what the grammar makes of many a user's own.
            own = result.personal or Hearing()
            status = own.status(self._assistant.caution)
            result = replace(result, hearing=own, status=status, source="personal" if own.readings else None)
        heard = self._weigh(utterance, result, done, _doubt(utterance, result))
        if utterance.amid_talk and result.status is not Status.ACCEPTED and not heard.clear:
            # Only what would have been carried out in a quiet room is worth a question here.
            return replace(heard, status=Status.REJECTED)
        if (
            utterance.talk
            and heard.plausible
            and result.source == "grammar"
            and result.status is Status.ACCEPTED
        ):
            same = [_heard_again(utterance, result, recognize, speed) for speed in REPLAY_SPEEDS]
            if not all(same):
                status = Status.CONFIRM if any(same) and heard.options else Status.REJECTED
                heard = replace(heard, status=status, obstacle=None)
        return heard.without(pointless, self._assistant.caution)

    def typed(self, text: str) -> Heard:
        result = self._assistant.recognize_text(text, self._candidates(()), resolve=self._board.resolve)
        return self._weigh(None, result, (), 1.0)

    def _candidates(self, done: Sequence[Frame]) -> Candidates:
        possible = self._board.candidates(self._only)
        extra = tuple(
            a for a in dict.fromkeys(done) if a.name not in possible.open and a not in possible.actions
        )
        return possible | Candidates(extra, frozenset(frame.name for frame in CONTROLS))

    def _weigh(
        self, utterance: Utterance | None, result: Result, done: Sequence[Frame], doubt: float
    ) -> Heard:
        """`doubt` multiplies the odds against the best reading, and the others shrink in proportion."""
        hearing, caution = result.hearing, self._assistant.caution
        readings = tuple(r for r in hearing.readings if self._board.owner(r.frame) is not None)
        options = self._options(readings, done)
        best = min(1.0, max([0.0, *(r.confidence for r in readings), *(o.confidence for o in options)]))
        scale = 1 / (best + doubt * (1 - best))
        readings = tuple(replace(r, confidence=r.confidence * scale) for r in readings)
        options = [replace(o, confidence=o.confidence * scale) for o in options]
        if readings and Hearing(readings).status(caution) is Status.ACCEPTED:
            said = readings[0].frame
            if not hearing.unknown_words and not self._meanings(said, done):
                with self._board.asked_about(said) as device:
                    return Heard(utterance, result, Status.REJECTED, (), obstacle=device.why_not(said))
        merged = replace(hearing, readings=tuple(Reading(o.action, o.confidence) for o in options))
        offered = tuple(
            o for o in options[:MOST_OPTIONS] if o.confidence >= WORTH_OFFERING * options[0].confidence
        )
        whole = bool(options) and self._is_whole(options[0], hearing, done)
        if options and options[0].action == SLEEP:
            caution = 1.0  # falling asleep by mistake leaves whoever cannot wake us with no voice at all
        return Heard(utterance, result, merged.status(caution), offered, whole)

    def _options(self, readings: Sequence[Reading], done: Sequence[Frame]) -> list[Option]:
        """A reading that fits several actions is shared among them; those with one effect are added up."""
        options: dict[Hashable, Option] = {}
        for reading in readings:
            meanings = self._meanings(reading.frame, done)
            for effect, action in meanings.items():
                known = options.get(effect, Option(action, 0.0, reading.frame))
                options[effect] = replace(
                    known, confidence=known.confidence + reading.confidence / len(meanings)
                )
        return sorted(options.values(), key=lambda option: -option.confidence)

    def _meanings(self, said: Frame, done: Sequence[Frame]) -> dict[Hashable, Frame]:
        """Risky actions come last, because a spoken yes takes the first."""
        meanings: dict[Hashable, Frame] = {}
        with self._board.asked_about(said) as device:
            actions = device.resolve(said) or [action for action in done if said.fits(action)]
            for action in sorted(actions, key=device.is_risky):
                meanings.setdefault((device.schema.name, device.effect(action)), action)
        return meanings

    def _is_whole(self, option: Option, hearing: Hearing, done: Sequence[Frame]) -> bool:
        """A device that takes any values cannot tell a command's first words from all of it."""
        if len(self._meanings(option.said, done)) > 1:
            return False
        lacks_slots = len(option.action.slots) < self._board.slot_count(option.action)
        return hearing.finished or not (lacks_slots and self._board.takes_anything(option.action))


def _heard_again(
    utterance: Utterance, result: Result, recognize: Callable[[Samples], Result], speed: float
) -> bool:
    """A real command is heard at another speed too. What Whisper makes up out of talk seldom is."""
    again = recognize(Resampler(round(SAMPLE_RATE * speed), format="flt").feed(utterance.samples.tobytes()))
    return again.frame == result.frame and again.confidence >= LIKELY


def _doubt(utterance: Utterance, result: Result) -> float:
    """How many times likelier than the recognisers suppose it is that this was no command."""
    if utterance.pressed:
        return 1.0
    doubt = min(1 + max(0.0, utterance.talk - TALK), MOST_DOUBT_OF_TALK)
    if result.source == "grammar" and result.hearing.text:
        drawn_out = SLOWEST_WORD + SLOWEST_LETTER * len(result.hearing.text.encode())
        doubt *= DOUBT_OF_A_SKIP if utterance.shape.voice > drawn_out else 1
    return doubt * (DOUBT_OF_A_CUT if utterance.cut else 1)
