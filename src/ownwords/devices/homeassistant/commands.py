"""From what was said to whole actions on a home.

A whole action has a `target` and, if it takes one, a value. Written sentences may say less (no name) or more
(the room that a name is in); `resolve` brings them to the same frame that a press of the control gives.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ownwords.devices.homeassistant.actions import ACTIONS, PAUSE, PLAY, TARGET, VOLUME_STEP, Ability
from ownwords.devices.homeassistant.home import Entity, Home, Place, State, Target
from ownwords.devices.homeassistant.values import TYPES
from ownwords.frames import Frame, Schema

NAME = "homeassistant"
OR = ","
"""Joins the keys of entities or places that share a name."""
NARROWING = (TARGET, "area", "floor", "domain", "device_class")
"""The slots that say which entities are meant."""


def schema_of(home: Home) -> Schema:
    """Removed targets stay in, so that their words are still recognised and not taken for a neighbour's."""
    targets = [key for key, target in home.targets.items() if not target.place or len(target.entities) > 1]
    frames = {
        name: {TARGET: TARGET} | ({action.setting.slot: action.setting.kind} if action.setting else {})
        for name, action in ACTIONS.items()
    }
    return Schema(NAME, {TARGET: tuple(sorted({*targets, *home.gone})), **TYPES}, frames)


def frame_of(action: Ability, key: str, value: str | None = None) -> Frame:
    return Frame(
        action.name, {TARGET: key} | ({action.setting.slot: value} if action.setting and value else {})
    )


def value_of(frame: Frame) -> str | None:
    setting = ACTIONS[frame.name].setting
    return frame.slots.get(setting.slot) if setting else None


@dataclass(frozen=True)
class Commands:
    """A home at one moment. `area` is where the microphone is, if that is known."""

    home: Home
    states: Mapping[str, State]
    area: str | None = None

    def resolve(self, frame: Frame) -> tuple[Frame, ...]:
        if (action := ACTIONS.get(frame.name)) is None:
            return ()
        meant = [
            frame_of(action, target.key, value)
            for target in self._targets(action, frame.slots)
            for value in self.values(action, target, value_of(frame))
        ]
        if len(meant) == 1 and frame.slots.keys().isdisjoint(NARROWING):
            # The word may have been taught for one that is gone. Being the last one left is not being meant.
            gone = [key for key in self.home.gone if re.split("[:.]", key)[0] in action.services]
            meant += [frame_of(action, key, value_of(meant[0])) for key in gone]
        return tuple(meant)

    def why_not(self, frame: Frame) -> str:
        action, key = ACTIONS[frame.name], frame.slots.get(TARGET, "").split(OR)[0]
        if not key:
            where = self._places(frame.slots)
            return f"Nothing in {where[0].names[0] if where else 'Home Assistant'} can do that."
        name = self.home.name_of(key)
        if (target := self.home.targets.get(key)) is None:
            return f"{name} is no longer in Home Assistant, or no longer exposed to Assist."
        if not self.able(action, target):
            return f"{name} cannot do that."
        if not self.values(action, target, value_of(frame)):
            return f"{name} cannot be set to {value_of(frame)}."
        return f"{name} is not there."

    def describe(self, frame: Frame) -> str:
        action, value = ACTIONS[frame.name], value_of(frame) or "…"
        if action is VOLUME_STEP and value.lstrip("-").isdigit():
            value = f"{'down' if int(value) < 0 else 'up'} by {abs(int(value))}%"
        keys = frame.slots.get(TARGET, "something").split(OR)
        return action.words.format(" or ".join(map(self.home.name_of, keys)), value=value)

    def is_risky(self, frame: Frame) -> bool:
        """Judged by everything that the frame could reach, so that saying less never makes it safer."""
        if named := self.home.targets.get(frame.slots.get(TARGET, "")):
            return any(entity.risky for entity in named.entities)
        targets = self._targets(ACTIONS[frame.name], frame.slots)
        return any(entity.risky for target in targets for entity in target.entities)

    def able(self, action: Ability, target: Target) -> list[Entity]:
        return [
            each for each in target.entities if action.suits(each.entity_id, self.states.get(each.entity_id))
        ]

    def values(self, action: Ability, target: Target, said: str | None = None) -> list[str | None]:
        """The value said if the target takes it, or some to choose from. [None] if the action has none."""
        if (setting := action.setting) is None:
            return [None]
        values = [value for value in map(setting.parse, [said] if said else setting.offered) if value]
        if setting.kind == "degrees" and (state := self.states.get(target.entities[0].entity_id)):
            low, high = state["attributes"].get("min_temp", 0), state["attributes"].get("max_temp", 100)
            values = [value for value in values if low <= float(value) <= high]
        return list(values)

    def _targets(self, action: Ability, slots: Mapping[str, str]) -> list[Target]:
        places = self._places(slots)
        if not places and ("area" in slots or "floor" in slots):
            return []
        if TARGET in slots:
            named = [self.home.targets[key] for key in slots[TARGET].split(OR) if key in self.home.targets]
            found = [target for target in named if not places or self._is_in(target, places)]
        elif kinds := slots.get("device_class") or slots.get("domain"):
            found = self._roomfuls(kinds.split(OR), places)
        else:
            found = [self.home.targets[entity.key] for entity in self.home.entities]
            found = [target for target in found if not places or self._is_in(target, places)]
        found = [self._simplest(target) for target in found if self.able(action, target)]
        if not places and len(found) > 1 and (here := self.home.by_place_key.get(f"area:{self.area}")):
            found = [target for target in found if self._is_in(target, [here])] or found
        if TARGET not in slots and (wanted := {PAUSE.name: "playing", PLAY.name: "paused"}.get(action.name)):
            found = [target for target in found if self._state_of(target) == wanted] or found
        return list({target.key: target for target in found}.values())

    def _roomfuls(self, kinds: list[str], places: list[Place]) -> list[Target]:
        """With no place said, each room's lot is a possible meaning, and so is each one that has no room."""
        rooms = places or [place for place in self.home.places if place.scope == "area"]
        keys = [f"{place.key}:{kind}" for place in rooms for kind in kinds]
        if not places:
            keys += [entity.key for entity in self.home.entities if entity.kind in kinds and not entity.area]
        return [self.home.targets[key] for key in keys if key in self.home.targets]

    def _places(self, slots: Mapping[str, str]) -> list[Place]:
        keys = (slots.get("area") or slots.get("floor") or "").split(OR)
        return [self.home.by_place_key[key] for key in keys if key in self.home.by_place_key]

    def _is_in(self, target: Target, places: list[Place]) -> bool:
        return all(any(place in places for place in self.home.places_of(each)) for each in target.entities)

    def _simplest(self, target: Target) -> Target:
        """The lights of a room that has one light are that light, as a press of it would say."""
        if target.place is None:
            return target
        return self.home.target_of({entity.entity_id for entity in target.entities}) or target

    def _state_of(self, target: Target) -> str | None:
        return self.states.get(target.entities[0].entity_id, {}).get("state")
