"""Manifests: files that list clips, with what each means and what could be done at the time."""

import math
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ownwords.audio.files import MAX_AUDIO_BYTES, Excerpt, encode_audio, read_audio, read_segment
from ownwords.frames import Frame, OwnwordsError, Samples, Schema
from ownwords.frames.documents import frame_from_data
from ownwords.frames.keys import check_keys, check_record
from ownwords.frames.meaning import some_of
from ownwords.frames.naming import plain
from ownwords.frames.tables import BACKSLASH_ADVICE, CSV_SUFFIXES, Record, is_csv, parse_json, read_records
from ownwords.frames.text import Location, read_bytes

MANIFEST_SUFFIXES = (".jsonl", ".ndjson", ".json", ".txt", *CSV_SUFFIXES)
TIMES = ("start", "end")
KEYS = ("audio", "frame", "slots", "candidates", *TIMES)
NESTED = ("slots", "candidates", "spoken", "words")
"""In CSV, these cells hold JSON."""
SLOT_COLUMN = "slots."


@dataclass(frozen=True)
class Entry:
    """One line. `name` is the recording as it was written, and `data` is the whole line."""

    place: Location
    name: str
    audio: Path
    frame: Frame | None
    candidates: tuple[Frame, ...] | None
    data: Mapping[str, Any]
    segment: Excerpt | None = None

    def samples(self) -> Samples:
        return read_segment(self.audio, self.segment) if self.segment else read_audio(self.audio)

    def recording(self) -> bytes:
        """An audio file that holds the clip and nothing else."""
        return encode_audio(self.samples()) if self.segment else read_bytes(self.audio, MAX_AUDIO_BYTES)


def read_manifest(
    path: Path | str, labelled: bool = False, devices: Sequence[Schema] = (), keys: Collection[str] = ()
) -> list[Entry]:
    """Read every line. If `labelled`, each must have a frame, or null for a clip that is no command."""
    entries = [
        entry_of(place, data, Path(path).parent, labelled) for place, data in read_lines(path, devices, keys)
    ]
    if not entries:
        raise OwnwordsError(f"{path}: lists no clips")
    return entries


def read_lines(
    path: Path | str, devices: Sequence[Schema] = (), keys: Collection[str] = ()
) -> Iterator[Record]:
    """A manifest's lines as JSON gives them, however it was saved.

    In CSV, a column may be named for a slot of `devices`. `keys` are further ones that the caller will read.
    """
    known, table = (*KEYS, *keys), is_csv(path)
    slots: dict[str, list[str]] = {}
    for name, own in (item for device in devices for item in device.frames.items()):
        slots.setdefault(plain(name), []).extend(slot for slot in own if slot not in known)
    every_slot = tuple(dict.fromkeys(slot for own in slots.values() for slot in own))
    for place, data in read_records(path, TIMES):
        try:
            loose = not any(key.casefold() == "slots" for key in data)
            if table:
                data = _from_row(data, known, every_slot if loose else ())
            check_record(data, known)
            if loose:
                _check_no_slot_is_lost(data, known, slots.get(plain(str(data.get("frame"))), ()))
        except OwnwordsError as error:
            raise place.error(error) from None
        yield place, data


def _check_no_slot_is_lost(data: Mapping[str, Any], known: Collection[str], slots: Collection[str]) -> None:
    unfilled = [slot for slot in slots if slot not in data.get("slots", ())]
    if astray := [slot for slot in unfilled if slot in data]:
        raise OwnwordsError(f'{astray[0]!r} is a slot, so it belongs inside "slots"')
    check_keys([key for key in data if key not in known], unfilled, what="slot")


def _from_row(
    row: Mapping[str, str | None], known: Collection[str], slots: Collection[str]
) -> dict[str, Any]:
    """Columns are found in either case, and those of slots are gathered."""
    spelt = {name.casefold(): name for name in (*slots, *known)}
    data: dict[str, Any] = {spelt.get(column.casefold(), column): cell for column, cell in row.items()}
    for key in NESTED:
        if key in known and data.get(key):
            try:
                data[key] = parse_json(data[key])
            except ValueError, RecursionError:
                raise OwnwordsError(f'the column {key!r} must hold JSON, with "double quotes"') from None
    columns = {c: c[len(SLOT_COLUMN) :] for c in data if c.casefold().startswith(SLOT_COLUMN)}
    if columns and "slots" in data:
        raise OwnwordsError(f"give the column 'slots' or columns such as {min(columns)!r}, not both")
    if columns := columns or {column: column for column in data if column in slots}:
        data["slots"] = {slot: data.pop(column) for column, slot in columns.items()}
    return data


def entry_of(place: Location, data: Mapping[str, Any], folder: Path, labelled: bool = True) -> Entry:
    """The entry for a line whose recording is relative to `folder`."""
    name, candidates = data.get("audio"), data.get("candidates")
    try:
        if not isinstance(name, str) or not name:
            found = "" if "audio" in data else f" (the keys here are {some_of(data)})"
            raise OwnwordsError(f'"audio" must give the path of a recording{found}')
        if any(unicodedata.category(letter) == "Cc" for letter in name):
            raise OwnwordsError(f'"audio" holds a control character; {BACKSLASH_ADVICE}')
        if labelled and "frame" not in data:
            raise OwnwordsError('"frame" must say what the recording means')
        if not isinstance(candidates, list | None):
            raise OwnwordsError('"candidates" must be a list of actions')
        return Entry(
            place,
            name,
            # A manifest written on Windows separates folders with backslashes.
            folder / name.replace("\\", "/"),
            None if data.get("frame") is None else frame_from_data(data),
            None if candidates is None else tuple(map(frame_from_data, candidates)),
            data,
            _segment(data),
        )
    except OwnwordsError as error:
        raise place.error(error) from None


def _segment(data: Mapping[str, Any]) -> Excerpt | None:
    times = {}
    for key in TIMES:
        if (written := data.get(key)) is not None:
            try:
                times[key] = float(str(written))
            except ValueError:
                raise OwnwordsError(f'"{key}" must be in seconds, such as 1.5, not {written!r}') from None
    return Excerpt(times.get("start", 0), times.get("end", math.inf)) if times else None
