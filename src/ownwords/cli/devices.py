"""The devices that the live commands run with."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ownwords.devices import homeassistant
from ownwords.devices.buttons import Buttons
from ownwords.devices.device import Device
from ownwords.devices.homeassistant.settings import read_settings
from ownwords.devices.house import House
from ownwords.devices.loading import load_device
from ownwords.devices.patience import Patience
from ownwords.profile import Profile

HouseOption = Annotated[
    Path | None, typer.Option("--house", help="A YAML file of your own rooms and devices.")
]
DeviceOption = Annotated[
    list[str] | None,
    typer.Option("--device", metavar="MODULE:CLASS", help="Add a device written in Python. May be repeated."),
]


def built_in_devices(profile: Profile, house: Path | None) -> list[Device]:
    """A real home takes the place of the pretend house, which has the same sentences."""
    pretend = [House(profile, house)] if house or read_settings(profile) is None else []
    return [Patience(profile), *pretend, Buttons(profile)]


def own_devices(profile: Profile, names: Sequence[str] | None) -> list[Device]:
    """Those named, and Home Assistant if the profile has it set up."""
    devices = [load_device(name, profile) for name in names or []]
    return [*devices, home] if (home := homeassistant.load(profile)) else devices
