"""The home grammar for one house: fixed sentences, with its own rooms and nouns."""

from pathlib import Path
from typing import Any

from ownwords.devices.house.layout import EVERYWHERE, LIGHTS, Layout
from ownwords.devices.house.things import COLOURS
from ownwords.frames.text import read_yaml


def grammar_of(layout: Layout) -> dict[str, Any]:
    grammar: dict[str, Any] = read_yaml(Path(__file__).with_name("grammar.yaml")).data
    nouns = [(layout.spellings.get(word, word), _value(layout, word)) for word in _nouns(layout)]
    lists = {
        "house_room": [(name, room) for room, names in layout.rooms.items() for name in names],
        "house_device": nouns + ([("lighting", LIGHTS)] if LIGHTS in layout.plurals else []),
        "house_colour": [(colour, colour) for colour in COLOURS],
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
