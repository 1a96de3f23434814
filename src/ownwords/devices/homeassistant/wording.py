"""Actions and states in people's words."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache

from ownwords.devices.homeassistant.calls import Call
from ownwords.devices.homeassistant.home import EntityState, domain_of, name_in
from ownwords.locale import Message, msg, plural, sentences

MOST_TOLD = 4

_ACTIONS = {
    "ha_turn_on": (msg("Turn on {thing}"), msg("Turn on")),
    "ha_turn_off": (msg("Turn off {thing}"), msg("Turn off")),
    "ha_open": (msg("Open {thing}"), msg("a door or blind|Open")),
    "ha_close": (msg("Close {thing}"), msg("a door or blind|Close")),
    "ha_stop": (msg("Stop {thing}"), msg("Stop")),
    "ha_lock": (msg("Lock {thing}"), msg("verb|Lock")),
    "ha_unlock": (msg("Unlock {thing}"), msg("Unlock")),
    "ha_activate": (msg("Activate {thing}"), msg("Activate")),
    "ha_play": (msg("Play {thing}"), msg("Play")),
    "ha_pause": (msg("Pause {thing}"), msg("verb|Pause")),
    "ha_next": (msg("Skip forward on {thing}"), msg("Skip forward")),
    "ha_previous": (msg("Skip back on {thing}"), msg("Skip back")),
    "ha_mute": (msg("Mute {thing}"), msg("Mute")),
    "ha_unmute": (msg("Unmute {thing}"), msg("Unmute")),
    "ha_arm_home": (msg("Arm {thing} for home"), msg("Arm for home")),
    "ha_arm_away": (msg("Arm {thing} for away"), msg("Arm for away")),
    "ha_disarm": (msg("Disarm {thing}"), msg("Disarm")),
    "ha_brightness": (msg("Set {thing} to {value}%"), msg("Set to {value}%")),
    "ha_color": (msg("Set {thing} to {value}"), msg("Set to {value}")),
    "ha_color_temperature": (msg("Set {thing} to {value} kelvin"), msg("Set to {value} kelvin")),
    "ha_position": (msg("Set {thing} to {value}% open"), msg("Set to {value}% open")),
    "ha_speed": (msg("Set {thing} to {value}% speed"), msg("Set to {value}% speed")),
    "ha_temperature": (msg("Set {thing} to {value} degrees"), msg("Set to {value} degrees")),
    "ha_volume": (msg("Set {thing} to {value}% volume"), msg("Set to {value}% volume")),
}
"""Each frame's label, and its button on a row that names the thing."""
_LOUDER = (msg("Turn {thing} up"), msg("Turn up"))
_QUIETER = (msg("Turn {thing} down"), msg("Turn down"))
_CALLS = {
    ("set_hvac_mode", "hvac_mode"): msg("Set {thing} to {value}"),
    ("set_operation_mode", "operation_mode"): msg("Set {thing} to {value}"),
    ("set_mode", "mode"): msg("Set {thing} to {value}"),
    ("select_option", "option"): msg("Set {thing} to {value}"),
    ("set_value", "value"): msg("Set {thing} to {value}"),
    ("set_preset_mode", "preset_mode"): msg("Set {thing} to the preset {value}"),
    ("set_fan_mode", "fan_mode"): msg("Set the fan of {thing} to {value}"),
    ("turn_on", "effect"): msg("Set {thing} to the effect {value}"),
    ("select_source", "source"): msg("Switch {thing} to {value}"),
    ("play_media", "media_content_id", "media_content_type"): msg("Play {value} on {thing}"),
    ("send_command", "command"): msg("Send {value} to {thing}"),
    ("set_cover_tilt_position", "tilt_position"): msg("Tilt {thing} to {value}%"),
    ("open",): msg("Unlatch {thing}"),
    ("start",): msg("Start {thing}"),
    ("return_to_base",): msg("Send {thing} to its dock"),
    ("turn_on",): msg("Turn on {thing}"),
    ("turn_off",): msg("Turn off {thing}"),
}
"""By a service and its fields. The first of those is the value."""
_COLORS = {
    **{"white": msg("white"), "red": msg("red"), "orange": msg("orange"), "yellow": msg("yellow")},
    **{"green": msg("green"), "turquoise": msg("turquoise"), "blue": msg("blue"), "purple": msg("purple")},
    **{"pink": msg("pink"), "brown": msg("brown"), "black": msg("black"), "gray": msg("grey")},
    **{"gold": msg("gold"), "cyan": msg("cyan"), "lime": msg("lime"), "magenta": msg("magenta")},
    **{"beige": msg("beige"), "coral": msg("coral"), "lavender": msg("lavender"), "crimson": msg("crimson")},
    **{"goldenrod": msg("goldenrod"), "skyblue": msg("sky blue")},
}
_MODES = {
    "off": msg("off"),
    "heat": msg("heating"),
    "cool": msg("cooling"),
    "heat_cool": msg("heating or cooling"),
    "auto": msg("automatic"),
    "dry": msg("drying"),
    "fan_only": msg("fan only"),
}
_STATES = {
    **_MODES,
    **{"on": msg("on"), "standby": msg("on standby"), "idle": msg("idle"), "paused": msg("paused")},
    **{"playing": msg("playing"), "buffering": msg("playing"), "stopped": msg("stopped")},
    **{"open": msg("open"), "closed": msg("closed"), "opening": msg("opening"), "closing": msg("closing")},
    **{"locked": msg("locked"), "unlocked": msg("unlocked"), "jammed": msg("jammed")},
    **{"locking": msg("locking"), "unlocking": msg("unlocking")},
    **{"disarmed": msg("disarmed"), "arming": msg("arming"), "triggered": msg("sounding")},
    **{"armed_home": msg("armed for home"), "armed_away": msg("armed for away")},
    **dict.fromkeys(("armed_night", "armed_vacation", "armed_custom_bypass"), msg("armed")),
    **{"pending": msg("about to sound"), "docked": msg("in its dock"), "returning": msg("on its way back")},
    **{"cleaning": msg("cleaning"), "mowing": msg("mowing"), "error": msg("out of order")},
    **{"unavailable": msg("unavailable"), "unknown": msg("in an unknown state")},
}
_UNSHOWN = ("scene", "script", "button", "input_button", "notify", "todo", "text", "input_text", "update")
"""Their states are the time of their last use, a count, or text that may be a password."""
_LEVELS = {"brightness": 100 / 255, "percentage": 1, "current_position": 1}


def action(frame: str, thing: str, value: str | None) -> str:
    if frame == "ha_volume_step" and value not in (None, "up", "down"):
        if (step := int(value or 0)) < 0:
            return msg("Turn {thing} down by {value}%", thing=thing, value=-step)
        return msg("Turn {thing} up by {value}%", thing=thing, value=step)
    return _filled(_templates(frame, value)[0], thing=thing, value=_value(value))


@cache
def button(frame: str, value: str | None) -> str:
    return _filled(_templates(frame, value)[1], value=_value(value))


def exact(call: Call, thing: str) -> str:
    fields = sorted(call.data)
    if template := _CALLS.get((call.service, *fields)):
        names = _MODES if fields == ["hvac_mode"] else {}
        return _filled(template, thing=thing, value=_datum(call.data[fields[0]], names) if fields else "")
    details = [f"{_spaced(name)} {_datum(call.data[name], {})}" for name in fields]
    if details:
        return msg(
            "{thing}: {service} ({details})", thing=thing, service=_spaced(call.service), details=details
        )
    return msg("{thing}: {service}", thing=thing, service=_spaced(call.service))


def state(now: EntityState) -> str:
    """Empty if there is nothing worth showing."""
    domain, value, attributes = domain_of(now["entity_id"]), now["state"], now["attributes"]
    if domain in _UNSHOWN and value != "unavailable":
        return ""
    if domain in ("number", "input_number") and isinstance(number := _value(value), float):
        unit = attributes.get("unit_of_measurement")
        return msg("{number} {unit}", number=number, unit=unit) if unit else f"{number:g}"
    word = _STATES.get(value) or _spaced(value)
    if value != "off" and attributes.get("temperature") is not None:
        return msg("{state}, {degrees}°", state=word, degrees=attributes["temperature"])
    for name, scale in _LEVELS.items():
        if 0 < (percent := round(scale * (attributes.get(name) or 0))) < 100:
            return msg("{state}, {percent}%", state=word, percent=percent)
    return word


def how_it_is(now: EntityState) -> str:
    return msg("{thing:capital} is {state}.", thing=name_in(now), state=state(now))


def unreachable(thing: str) -> str:
    return msg("Home Assistant cannot reach {thing} at the moment.", thing=thing)


def not_exposed(thing: str) -> str:
    return msg(
        "{thing} is not exposed to Assist. In Home Assistant, expose it under Settings, Voice assistants.",
        thing=thing,
    )


def few(told: Sequence[str]) -> str:
    """A sentence about each of some things, but not so many that nobody would hear them out."""
    if len(told) <= MOST_TOLD:
        return sentences(*told)
    return sentences(
        *told[:MOST_TOLD], plural("And {count} more.", "And {count} more.", len(told) - MOST_TOLD)
    )


def sent(label: str) -> str:
    """Nothing shows whether it has worked."""
    return msg("{action}: sent.", action=label)


def _templates(frame: str, value: str | None) -> tuple[Message, Message]:
    return _ACTIONS.get(frame) or (_QUIETER if value == "down" else _LOUDER)


def _filled(template: Message, **arguments: str | float) -> Message:
    return Message(template.id, None, arguments)


def _value(value: str | None) -> str | float:
    if value is None:
        return "…"
    with suppress(ValueError):
        return float(value)
    return _COLORS.get(value, value)


def _datum(value: object, names: Mapping[str, str]) -> str:
    if isinstance(value, list):
        return " ".join(_datum(each, names) for each in value)
    return (
        names.get(value, _spaced(value)) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    )


def _spaced(identifier: str) -> str:
    return identifier.replace("_", " ")
