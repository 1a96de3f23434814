"""Klondike, with the frames of the ALADIN paper."""

from ownwords.devices.patience.device import Patience

__all__ = ["Patience"]
