"""Service calls, and the frame that repeats any one of them exactly as a person made it."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ownwords.devices.homeassistant.home import EntityState
from ownwords.frames import Frame
from ownwords.locale import msg

TARGET = "target"
EXACT, CALL = "ha_call", "call"
"""The frame, and its slot, whose values are like `media_player.select_source {"source":"HDMI 1"}`."""
TARGETING = ("entity_id", "device_id", "area_id", "floor_id", "label_id")
LONGEST_CALL = 2000
"""Characters. The page can send back no longer value."""
_SECRET_NAME = re.compile(
    r"(.*[_-])?(pin|pin_?code|passcode|password|token|secret|api_?key)"
    r"|((user|alarm|lock|door|access|security)_?)?code",
    re.IGNORECASE,
)
_NAMES = re.compile(r'["?&]([\w-]+)(?:":|=)')
"""Of a call's fields, however deep, and of the parameters of any link in it."""
_LOGIN = re.compile(r'://[^/"]*@')

STATE = "state"
"""Stands for an entity's own state, where the name of an attribute could."""


@dataclass(frozen=True)
class Call:
    domain: str
    service: str
    entity_ids: tuple[str, ...] = ()
    data: Mapping[str, Any] = field(default_factory=dict)

    @property
    def written(self) -> str:
        """As the value of a slot. It does not say which entities."""
        data = json.dumps(self.data, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
        return f"{self.domain}.{self.service} {data}"

    @staticmethod
    def read(written: str, entity_ids: tuple[str, ...] = ()) -> Call:
        """Raises ValueError if it is not a call."""
        name, _, data = written.partition(" ")
        domain, service = name.split(".")
        if not isinstance(fields := json.loads(data), dict):
            raise ValueError(written)
        return Call(domain, service, entity_ids, untargeted(fields))


@dataclass(frozen=True)
class Setter:
    """A service whose one `field` becomes an `attribute`."""

    service: str
    field: str
    attribute: str

    def call(self, domain: str, value: object, *entity_ids: str) -> Call:
        return Call(domain, self.service, entity_ids, {self.field: value})


def _setters(**services: str) -> tuple[Setter, ...]:
    return tuple(Setter(service, name, name) for name, service in services.items())


SETTERS: Mapping[str, tuple[Setter, ...]] = {
    "climate": (
        Setter("set_hvac_mode", "hvac_mode", STATE),
        *_setters(preset_mode="set_preset_mode", fan_mode="set_fan_mode", humidity="set_humidity"),
        *_setters(swing_mode="set_swing_mode", swing_horizontal_mode="set_swing_horizontal_mode"),
    ),
    "cover": (
        Setter("set_cover_position", "position", "current_position"),
        Setter("set_cover_tilt_position", "tilt_position", "current_tilt_position"),
    ),
    "fan": _setters(preset_mode="set_preset_mode", oscillating="oscillate", direction="set_direction"),
    "humidifier": _setters(mode="set_mode", humidity="set_humidity"),
    "light": _setters(effect="turn_on"),
    "media_player": (
        *_setters(source="select_source", sound_mode="select_sound_mode", shuffle="shuffle_set"),
        *_setters(repeat="repeat_set", volume_level="volume_set", is_volume_muted="volume_mute"),
    ),
    "vacuum": _setters(fan_speed="set_fan_speed"),
    "valve": (Setter("set_valve_position", "position", "current_position"),),
    "water_heater": (Setter("set_operation_mode", "operation_mode", STATE),),
    **dict.fromkeys(("select", "input_select"), (Setter("select_option", "option", STATE),)),
    **dict.fromkeys(("number", "input_number"), (Setter("set_value", "value", STATE),)),
}


def exact_frame(key: str, written: str) -> Frame:
    return Frame(EXACT, {TARGET: key, CALL: written})


def untargeted(data: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in data.items() if name not in TARGETING}


def reading(state: EntityState, attribute: str) -> Any:
    return state["state"] if attribute == STATE else state["attributes"].get(attribute)


def why_unrepeatable(call: Call, state: EntityState) -> str:
    """Why no word may stand for this call on this entity. Empty if one may.

    A call that is learnt is shown in labels, events and exports, so it must hold no secret.
    """
    if len(written := call.written) > LONGEST_CALL:
        return msg("I cannot learn that, because it is too long to keep.")
    if "authSig" in (names := _NAMES.findall(written)):
        return msg("I cannot learn that, because it uses a link that will expire.")
    is_password = state["attributes"].get("mode") == "password"
    if is_password or _LOGIN.search(written) or any(map(_SECRET_NAME.fullmatch, names)):
        return msg("I cannot learn that, because it needs a code, which I do not keep.")
    return ""
