"""The service call that takes an action back, from the state that its entity was in before."""

from typing import Any

from ownwords.devices.homeassistant import actions
from ownwords.devices.homeassistant.actions import Ability, Call
from ownwords.devices.homeassistant.home import State, domain_of

LASTING_STATES = {
    "on": "turn_on",
    "off": "turn_off",
    "locked": "lock",
    "unlocked": "unlock",
    "disarmed": "alarm_disarm",
    **{f"armed_{mode}": f"alarm_arm_{mode}" for mode in ("home", "away", "night", "vacation")},
}


def restoring(action: Ability, before: State) -> Call | None:
    """None if there is no way back, as after running a script."""
    if action in (actions.ACTIVATE, actions.STOP) or before["state"] in ("unknown", "unavailable"):
        return None
    domain = domain_of(before["entity_id"])
    service, data = _service(action, domain, before["state"], before["attributes"])
    if service is None or (action.setting and None in data.values() and domain != "light"):
        return None
    data = {field: value for field, value in data.items() if value is not None}
    return Call(domain, service, (before["entity_id"],), data)


def _service(
    action: Ability, domain: str, state: str, attributes: dict[str, Any]
) -> tuple[str | None, dict[str, Any]]:
    def kept(*fields: str) -> dict[str, Any]:
        return {field: attributes.get(field) for field in fields}

    match domain, state:
        case "light", "on":
            mode = attributes.get("color_mode")
            color = "color_temp_kelvin" if mode == "color_temp" else f"{mode}_color"
            return "turn_on", kept("brightness", color)
        case "fan", "on":
            return "turn_on", kept("percentage")
        case "cover" | "valve", _:
            if "current_position" in attributes and attributes.get("supported_features", 0) & 4:
                return f"set_{domain}_position", {"position": attributes["current_position"]}
            return f"{'close' if state in ('closed', 'closing') else 'open'}_{domain}", {}
        case "climate", _:
            if action is actions.TEMPERATURE:
                return "set_temperature", kept("temperature")
            return "set_hvac_mode", {"hvac_mode": state}
        case "media_player", _:
            if action.setting:
                return "volume_set", kept("volume_level")
            if action in (actions.MUTE, actions.UNMUTE):
                return "volume_mute", {"is_volume_muted": bool(attributes.get("is_volume_muted"))}
            if action in (actions.PLAY, actions.PAUSE):
                return "media_play" if state == "playing" else "media_pause", {}
            if action in (actions.NEXT, actions.PREVIOUS):
                return "media_previous_track" if action is actions.NEXT else "media_next_track", {}
            return "turn_off" if state == "off" else "turn_on", {}
    return LASTING_STATES.get(state), {}
