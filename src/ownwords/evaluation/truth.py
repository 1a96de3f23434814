"""What a manifest says about a command, in the ALADIN paper's three kinds of frame."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass

from ownwords.assistant.manifest import Entry
from ownwords.evaluation.notes import Notes
from ownwords.frames import Frame, OwnwordsError, Samples, Word
from ownwords.frames.text import Location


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
