"""Actions that depend on how things are now: toggling, more and less."""

import math

from ownwords.devices.homeassistant import actions
from ownwords.devices.homeassistant.calls import TARGET
from ownwords.devices.homeassistant.commands import Commands, frame_of
from ownwords.devices.homeassistant.goals import OFF, UNKNOWN, is_on
from ownwords.devices.homeassistant.home import EntityState
from ownwords.devices.homeassistant.values import nearest_degrees
from ownwords.frames import Frame

_LEADS_TO = {
    actions.OPEN.name: ("open", "opening"),
    actions.LOCK.name: ("locked", "locking"),
    actions.UNLOCK.name: ("unlocked", "unlocking", "open"),
    actions.PLAY.name: ("playing", "buffering"),
    actions.PAUSE.name: ("paused", "idle", *OFF),
    actions.TURN_OFF.name: OFF,
    actions.CLOSE.name: ("closed", "closing"),
}
_AMOUNTS = (
    (actions.BRIGHTNESS, "brightness", 100 / 255, 25, (10, 100)),
    (actions.SPEED, "percentage", 1, 25, (0, 100)),
    (actions.POSITION, "current_position", 1, 25, (0, 100)),
    (actions.TEMPERATURE, "temperature", 1, 1, (0, 100)),
)
"""Each with its attribute and that one's scale, the size of a step, and the range."""


def is_in_effect(commands: Commands, frame: Frame) -> bool | None:
    if not (states := _states(commands, frame)):
        return None
    if frame.name in (actions.MUTE.name, actions.UNMUTE.name):
        muted = frame.name == actions.MUTE.name
        return all(bool(state["attributes"].get("is_volume_muted")) == muted for state in states)
    if frame.name == actions.TURN_ON.name:
        return all(is_on(state["state"]) for state in states)
    wanted = _LEADS_TO.get(frame.name)
    return all(state["state"] in wanted for state in states) if wanted else None


def adjusted(commands: Commands, frame: Frame, up: bool) -> Frame | None:
    key, states = frame.slots.get(TARGET, ""), _states(commands, frame)
    ways = [frame_of(actions.VOLUME_STEP, key, "up" if up else "down")]
    for ability, attribute, scale, step, (low, high) in _AMOUNTS:
        now = scale * max((state["attributes"].get(attribute) or 0 for state in states), default=0)
        if up or now > low:
            value = now + (step if up else -step)
            if ability is actions.SPEED:
                value = _next_speed(now, value, states)
            value = min(high, max(low, value))
            ways.append(
                frame_of(
                    ability, key, nearest_degrees(value) if ability is actions.TEMPERATURE else f"{value:.0f}"
                )
            )
    return next((way for way in ways if states and len(commands.resolve(way)) == 1), None)


def _next_speed(now: float, wanted: float, states: list[EntityState]) -> float:
    """Home Assistant rounds up to one of a fan's speeds, so a little less would be the same again."""
    size: float = max((state["attributes"].get("percentage_step") or 1 for state in states), default=1)
    speeds = math.copysign(max(1, round(abs(wanted - now) / size)), wanted - now)
    return math.floor((round(now / size) + speeds) * size + 1e-6)


def _states(commands: Commands, frame: Frame) -> list[EntityState]:
    target = commands.home.targets.get(frame.slots.get(TARGET, ""))
    states = (commands.states.get(entity.entity_id) for entity in (target.entities if target else ()))
    return [state for state in states if state and state["state"] not in UNKNOWN]
