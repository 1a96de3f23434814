"""A corpus that is a folder of recordings, whose paths say who said what."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from ownwords.audio.files import AUDIO_SUFFIXES
from ownwords.frames import OwnwordsError
from ownwords.frames.tables import Record
from ownwords.frames.text import Location

LAYOUT = "{speaker}/{word}/*"


def read_folder(folder: Path, layout: str = LAYOUT) -> Iterator[Record]:
    """A manifest's line for each recording, with a column for each `{name}` in `layout`."""
    pattern = _pattern(layout)
    for path in sorted(_recordings(folder), key=_natural):
        name = path.relative_to(folder)
        if not (match := pattern.fullmatch(unicodedata.normalize("NFC", name.with_suffix("").as_posix()))):
            raise OwnwordsError(
                f"{path}: does not fit the layout {layout}; describe the folder with --layout"
            )
        yield Location(str(path)), {**match.groupdict(), "audio": name.as_posix()}


def _recordings(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Links are followed, since subsets of corpora are often made of them. Hidden files are passed over."""
    for path in folder.iterdir() if (real := folder.resolve()) not in above else ():
        if path.name.startswith("."):
            continue
        if path.is_dir():
            yield from _recordings(path, above | {real})
        elif path.suffix.lower() in AUDIO_SUFFIXES:
            yield path


def _pattern(layout: str) -> re.Pattern[str]:
    parts: list[str] = []
    names: set[str] = set()
    for part in re.split(r"(\{[^{}]*\}|\*)", layout.replace("\\", "/")):
        if part == "*":
            parts.append("[^/]*?")
        elif not part.startswith("{"):
            parts.append(re.escape(part))
        elif not (name := part[1:-1]).isidentifier():
            raise OwnwordsError(f"--layout: {part} cannot be the name of a column")
        else:
            parts.append(f"(?P={name})" if name in names else f"(?P<{name}>[^/]+?)")
            names.add(name)
    if "word" not in names:
        raise OwnwordsError(f"--layout must have {{word}} in it, as {LAYOUT} does")
    return re.compile("".join(parts))


def _natural(path: Path) -> list[str | int]:
    """Take 2 comes before take 10."""
    return [int(part) if n % 2 else part for n, part in enumerate(re.split(r"(\d+)", path.as_posix()))]
