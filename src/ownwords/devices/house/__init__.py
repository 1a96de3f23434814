"""A simulated house, with the home-control grammar of the back-off paper."""

from ownwords.devices.house.device import House
from ownwords.devices.house.file import BUILT_IN_HOUSE

__all__ = ["BUILT_IN_HOUSE", "House"]
