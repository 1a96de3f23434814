"""Things to control. Each is a `Device`: Patience, a house, the user's own buttons, Home Assistant."""

from ownwords.devices.device import Device, Observed, Outcome

__all__ = ["Device", "Observed", "Outcome"]
