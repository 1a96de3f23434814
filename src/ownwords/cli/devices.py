"""The devices that the live commands run with."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from ownwords.assistant import Assistant
from ownwords.cli.console import err
from ownwords.devices import homeassistant
from ownwords.devices.buttons import Buttons
from ownwords.devices.buttons.steps import NAME as BUTTONS
from ownwords.devices.computer import Computer
from ownwords.devices.computer.desktop import DESKTOP
from ownwords.devices.controls import Controls
from ownwords.devices.device import Device, Outcome
from ownwords.devices.homeassistant import HomeAssistant
from ownwords.devices.homeassistant.actions import INTENTS
from ownwords.devices.homeassistant.custom import commands_for
from ownwords.devices.homeassistant.settings import read_settings
from ownwords.devices.house import House
from ownwords.devices.house.frames import DO
from ownwords.devices.loading import is_name_taken, load_device
from ownwords.devices.patience import Patience
from ownwords.frames import Frame, OwnwordsError, Schema
from ownwords.frames.documents import read_schema
from ownwords.frames.naming import plain, plain_schema
from ownwords.locale import msg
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


class _Reported(Device):
    """Frames that nothing here can do. Whoever reads the `acted` events does them."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema

    def perform(self, frame: Frame) -> Outcome:
        return Outcome(self.describe(frame))


class _CustomSentences(_Reported):
    """A grammar file's intents. Those that the `home` has actions for stand for those actions."""

    def __init__(self, schema: Schema, home: HomeAssistant) -> None:
        self.schema, self._home = schema, home

    def resolve(self, frame: Frame) -> tuple[Frame, ...]:
        if frame.name not in INTENTS:
            return (frame,)
        return tuple(
            meant for said in commands_for(self._home.home, frame) for meant in self._home.resolve(said)
        )

    def why_not(self, frame: Frame) -> str:
        said = commands_for(self._home.home, frame)
        return self._home.why_not(said[0]) if said else msg("Nothing here can do that.")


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
        _Reported(read_schema(name))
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
    """The app's own devices join in if the profile has used them, or if there is nothing else.

    Its buttons always do, and so does any built-in device that they need.
    """
    profile = assistant.profile
    assistant.remove_device(GRAMMAR_DEVICE)
    stored = {schema.name: schema for schema in profile.devices() if schema.name != Controls.schema.name}
    built_in, devices = built_in_devices(profile, house), own_devices(profile, names, computer)
    used = all(device.schema.name in stored for device in built_in)
    buttons = list(Buttons(profile))
    needed = {step.target.device for button in buttons for *_, step in button.placed_steps() if step.target}
    needed |= {BUTTONS} if buttons else set()
    alone = not (stored.keys() - needed - {Computer.schema.name} or devices or assistant.grammar)
    devices = [each for each in built_in if used or house or alone or each.schema.name in needed] + devices
    home = next((each for each in devices if isinstance(each, HomeAssistant)), None)
    if assistant.grammar and home:  # the file's sentences may need the home's names
        assistant.set_grammar(home.schema.name, home.grammar())
    for warning in assistant.grammar.warnings if assistant.grammar else ():
        err.print(f"warning: {warning}", soft_wrap=True)
    running = {device.schema.name for device in devices}
    # The pretend house stays in the profile when a real home takes its place.
    idle = [s for name, s in stored.items() if name not in running and not (used and DO in s.frames)]
    devices += [_Reported(plain_schema(schema)) for schema in idle if not _is_computer(schema)]
    known = {frame for device in devices for frame in device.schema.frames}
    if assistant.grammar and (written := [n for n in map(plain, assistant.grammar.frames) if n not in known]):
        schema = Schema(GRAMMAR_DEVICE, {}, {name: {} for name in written})
        devices.append(_CustomSentences(schema, home) if home else _Reported(schema))
    return devices


def _is_computer(stored: Schema) -> bool:
    """Without --computer it is left out: to report a click would be to claim one."""
    return plain_schema(stored) == Computer.schema
