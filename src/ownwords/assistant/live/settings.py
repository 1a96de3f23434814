"""How a user wants to be listened to and answered. The profile keeps only what they have changed."""

from dataclasses import dataclass

from ownwords.frames import OwnwordsError, Seconds
from ownwords.listening import DEFAULT_PATIENCE

SETTINGS_KEY = "live"
SHORTEST_PAUSE, LONGEST_PAUSE = 1, 15


@dataclass(frozen=True)
class LiveSettings:
    speak_replies: bool = False
    teach_by_doing: bool = True
    hands_free: bool = True
    only_my_voice: bool = False
    """Even a written sentence in another voice is at most a question."""
    pause: Seconds = DEFAULT_PATIENCE
    """The least wait inside an incomplete command."""

    def __post_init__(self) -> None:
        if not SHORTEST_PAUSE <= self.pause <= LONGEST_PAUSE:
            raise OwnwordsError(
                f"pause must be between {SHORTEST_PAUSE} and {LONGEST_PAUSE} s, not {self.pause}"
            )
