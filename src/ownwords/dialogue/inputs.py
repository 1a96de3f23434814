"""Everything that can happen to the dialogue. Each has the `time` of it, on the session's clock."""

from dataclasses import dataclass

from ownwords.dialogue.records import Action, Heard, Prompt, Trigger
from ownwords.locale import Text


@dataclass(frozen=True)
class Said:
    time: float
    heard: Heard


@dataclass(frozen=True)
class Requested:
    """An action or a control is asked for by hand. A bare stop comes with the `stops` of what is moving."""

    time: float
    action: Action
    teach: bool = True
    stops: tuple[Action, ...] = ()


@dataclass(frozen=True)
class Derived:
    """What again, more or less comes to, if anything."""

    time: float
    action: Action | None
    source: Trigger


@dataclass(frozen=True)
class Noticed:
    """An action was done outside ownwords, by a person if that is `certain`."""

    time: float
    action: Action
    certain: bool = True


@dataclass(frozen=True)
class Unrepeatable:
    """Someone did something outside ownwords that no word could repeat."""

    time: float
    why_not: Text


@dataclass(frozen=True)
class Answered:
    """One of a question's options is chosen by hand, or with None they are all refused."""

    time: float
    question: int
    choice: int | None


@dataclass(frozen=True)
class Finished:
    """A device has done a job, unless it `failed` or did not begin because the action is `now_risky`."""

    time: float
    job: int
    reply: Text = ""
    failed: bool = False
    speak: bool = False
    changed: bool = True
    reversible: bool = False
    undo_label: Text | None = None
    now_risky: bool = False
    spoken: bool = False


@dataclass(frozen=True)
class Stored:
    """An attempt to store a lesson is over."""

    time: float
    lesson: int
    succeeded: bool = True


@dataclass(frozen=True)
class Forgotten:
    """The user has had a lesson deleted, and left its action done."""

    time: float
    lesson: int


@dataclass(frozen=True)
class Guided:
    """Guided teaching starts with these prompts or, with None, is stopped."""

    time: float
    prompts: tuple[Prompt, ...] | None


@dataclass(frozen=True)
class Configured:
    time: float
    teach_by_doing: bool


@dataclass(frozen=True)
class Removed:
    time: float
    device: str


@dataclass(frozen=True)
class Tick:
    """Only time has passed."""

    time: float


Input = (
    Said
    | Requested
    | Derived
    | Noticed
    | Unrepeatable
    | Answered
    | Finished
    | Stored
    | Forgotten
    | Guided
    | Configured
    | Removed
    | Tick
)
