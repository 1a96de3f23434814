"""The frames that a home offers, and the service and the intent behind each one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ownwords.devices.homeassistant.calls import Call
from ownwords.devices.homeassistant.home import EntityState, domain_of
from ownwords.devices.homeassistant.values import COLORS, TYPES

COLOR_MODES = {"hs", "xy", "rgb", "rgbw", "rgbww"}


@dataclass(frozen=True)
class DomainService:
    """A service, and the bits of an entity's `supported_features` of which it needs one."""

    name: str
    features: int = 0


@dataclass(frozen=True)
class Setting:
    """An action's value. The slot has the name that Home Assistant's intent gives it.

    `field` is the service's name for it, and `offered` are the values to suggest when none was said.
    """

    slot: str
    kind: str
    field: str
    offered: tuple[str, ...]

    def parse(self, value: str) -> str | None:
        """The one spelling of a value that frames use, or None if it is not allowed."""
        value = value.removesuffix(".0").replace(" ", "")
        return value if value in TYPES[self.kind] else None


@dataclass(frozen=True)
class Ability:
    """The frame `name`, with its `services` by domain."""

    name: str
    intent: str | None
    services: Mapping[str, DomainService]
    setting: Setting | None = None

    def suits(self, entity_id: str, state: EntityState | None) -> bool:
        """Whether the entity can do this. While its state is not known, its domain decides."""
        if (service := self.services.get(domain := domain_of(entity_id))) is None:
            return False
        if state is None:
            return True
        if domain == "light" and self.setting:
            modes = set(state["attributes"].get("supported_color_modes") or ())
            able = {
                "percent": modes - {"onoff"},
                "color": COLOR_MODES,
                "kelvin": {"color_temp", *COLOR_MODES},
            }
            return bool(modes & able[self.setting.kind])
        return not service.features or bool(
            state["attributes"].get("supported_features", 0) & service.features
        )

    def call(self, states: Mapping[str, EntityState], value: str | None) -> Call:
        """The service call that does this to the entities in `states`, which share a domain."""
        first = next(iter(states))
        service = self.services[domain_of(first)].name
        data: dict[str, Any] = {}
        if service == "volume_mute":
            data["is_volume_muted"] = self is MUTE
        elif self.setting and value is not None:
            if value in ("up", "down"):
                service = f"volume_{value}"
            elif self.setting.field == "volume_level":
                start = states[first]["attributes"].get("volume_level", 0) if self is VOLUME_STEP else 0
                data["volume_level"] = min(max(start + int(value) / 100, 0), 1)
            else:
                data[self.setting.field] = COLORS[value] if self is COLOR else float(value)
        return Call(domain_of(first), service, tuple(states), data)


def _switching(service: str, fan: int, media_player: int, climate: int) -> dict[str, DomainService]:
    features = {"fan": fan, "media_player": media_player, "climate": climate}
    domains = ("light", "switch", "input_boolean", *features)
    return {domain: DomainService(service, features.get(domain, 0)) for domain in domains}


def _moving(verb: str, features: int, suffix: str = "") -> dict[str, DomainService]:
    return {domain: DomainService(f"{verb}_{domain}{suffix}", features) for domain in ("cover", "valve")}


def _media(service: str, features: int) -> dict[str, DomainService]:
    return {"media_player": DomainService(service, features)}


def _alarm(service: str, features: int = 0) -> dict[str, DomainService]:
    return {"alarm_control_panel": DomainService(service, features)}


_LIGHT = {"light": DomainService("turn_on")}
_LEVELS = ("25", "50", "100")
_STARTING = dict.fromkeys(("scene", "script"), DomainService("turn_on"))
_PRESSING = dict.fromkeys(("button", "input_button"), DomainService("press"))

# The numbers are the bits of each domain's EntityFeature flags in Home Assistant.
TURN_ON = Ability("ha_turn_on", "HassTurnOn", _switching("turn_on", 32, 128, 256))
TURN_OFF = Ability("ha_turn_off", "HassTurnOff", _switching("turn_off", 16, 256, 128))
OPEN = Ability("ha_open", "HassTurnOn", _moving("open", 1))
CLOSE = Ability("ha_close", "HassTurnOff", _moving("close", 2))
STOP = Ability("ha_stop", "HassStopMoving", _moving("stop", 8))
LOCK = Ability("ha_lock", "HassTurnOn", {"lock": DomainService("lock")})
UNLOCK = Ability("ha_unlock", "HassTurnOff", {"lock": DomainService("unlock")})
ACTIVATE = Ability("ha_activate", "HassTurnOn", _STARTING | _PRESSING)
PLAY = Ability("ha_play", "HassMediaUnpause", _media("media_play", 16384))
PAUSE = Ability("ha_pause", "HassMediaPause", _media("media_pause", 1))
NEXT = Ability("ha_next", "HassMediaNext", _media("media_next_track", 32))
PREVIOUS = Ability("ha_previous", "HassMediaPrevious", _media("media_previous_track", 16))
MUTE = Ability("ha_mute", "HassMediaPlayerMute", _media("volume_mute", 8))
UNMUTE = Ability("ha_unmute", "HassMediaPlayerUnmute", _media("volume_mute", 8))
ARM_HOME = Ability("ha_arm_home", None, _alarm("alarm_arm_home", 1))
ARM_AWAY = Ability("ha_arm_away", None, _alarm("alarm_arm_away", 2))
DISARM = Ability("ha_disarm", None, _alarm("alarm_disarm"))
BRIGHTNESS = Ability(
    "ha_brightness",
    "HassLightSet",
    _LIGHT,
    Setting("brightness", "percent", "brightness_pct", _LEVELS),
)
COLOR = Ability(
    "ha_color",
    "HassLightSet",
    _LIGHT,
    Setting("color", "color", "rgb_color", ("white", "red", "green", "blue")),
)
WHITE = Ability(
    "ha_color_temperature",
    "HassLightSet",
    _LIGHT,
    Setting("temperature", "kelvin", "color_temp_kelvin", ("2700", "4000")),
)
POSITION = Ability(
    "ha_position",
    "HassSetPosition",
    _moving("set", 4, "_position"),
    Setting("position", "percent", "position", ("25", "50", "75")),
)
SPEED = Ability(
    "ha_speed",
    "HassFanSetSpeed",
    {"fan": DomainService("set_percentage", 1)},
    Setting("percentage", "percent", "percentage", _LEVELS),
)
TEMPERATURE = Ability(
    "ha_temperature",
    "HassClimateSetTemperature",
    {"climate": DomainService("set_temperature", 1)},
    Setting("temperature", "degrees", "temperature", ("18", "20", "22", "64", "68", "72")),
)
VOLUME = Ability(
    "ha_volume",
    "HassSetVolume",
    _media("volume_set", 4),
    Setting("volume_level", "percent", "volume_level", ("25", "50")),
)
VOLUME_STEP = Ability(
    "ha_volume_step",
    "HassSetVolumeRelative",
    _media("volume_set", 4 | 1024),
    Setting("volume_step", "step", "volume_level", ("up", "down")),
)

ACTIONS = {
    action.name: action
    for action in (
        *(TURN_ON, TURN_OFF, OPEN, CLOSE, STOP, LOCK, UNLOCK, ACTIVATE, ARM_HOME, ARM_AWAY, DISARM),
        *(PLAY, PAUSE, NEXT, PREVIOUS, MUTE, UNMUTE, VOLUME, VOLUME_STEP),
        *(BRIGHTNESS, COLOR, WHITE, POSITION, SPEED, TEMPERATURE),
    )
}
INTENTS = frozenset(action.intent for action in ACTIONS.values() if action.intent)
SPOKEN_DOMAINS = frozenset(domain for action in ACTIONS.values() for domain in action.services)
DOMAINS = SPOKEN_DOMAINS | {
    *("automation", "camera", "counter", "humidifier", "input_datetime", "input_number", "input_select"),
    *("input_text", "lawn_mower", "notify", "number", "remote", "select", "siren", "text", "time", "timer"),
    *("todo", "update", "vacuum", "water_heater"),
}
"""With those that have only the calls that people make on them."""
