"""Read what was done from a service call or a change of state."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from ownwords.devices.homeassistant import actions, values
from ownwords.devices.homeassistant.actions import ACTIONS, SPOKEN_DOMAINS, Ability
from ownwords.devices.homeassistant.calls import EXACT, SETTERS, STATE, Call
from ownwords.devices.homeassistant.home import EntityState, domain_of


class Operation(NamedTuple):
    """An action's name and its value, if it takes one."""

    name: str
    value: str | None = None


Reader = Callable[[Any], str | None]

# Service fields and state attributes, most telling first: a new colour often changes the brightness too.
SETTINGS: tuple[tuple[str, Ability, Reader], ...] = (
    ("color_temp_kelvin", actions.WHITE, values.nearest_kelvin),
    ("color_name", actions.COLOR, str),
    ("rgb_color", actions.COLOR, values.nearest_color),
    ("hs_color", actions.COLOR, lambda hs: values.nearest_color(values.rgb_of(*hs))),
    ("brightness_pct", actions.BRIGHTNESS, values.nearest_percent),
    ("brightness", actions.BRIGHTNESS, lambda level: values.nearest_percent(level / 2.55)),
    ("position", actions.POSITION, values.nearest_percent),
    ("percentage", actions.SPEED, values.nearest_percent),
    ("temperature", actions.TEMPERATURE, values.nearest_degrees),
    ("volume_level", actions.VOLUME, lambda level: values.nearest_percent(level * 100)),
)
ARRIVALS = {
    "locking": actions.LOCK,
    "locked": actions.LOCK,
    "unlocking": actions.UNLOCK,
    "unlocked": actions.UNLOCK,
    "opening": actions.OPEN,
    "open": actions.OPEN,
    "closing": actions.CLOSE,
    "closed": actions.CLOSE,
    "armed_home": actions.ARM_HOME,
    "armed_away": actions.ARM_AWAY,
    "disarmed": actions.DISARM,
    "playing": actions.PLAY,
    "paused": actions.PAUSE,
}
UNDER_WAY = ("locking", "unlocking", "opening", "closing", "buffering")
TOGGLES = ("toggle", "media_play_pause")
MODES = ("source", "sound_mode", "preset_mode", "fan_mode", "swing_mode", "mode", "effect", "fan_speed")
"""Attributes that are chosen from a list. Choosing one often changes others, and not the other way."""


def operation_of_call(call: Call) -> Operation | None:
    """One of our actions if it does just what the call did, or else the call itself.

    None if the call alone does not say, as with a toggle.
    """
    domain, service = call.domain, call.service
    data = {name: value for name, value in call.data.items() if name != "transition"}
    if domain in SPOKEN_DOMAINS and all(domain_of(each) == domain for each in call.entity_ids):
        if service in TOGGLES and not data:
            return None
        if service in ("volume_up", "volume_down"):
            return Operation(actions.VOLUME_STEP.name, service.removeprefix("volume_"))
        if service == "volume_mute":
            return Operation((actions.MUTE if data.get("is_volume_muted") else actions.UNMUTE).name)
        plain = (Operation(name) for name, action in ACTIONS.items() if not (data or action.setting))
        for operation in filter(None, (_setting(domain, data) if len(data) == 1 else None, *plain)):
            if (own := ACTIONS[operation.name].services.get(domain)) and own.name == service:
                return operation
    return Operation(EXACT, call.written)


def operation_of_change(old: EntityState | None, new: EntityState | None) -> Operation | None:
    """None for what nobody did: an entity appearing, coming back, or finishing a movement."""
    if old is None or new is None or "unavailable" in (old["state"], new["state"]):
        return None
    domain, before, after = domain_of(new["entity_id"]), old["state"], new["state"]
    if domain in actions.ACTIVATE.services:
        # A script is on while it runs; the state of the others is the time that they were last used.
        return (
            Operation(actions.ACTIVATE.name) if before != after and after not in ("off", "unknown") else None
        )
    if "unknown" in (before, after):
        return None
    if before == after:
        changed = {
            key: value for key, value in new["attributes"].items() if value != old["attributes"].get(key)
        }
        if (muted := changed.get("is_volume_muted")) is not None:
            return Operation((actions.MUTE if muted else actions.UNMUTE).name)
        return _exact(domain, changed, MODES) or _setting(domain, changed)
    if not (after == "off" and domain in actions.TURN_OFF.services) and (
        exact := _exact(domain, new, [STATE])
    ):
        return exact
    if domain == "lock" and after in ("opening", "open") and before not in UNDER_WAY:
        return Operation(EXACT, Call(domain, "open").written)
    if "off" in (before, after):
        action = actions.TURN_OFF if after == "off" else actions.TURN_ON
    elif after in ARRIVALS and (before not in UNDER_WAY or after in UNDER_WAY):
        action = ARRIVALS[after]
    else:
        return None
    return Operation(action.name) if domain in action.services else None


def _exact(domain: str, fields: Mapping[str, Any], attributes: Collection[str]) -> Operation | None:
    """The call that sets one of these attributes to what it has become."""
    for setter in SETTERS.get(domain, ()):
        if setter.attribute in attributes and (value := fields.get(setter.attribute)) is not None:
            return Operation(EXACT, setter.call(domain, value).written)
    return None


def _setting(domain: str, fields: Mapping[str, Any]) -> Operation | None:
    for field, action, read in SETTINGS:
        if action.setting and domain in action.services and fields.get(field) is not None:
            try:
                value = action.setting.parse(read(fields[field]) or "")
            except TypeError, ValueError, OverflowError:  # calls are reported as their sender wrote them
                return None
            return Operation(action.name, value) if value else None
    return None
