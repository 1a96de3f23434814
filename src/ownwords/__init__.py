"""Offline voice control that learns your own words."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ownwords.assistant import Assistant, Result
    from ownwords.audio import read_audio
    from ownwords.devices.device import Device, Outcome
    from ownwords.frames import Candidates, Frame, OwnwordsError, Schema, Status
    from ownwords.profile import Profile

__all__ = [
    "Assistant",
    "Candidates",
    "Device",
    "Frame",
    "Outcome",
    "OwnwordsError",
    "Profile",
    "Result",
    "Schema",
    "Status",
    "read_audio",
]

_HOMES = {
    "assistant": ("Assistant", "Result"),
    "audio": ("read_audio",),
    "devices.device": ("Device", "Outcome"),
    "frames": ("Candidates", "Frame", "OwnwordsError", "Schema", "Status"),
    "profile": ("Profile",),
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `ownwords --help` loads no numerical library."""
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
