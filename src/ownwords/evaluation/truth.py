"""What a manifest says about a command, in the ALADIN paper's three kinds of frame."""

import json
import unicodedata
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from ownwords.assistant.manifest import SLOT_COLUMN, Entry
from ownwords.frames import Frame, OwnwordsError, Samples, Word
from ownwords.frames.documents import frame_from_data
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
        given = {"speaker": self.speaker, "text": self.text, **(self.model_extra or {})}
        if isinstance(slots := given.get("slots"), Mapping):
            given |= {f"{SLOT_COLUMN}{slot}": value for slot, value in slots.items()}
        plain = {name: json.dumps(v) if isinstance(v, bool) else v for name, v in given.items()}
        return {
            name: unicodedata.normalize("NFC", v).strip() for name, v in plain.items() if isinstance(v, str)
        }

    def column(self, name: str) -> str | None:
        return self.columns.get(name) or None

    @staticmethod
    def of(place: Location, data: Mapping[str, Any]) -> "Notes":
        try:
            return Notes.model_validate(data)
        except ValidationError as error:
            fault = error.errors()[0]
            raise place.error(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
        except OwnwordsError as error:
            raise place.error(f"spoken: {error}") from None


@dataclass(frozen=True)
class OracleCommand:
    """What the words mean: for each slot that was said, every value that they fit ("red" fits two suits)."""

    name: str
    slots: Mapping[str, frozenset[str]]

    def __hash__(self) -> int:
        return hash((self.name, frozenset(self.slots.items())))

    def hits(self, frame: Frame) -> int:
        """How many pairs of slot and value `frame` has right. As in the paper, a bare frame is one pair."""
        if frame.name != self.name:
            return 0
        if not self.slots:
            return 1
        return sum(frame.slots.get(slot) in values for slot, values in self.slots.items())

    def admits(self, frame: Frame) -> bool:
        """Whether `frame` has everything that was said."""
        return self.hits(frame) == pairs(self.slots)


def pairs(slots: Mapping[str, object]) -> int:
    return max(len(slots), 1)


@dataclass(frozen=True)
class Truth:
    """A clip and its labels. `action` is the action frame, or None for a clip that is no command.

    A word that is `withheld` from teaching is no command to that model.
    """

    entry: Entry
    notes: Notes
    withheld: bool = False

    @property
    def clip(self) -> Hashable:
        """Equal for two lines with the same sound."""
        return self.entry.audio, self.entry.segment

    @property
    def place(self) -> Location:
        return self.entry.place

    @property
    def action(self) -> Frame | None:
        return None if self.withheld else self.entry.frame

    @property
    def is_command(self) -> bool:
        return self.action is not None

    @property
    def oracle_command(self) -> OracleCommand | None:
        return None if self.action is None else oracle_command(self.action, self.notes)

    @property
    def oracle_action(self) -> Frame | None:
        """The part of the action that was said."""
        if self.action is None:
            return None
        said = oracle_command(self.action, self.notes).slots
        return Frame(self.action.name, {slot: v for slot, v in self.action.slots.items() if slot in said})

    @property
    def words(self) -> tuple[Word, ...] | None:
        """When each word was said, if the manifest tells."""
        notes = self.notes.words or []
        timed = [Word(w.start, w.end, w.slot) for w in notes if w.start is not None and w.end is not None]
        return tuple(timed) if notes and len(timed) == len(notes) else None

    @property
    def utterance(self) -> object:
        """Equal for two commands in the same words, or with no transcripts, of the same meaning."""
        return tuple(self.notes.text.casefold().split()) if self.notes.text else self.oracle_command

    def means(self, frame: Frame) -> bool:
        """Whether a reading has everything that was said, and anything more agrees with the action."""
        if self.action is None or not (said := oracle_command(self.action, self.notes)).admits(frame):
            return False
        return all(slot in said.slots or self.action.slots.get(slot) == v for slot, v in frame.slots.items())

    def samples(self) -> Samples:
        try:
            return self.entry.samples()
        except OwnwordsError as error:
            raise self.place.error(error) from None


def oracle_command(action: Frame, notes: Notes) -> OracleCommand:
    """From `spoken`; failing that, the slots that `words` name; failing that, the whole action."""
    if notes.spoken is not None:
        return OracleCommand(action.name, {slot: frozenset(values) for slot, values in notes.spoken.items()})
    said = {word.slot for word in notes.words} if notes.words else action.slots.keys()
    return OracleCommand(action.name, {s: frozenset([v]) for s, v in action.slots.items() if s in said})
