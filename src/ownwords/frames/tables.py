"""Files of records: JSON Lines, a JSON array, or CSV. Numbers stay the text that was written."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ownwords.frames.errors import OwnwordsError
from ownwords.frames.keys import check_distinct
from ownwords.frames.text import Location, read_text

type Record = tuple[Location, dict[str, Any]]

CSV_SUFFIXES = (".csv", ".tsv")
BACKSLASH_ADVICE = "in JSON, write a Windows path with / or with \\\\ in place of each single backslash"


def is_csv(path: Path | str) -> bool:
    return Path(path).suffix.lower() in CSV_SUFFIXES


def read_records(path: Path | str, decimals: Collection[str] = ()) -> Iterator[Record]:
    """Each object or row, with the line on which it starts. An empty cell is None.

    A spreadsheet separates cells by semicolons where the comma is its decimal mark. In the columns that hold
    `decimals`, that becomes a point.
    """
    text, name = read_text(path), str(path)
    if is_csv(path):
        return _rows(text, name, decimals)
    return _array(text, name) if text.lstrip().startswith("[") else _lines(text, name)


def parse_json(text: str) -> Any:
    return _DECODER.decode(text)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    check_distinct(key for key, _ in pairs)
    return dict(pairs)


_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, object_pairs_hook=_object)


@contextmanager
def _explained(start: Location) -> Iterator[None]:
    """Name the faults of JSON that begins at `start`."""
    try:
        yield
    except json.JSONDecodeError as error:
        advice = f"; {BACKSLASH_ADVICE}" if "escape" in error.msg else ""
        place = Location(start.file, start.line + error.lineno - 1)
        raise place.error(f"not valid JSON ({error.msg}: column {error.colno}){advice}") from None
    except RecursionError:
        raise start.error("nested too deeply") from None
    except OwnwordsError as error:
        raise start.error(error) from None


def _record(place: Location, data: object, part: str) -> Record:
    if not isinstance(data, dict):
        raise place.error(f'each {part} must be one JSON object, such as {{"audio": "a.wav"}}')
    return place, data


def _lines(text: str, name: str) -> Iterator[Record]:
    for number, line in enumerate(text.split("\n"), 1):
        # Joining two files leaves the second one's byte-order mark at the start of a line.
        if line := line.removeprefix("\ufeff").rstrip():
            with _explained(place := Location(name, number)):
                data = parse_json(line)
            yield _record(place, data, "line")


def _array(text: str, name: str) -> Iterator[Record]:
    with _explained(place := Location(name, 1)):
        count = len(json.loads(text, parse_int=str))
    gap, start, end = re.compile(r"[\s,]*"), 0, text.index("[") + 1
    for _ in range(count):  # again, item by item, for the sake of the line numbers
        previous, start = start, next(gap.finditer(text, end)).end()
        with _explained(place := Location(name, place.line + text.count("\n", previous, start))):
            data, end = _DECODER.raw_decode(text, start)
        yield _record(place, data, "item")


def _rows(text: str, name: str, decimals: Collection[str]) -> Iterator[Record]:
    """The first row names the columns. Spreadsheets separate them by commas, semicolons or tabs."""
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    header: list[str] = []
    place = Location(name, 1)
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]) and header:
                yield place, _row(header, cells, decimals if delimiter == ";" else ())
            elif any(cells):
                header = [unicodedata.normalize("NFC", cell) for cell in cells]
                check_distinct(column.casefold() for column in header if column)
            place = Location(name, reader.line_num + 1)
    except (csv.Error, OwnwordsError) as error:
        raise place.error(error) from None


def _row(header: list[str], cells: list[str], decimals: Collection[str]) -> dict[str, str | None]:
    if any(cells[len(header) :]) or any(header[len(cells) :]):
        raise OwnwordsError(f"has {len(cells)} cells, but the first row names {len(header)} columns")
    named = ((column, cell) for column, cell in zip(header, cells, strict=False) if column)
    return {c: (cell.replace(",", ".") if c.casefold() in decimals else cell) or None for c, cell in named}
