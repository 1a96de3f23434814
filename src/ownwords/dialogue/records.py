"""What the dialogue is told about actions and commands."""

from dataclasses import dataclass
from typing import Any, Literal

from ownwords.decision.hypotheses import Voice
from ownwords.devices.controls import CONTROLS
from ownwords.frames import Frame, Reading, Seconds, Status
from ownwords.frames.documents import frame_to_data
from ownwords.frames.naming import plain_frame
from ownwords.locale import Text

type Trigger = Literal["voice", "typed", "hand", "answer"]
"""What set an action off."""
type How = Literal["doing", "guide", "confirmed", "corrected"]


@dataclass(frozen=True)
class Action:
    """A frame, with what its device said about it.

    It is `teachable` if it fits the schema, as a conjunction or a pronoun does not, and `taught` if it has
    demonstrations already. One that is risky only as `unfamiliar` is asked about only if it was spoken.
    """

    frame: Frame
    device: str
    label: Text
    risky: bool = False
    urgent: bool = False
    teachable: bool = True
    taught: bool = False
    takes_turns: bool = False
    opposite: Frame | None = None
    unfamiliar: bool = False

    @property
    def is_move(self) -> bool:
        """Whether it is a move in a game, which hardly ever comes again."""
        return self.takes_turns and bool(self.frame.slots)

    @property
    def shown(self) -> dict[str, Any]:
        """As events carry it."""
        return {"device": self.device, **frame_to_data(plain_frame(self.frame)), "label": self.label}


@dataclass(frozen=True)
class Offer:
    """An action that a command may mean, and the part of it that was `said`."""

    action: Action
    confidence: float = 1.0
    said: Frame | None = None


@dataclass(frozen=True)
class Heard:
    """One command, spoken or typed, and what was decided about it."""

    id: int
    start: float
    end: float
    spoken: bool = True
    status: Status = Status.REJECTED
    clear: bool = False
    options: tuple[Offer, ...] = ()
    obstacle: Text | None = None
    """Why a clear command cannot be done."""
    halts: bool = False
    """It is a stop, and something is moving."""
    readings: tuple[Offer, ...] = ()
    """What it resembles, even if that is not worth a question or would be pointless now."""
    written: tuple[Reading, ...] = ()
    """What the grammar made of the words that it knows, in a sentence that has unknown ones too."""
    own_words: bool = False
    """The best reading comes from the user's demonstrations alone."""
    text: str | None = None
    unknown_words: tuple[str, ...] = ()
    voice: Voice = "unknown"
    addressed: bool = False
    amid_talk: bool = False
    wordlike: bool = True
    """It could be this user's command, and is not a click, clatter or running talk."""
    typical: bool = True
    """It is voiced and paced as their commands are."""
    long_sound: Seconds = 0.0
    """How much sound it has, if that is well beyond any of their demonstrations."""
    may_answer: bool = False
    """It meant nothing to us, and began while a question was fresh. The dialogue sets this."""
    place: str | None = None
    """The voice satellite that it came from, or None for this computer."""

    @property
    def best(self) -> Action | None:
        return self.options[0].action if self.options else None

    @property
    def plausible(self) -> bool:
        return self.status is not Status.REJECTED or self.obstacle is not None

    @property
    def control(self) -> Frame | None:
        accepted = self.best.frame if self.best and self.status is Status.ACCEPTED else None
        return accepted if accepted in CONTROLS else None

    @property
    def urgent(self) -> bool:
        return self.best is not None and self.best.urgent

    @property
    def by_helper(self) -> bool:
        """Whether it is a written sentence in someone else's voice, which says nothing of the user's."""
        return self.voice == "other" and not self.own_words

    def offers(self, frame: Frame | None) -> bool:
        return any(option.action.frame == frame for option in self.options)


@dataclass(frozen=True)
class Prompt:
    """Guided teaching asks for some `takes` of an action's words, of which it has `done`."""

    action: Action
    reason: Text = ""
    takes: int = 1
    done: int = 0
    since: float = 0.0
    until_recognised: bool = False
    recognised: int = 0
    """How many of the latest takes in a row would have been acted on."""
