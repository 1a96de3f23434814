"""From what was said to whole actions on a home.

A whole action has a `target` and, if it takes one, a value. Written sentences may say less (no name) or more
(the room that a name is in); `resolve` brings them to the same frame that a press of the control gives.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ownwords.devices.homeassistant import wording
from ownwords.devices.homeassistant.actions import ACTIONS, DISARM, PAUSE, PLAY, STOP, Ability
from ownwords.devices.homeassistant.calls import CALL, EXACT, TARGET, Call
from ownwords.devices.homeassistant.home import Entity, EntityState, Home, Region, Risk, Target
from ownwords.devices.homeassistant.risk import ENTRANCES
from ownwords.devices.homeassistant.values import TYPES
from ownwords.frames import Frame, Schema
from ownwords.grammar.builtin import HERE
from ownwords.locale import msg

NAME = "homeassistant"
OR = ","
"""Joins the keys of entities or places that share a name."""
NARROWING = (TARGET, "area", "floor", "domain", "device_class")
"""The slots that say which entities are meant."""
HEARD_IN = "heard_in"
"""A slot for the area that a command was given in, if that is not the computer's. It is "" for none."""


def target_keys(home: Home) -> list[str]:
    return [key for key, target in home.targets.items() if not target.place or len(target.entities) > 1]


def schema_of(home: Home, calls: Sequence[Frame]) -> Schema:
    """Removed targets stay in, so that their words are still recognised and not taken for a neighbour's."""
    types = {TARGET: tuple(sorted({*target_keys(home), *home.gone})), **TYPES}
    frames = {
        name: {TARGET: TARGET} | ({action.setting.slot: action.setting.kind} if action.setting else {})
        for name, action in ACTIONS.items()
    }
    if calls:
        types[CALL] = tuple(sorted({call.slots[CALL] for call in calls}))
        frames[EXACT] = {TARGET: TARGET, CALL: CALL}
    return Schema(NAME, types, frames)


def frame_of(action: Ability, key: str, value: str | None = None) -> Frame:
    return Frame(
        action.name, {TARGET: key} | ({action.setting.slot: value} if action.setting and value else {})
    )


def heard_in(area: str | None, said: Frame) -> Frame:
    return Frame(said.name, {**said.slots, HEARD_IN: area or ""})


def value_of(frame: Frame) -> str | None:
    setting = ACTIONS[frame.name].setting
    return frame.slots.get(setting.slot) if setting else None


@dataclass(frozen=True)
class Commands:
    """A home at one moment. `area` is where the microphone is, if that is known.

    `calls` are the exact service calls that can be repeated, and `trusted` the keys of unfamiliar entities
    that need not be asked about.
    """

    home: Home
    states: Mapping[str, EntityState]
    area: str | None = None
    calls: Sequence[Frame] = ()
    trusted: frozenset[str] = frozenset()

    def resolve(self, frame: Frame) -> tuple[Frame, ...]:
        if frame.name == EXACT:
            said = Frame(EXACT, {slot: value for slot, value in frame.slots.items() if slot != HEARD_IN})
            fitting = tuple(filter(said.fits, self.calls))
            return fitting if any(call.slots[TARGET] in self.home.targets for call in fitting) else ()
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
        action, key = ACTIONS.get(frame.name), frame.slots.get(TARGET, "").split(OR)[0]
        if not key:
            if where := self._places(frame.slots):
                return msg("Nothing in {room} can do that.", room=where[0].names[0])
            return msg("Nothing here can do that.")
        name = self.home.name_of(key)
        if (target := self.home.targets.get(key)) is None:
            return msg("{thing} is no longer in Home Assistant, or no longer exposed to Assist.", thing=name)
        if (
            action
            and action.suits(target.entities[0].entity_id, None)
            and self._lacks_code(action, target.entities[0])
        ):
            return msg(
                "{thing} needs a code. Give it a default code in its settings in Home Assistant.", thing=name
            )
        if action is None or not self.able(action, target):
            return msg("{thing} cannot do that.", thing=name)
        if not self.values(action, target, value_of(frame)):
            return msg("{thing} cannot be set to {value}.", thing=name, value=value_of(frame) or "…")
        return msg("{thing} is not there.", thing=name)

    def describe(self, frame: Frame) -> str:
        names = [self.home.name_of(key) for key in frame.slots.get(TARGET, "").split(OR) if key]
        thing = names[0] if len(names) == 1 else msg("{things:or}", things=names or [msg("something")])
        if frame.name != EXACT:
            return wording.action(frame.name, thing, value_of(frame))
        known = next((call for call in self.calls if call.slots[CALL] == frame.slots.get(CALL)), None)
        return (
            wording.exact(Call.read(known.slots[CALL]), thing)
            if known
            else msg("Control {thing}", thing=thing)
        )

    def risk(self, frame: Frame) -> Risk:
        """Judged by everything that the frame could reach, so that saying less never makes it safer."""
        if frame.name == STOP.name:
            return Risk.NONE
        if named := self.home.targets.get(frame.slots.get(TARGET, "")):
            targets = [named]
        elif frame.name == EXACT:
            keys = (call.slots[TARGET] for call in self.resolve(frame))
            targets = [self.home.targets[key] for key in keys if key in self.home.targets]
        else:
            targets = self._targets(ACTIONS[frame.name], heard_in(None, frame).slots)
        return max((self.risk_of(each) for target in targets for each in target.entities), default=Risk.NONE)

    def risk_of(self, entity: Entity) -> Risk:
        return Risk.NONE if entity.risk is Risk.UNFAMILIAR and entity.key in self.trusted else entity.risk

    def reach(self, action: Frame) -> tuple[dict[str, EntityState], list[Entity]]:
        """The states of a whole action's entities, and those that Home Assistant would silently leave out."""
        target = self.home.targets[action.slots[TARGET]]
        entities = target.entities if action.name == EXACT else self.able(ACTIONS[action.name], target)
        states = {
            entity.entity_id: state
            for entity in entities
            if (state := self.states.get(entity.entity_id)) and state["state"] != "unavailable"
        }
        return states, [entity for entity in entities if entity.entity_id not in states]

    def call(self, action: Frame, states: Mapping[str, EntityState]) -> Call:
        if action.name == EXACT:
            return Call.read(action.slots[CALL], tuple(states))
        return ACTIONS[action.name].call(states, value_of(action))

    def able(self, action: Ability, target: Target) -> list[Entity]:
        return [
            each
            for each in target.entities
            if action.suits(each.entity_id, self.states.get(each.entity_id))
            and not self._lacks_code(action, each)
        ]

    def needs_code(self, entity: Entity) -> bool:
        """Whether it is a lock or an alarm that cannot be opened without a code."""
        state = self.states.get(entity.entity_id)
        return bool(state and state["attributes"].get("code_format")) and not entity.has_code

    def _lacks_code(self, action: Ability, entity: Entity) -> bool:
        return self.needs_code(entity) and (
            action is DISARM or self.states[entity.entity_id]["attributes"].get("code_arm_required", True)
        )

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
        slots = {slot: value for slot, value in slots.items() if (slot, value) != ("area", HERE)}
        places = self._places(slots)
        if not places and ("area" in slots or "floor" in slots):
            return []
        kinds = None if TARGET in slots else slots.get("device_class") or slots.get("domain")
        if TARGET in slots:
            named = [self.home.targets[key] for key in slots[TARGET].split(OR) if key in self.home.targets]
            found = [target for target in named if not places or self._is_in(target, places)]
        elif kinds:
            found = self._roomfuls(kinds.split(OR), places)
        else:
            entities = (
                entity for domain in action.services for entity in self.home.by_domain.get(domain, ())
            )
            found = [self.home.targets[entity.key] for entity in entities]
            found = [target for target in found if not places or self._is_in(target, places)]
        found = [self._simplest(target) for target in found if self.able(action, target)]
        if not places and (here := self.home.area(slots.get(HEARD_IN, self.area))):
            # "The lights" are never another room's. "The garage door" and "the radio" may well be.
            nearby = [target for target in found if self._is_in(target, [here])]
            if not nearby and kinds and kinds not in ENTRANCES:
                found = [target for target in found if not target.entities[0].area]
            found = nearby or found
        if TARGET not in slots and (wanted := {PAUSE.name: "playing", PLAY.name: "paused"}.get(action.name)):
            found = [target for target in found if self._state_of(target) == wanted] or found
        return list({target.key: target for target in found}.values())

    def _roomfuls(self, kinds: list[str], places: list[Region]) -> list[Target]:
        """With no place said, each room's lot is a possible meaning, and so is each one that has no room."""
        rooms = places or self.home.areas
        keys = [f"{place.key}:{kind}" for place in rooms for kind in kinds]
        if not places:
            keys += [entity.key for entity in self.home.entities if entity.kind in kinds and not entity.area]
        return [self.home.targets[key] for key in keys if key in self.home.targets]

    def _places(self, slots: Mapping[str, str]) -> list[Region]:
        keys = (slots.get("area") or slots.get("floor") or "").split(OR)
        return [self.home.by_place_key[key] for key in keys if key in self.home.by_place_key]

    def _is_in(self, target: Target, places: list[Region]) -> bool:
        return all(any(place in places for place in self.home.places_of(each)) for each in target.entities)

    def _simplest(self, target: Target) -> Target:
        """The lights of a room that has one light are that light, as a press of it would say."""
        if target.place is None:
            return target
        return self.home.target_of({entity.entity_id for entity in target.entities}) or target

    def _state_of(self, target: Target) -> str | None:
        return self.states.get(target.entities[0].entity_id, {}).get("state")
