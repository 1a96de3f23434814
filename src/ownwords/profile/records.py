"""What a profile holds."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ownwords.frames import Frame, Seconds


@dataclass(frozen=True)
class NewDemonstration:
    """A recording, as the bytes of an audio file, and the action that went with it."""

    audio: bytes
    seconds: Seconds
    frame: Frame
    candidates: tuple[Frame, ...] = ()
    source: str = "shown"
    origin: str | None = None


@dataclass(frozen=True)
class Demonstration:
    """A stored demonstration. Ids grow with time and are never reused.

    `source` says how it was given, such as "import" or "confirmed", and `origin` names an imported file.
    `digest` is the same for two demonstrations that have the same recording.
    """

    id: int
    frame: Frame
    candidates: tuple[Frame, ...]
    source: str
    origin: str | None
    created: datetime
    seconds: Seconds
    digest: str


@dataclass(frozen=True)
class StoredWord:
    """A word or phrase that the user added to their grammar. `meaning` is the grammar's own account of it.

    One that is not `confirmed` may be a guess at a word of another language, so it asks before it acts.
    """

    id: int
    text: str
    meaning: Mapping[str, Any]
    confirmed: bool = True
    demonstration: int | None = None
    """The one that it came from, and is deleted with."""
