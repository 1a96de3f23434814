"""All that the dialogue remembers, and the one step in which it changes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from ownwords.dialogue.effects import Effect, Tell
from ownwords.dialogue.records import Action, Heard, How, Offer, Prompt, Trigger
from ownwords.frames import Frame, Seconds

type Kind = Literal["choose", "word", "risky", "undo", "teach"]

PRESS_FOLLOWS_SOUND: Seconds = 5.0
"""Time enough for a slow page to press what it has been told to."""


@dataclass(frozen=True)
class Press:
    """An action by hand that has no words yet. It has a `job` once it has been done.

    One that `reverses` a recent action may only be tidying up.
    """

    id: int
    action: Action
    time: float
    certain: bool = True
    reverses: bool = False
    job: int | None = None


@dataclass(frozen=True)
class Unpaired:
    """A command that has led to no action, and that the user has said is none of `refused`.

    It is `doubtful` if it may have been no command at all.
    """

    id: int
    heard: Heard
    since: float
    refused: tuple[Action, ...] = ()
    earlier_press: Press | None = None
    doubtful: bool = False
    still_done: bool = False
    """What it was wrongly learnt for is still done, so someone may put that right by hand."""


@dataclass(frozen=True)
class Question:
    """It is about the command `heard`, the `presses` (one for each choice) or the job that it would undo."""

    kind: Kind
    choices: tuple[Offer, ...]
    heard: Heard | None = None
    presses: tuple[Press, ...] = ()
    undoes: int | None = None
    how: How = "doing"
    words: tuple[str, ...] = ()
    warning: str = ""
    skips: bool = False
    """No also moves guided teaching on."""
    refused: tuple[Action, ...] = ()
    id: int = 0
    asked: float = 0.0
    place: str | None = None
    """Where it was put. Words from anywhere else do not answer it."""


@dataclass(frozen=True)
class Job:
    """An action, or the undoing of one, that a device has yet to finish."""

    id: int
    action: Action
    source: Trigger
    heard: Heard | None = None
    press: Press | None = None
    undoes: int | None = None


@dataclass(frozen=True)
class Done:
    """Something that undo can be asked about. Unless `performed`, it is only a lesson, or it `failed`.

    `heard` is the command that caused it or was learnt from it, for as long as that may be corrected.
    """

    id: int
    action: Action
    time: float
    performed: bool = False
    failed: bool = False
    reversible: bool = False
    undo_label: str | None = None
    lesson: int | None = None
    heard: Heard | None = None
    obeyed: bool = False
    """The command caused it."""
    asks_first: bool = False
    """Undo was last asked about something later, so the user may not expect it to reach this."""


@dataclass(frozen=True)
class DialogueState:
    """A `satellite` hands its actions over, takes one turn at a time, and cannot teach, undo or sleep."""

    satellite: bool = False
    teach_by_doing: bool = True
    asleep: bool = False
    place: str | None = None
    """The voice satellite that the user last addressed, or None for this computer."""
    question: Question | None = None
    answered: tuple[float, float] | None = None
    """When the last question that was answered was put, and when it was answered."""
    unpaired: tuple[Unpaired, ...] = ()
    presses: tuple[Press, ...] = ()
    working: frozenset[Frame] = frozenset()
    """The actions whose own word has been obeyed, and has not seemed to fail since."""
    hand_moved: float = -float("inf")
    scanned: float = -float("inf")
    """When a sound last stood for a switch."""
    jobs: tuple[Job, ...] = ()
    history: tuple[Done, ...] = ()
    latest: tuple[Action, float] | None = None
    """What "again" is about, and when that was begun."""
    prompt: Prompt | None = None
    coming: tuple[Prompt, ...] = ()
    serial: int = 0

    def commands(self) -> Iterator[int]:
        """The ids of the commands whose audio may still be needed."""
        holders: tuple[Question | Unpaired | Job | Done | None, ...]
        holders = (self.question, *self.unpaired, *self.jobs, *self.history)
        return (each.heard.id for each in holders if each and each.heard)

    def known_jobs(self) -> set[int]:
        """The ids of the jobs that may still be undone or learnt from."""
        presses = (*self.presses, *(self.question.presses if self.question else ()))
        return {
            *(job.id for job in self.jobs),
            *(done.id for done in self.history),
            *(p.job or 0 for p in presses),
        }

    def done_by_hand(self, since: float = -float("inf")) -> tuple[Frame, ...]:
        return tuple(press.action.frame for press in self.presses if press.time > since)


class Turn:
    """One step under way: the state so far, and the effects so far."""

    def __init__(self, state: DialogueState, now: float) -> None:
        self.state, self.now = state, now
        self.effects: list[Effect] = []

    @property
    def by_sound(self) -> bool:
        """Whether a press now may come from a sound, which can be misheard as a hand cannot."""
        return self.now - self.state.scanned <= PRESS_FOLLOWS_SOUND

    def set(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)

    def new_id(self) -> int:
        """Ids grow, so they also give the order of things that happen at the same time."""
        self.set(serial=self.state.serial + 1)
        return self.state.serial

    def do(self, effect: Effect) -> None:
        self.effects.append(effect)

    def tell(self, kind: str, /, **fields: object) -> None:
        self.do(Tell(kind, fields))

    def notice(self, text: str) -> None:
        self.tell("notice", text=text)
