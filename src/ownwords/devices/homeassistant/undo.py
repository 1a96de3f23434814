"""Put entities back as they were before a call.

Home Assistant's own state reproduction, `scene.apply`, does most of it. It has none for valves or sirens, and
it would start a media player's track again, so those get calls of their own.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ownwords.devices.homeassistant.calls import SETTERS, STATE, Call, reading
from ownwords.devices.homeassistant.goals import ARMED, ENDS_IN, OFF, UNKNOWN, Goal, goal_of, near
from ownwords.devices.homeassistant.home import (
    KEEP_SETTINGS,
    EntityState,
    domain_of,
    members_of,
    name_in,
    with_members,
)
from ownwords.locale import msg

type States = Mapping[str, EntityState]
type FollowedCall = tuple[Call, Mapping[str, Goal]]

RANGE = ("target_temp_low", "target_temp_high")
REPRODUCED = {
    "light": ("brightness", "color_temp_kelvin", "rgb_color", "effect"),
    "fan": ("percentage", "preset_mode", "oscillating", "direction"),
    "cover": ("current_position", "current_tilt_position"),
    "climate": ("temperature", *RANGE, *(setter.attribute for setter in SETTERS["climate"][1:])),
    "humidifier": ("mode", "humidity"),
    "water_heater": ("temperature", "away_mode"),
    "vacuum": ("fan_speed",),
    **dict.fromkeys(("switch", "input_boolean", "lock", "alarm_control_panel", "remote", "automation"), ()),
    **dict.fromkeys(("select", "input_select", "number", "input_number", "counter"), ()),
}
"""By domain, the attributes that must come back with the state."""
BY_OWN_CALLS = ("media_player", "valve", "siren")
ALSO_ACT_UNSEEN = ("media_player", "remote", "vacuum", "automation", "siren")
"""A call that has no goal has done something to these that their states do not hold."""
RESTING = {
    "lock": ("locked", "unlocked"),
    "alarm_control_panel": ("disarmed", *(f"armed_{mode}" for mode in ARMED)),
    "cover": ("open", "closed"),
    "valve": ("open", "closed"),
    "vacuum": ("cleaning", "docked", "idle", "paused"),
}
"""Of these domains' states, the only ones to go back to. Nobody wants a lock jammed again."""
SKIPS = {"media_next_track": "media_previous_track", "media_previous_track": "media_next_track"}


@dataclass(frozen=True)
class Snapshot:
    """The entities that a `call` reaches, as they were `before` it.

    `unseen` are the lights and fans that were off, and whose setting the call changes. `last_on` has how
    those were when last on, as far as we have seen that.
    """

    call: Call
    before: States
    unseen: tuple[str, ...]
    last_on: States

    @staticmethod
    def take(call: Call, states: States, last_on: States) -> Snapshot | None:
        """None if there will be no way back, as after running a script."""
        before = _members(call.entity_ids, states)
        if not before or not all(_can_return(call, state) for state in before.values()):
            return None
        sets = call.domain in KEEP_SETTINGS and bool(call.data)
        unseen = tuple(each for each, state in before.items() if sets and state["state"] == "off")
        return Snapshot(call, before, unseen, {each: last_on[each] for each in unseen if each in last_on})

    @property
    def caveat(self) -> str:
        if lost := [name_in(self.before[each]) for each in self.unseen if each not in self.last_on]:
            return msg(
                "I could not put back the setting of {things}, which I had never seen on.", things=lost
            )
        return ""

    def steps(self, now: States) -> Iterator[FollowedCall]:
        """`now` must follow the home, because each step depends on what the last has led to."""
        if self.call.domain in REPRODUCED:
            yield from _reproducing(self.last_on, now)
            yield from _reproducing(self.before, now)
            return
        for entity_id, before in self.before.items():
            if back := SKIPS.get(self.call.service):
                title = near("media_title", reading(before, "media_title"), before)
                yield Call("media_player", back, (entity_id,)), {entity_id: {"media_title": title}}
                continue
            for call in self._own_calls(before, now):
                yield call, {entity_id: goal_of(call, now[entity_id])}

    def _own_calls(self, before: EntityState, now: States) -> Iterator[Call]:
        entity_id, was, domain = before["entity_id"], before["state"], self.call.domain
        if was in OFF:
            yield Call(domain, "turn_off", (entity_id,))
            return
        if now[entity_id]["state"] in OFF:
            yield Call(domain, "turn_on", (entity_id,))
        changed = goal_of(self.call, before)
        for setter in SETTERS.get(domain, ()):
            value = reading(before, setter.attribute)
            if domain == "valve" and value is not None:
                yield setter.call(domain, value, entity_id)
                return
            if setter.attribute in changed and value is not None:
                yield setter.call(domain, value, entity_id)
        ways = {
            "open": "open_valve",
            "closed": "close_valve",
            "playing": "media_play",
            "paused": "media_pause",
        }
        service = ways.get(was, "media_stop" if domain == "media_player" else None)
        if STATE in changed and service and now[entity_id]["state"] not in ENDS_IN[service]:
            yield Call(domain, service, (entity_id,))


def _members(entity_ids: tuple[str, ...], states: States) -> States:
    """A group is on if any of its lamps is, so it is they that are put back."""
    return {
        each: state
        for each in sorted(with_members(entity_ids, states))
        if (state := states.get(each)) and state["state"] != "unavailable" and not members_of(state)
    }


def _can_return(call: Call, before: EntityState) -> bool:
    domain, state = domain_of(before["entity_id"]), before["state"]
    if domain != call.domain or domain not in (*REPRODUCED, *BY_OWN_CALLS) or state in UNKNOWN:
        return False
    if state not in RESTING.get(domain, (state,)) or call.service.startswith(f"stop_{domain}"):
        return False
    return domain not in ALSO_ACT_UNSEEN or call.service in SKIPS or bool(goal_of(call, before))


def _reproducing(wanted: States, now: States) -> Iterator[FollowedCall]:
    if not wanted:
        return
    goals = {each: _goal(state) for each, state in wanted.items()}
    entities = {
        each: {**_attributes(state, now[each]), STATE: state["state"]} for each, state in wanted.items()
    }
    yield Call("scene", "apply", data={"entities": entities}), goals


def _goal(state: EntityState) -> Goal:
    names = (STATE, *REPRODUCED[domain_of(state["entity_id"])])
    return {name: near(name, value, state) for name in names if (value := reading(state, name)) is not None}


def _attributes(wanted: EntityState, now: EntityState) -> Mapping[str, Any]:
    """A thermostat is sent every attribute that is given, and a preset would override the temperature."""
    if domain_of(wanted["entity_id"]) != "climate":
        return dict(wanted["attributes"])
    changed = {name for name in REPRODUCED["climate"] if reading(wanted, name) != reading(now, name)}
    return {
        name: reading(wanted, name) for name in (changed | set(RANGE) if changed & set(RANGE) else changed)
    }
