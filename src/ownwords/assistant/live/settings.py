"""How a user wants to be listened to and answered. The profile keeps only what they have changed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, Self, get_args

from ownwords.frames import OwnwordsError, Seconds
from ownwords.listening import DEFAULT_PATIENCE
from ownwords.locale import ENGLISH, Language, language

SETTINGS_KEY = "live"
SHORTEST_PAUSE, LONGEST_PAUSE = 1, 15

ListenedFor = Literal["own", "english_too", "none"]


@dataclass(frozen=True)
class LiveSettings:
    language: str | None = ENGLISH
    """None in a new profile, whose user has yet to be asked. It answers in English meanwhile."""
    sentences: ListenedFor = "own"
    """Which written sentences are listened for. All of them can be typed."""
    speak_replies: bool = False
    teach_by_doing: bool = True
    hands_free: bool = True
    only_my_voice: bool = False
    """Even a written sentence in another voice is at most a question."""
    pause: Seconds = DEFAULT_PATIENCE
    """The least wait inside an incomplete command."""

    @property
    def spoken(self) -> Language:
        return language(self.language or ENGLISH)

    def but(self, stored: Mapping[str, Any]) -> Self:
        """With those that a profile has in their place."""
        return replace(self, **{each.name: stored[each.name] for each in fields(self) if each.name in stored})

    def hears(self, written_in: str) -> bool:
        """Whisper would find English in many a foreign word. Sentences in any other language were chosen."""
        foreign = re.match("en($|[-_])", written_in.lower()) and self.spoken.code != ENGLISH
        return self.sentences == "english_too" or (self.sentences == "own" and not foreign)

    def __post_init__(self) -> None:
        language(self.language or ENGLISH)  # refuses one that does not exist
        if self.sentences not in (known := get_args(ListenedFor)):
            raise OwnwordsError(f"sentences must be one of {', '.join(known)}, not {self.sentences!r}")
        if not SHORTEST_PAUSE <= self.pause <= LONGEST_PAUSE:
            raise OwnwordsError(
                f"pause must be between {SHORTEST_PAUSE} and {LONGEST_PAUSE} s, not {self.pause}"
            )
