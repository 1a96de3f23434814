"""The devices that the live commands run with."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ownwords.assistant import Assistant
from ownwords.cli.console import err, warn
from ownwords.devices import homeassistant
from ownwords.devices.buttons import Buttons
from ownwords.devices.buttons.steps import NAME as BUTTONS
from ownwords.devices.computer import Computer
from ownwords.devices.computer.desktop import DESKTOP
from ownwords.devices.controls import Controls
from ownwords.devices.device import Device
from ownwords.devices.homeassistant import HomeAssistant
from ownwords.devices.homeassistant.custom import CustomSentences
from ownwords.devices.homeassistant.settings import read_settings
from ownwords.devices.house import House
from ownwords.devices.house.frames import DO
from ownwords.devices.loading import is_name_taken, load_device
from ownwords.devices.patience import Patience
from ownwords.devices.reported import Reported
from ownwords.frames import OwnwordsError, Schema
from ownwords.frames.documents import read_schema
from ownwords.frames.naming import plain, plain_schema
from ownwords.profile import Profile

HouseOption = Annotated[
    Path | None, typer.Option("--house", help="A YAML file of your own rooms and devices.")
]
DeviceOption = Annotated[
    list[str] | None,
    typer.Option(
        "--device",
        metavar="MODULE:CLASS|FILE.yaml",
        help="Add a device written in Python, or one whose actions are only reported. May be repeated.",
    ),
]
ComputerOption = Annotated[bool, typer.Option("--computer", help="Control the keyboard and the pointer.")]
GRAMMAR_DEVICE = "--grammar"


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


def own_devices(
    profile: Profile, names: Sequence[str] | None, computer: bool, wait: bool = True
) -> list[Device]:
    """Those named, and the profile's Home Assistant. To `wait` is to have it as it is now, if it answers."""
    devices = [
        Reported(read_schema(name))
        if name.lower().endswith((".yaml", ".yml"))
        else load_device(name, profile)
        for name in names or []
    ]
    if computer:
        devices.append(Computer())
        if is_name_taken(profile, devices[-1]):
            raise OwnwordsError("--computer cannot be used: the profile has a device of its own of that name")
        try:
            DESKTOP.connect()
        except OwnwordsError as error:  # a service may start before its user has logged in
            err.print(str(error))
    if home := homeassistant.load(profile):
        devices.append(home)
        if wait:
            home.link.tried.wait()
    return devices


def profile_devices(
    assistant: Assistant, house: Path | None, names: Sequence[str] | None, computer: bool
) -> list[Device]:
    """For a command with no page. The profile's devices that are not running have their actions reported."""
    profile = assistant.profile
    assistant.remove_device(GRAMMAR_DEVICE)
    stored = {schema.name: schema for schema in profile.devices() if schema.name != Controls.schema.name}
    built_in, own = built_in_devices(profile, house), own_devices(profile, names, computer)
    needed = _needed_by_buttons(profile)
    has_used_app = all(device.schema.name in stored for device in built_in)
    has_others = stored.keys() - needed - {Computer.schema.name} or own or assistant.grammar
    if has_others and not (has_used_app or house):
        built_in = [device for device in built_in if device.schema.name in needed]
    devices = built_in + own
    running = {device.schema.name for device in devices}
    for name, schema in stored.items():
        is_replaced_house = has_used_app and DO in schema.frames
        is_computer = plain_schema(schema) == Computer.schema  # to report a click would be to claim one
        if not (name in running or is_replaced_house or is_computer):
            devices.append(Reported(plain_schema(schema)))
    return devices + _grammar_devices(assistant, devices)


def _needed_by_buttons(profile: Profile) -> set[str]:
    """The names of the buttons' own device, if there are buttons, and of those that their steps work."""
    steps = [step for button in Buttons(profile) for *_, step in button.placed_steps()]
    return {step.target.device for step in steps if step.target} | ({BUTTONS} if steps else set())


def _grammar_devices(assistant: Assistant, devices: Sequence[Device]) -> list[Device]:
    """One for the intents of --grammar that no device has, if there are any."""
    home = next((each for each in devices if isinstance(each, HomeAssistant)), None)
    if assistant.grammar and home:  # the file's sentences may need the home's names
        assistant.set_grammar(home.schema.name, home.grammar())
    if (grammar := assistant.grammar) is None:
        return []
    for warning in grammar.warnings:
        warn(warning)
    known = {frame for device in devices for frame in device.schema.frames}
    if not (intents := [name for name in map(plain, grammar.frames) if name not in known]):
        return []
    schema = Schema(GRAMMAR_DEVICE, {}, {name: {} for name in intents})
    return [CustomSentences(schema, home) if home else Reported(schema)]
