"""A real home, through Home Assistant."""

from ownwords.devices.homeassistant.commands import NAME
from ownwords.devices.homeassistant.device import HomeAssistant
from ownwords.devices.homeassistant.discovery import discover
from ownwords.devices.homeassistant.setup import forget, load, set_up

__all__ = ["NAME", "HomeAssistant", "discover", "forget", "load", "set_up"]
