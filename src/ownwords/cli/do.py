"""`ownwords do`: one typed command, for scripts and for trying things out."""

import time
from contextlib import ExitStack
from typing import Annotated

import typer

from ownwords.assistant import Assistant
from ownwords.assistant.live import Event, Session
from ownwords.assistant.live.loudspeaker import speaking
from ownwords.assistant.live.publishing import PAGE_EVENTS
from ownwords.cli.console import print_json
from ownwords.cli.devices import GRAMMAR_DEVICE, ComputerOption, DeviceOption, HouseOption, profile_devices
from ownwords.cli.options import GrammarOption, LanguageOption, ProfileOption
from ownwords.cli.signals import ending_tidily
from ownwords.devices.buttons import Buttons
from ownwords.devices.computer import Computer
from ownwords.devices.device import Device
from ownwords.devices.homeassistant import HomeAssistant
from ownwords.frames import OwnwordsError, Seconds
from ownwords.locale import translate
from ownwords.profile import Profile, default_profile_path

_POLL: Seconds = 0.05


def do(
    text: Annotated[str, typer.Argument(help="The command, as it would be typed in the page.")],
    profile: ProfileOption = None,
    yes: Annotated[bool, typer.Option("--yes", help="Say yes if the action asks first.")] = False,
    speak: Annotated[bool, typer.Option("--speak", help="Speak phrases and replies aloud.")] = False,
    grammar: GrammarOption = None,
    house: HouseOption = None,
    device: DeviceOption = None,
    computer: ComputerOption = False,
    language: LanguageOption = None,
) -> None:
    """Carry out a typed command, and print what happens as JSON. The exit status is 0 only if it was done."""
    if not text.strip():
        raise OwnwordsError("the command is empty")
    events: list[Event] = []
    done = False

    def happened(kind: str) -> bool:
        return any(event["type"] == kind for event in events)

    def show(event: Event) -> None:
        events.append(event)
        if event["type"] not in PAGE_EVENTS | {"ready", "asleep"}:
            print_json(event)

    def unspoken(fault: str | None) -> None:
        if fault:
            show({"type": "error", "at": 0.0, "text": translate(fault, session.language)})

    with ending_tidily(), ExitStack() as stack:
        store = stack.enter_context(Profile(profile or default_profile_path(), create=profile is None))
        assistant = stack.enter_context(Assistant(store, grammar=grammar))
        stack.callback(assistant.remove_device, GRAMMAR_DEVICE)
        say = stack.enter_context(speaking(store, lambda *_: None, unspoken)) if speak else None
        devices = profile_devices(assistant, house, device, computer)
        session: Session = stack.enter_context(Session(assistant, devices, aloud=speak, language=language))
        for subscriber in filter(None, (show, say)):
            session.subscribe(subscriber)
        session.type(text)
        session.settle(patient=True)
        asked = next((event for event in events if event["type"] == "question"), None)
        if yes and asked and asked["kind"] == "risky":  # a yes given beforehand is no answer to a guess
            session.answer(asked["id"], 0)
            session.settle(patient=True)
        while any(map(_is_under_way, devices)) and not happened("error"):
            time.sleep(_POLL)
        done = happened("acted")
    raise typer.Exit(0 if done and not happened("error") else 1)


def _is_under_way(device: Device) -> bool:
    if isinstance(device, HomeAssistant):
        return device.follower.following
    return isinstance(device, Buttons | Computer) and bool(device.moving())
