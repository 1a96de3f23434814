"""This computer's keyboard and pointer."""

from ownwords.devices.computer.device import Computer

__all__ = ["Computer"]
