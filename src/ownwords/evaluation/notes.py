"""What a corpus says about a clip beside its action: annotations, and columns to select or group by."""

import json
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from ownwords.assistant.manifest import SLOT_COLUMN
from ownwords.frames import OwnwordsError
from ownwords.frames.documents import frame_from_data
from ownwords.frames.errors import described
from ownwords.frames.meaning import some_of
from ownwords.frames.text import Location


class WordNote(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    start: float | None = None
    end: float | None = None
    slot: str | None = None
    text: str | None = None


class Notes(BaseModel):
    """The optional keys of a line that only scoring uses. Any other is a column to select or group by."""

    model_config = ConfigDict(extra="allow")

    speaker: str | None = None
    text: str | None = None
    tags: list[str] | None = None
    spoken: dict[str, list[str]] | None = None
    words: list[WordNote] | None = None

    @field_validator("speaker", "text", mode="after")
    @classmethod
    def _trimmed(cls, text: str | None) -> str | None:
        return unicodedata.normalize("NFC", text or "").strip() or None

    @field_validator("tags", mode="before")
    @classmethod
    def _listed(cls, tags: object) -> object:
        return tags.split() if isinstance(tags, str) else tags

    @field_validator("spoken", mode="before")
    @classmethod
    def _spelt_as_slots_are(cls, spoken: object) -> object:
        if not isinstance(spoken, Mapping):
            return spoken
        spelt: dict[str, list[str]] = {}
        for slot, values in spoken.items():
            for value in values if isinstance(values, list) else [values]:
                for name, word in frame_from_data({"frame": "spoken", "slots": {slot: value}}).slots.items():
                    spelt.setdefault(name, []).append(word)
        return spelt

    @cached_property
    def columns(self) -> dict[str, str]:
        """By their names in lower case."""
        given = {"speaker": self.speaker, "text": self.text, **(self.model_extra or {})}
        if isinstance(slots := given.get("slots"), Mapping):
            given |= {f"{SLOT_COLUMN}{slot}": value for slot, value in slots.items()}
        plain = {name.casefold(): json.dumps(v) if isinstance(v, bool) else v for name, v in given.items()}
        return {
            name: unicodedata.normalize("NFC", v).strip() for name, v in plain.items() if isinstance(v, str)
        }

    def column(self, name: str) -> str | None:
        return self.columns.get(name.casefold()) or None

    @staticmethod
    def of(place: Location, data: Mapping[str, Any]) -> Notes:
        try:
            return Notes.model_validate(data)
        except ValidationError as error:
            raise place.error(described(error.errors()[0])) from None
        except OwnwordsError as error:
            raise place.error(f"spoken: {error}") from None


def column_values(notes: Sequence[Notes], column: str) -> set[str]:
    if not (found := {value for each in notes if (value := each.column(column))}):
        names = sorted({name for each in notes for name in each.columns})
        raise OwnwordsError(f"there is no column {column!r} (there are {some_of(names)})")
    return found
