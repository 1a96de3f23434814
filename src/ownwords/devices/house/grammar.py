"""The home grammar for one house: fixed sentences, with its own rooms and nouns."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ownwords.devices.house.layout import EVERYWHERE, LIGHTS, Layout
from ownwords.devices.house.things import COLOURS
from ownwords.frames.yaml_files import read_yaml
from ownwords.locale import Language

_Names = Mapping[str, Sequence[str]]


def grammar_of(layout: Layout) -> dict[str, Any]:
    grammar: dict[str, Any] = read_yaml(Path(__file__).with_name("grammar.yaml")).data
    colours = [{"in": colour, "out": colour} for colour in COLOURS]
    grammar["lists"]["house_colour"] = {"values": colours}
    return _fitted(grammar, layout, {}, {LIGHTS: ["lighting"]}, own_names=True)


def translated_grammar_of(layout: Layout, language: Language) -> dict[str, Any] | None:
    """A name that the language has no words for is said as the house file has it."""
    if (grammar := language.sentences("house")) is None:
        return None
    names = grammar.pop("names")
    grammar["examples"] = [each["text"] for each in grammar["examples"] if _applies(layout, each)]
    return _fitted(grammar, layout, names["rooms"], names["devices"], own_names=False)


def _fitted(
    grammar: dict[str, Any], layout: Layout, rooms: _Names, devices: _Names, own_names: bool
) -> dict[str, Any]:
    """`rooms` and `devices` give more names for some. They replace the file's, but for its `own_names`."""
    rooms = {room: names for room, names in rooms.items() if room in layout.rooms}
    devices = {noun: names for noun, names in devices.items() if noun in _nouns(layout)}
    translated = set(devices).union(*(thing.words for thing in layout.things if thing.name in devices))
    own = [word for word in _nouns(layout) if own_names or word not in translated]
    nouns = [(layout.spellings.get(word, word), _value(layout, word)) for word in own]
    lists = {
        "house_room": [(name, room) for room, names in {**layout.rooms, **rooms}.items() for name in names],
        "house_device": nouns + [(name, _value(layout, noun)) for noun in devices for name in devices[noun]],
    }
    for name, pairs in lists.items():
        grammar["lists"][name] = {"values": [{"in": said, "out": value} for said, value in pairs]}
    for intent in grammar["intents"].values():
        intent["data"] = [block for block in intent["data"] if _applies(layout, block.get("slots", {}))]
    return grammar


def _nouns(layout: Layout) -> list[str]:
    return sorted({word for thing in layout.things for word in thing.words} | set(layout.plurals))


def _value(layout: Layout, noun: str) -> str:
    """ "Telly" becomes "tv". "Bedside lamp" stays as it is, because "lamp" would take in other lamps."""
    first, *others = layout.find(noun)
    return (
        first.name
        if not others and not layout.is_group(noun) and layout.find(first.name) == [first]
        else noun
    )


def _applies(layout: Layout, slots: dict[str, str]) -> bool:
    """Sentences that imply a device ("make coffee") are only for a house that has it."""
    return "device" not in slots or bool(layout.find(slots["device"], slots.get("room", EVERYWHERE)))
