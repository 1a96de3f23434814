"""Each speaker's lines to teach and to test. By default as in the ALADIN paper: the last are held out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse
from pathlib import Path
from typing import Protocol

from ownwords.evaluation.notes import Notes, column_values
from ownwords.frames import OwnwordsError
from ownwords.frames.keys import spelt_alike
from ownwords.frames.meaning import some_of
from ownwords.frames.text import Location

LAST = 50
STEP = 25


class CorpusLine(Protocol):
    @property
    def place(self) -> Location: ...
    @property
    def notes(self) -> Notes: ...
    @property
    def is_command(self) -> bool: ...
    @property
    def utterance(self) -> object: ...


@dataclass(frozen=True)
class Speaker[L: CorpusLine]:
    """`train` is in the order spoken, and `sizes` are its slices' lengths. `test` includes non-commands."""

    name: str
    train: Sequence[L]
    test: Sequence[L]
    sizes: Sequence[int]
    notes: Notes = field(default_factory=Notes)


@dataclass(frozen=True)
class Selection:
    """The lines that have, in each of these columns, one of its values. With no columns, all lines."""

    values: Mapping[str, frozenset[str]] = field(default_factory=dict)

    @staticmethod
    def parse(conditions: Iterable[str]) -> Selection:
        values: dict[str, frozenset[str]] = {}
        for condition in conditions:
            column, _, value = (part.strip() for part in condition.partition("="))
            if not (column and value):
                raise OwnwordsError(f"write COLUMN=VALUE, such as session=1, not {condition!r}")
            values[column.casefold()] = values.get(column.casefold(), frozenset()) | {value}
        return Selection(values)

    def has(self, line: CorpusLine) -> bool:
        return all(line.notes.column(column) in values for column, values in self.values.items())

    def check(self, notes: Sequence[Notes]) -> None:
        for column, values in self.values.items():
            if absent := values - (found := column_values(notes, column)):
                raise OwnwordsError(
                    f"no clip has {column}={min(absent)} (there are {some_of(sorted(found))})"
                )


@dataclass(frozen=True)
class Design:
    """Which lines to learn from and which to test on.

    `tests` has one file for each manifest, or files whose lines name their speakers. Without them, the
    manifests are divided by `teach_on` and `test_on`, of which one left out takes what the other leaves.
    Without those, each speaker's `last` commands are held out, or none if that is 0.

    `sizes` replaces the multiples of `step`. `distinct` keeps only the first of the test commands that are
    the same utterance. `speaker_notes` hold columns for all of a speaker's lines. Results will be
    grouped `by` some columns.
    """

    manifests: Sequence[Path]
    tests: Sequence[Path] = ()
    last: int = LAST
    step: int = STEP
    sizes: Sequence[int] = ()
    distinct: bool = False
    teach_on: Selection = field(default_factory=Selection)
    test_on: Selection = field(default_factory=Selection)
    speaker_notes: Mapping[str, Notes] | None = None
    by: Sequence[str] = ()

    def speakers[L: CorpusLine](
        self, read: Callable[[Path], Sequence[L]], warn: Callable[[str], None] = lambda _: None
    ) -> list[Speaker[L]]:
        """A speaker whom `teach_on` and `test_on` leave nothing on one side is left out, with a warning."""
        names = _names(self.manifests)
        recorded = _by_speaker([read(path) for path in self.manifests], names)
        paired = names if len(self.tests) == len(names) else [None] * len(self.tests)
        held_out = _by_speaker([read(path) for path in self.tests], paired)
        for name, lines in held_out.items():
            if name not in recorded:
                raise lines[0].place.error(f"there is no training data for the speaker {name!r}")
        for selection, source in ((self.teach_on, recorded), (self.test_on, held_out or recorded)):
            selection.check([line.notes for lines in source.values() for line in lines])
        speakers, faults = [], []
        for name, lines in recorded.items():
            tests = held_out.get(name, [])
            train, test = self._divided(name, *([c for c in part if c.is_command] for part in (lines, tests)))
            if train and (test or self._leaves_test_open):
                others = [line for line in (*lines, *tests) if not line.is_command]
                speakers.append(self._speaker(name, train, test, others))
            else:
                faults.append(f"speaker {name!r} has no commands to {'test on' if train else 'learn from'}")
        if faults and not (speakers and self._selects):
            raise OwnwordsError(faults[0])
        for fault in faults:
            warn(f"{fault}, and is left out")
        self._check_columns(speakers, warn)
        return speakers

    def _check_columns[L: CorpusLine](
        self, speakers: Sequence[Speaker[L]], warn: Callable[[str], None]
    ) -> None:
        """Those to group by must exist. A value in two spellings would split its group unnoticed."""
        notes = [s.notes for s in speakers] + [line.notes for s in speakers for line in (*s.train, *s.test)]
        for column in dict.fromkeys(["speaker", *self.teach_on.values, *self.test_on.values, *self.by]):
            if alike := spelt_alike(sorted(column_values(notes, column))):
                warn(f"{' and '.join(map(repr, alike))} count as different values of {column!r}")

    def _speaker[L: CorpusLine](
        self, name: str, train: list[L], test: list[L], others: list[L]
    ) -> Speaker[L]:
        if self.speaker_notes is not None and name not in self.speaker_notes:
            raise OwnwordsError(f"the table of speakers has no row for {name!r}")
        if self.distinct:
            test = list({line.utterance: line for line in reversed(test)}.values())[::-1]
        wanted = self.sizes or [*range(self.step, len(train), self.step), len(train)]
        sizes = sorted({min(size, len(train)) for size in wanted})
        notes = self.speaker_notes[name] if self.speaker_notes else Notes(speaker=name)
        return Speaker(name, train[: sizes[-1]], test + others, sizes, notes)

    @property
    def test_kind(self) -> str:
        if self.tests:
            return "a separate test set"
        if self._selects:
            return "clips chosen by a column, such as another sitting"
        return f"the last {self.last} commands" if self.last else "the takes that were not drawn"

    @property
    def _leaves_test_open(self) -> bool:
        return not (self.last or self.tests or self._selects)

    @property
    def _selects(self) -> bool:
        return bool(self.teach_on.values or self.test_on.values)

    def _divided[L: CorpusLine](
        self, name: str, lines: list[L], held_out: list[L]
    ) -> tuple[list[L], list[L]]:
        teach, test = self.teach_on.has, self.test_on.has
        if self.tests:
            return list(filter(teach, lines)), list(filter(test, held_out))
        if self.teach_on.values and self.test_on.values:
            if both := next((line for line in lines if teach(line) and test(line)), None):
                raise both.place.error("both --teach-on and --test-on take this clip")
            return list(filter(teach, lines)), list(filter(test, lines))
        if self.teach_on.values:
            return list(filter(teach, lines)), list(filterfalse(teach, lines))
        if self.test_on.values:
            return list(filterfalse(test, lines)), list(filter(test, lines))
        if self.last and len(lines) <= self.last:
            raise OwnwordsError(
                f"speaker {name!r} has {len(lines)} commands, too few to hold out the last {self.last}; "
                "use --takes, --last or --test"
            )
        return lines[: len(lines) - self.last], lines[len(lines) - self.last :]


def _names(manifests: Sequence[Path]) -> list[str]:
    """For lines with no speaker: the shortest thing that tells the manifests apart."""
    paths = [path.resolve() for path in manifests]
    folders = [(path if path.is_dir() else path.parent).name for path in paths]
    for names in (folders, [path.stem for path in paths], list(map(str, paths))):
        if len(set(names)) == len(paths):
            return names
    raise OwnwordsError("the same manifest is given twice")


def _by_speaker[L: CorpusLine](
    files: Sequence[Sequence[L]], names: Sequence[str | None]
) -> dict[str, list[L]]:
    speakers: dict[str, list[L]] = {}
    for lines, default in zip(files, names, strict=True):
        named = any(line.notes.speaker for line in lines)
        for line in lines:
            if not (name := line.notes.speaker if named else default):
                advice = "as other lines do" if named else "or else give one --test for each manifest"
                raise line.place.error(f'the line must name its "speaker", {advice}')
            speakers.setdefault(name, []).append(line)
    return speakers
