"""What a home holds: its entities and places, and the targets that commands can name.

A target's key is built from Home Assistant's ids, never from names, so demonstrations survive any rename.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

State: TypeAlias = Mapping[str, Any]
"""An entity's state as Home Assistant sends it, with `state`, `attributes` and `context`."""

GROUPED_DOMAINS = ("light", "fan", "cover")
"""The domains that Home Assistant's sentences act on by the roomful."""


@dataclass(frozen=True)
class Place:
    """An area or a floor, or with the scope "home", everywhere. Its own name comes first in `names`."""

    scope: str
    id: str
    names: tuple[str, ...]
    floor: str | None = None

    @property
    def key(self) -> str:
        return f"{self.scope}:{self.id}"


EVERYWHERE = Place("home", "", ("home",))


@dataclass(frozen=True)
class Entity:
    """An exposed entity. `aliases` are the names that Assist knows it by, which may not include `name`."""

    key: str
    entity_id: str
    name: str
    aliases: tuple[str, ...]
    area: str | None = None
    device_class: str | None = None
    risky: bool = False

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
    place: Place | None = None

    @property
    def domain(self) -> str:
        return self.entities[0].domain


@dataclass(frozen=True)
class Home:
    """`gone` names the targets that have been removed and that the user still has words for."""

    name: str = "Home Assistant"
    language: str = "en"
    entities: tuple[Entity, ...] = ()
    places: tuple[Place, ...] = ()
    gone: dict[str, str] = field(default_factory=dict)

    @cached_property
    def by_entity_id(self) -> dict[str, Entity]:
        return {entity.entity_id: entity for entity in self.entities}

    @cached_property
    def by_place_key(self) -> dict[str, Place]:
        return {place.key: place for place in (*self.places, EVERYWHERE)}

    @cached_property
    def targets(self) -> dict[str, Target]:
        namesakes = defaultdict(list)
        groups: dict[tuple[Place, str], list[Entity]] = defaultdict(list)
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
            things = "garage doors" if kind == "garage" else f"{kind}s"
            name = f"all the {things}" if place is EVERYWHERE else f"the {things} in {place.names[0]}"
            targets.append(Target(f"{place.key}:{kind}", name, tuple(members), place))
        return {target.key: target for target in targets}

    def area_of(self, entity: Entity) -> Place | None:
        return self.by_place_key.get(f"area:{entity.area}") if entity.area else None

    def places_of(self, entity: Entity) -> list[Place]:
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
            return f"{entity.name} in {area.names[0]}"
        return f"{entity.name} ({entity.entity_id})"


def domain_of(entity_id: str) -> str:
    return entity_id.partition(".")[0]


def members_of(state: State) -> list[str]:
    """The entities that a group or scene acts on."""
    members = state["attributes"].get("entity_id") or state["attributes"].get("group_entities")
    return members if isinstance(members, list) else []
