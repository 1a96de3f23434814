"""What a user has added to the grammar."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ownwords.frames import Frame, OwnwordsError
from ownwords.frames.documents import frame_from_data, frame_to_data
from ownwords.grammar.spelling import keys

MAX_PHRASE_WORDS = 60


@dataclass(frozen=True)
class Addition:
    """The user's `phrase`, which is plain text and never a template, in one of three roles.

    With `means`, it is a synonym for those words wherever they occur; meaning "" makes it a skip word.
    With `list_name`, it is one more way to say `value`, or a new value, in every list of that name.
    With `frame`, it is a whole command. Any list value in it can be swapped for another.
    """

    phrase: str
    means: str | None = None
    list_name: str | None = None
    value: str | None = None
    frame: Frame | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.phrase, str) or not 0 < len(keys(self.phrase)) <= MAX_PHRASE_WORDS:
            raise OwnwordsError(f"a phrase to learn must have between 1 and {MAX_PHRASE_WORDS} words")
        if not all(isinstance(part, str | None) for part in (self.means, self.list_name, self.value)):
            raise OwnwordsError(f"what {self.phrase!r} means must be given as text")
        if [self.means, self.list_name, self.frame].count(None) != 2:
            raise OwnwordsError(f"{self.phrase!r} must mean one of: other words, a list's value, a frame")

    def __str__(self) -> str:
        if self.means == "":
            return f'"{self.phrase}" is passed over'
        if self.list_name is not None:
            return f'"{self.phrase}" is the {self.list_name} {self.value or self.phrase}'
        return (
            f'"{self.phrase}" means {self.frame}' if self.frame else f'"{self.phrase}" means "{self.means}"'
        )

    def to_json(self) -> dict[str, Any]:
        plain = {"phrase": self.phrase, "means": self.means, "list": self.list_name, "value": self.value}
        given = {key: value for key, value in plain.items() if value is not None}
        return given | (frame_to_data(self.frame) if self.frame else {})

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> Addition:
        frame = frame_from_data(data) if "frame" in data else None
        return Addition(data.get("phrase", ""), data.get("means"), data.get("list"), data.get("value"), frame)
