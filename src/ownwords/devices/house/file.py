"""Reading a house file."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, field_validator, model_validator

from ownwords.devices.house.layout import EVERYTHING, EVERYWHERE, HERE, LIGHT, Layout
from ownwords.devices.house.nouns import definite, within
from ownwords.devices.house.things import KINDS, Thing
from ownwords.devices.names import spoken
from ownwords.devices.risk_words import sounds_risky
from ownwords.frames.yaml_files import Document, read_yaml
from ownwords.locale import msg

BUILT_IN_HOUSE = Path(__file__).with_name("house.yaml")
MAX_HOUSE_BYTES = 100_000
MAX_THINGS = 200
RESERVED = frozenset({EVERYTHING, EVERYWHERE, HERE, "it", "them", "and"})

Names = Annotated[
    list[str], BeforeValidator(lambda names: names.split(",") if isinstance(names, str) else names)
]


class _Entry(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _known_keys_only(cls, data: Any) -> Any:
        keys = ", ".join(cls.model_fields)
        if isinstance(data, str) and "kind" in cls.model_fields:
            return {"kind": data}
        if not isinstance(data, dict | None):
            raise ValueError(f"expected entries such as `key: value`, with the keys {keys}")
        for key in data or ():
            if key not in cls.model_fields and (key, "colour" in cls.model_fields) != ("color", True):
                raise ValueError(f"{key!r} is not known here (use {keys})")
        return {key: value for key, value in (data or {}).items() if value is not None}


class _Device(_Entry):
    kind: str = Field("", validate_default=True)
    also: Names = []
    dim: bool = False
    colour: bool = Field(False, validation_alias=AliasChoices("colour", "color"))
    risky: bool = False
    icon: str | None = Field(None, max_length=16)

    @field_validator("kind")
    @classmethod
    def _known_kind(cls, kind: str) -> str:
        if kind.lower() not in KINDS:
            raise ValueError(f"{f'{kind!r} is not a kind' if kind else 'missing'} (use {', '.join(KINDS)})")
        return kind.lower()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.dim or self.colour) and self.kind != LIGHT:
            raise ValueError("only a light can have `dim` or `colour`")
        if KINDS[self.kind].risky and "risky" in self.model_fields_set and not self.risky:
            raise ValueError(f"a {self.kind} always asks first, so it cannot have `risky: no`")
        return self


class _Room(_Entry):
    also: Names = []
    devices: dict[str, _Device] = {}


class _House(_Entry):
    here: str | None = None
    rooms: dict[str, _Room] = {}


def read_house(path: Path | str) -> Layout:
    """The house that a file describes, or an OwnwordsError that names the line at fault."""
    document = read_yaml(path, MAX_HOUSE_BYTES)
    house = document.validate(_House)
    rooms: dict[str, tuple[str, ...]] = {}
    labels: dict[str, str] = {}
    room_called: dict[str, str] = {}
    things: dict[str, Thing] = {}
    spellings: dict[str, str] = {}
    for room_key, entry in house.rooms.items():
        names = _names(document, [room_key, *entry.also], "rooms", room_key)
        room = names[0].lower()
        if taken := [name for name in names if name.lower() in room_called]:
            raise document.error(f"two rooms are called {taken[0]!r}", "rooms", room_key)
        rooms[room], labels[room] = names, " ".join(room_key.split())
        room_called |= {name.lower(): room for name in names}
        for key, device in entry.devices.items():
            where = ("rooms", room_key, "devices", key)
            nouns = _names(document, [key, *device.also], *where)
            thing = _thing(room, " ".join(key.split()), nouns, device)
            if things.setdefault(thing.id, thing) is not thing:
                raise document.error(f"the {names[0]} has two devices called {nouns[0]!r}", *where)
            if len(things) > MAX_THINGS:
                raise document.error(f"more than the limit of {MAX_THINGS} devices", *where)
            spellings = {noun.lower(): noun for noun in nouns} | spellings
    if not things:
        raise document.error("the house has no devices; list them under `rooms`, room by room", "rooms")
    here = house.here and room_called.get(_names(document, [house.here], "here")[0].lower())
    if house.here and not here:
        raise document.error(f"here: there is no room {house.here!r} (there are {', '.join(rooms)})", "here")
    return Layout(rooms, _labelled(list(things.values()), labels), spellings, labels, here or None)


def _names(document: Document, written: list[str], *keys: str) -> tuple[str, ...]:
    try:
        names = tuple(dict.fromkeys(spoken(name) for name in written))
    except ValueError as error:
        raise document.error(error, *keys) from None
    if reserved := [name for name in names if name.lower() in RESERVED]:
        raise document.error(f"{reserved[0]!r} already means something in commands; use another name", *keys)
    return names


def _thing(room: str, written: str, nouns: tuple[str, ...], device: _Device) -> Thing:
    kind = KINDS[device.kind]
    words = frozenset(noun.lower() for noun in nouns) | ({LIGHT} if device.kind == LIGHT else set())
    # A "heater 2" asks first even if the file calls it a mere appliance, but a "garage light" is a light.
    telling = words if device.kind == "appliance" else [word.split()[-1] for word in words]
    return Thing(
        room=room,
        name=nouns[0].lower(),
        kind=device.kind,
        written=written,
        label=definite(written),
        words=words,
        icon=device.icon or kind.icon,
        dims=device.dim or device.colour,
        colours=device.colour,
        risky=kind.risky or device.risky or any(map(sounds_risky, telling)),
    )


def _labelled(things: list[Thing], rooms: dict[str, str]) -> tuple[Thing, ...]:
    """Put the room in the label of each thing whose name alone would not say which it is."""
    counts = Counter(word for thing in things for word in thing.words)
    return tuple(
        replace(thing, label=msg("{room} {thing}", room=within(rooms[thing.room]), thing=thing.label))
        if counts[thing.name] > 1
        else thing
        for thing in things
    )
