"""Reading users' files, and naming the place of a fault in one."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from ownwords.frames.errors import OwnwordsError

MAX_TEXT_BYTES = 100_000_000


@dataclass(frozen=True)
class Location:
    """A file, or a line of one."""

    file: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file

    def error(self, cause: object) -> OwnwordsError:
        return OwnwordsError(f"{self}: {cause}")


@contextmanager
def open_file(path: Path | str) -> Iterator[BinaryIO]:
    """A file to read, or an error that says why it cannot be."""
    try:
        with Path(path).open("rb") as file:
            yield file
    except FileNotFoundError:
        raise OwnwordsError(f"{path}: no such file") from None
    except OSError as error:
        raise OwnwordsError(f"{path}: cannot be read ({error.strerror})") from None
    except ValueError:
        raise OwnwordsError(f"{str(path)!r} is not a possible file name") from None


def read_bytes(path: Path | str, limit: int) -> bytes:
    with open_file(path) as file:
        # A pipe has no size, so the read is bounded as well.
        too_big = Path(path).stat().st_size > limit or len(data := file.read(limit + 1)) > limit
    if too_big:
        raise OwnwordsError(f"{path}: larger than the limit of {limit / 1e6:g} MB")
    return data


def read_text(path: Path | str, limit: int = MAX_TEXT_BYTES) -> str:
    """A UTF-8 file's text, without a byte-order mark and with every line ending as a newline."""
    try:
        text = read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        place = Location(str(path), error.object.count(b"\n", 0, error.start) + 1)
        raise place.error("not UTF-8 text; save the file as UTF-8") from None
    return re.sub(r"\r\n?", "\n", text)
