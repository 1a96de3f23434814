"""Frames belong to their device, and yet all of a profile's frames have one set of names.

The first device to have a frame keeps its plain name. A later device's namesake is `device::frame`.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from ownwords.frames.errors import OwnwordsError
from ownwords.frames.meaning import Frame, Schema

SEPARATOR = "::"


def qualified(device: str, name: str) -> str:
    return f"{device}{SEPARATOR}{name}"


def plain(name: str) -> str:
    """A frame's name as its device knows it."""
    return name.rpartition(SEPARATOR)[2]


def plain_frame(frame: Frame) -> Frame:
    return replace(frame, name=plain(frame.name)) if SEPARATOR in frame.name else frame


def renamed(schema: Schema, names: Mapping[str, str]) -> Schema:
    return replace(schema, frames={names.get(name, name): slots for name, slots in schema.frames.items()})


def plain_schema(schema: Schema) -> Schema:
    return renamed(schema, {name: plain(name) for name in schema.frames})


def new_names(schema: Schema, taken: Collection[str]) -> dict[str, str]:
    """The name for each of a device's frames, when other devices have `taken` some."""
    for name in schema.frames:
        if SEPARATOR in name:
            raise OwnwordsError(f"the name of frame {name!r} cannot have {SEPARATOR!r} in it")
    return {name: qualified(schema.name, name) if name in taken else name for name in schema.frames}


def with_device(devices: Iterable[Schema], new: Schema) -> list[Schema]:
    """The devices once `new` has joined them, or replaced its namesake."""
    others = [device for device in devices if device.name != new.name]
    return [*others, renamed(new, new_names(new, {name for other in others for name in other.frames}))]


def namesakes(devices: Iterable[Schema], name: str) -> dict[str, str]:
    """The frames that a written name, plain or qualified, may stand for, by device."""
    return {
        device.name: known
        for device in devices
        for known in device.frames
        if name in (plain(known), qualified(device.name, plain(known)))
    }


def find_frame(devices: Sequence[Schema], frame: Frame, preferred: Collection[str] = ()) -> Frame:
    """A frame as someone wrote it, by its name among `devices`. Of namesakes, a `preferred` device's wins."""
    found = namesakes(devices, frame.name)
    found = {device: name for device, name in found.items() if device in preferred} or found
    if len(found) > 1:
        ways = " or ".join(qualified(device, frame.name) for device in found)
        raise OwnwordsError(f"several devices have a frame {frame.name!r}; write {ways}")
    return replace(frame, name=next(iter(found.values()), frame.name))


def with_intents_renamed(grammar: Mapping[str, object], names: Mapping[str, str]) -> Mapping[str, object]:
    """A grammar in hassil's format, whose intents are frames."""
    if not isinstance(intents := grammar.get("intents"), Mapping):
        return grammar
    return {**grammar, "intents": {names.get(name, name): intent for name, intent in intents.items()}}
