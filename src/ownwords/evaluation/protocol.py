"""The ALADIN paper's protocol: a speaker's constant test set, and growing slices of what came before."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from ownwords.evaluation.truth import Notes
from ownwords.frames import OwnwordsError
from ownwords.frames.text import Place

LAST = 50


class Line(Protocol):
    @property
    def place(self) -> Place: ...
    @property
    def notes(self) -> Notes: ...
    @property
    def is_command(self) -> bool: ...
    @property
    def utterance(self) -> object: ...


L = TypeVar("L", bound=Line)


@dataclass(frozen=True)
class Speaker(Generic[L]):
    """`train` is in the order spoken, and `sizes` are its slices' lengths. `test` includes non-commands."""

    name: str
    train: Sequence[L]
    test: Sequence[L]
    sizes: Sequence[int]


@dataclass(frozen=True)
class Design:
    """Which lines to learn from and which to test on.

    `tests` is empty, which holds out each speaker's `last` commands, or has one file for each manifest, or
    has files whose lines name their speakers. `sizes` replaces the multiples of `step`. `distinct` keeps only
    the first of the test commands that are the same utterance.
    """

    manifests: Sequence[Path]
    tests: Sequence[Path] = ()
    last: int = LAST
    step: int = 25
    sizes: Sequence[int] = ()
    distinct: bool = False

    def speakers(self, read: Callable[[Path], Sequence[L]]) -> list[Speaker[L]]:
        names = _names(self.manifests)
        recorded = _by_speaker([read(path) for path in self.manifests], names)
        paired = names if len(self.tests) == len(names) else [None] * len(self.tests)
        held_out = _by_speaker([read(path) for path in self.tests], paired)
        for name, lines in held_out.items():
            if name not in recorded:
                raise lines[0].place.error(f"there is no training data for the speaker {name!r}")
        return [self._split(name, lines, held_out.get(name, [])) for name, lines in recorded.items()]

    def _split(self, name: str, lines: Sequence[L], held_out: Sequence[L]) -> Speaker[L]:
        train = [line for line in lines if line.is_command]
        test = [line for line in held_out if line.is_command]
        if not self.tests:
            if len(train) <= self.last:
                raise OwnwordsError(
                    f"speaker {name!r} has {len(train)} commands, too few to hold out the last {self.last}; "
                    "use --last or --test"
                )
            train, test = train[: -self.last], train[-self.last :]
        if not train or not test:
            raise OwnwordsError(f"speaker {name!r} has no commands to {'test on' if train else 'learn from'}")
        if self.distinct:
            test = list({line.utterance: line for line in reversed(test)}.values())[::-1]
        wanted = self.sizes or [*range(self.step, len(train), self.step), len(train)]
        sizes = sorted({min(size, len(train)) for size in wanted})
        others = [line for line in (*lines, *held_out) if not line.is_command]
        return Speaker(name, train[: sizes[-1]], test + others, sizes)


def _names(manifests: Sequence[Path]) -> list[str]:
    """For lines with no speaker: the shortest thing that tells the manifests apart."""
    paths = [path.resolve() for path in manifests]
    for names in ([path.parent.name for path in paths], [path.stem for path in paths], list(map(str, paths))):
        if len(set(names)) == len(paths):
            return names
    raise OwnwordsError("the same manifest is given twice")


def _by_speaker(files: Sequence[Sequence[L]], names: Sequence[str | None]) -> dict[str, list[L]]:
    speakers: dict[str, list[L]] = {}
    for lines, default in zip(files, names, strict=True):
        named = any(line.notes.speaker for line in lines)
        for line in lines:
            if not (name := line.notes.speaker if named else default):
                advice = "as other lines do" if named else "or else give one --test for each manifest"
                raise line.place.error(f'the line must name its "speaker", {advice}')
            speakers.setdefault(name, []).append(line)
    return speakers
