"""What a home holds: its entities and places, and the targets that commands can name.

A target's key is built from Home Assistant's ids, never from names, so demonstrations survive any rename.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import Any

from ownwords.frames import OwnwordsError
from ownwords.locale import Text, msg

type EntityState = Mapping[str, Any]
"""An entity's state as Home Assistant sends it, with `state`, `attributes` and `context`."""

GROUPED_DOMAINS = ("light", "fan", "cover")
"""The domains that Home Assistant's sentences act on by the roomful."""
KEEP_SETTINGS = ("light", "fan")
"""While they are off, these keep a setting that Home Assistant does not show."""
PLURALS = {
    **{"light": msg("lights"), "fan": msg("fans"), "awning": msg("awnings"), "blind": msg("blinds")},
    **{"curtain": msg("curtains"), "damper": msg("dampers"), "door": msg("doors"), "gate": msg("gates")},
    **{"garage": msg("garage doors"), "shade": msg("shades"), "shutter": msg("shutters")},
    "window": msg("windows"),
}


class Risk(IntEnum):
    NONE = 0
    UNFAMILIAR = 1
    """What it works cannot be told, so it is asked about until the user says not to."""
    ALWAYS = 2


@dataclass(frozen=True)
class Region:
    """An area or a floor, or with the scope "home", everywhere. Its own name comes first in `names`."""

    scope: str
    id: str
    names: tuple[str, ...]
    floor: str | None = None

    @property
    def key(self) -> str:
        return f"{self.scope}:{self.id}"


EVERYWHERE = Region("home", "", ("home",))


@dataclass(frozen=True)
class Entity:
    """An exposed entity. `aliases` are the names that Assist knows it by, which may not include `name`.

    It `has_code` if Home Assistant keeps one for it, and gives that where a lock or an alarm needs it.
    """

    key: str
    entity_id: str
    name: str
    aliases: tuple[str, ...]
    area: str | None = None
    device_class: str | None = None
    risk: Risk = Risk.NONE
    device: str | None = None
    has_code: bool = False

    @property
    def domain(self) -> str:
        return domain_of(self.entity_id)

    @property
    def kind(self) -> str | None:
        """What a roomful of these is called: light, fan, blind, garage..."""
        if self.domain not in GROUPED_DOMAINS:
            return None
        return self.device_class if self.domain == "cover" else self.domain


@dataclass(frozen=True)
class Target:
    """One entity or, with a `place`, all the entities of one kind there."""

    key: str
    name: str
    entities: tuple[Entity, ...]
    place: Region | None = None

    @property
    def domain(self) -> str:
        return self.entities[0].domain


@dataclass(frozen=True)
class Home:
    """`gone` names the targets that have been removed and that the user still has words for.

    `unexposed` has the names of the other entities that sentences could name, each with its domain.
    `device_areas` gives the area of each device and voice satellite that has one, by id.
    """

    name: str = "Home Assistant"
    language: str = "en"
    entities: tuple[Entity, ...] = ()
    places: tuple[Region, ...] = ()
    gone: dict[str, Text] = field(default_factory=dict)
    unexposed: tuple[tuple[str, str], ...] = ()
    device_areas: dict[str, str] = field(default_factory=dict)

    @cached_property
    def areas(self) -> list[Region]:
        return [place for place in self.places if place.scope == "area"]

    @cached_property
    def by_domain(self) -> dict[str, list[Entity]]:
        groups = defaultdict(list)
        for entity in self.entities:
            groups[entity.domain].append(entity)
        return dict(groups)

    @cached_property
    def by_entity_id(self) -> dict[str, Entity]:
        return {entity.entity_id: entity for entity in self.entities}

    @cached_property
    def by_place_key(self) -> dict[str, Region]:
        return {place.key: place for place in (*self.places, EVERYWHERE)}

    @cached_property
    def targets(self) -> dict[str, Target]:
        namesakes = defaultdict(list)
        groups: dict[tuple[Region, str], list[Entity]] = defaultdict(list)
        for entity in self.entities:
            namesakes[entity.name.casefold()].append(entity)
            if entity.kind:
                for place in self.places_of(entity):
                    groups[place, entity.kind].append(entity)
        targets = [
            Target(entity.key, self._distinct_name(entity, namesakes[entity.name.casefold()]), (entity,))
            for entity in self.entities
        ]
        for (place, kind), members in groups.items():
            things = PLURALS.get(kind, kind)
            name = (
                msg("all the {things}", things=things)
                if place is EVERYWHERE
                else msg("the {things} in {room}", things=things, room=place.names[0])
            )
            targets.append(Target(f"{place.key}:{kind}", name, tuple(members), place))
        return {target.key: target for target in targets}

    def area(self, id: str | None) -> Region | None:
        return self.by_place_key.get(f"area:{id}") if id else None

    def area_of(self, entity: Entity) -> Region | None:
        return self.area(entity.area)

    def area_id(self, name: str) -> str | None:
        """The area that someone means by a name, an alias or an id. None for no name."""
        if not (name := name.strip()) or self.area(name):
            return name or None
        for area in self.areas:
            if name.casefold() in map(str.casefold, area.names):
                return area.id
        if known := [area.names[0] for area in self.areas]:
            raise OwnwordsError(msg("Home Assistant has no area of that name. It has {areas}.", areas=known))
        raise OwnwordsError(msg("Home Assistant has no area of that name."))

    def places_of(self, entity: Entity) -> list[Region]:
        """Its area, its floor and the whole home, as far as it has them."""
        area = self.area_of(entity)
        floor = self.by_place_key.get(f"floor:{area.floor}") if area and area.floor else None
        return [place for place in (area, floor, EVERYWHERE) if place]

    def target_of(self, entity_ids: set[str]) -> Target | None:
        """The narrowest target that is exactly the exposed ones among these entities."""
        entities = [self.by_entity_id[each] for each in entity_ids if each in self.by_entity_id]
        if len(entities) <= 1:
            return self.targets[entities[0].key] if entities else None
        for place in self.places_of(entities[0]):
            group = self.targets.get(f"{place.key}:{entities[0].kind}")
            if group and set(group.entities) == set(entities):
                return group
        return None

    def name_of(self, key: str) -> str:
        return self.targets[key].name if key in self.targets else self.gone.get(key, key)

    def _distinct_name(self, entity: Entity, namesakes: list[Entity]) -> str:
        """A name that a question can offer beside the others."""
        if len(namesakes) == 1:
            return entity.name
        if (area := self.area_of(entity)) and sum(other.area == entity.area for other in namesakes) == 1:
            return msg("{thing} in {room}", thing=entity.name, room=area.names[0])
        return f"{entity.name} ({entity.entity_id})"


def domain_of(entity_id: str) -> str:
    return entity_id.partition(".")[0]


def name_in(state: EntityState) -> str:
    return str(
        state["attributes"].get("friendly_name") or state["entity_id"].partition(".")[2].replace("_", " ")
    )


def members_of(state: EntityState) -> list[str]:
    """The entities that a group or scene acts on."""
    members = state["attributes"].get("entity_id") or state["attributes"].get("group_entities")
    return members if isinstance(members, list) else []


def with_members(entity_ids: Iterable[str], states: Mapping[str, EntityState]) -> set[str]:
    """These entities, and all that they reach through groups and scenes."""
    reached, pending = set(), list(entity_ids)
    while pending:
        if (entity_id := pending.pop()) not in reached:
            reached.add(entity_id)
            pending += members_of(states[entity_id]) if entity_id in states else ()
    return reached
