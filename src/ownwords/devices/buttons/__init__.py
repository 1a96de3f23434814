"""Commands that the user makes up: each speaks a phrase or calls a webhook."""

from ownwords.devices.buttons.device import Button, Buttons

__all__ = ["Button", "Buttons"]
