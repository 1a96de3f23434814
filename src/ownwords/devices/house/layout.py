"""A house's rooms and things, and the nouns that pick them out."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from ownwords.devices.house import nouns
from ownwords.devices.house.things import Thing

EVERYTHING, EVERYWHERE, HERE = "everything", "everywhere", "here"
LIGHT, LIGHTS = "light", "lights"


@dataclass(frozen=True)
class Layout:
    """`rooms` maps each room's slot value to its names as they are said, and `labels` to the one shown.

    `spellings` gives each noun in the case that it was written in.
    """

    rooms: Mapping[str, tuple[str, ...]]
    things: tuple[Thing, ...]
    spellings: Mapping[str, str]
    labels: Mapping[str, str]
    here: str | None = None

    @cached_property
    def by_id(self) -> dict[str, Thing]:
        return {thing.id: thing for thing in self.things}

    @cached_property
    def plurals(self) -> dict[str, str]:
        """The singular of each plural that can be said: "lights", and any noun that several things share."""
        counts = Counter(word for thing in self.things for word in sorted(thing.words))
        shared = [word for word, count in counts.items() if count > 1 or word == LIGHT]
        return {_plural(word): word for word in shared if not word.endswith("s")}

    def is_group(self, noun: str) -> bool:
        return noun == EVERYTHING or noun in self.plurals

    def find(self, noun: str, room: str = EVERYWHERE) -> list[Thing]:
        """Everything in `room` that `noun` could mean. A thing's own name beats another's other name."""
        if named := self.by_id.get(f"{room}/{noun}"):
            return [named]
        words = {noun, self.plurals.get(noun, noun)}
        return [
            thing
            for thing in self.things
            if room in (thing.room, EVERYWHERE) and (noun == EVERYTHING or words & thing.words)
        ]

    def room_label(self, room: str) -> str:
        return nouns.room(self.labels.get(room, "house"))

    def within(self, room: str) -> str:
        """The room's name, for a sentence that has "in the" before it."""
        return nouns.within(self.labels.get(room, "house"))


def _plural(noun: str) -> str:
    return noun + ("es" if noun.endswith(("ch", "sh", "x")) else "s")
