"""Manifests: JSON Lines files that list clips, with what each means and what could be done at the time."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ownwords.frames import Frame, OwnwordsError
from ownwords.frames.documents import frame_from_data
from ownwords.frames.text import Place, read_json_lines


@dataclass(frozen=True)
class Entry:
    """One line. `name` is the clip as it was written, and `data` is the whole line."""

    place: Place
    name: str
    audio: Path
    frame: Frame | None
    candidates: tuple[Frame, ...] | None
    data: Mapping[str, Any]


def read_manifest(path: Path | str, labelled: bool = False) -> list[Entry]:
    """Read every line. If `labelled`, each must have a frame, or null for a clip that is no command."""
    entries = []
    for place, data in read_json_lines(path):
        try:
            entries.append(_entry(place, data, Path(path).parent, labelled))
        except OwnwordsError as error:
            raise place.error(error) from None
    if not entries:
        raise OwnwordsError(f"{path}: lists no clips")
    return entries


def _entry(place: Place, data: Mapping[str, Any], folder: Path, labelled: bool) -> Entry:
    name, candidates = data.get("audio"), data.get("candidates")
    if not isinstance(name, str) or not name:
        raise OwnwordsError('"audio" must give the path of a recording')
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
    )
