"""Frames and schemas as they are written in manifests, device files and the profile."""

import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ownwords.frames.errors import OwnwordsError
from ownwords.frames.keys import LOOSE, MisspeltKey, check_keys, check_record
from ownwords.frames.meaning import Frame, Schema
from ownwords.frames.yaml_files import Document, read_yaml


def frame_to_data(frame: Frame) -> dict[str, Any]:
    return {"frame": frame.name, "slots": dict(frame.slots)}


def frame_from_data(data: object) -> Frame:
    """Read `{"frame": name, "slots": {slot: value}}`. A slot whose value is null is not filled."""
    if isinstance(data, Mapping):
        check_record(data, ("frame", "slots"))
    if not isinstance(data, Mapping) or data.get("frame") is None:
        raise OwnwordsError('an action needs a "frame", as in {"frame": "light", "slots": {"state": "on"}}')
    slots = {} if data.get("slots") is None else data["slots"]
    if not isinstance(slots, Mapping):
        raise OwnwordsError('"slots" must map each slot to its value, as in {"state": "on"}')
    return Frame(
        _word(data["frame"], '"frame"'),
        {_word(s, "a slot's name"): _word(v, f"slot {s!r}") for s, v in slots.items() if v is not None},
    )


def schema_to_data(schema: Schema) -> dict[str, Any]:
    return {
        "name": schema.name,
        "types": {kind: list(values) for kind, values in schema.types.items()},
        "frames": {frame: dict(slots) for frame, slots in schema.frames.items()},
    }


def schema_from_data(data: Mapping[str, Any]) -> Schema:
    """The inverse of `schema_to_data`. What people write goes through `read_schema`."""
    return Schema(
        data["name"], {kind: tuple(values) for kind, values in data["types"].items()}, data["frames"]
    )


def read_schema(path: Path | str) -> Schema:
    """Read a device file. A device without a name is named after its file."""
    document = read_yaml(path)
    top = _mapping(document, "a device file must have `name`, `types` and `frames`")
    try:
        check_keys(top, ("name", "types", "frames"), LOOSE)
    except MisspeltKey as error:
        raise document.error(error, error.key) from None
    name = _word_at(document, top.get("name") or Path(path).stem, "name")
    types = {}
    for kind, values in _mapping(document, "`types` must map each type to its values", "types").items():
        if not isinstance(values, list) or not values:
            raise document.error(f"type {kind!r} must be a list of values, such as [on, off]", "types", kind)
        words = (_word_at(document, value, "types", kind, index) for index, value in enumerate(values))
        types[_word_at(document, kind, "types", kind)] = tuple(dict.fromkeys(words))
    frames: dict[str, dict[str, str]] = {}
    for frame in _mapping(document, "`frames` must map each frame to its slots", "frames"):
        slots = frames[_word_at(document, frame, "frames", frame)] = {}
        advice = f"frame {frame!r} must map each slot to its type, or be {{}}"
        for slot, written in _mapping(document, advice, "frames", frame).items():
            keys = ("frames", frame, slot)
            if (kind := _word_at(document, written, *keys)) not in types:
                raise document.error(f"slot {slot!r} has the type {kind!r}, which `types` lacks", *keys)
            slots[_word_at(document, slot, *keys)] = kind
    if not frames:
        raise document.error("a device needs at least one frame under `frames`", "frames")
    return Schema(name, types, frames)


def _mapping(document: Document, advice: str, *keys: str) -> dict[Any, Any]:
    data = document.data
    for key in keys:
        data = data.get(key)
    if not isinstance(data, dict | None):
        raise document.error(advice, *keys)
    if data is None and not keys:
        raise document.error(f"the file is empty; {advice}")
    return data or {}


def _word_at(document: Document, value: object, *keys: object) -> str:
    try:
        return _word(value, ".".join(map(str, keys)))
    except OwnwordsError as error:
        raise document.error(error, *keys) from None


def _word(value: object, what: str) -> str:
    """A name or value in one spelling, whether it was saved as a number, padded or with combining accents."""
    if not isinstance(value, str | int | float):
        raise OwnwordsError(f"{what} must be one word, phrase or number")
    word = (str(value).lower() if isinstance(value, bool) else str(value)).strip()
    if not word:
        raise OwnwordsError(f"{what} is empty")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in word):
        raise OwnwordsError(f"{what} holds a character that is not text: {word!r}")
    return unicodedata.normalize("NFC", word)
