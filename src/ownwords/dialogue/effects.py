"""Everything that the dialogue can have done."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ownwords.dialogue.records import Action, How, Trigger
from ownwords.frames import Frame


@dataclass(frozen=True)
class Tell:
    """An event for the interfaces."""

    kind: str
    fields: Mapping[str, Any]


@dataclass(frozen=True)
class Say:
    """Aloud, if replies are spoken or `always`."""

    text: str
    always: bool = False


@dataclass(frozen=True)
class Perform:
    """Do an action once, if it is still as described, and answer with `Finished`."""

    job: int
    action: Action


@dataclass(frozen=True)
class Reverse:
    """Take back what the job `done` did, and answer with `Finished`."""

    job: int
    done: int
    action: Action


@dataclass(frozen=True)
class Interrupt:
    """Cut short what a device, or with None every device, is doing or has waiting."""

    device: str | None


@dataclass(frozen=True)
class Derive:
    """Find what again, more or less of an action is now, and answer with `Derived`."""

    control: Frame
    action: Action
    source: Trigger


@dataclass(frozen=True)
class Asking:
    """Tell a device that this command of its has led to a question."""

    said: Frame


@dataclass(frozen=True)
class Trust:
    """Tell a device that an unfamiliar action need never be asked about again."""

    action: Action


@dataclass(frozen=True)
class Store:
    """Keep a command as meaning `action`, and answer with `Stored`.

    `job` is the one that did the action. Unless `confirmed`, the lesson rests on timing alone. Only the
    `words` given may be added to the grammar.
    """

    lesson: int
    heard: int
    action: Action
    how: How
    confirmed: bool
    job: int | None = None
    words: tuple[str, ...] = ()


@dataclass(frozen=True)
class Forget:
    lesson: int


@dataclass(frozen=True)
class Refuse:
    """The user says that some speech meant none of these."""

    heard: int
    frames: tuple[Frame, ...]


@dataclass(frozen=True)
class KeepText:
    """A typed sentence was a command, so it is one that the user's speech may have."""

    text: str


@dataclass(frozen=True)
class PlanGuide:
    """Find what is most worth teaching, and answer with `Guided`."""


@dataclass(frozen=True)
class Advise:
    """Tell the user what they can say."""


type Effect = (
    Tell
    | Say
    | Perform
    | Reverse
    | Interrupt
    | Derive
    | Asking
    | Trust
    | Store
    | Forget
    | Refuse
    | KeepText
    | PlanGuide
    | Advise
)
