"""The state that a service call should lead to. Home Assistant accepts calls that then come to nothing."""

from collections.abc import Callable, Mapping
from typing import Any

from ownwords.devices.homeassistant.calls import SETTERS, STATE, Call, reading
from ownwords.devices.homeassistant.home import EntityState, domain_of
from ownwords.devices.homeassistant.values import color_distance

type Check = Callable[[Any], bool]
type Goal = Mapping[str, Check]
"""By attribute. It is empty if nothing will show whether the call has worked, as with an infrared remote."""

UNKNOWN = ("unavailable", "unknown")
OFF = ("off", "standby")
ARMED = ("home", "away", "night", "vacation", "custom_bypass")
ENDS_IN: Mapping[str, tuple[str, ...]] = {
    "turn_off": OFF,
    "lock": ("locked",),
    "unlock": ("unlocked", "open"),
    "open": ("open", "unlocked"),
    **{f"open_{domain}": ("open",) for domain in ("cover", "valve")},
    **{f"close_{domain}": ("closed",) for domain in ("cover", "valve")},
    **{f"stop_{domain}": ("open", "closed", "stopped") for domain in ("cover", "valve")},
    "media_play": ("playing", "buffering"),
    "media_pause": ("paused", "idle"),
    "media_stop": ("idle", "paused", "on", *OFF),
    "alarm_disarm": ("disarmed",),
    **{f"alarm_arm_{mode}": (f"armed_{mode}",) for mode in ARMED},
}
ROBOT_ENDS_IN = {
    "start": ("cleaning",),
    "start_mowing": ("mowing",),
    "return_to_base": ("docked",),
    "dock": ("docked",),
    "pause": ("paused", "idle", "docked"),
    "stop": ("idle", "paused", "docked"),
}
STATELESS = ("scene", "script", "button", "input_button", "camera")
"""Their states do not follow from being turned on or off."""
SLACK = {
    "brightness": 13,
    "current_position": 5,
    "current_tilt_position": 5,
    "humidity": 3,
    "volume_level": 0.05,
    **dict.fromkeys(("temperature", "target_temp_low", "target_temp_high"), 0.5),
    "color_temp_kelvin": 150,
}
"""Devices round what they are sent."""
COLOR_SLACK = 0.6
"""A bulb shows the nearest colour that it can. Red and orange are 0.65 apart."""


def goal_of(call: Call, before: EntityState) -> Goal:
    domain, attributes, data = domain_of(before["entity_id"]), before["attributes"], call.data
    if call.domain != domain or domain in STATELESS:
        return {}
    if 0 in (data.get("brightness"), data.get("brightness_pct"), data.get("percentage")):
        return {STATE: OFF.__contains__}
    wanted = {each.attribute: data[each.field] for each in SETTERS.get(domain, ()) if each.field in data}
    wanted |= {name: data[name] for name in (*SLACK, "percentage", "rgb_color") if name in data}
    if "brightness_pct" in data:
        wanted["brightness"] = 2.55 * float(data["brightness_pct"])
    if "color_temp_kelvin" in wanted:
        kelvin = float(wanted.pop("color_temp_kelvin"))
        if "color_temp" in (attributes.get("supported_color_modes") or ()):
            least, most = (attributes.get(f"{end}_color_temp_kelvin", kelvin) for end in ("min", "max"))
            wanted["color_temp_kelvin"] = min(max(kelvin, least), most)
    if call.service == f"open_{domain}":
        wanted["current_position"] = 100
    goal = {name: near(name, value, before) for name, value in wanted.items() if name in (STATE, *attributes)}
    if call.service in ("volume_up", "volume_down") and (level := attributes.get("volume_level")) is not None:
        limit = float(call.service == "volume_up")
        goal["volume_level"] = lambda now: now != level or now == limit
    if call.service == "turn_on":
        goal[STATE] = is_on
    elif ends := (ROBOT_ENDS_IN if domain in ("vacuum", "lawn_mower") else ENDS_IN).get(call.service):
        goal[STATE] = ends.__contains__
    return goal


def is_met(goal: Goal, state: EntityState) -> bool:
    return all(check(reading(state, attribute)) for attribute, check in goal.items())


def is_on(state: str) -> bool:
    return state not in (*OFF, *UNKNOWN)


def near(attribute: str, wanted: Any, state: EntityState) -> Check:
    """Whether a value is `wanted`, as nearly as this entity can manage."""
    if attribute == "rgb_color":
        return lambda now: bool(now) and color_distance(now, wanted) < COLOR_SLACK
    slack = SLACK.get(attribute, 0)
    if attribute == "percentage":  # it takes the next of its speeds
        slack = max(1, (state["attributes"].get("percentage_step") or 1) - 1)

    def check(now: Any) -> bool:
        try:
            return abs(float(now) - float(wanted)) <= slack + 1e-9
        except TypeError, ValueError:
            return str(now).casefold() == str(wanted).casefold()

    return check
