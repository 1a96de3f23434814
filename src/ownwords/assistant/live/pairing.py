"""Which speech goes with which action, when one is done by hand.

A wrong demonstration teaches a wrong word for good, so any doubt makes the match a question, and speech that
is plainly about something else makes none.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ownwords.assistant.live.teaching import Lesson
from ownwords.assistant.live.understanding import Heard
from ownwords.frames import Frame, Seconds
from ownwords.listening.pacing import LIKELY, Situation

PROMPTLY: Seconds = 12.0
"""An action within this of the speech goes with it without asking."""
AT_ALL: Seconds = 45.0
"""Reaching a control with one switch can take this long. Later than this, the speech is forgotten."""
AFTERWARDS: Seconds = 10.0
"""How soon after an action its words must begin."""
LONGEST_UTTERANCE: Seconds = 70.0
SOUND_OF_A_NAME: Seconds = 2.5
SOUND_PER_SLOT: Seconds = 1.0
MOST_SOUND: Seconds = 5.0
"""Until a user is known to speak slowly, more sound than these allow may be a remark and not a command."""
BEYOND_DOUBT = 0.99
"""A command heard this well and then undone was more likely regretted than misheard."""
MOST_KEPT = 4


@dataclass(eq=False)
class Deed:
    """An action that was done, between `start` and `end` if it had to be confirmed.

    `candidates` is what else was possible then, and `heard` the command that caused it, if one did.
    """

    action: Frame
    start: float
    end: float
    candidates: tuple[Frame, ...] = ()
    certain: bool = True
    risky: bool = False
    label: str = ""
    undo: Callable[[], None] | None = None
    heard: Heard | None = None
    lesson: Lesson | None = None


@dataclass(frozen=True)
class Match:
    """Speech, and the deeds that it may be about, likeliest first. Unless `sure`, the user is asked."""

    heard: Heard
    deeds: tuple[Deed, ...]
    sure: bool
    corrects: bool = False


@dataclass(frozen=True)
class _Unplaced:
    """A command that has led to no action. The user has said that it is none of `refused`."""

    heard: Heard
    since: float
    refused: tuple[Frame, ...] = ()
    regretted: bool = False

    @property
    def leeway(self) -> int:
        """Whoever has just said that we were wrong is likely to put it right, however long that takes."""
        return 2 if self.refused else 1


class Pairing:
    """Holds recent speech without an action, and recent actions without speech."""

    def __init__(self, situation: Callable[[], Situation]) -> None:
        self._situation = situation
        self._unplaced: list[_Unplaced] = []
        self.deeds: tuple[Deed, ...] = ()

    def clear(self) -> None:
        self._unplaced, self.deeds = [], ()

    @property
    def correcting(self) -> bool:
        """Whether the user has just told us that a command was misheard."""
        return any(unplaced.refused for unplaced in self._unplaced)

    def expire(self, now: float) -> None:
        self._unplaced = [u for u in self._unplaced if now - u.since <= AT_ALL * u.leeway]
        self.deeds = tuple(deed for deed in self.deeds if now - deed.end <= AFTERWARDS + LONGEST_UTTERANCE)

    def near(self, start: float) -> list[Deed]:
        """The deeds that speech beginning at `start` may be about: those after it first, nearest first."""
        near = [deed for deed in self.deeds if deed.end >= start - AFTERWARDS]
        return sorted(near, key=lambda deed: (deed.end < start, abs(deed.start - start)))

    def keep(self, heard: Heard, now: float) -> bool:
        """Hold a command in case its action follows. False if it is not worth holding."""
        if not (heard.plausible or self.may_be_words(heard)):
            return False
        since = heard.utterance.end if heard.utterance else now
        self._unplaced = [*self._unplaced[1 - MOST_KEPT :], _Unplaced(heard, since)]
        return True

    def refuse(self, heard: Heard, wrong: Sequence[Frame], now: float, regrettable: bool) -> None:
        """The user says that a command did not mean these. What they do next may be what it did mean."""
        regretted = regrettable and heard.confidence >= BEYOND_DOUBT
        self._unplaced, self.deeds = [_Unplaced(heard, now, tuple(wrong), regretted)], ()

    def for_speech(self, heard: Heard) -> Match | None:
        """Actions were done before these words had been dealt with."""
        if heard.utterance is None or heard.control or not (deeds := self.near(heard.utterance.start)):
            return None
        start = heard.utterance.start
        if heard.clear:  # either someone was quicker than we were, or it is a command of its own
            deeds = [deed for deed in deeds if deed.action == heard.best and deed.end >= start]
        elif heard.plausible and heard.confidence >= LIKELY and not heard.unknown_words:
            deeds = [deed for deed in deeds if heard.supports(deed.action) or deed.end >= start]
        return self._match(_Unplaced(heard, heard.utterance.end), deeds)

    def for_deed(self, deed: Deed) -> Match | None:
        """Pair an action with the speech before it, or else hold it for speech to come."""
        self.expire(deed.start)
        unplaced = [u for u in self._unplaced if deed.action not in u.refused]
        self._unplaced = []
        if unplaced:
            last = unplaced[-1]
            rivals = [u for u in unplaced[:-1] if last.since - u.since < PROMPTLY]
            if match := self._match(last, [deed]):
                return replace(match, sure=match.sure and (not rivals or last.heard.supports(deed.action)))
        self.deeds = (*self.deeds[1 - MOST_KEPT :], deed)
        return None

    def may_be_words(self, heard: Heard) -> bool:
        """Whether speech that meant nothing to us could be this user's command, and not the room."""
        if (utterance := heard.utterance) is None:
            return bool(heard.unknown_words)
        if utterance.pressed:
            return True
        shape = utterance.shape
        clatter = (
            not shape.voiced and self._situation().habits.voiced and (utterance.cut or shape.pause > 0.5)
        )
        return not (utterance.amid_talk or utterance.click or clatter)

    def sounds_like(self, heard: Heard, action: Frame) -> bool:
        """Whether nothing about the sound itself speaks against its being the words for `action`."""
        if heard.utterance is None or heard.addressed or heard.supports(action):
            return True
        shape, habits = heard.utterance.shape, self._situation().habits
        ordinary = min(SOUND_OF_A_NAME + SOUND_PER_SLOT * len(action.slots), MOST_SOUND)
        return (
            (shape.voiced or not habits.voiced)
            and shape.sound <= max(ordinary, 1.5 * habits.longest)
            and shape.pause <= self._situation().unhurried
            and not heard.utterance.cut
        )

    def _match(self, speech: _Unplaced, deeds: Sequence[Deed]) -> Match | None:
        heard = speech.heard
        supported = [deed for deed in deeds if heard.supports(deed.action)]
        if not (supported or (deeds and (speech.refused or self.may_be_words(heard)))):
            return None
        by_action: dict[Frame, Deed] = {}
        for deed in supported or deeds:
            by_action.setdefault(deed.action, deed)
        deed, *others = by_action.values()
        rival = (
            heard.plausible
            and heard.confidence >= LIKELY
            and heard.best not in (deed.action, *speech.refused)
        )
        sure = (
            deed.certain
            and not (others or speech.regretted or heard.amid_talk)
            and not (rival and not heard.unknown_words)
            and deed.start - speech.since <= PROMPTLY * speech.leeway
            and (bool(speech.refused) or self.sounds_like(heard, deed.action))
        )
        self.clear()
        return Match(heard, (deed, *others), sure, bool(speech.refused))
