"""Commands that the user makes up, each a list of steps."""

from ownwords.devices.buttons.device import Buttons
from ownwords.devices.buttons.steps import Button

__all__ = ["Button", "Buttons"]
