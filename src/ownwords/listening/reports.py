"""What a listener delivers. Each report has `at`: seconds into its stream."""

from dataclasses import dataclass

from ownwords.frames import Seconds
from ownwords.listening.utterance import Utterance


@dataclass(frozen=True)
class NothingHeard:
    """A press, or the stream, has ended without an utterance."""

    at: Seconds


@dataclass(frozen=True)
class Pressed:
    at: Seconds


@dataclass(frozen=True)
class Level:
    """From 0, at the room's floor, to 1."""

    at: Seconds
    level: float
    sound: bool


@dataclass(frozen=True)
class ListenerState:
    """Muted, asleep, idle, listening, hearing or waiting. None when the listener has closed."""

    at: Seconds
    state: str | None


@dataclass(frozen=True)
class Trouble:
    """Something that keeps us from hearing. `text` is None when trouble of this `kind` is over."""

    at: Seconds
    kind: str
    text: str | None


@dataclass(frozen=True)
class Failed:
    """Recognition raised an error. Listening goes on."""

    at: Seconds
    error: Exception


type Report = Utterance | NothingHeard | Pressed | Level | ListenerState | Trouble | Failed
