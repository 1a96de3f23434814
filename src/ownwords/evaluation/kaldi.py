"""A Kaldi data directory as a manifest's lines. Each distinct transcript is a word."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ownwords.frames.tables import Record
from ownwords.frames.text import Location, read_text

RECORDINGS = "wav.scp"

type _Table = Mapping[str, tuple[Location, str]]


def read_kaldi(folder: Path) -> Iterator[Record]:
    """Files such as `utt2session` and `spk2severity` become the columns `session` and `severity`."""
    recordings, texts, speakers = (_table(folder / name) for name in (RECORDINGS, "text", "utt2spk"))
    segments = _table(folder / "segments") if (folder / "segments").exists() else None
    by_utterance, by_speaker = _columns(folder, "utt2"), _columns(folder, "spk2")
    for utterance, (place, rest) in (recordings if segments is None else segments).items():
        recording, times = (utterance, {}) if segments is None else _segment(place, rest)
        text = " ".join(_entry(texts, utterance, place, "text")[1].split())
        speaker = _entry(speakers, utterance, place, "utt2spk")[1]
        line: dict[str, Any] = {
            column: table[key][1]
            for key, tables in ((speaker, by_speaker), (utterance, by_utterance))
            for column, table in tables.items()
            if key in table
        }
        audio = _path(folder, *_entry(recordings, recording, place, RECORDINGS))
        own = {"audio": audio, "utterance": utterance, "speaker": speaker, "text": text}
        yield place, {"word": text or None} | line | own | times


def _table(path: Path) -> _Table:
    """Each line is a key and, after white space, its value."""
    table = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if fields := line.strip().split(maxsplit=1):
            place = Location(str(path), number)
            if fields[0] in table:
                raise place.error(f"{fields[0]!r} is given twice")
            table[fields[0]] = place, "".join(fields[1:])
    return table


def _columns(folder: Path, prefix: str) -> dict[str, _Table]:
    files = (path for path in sorted(folder.glob(f"{prefix}*")) if path.name not in ("utt2spk", "spk2utt"))
    return {path.name.removeprefix(prefix): _table(path) for path in files}


def _entry(table: _Table, key: str, needed_at: Location, name: str) -> tuple[Location, str]:
    if key not in table:
        raise needed_at.error(f"{key!r} is not in {name}")
    return table[key]


def _segment(place: Location, rest: str) -> tuple[str, dict[str, str | None]]:
    if len(fields := rest.split()) != 3:
        raise place.error("a segment is an utterance, a recording, a start and an end")
    recording, start, end = fields
    return recording, {"start": start, "end": None if end in ("-1", "-1.0") else end}


def _path(folder: Path, place: Location, written: str) -> str:
    """Kaldi's paths start from where its recipe runs: the working folder, or one that holds this one."""
    if written.endswith("|"):
        raise place.error("this is a command, and none is ever run; give the recording's path, in any format")
    for start in (Path.cwd(), folder.absolute(), *folder.absolute().parents):
        if (path := start / written).is_file():
            return str(path)
    raise place.error(f"there is no recording {written}")
