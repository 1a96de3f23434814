"""What a manifest says about a command, in the ALADIN paper's three kinds of frame."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from ownwords.assistant.manifest import Entry, read_manifest
from ownwords.audio import read_audio
from ownwords.frames import Frame, OwnwordsError, Samples, Word
from ownwords.frames.documents import frame_from_data
from ownwords.frames.text import Place


class WordNote(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    start: float | None = None
    end: float | None = None
    slot: str | None = None
    text: str | None = None


class Notes(BaseModel):
    """The optional keys of a line that only scoring uses."""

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

    @staticmethod
    def of(place: Place, data: Mapping[str, Any]) -> "Notes":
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
    """A clip and its labels. `action` is the action frame, or None for a clip that is no command."""

    entry: Entry
    notes: Notes

    @property
    def place(self) -> Place:
        return self.entry.place

    @property
    def action(self) -> Frame | None:
        return self.entry.frame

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
            return read_audio(self.entry.audio)
        except OwnwordsError as error:
            raise self.place.error(error) from None


def oracle_command(action: Frame, notes: Notes) -> OracleCommand:
    """From `spoken`; failing that, the slots that `words` name; failing that, the whole action."""
    if notes.spoken is not None:
        return OracleCommand(action.name, {slot: frozenset(values) for slot, values in notes.spoken.items()})
    said = {word.slot for word in notes.words} if notes.words else action.slots.keys()
    return OracleCommand(action.name, {s: frozenset([v]) for s, v in action.slots.items() if s in said})


def read_truths(path: Path) -> Sequence[Truth]:
    """Read a manifest, and find any missing recording now rather than after minutes of work."""
    truths = [Truth(entry, Notes.of(entry.place, entry.data)) for entry in read_manifest(path, labelled=True)]
    for truth in truths:
        if not truth.entry.audio.is_file():
            raise truth.place.error(f"there is no recording {truth.entry.audio}")
        if truth.action and (extra := (truth.notes.spoken or {}).keys() - truth.action.slots.keys()):
            raise truth.place.error(f'"spoken" has the slot {min(extra)!r}, which "slots" lacks')
    return truths
