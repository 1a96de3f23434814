"""The devices that the live commands run with."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ownwords.cli.console import err
from ownwords.devices import homeassistant
from ownwords.devices.buttons import Buttons
from ownwords.devices.device import Device
from ownwords.devices.homeassistant.settings import read_settings
from ownwords.devices.house import House
from ownwords.devices.loading import is_name_taken, load_device
from ownwords.devices.patience import Patience
from ownwords.frames import OwnwordsError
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
    devices: list[Device] = []
    for device in (Patience(profile), *pretend):
        name = device.schema.name
        if not is_name_taken(profile, device):
            devices.append(device)
        elif house and isinstance(device, House):
            raise OwnwordsError(
                f"--house cannot be used: the profile has a device of its own called {name!r}"
            )
        else:
            err.print(f"The built-in {name} is left out: the profile has a device of its own of that name.")
    return [*devices, Buttons(profile)]


def own_devices(profile: Profile, names: Sequence[str] | None) -> list[Device]:
    """Those named, and Home Assistant if the profile has it set up."""
    devices = [load_device(name, profile) for name in names or []]
    return [*devices, home] if (home := homeassistant.load(profile)) else devices
