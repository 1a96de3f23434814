"""`ownwords serve`: the live app."""

import asyncio
import io
import shlex
import sys
import threading
import webbrowser
from contextlib import AbstractAsyncContextManager, AsyncExitStack, nullcontext
from functools import partial
from typing import Annotated

import segno
import typer

from ownwords import web, wyoming
from ownwords.assistant import Assistant
from ownwords.assistant.live import Event, Session
from ownwords.assistant.live.publishing import publishing
from ownwords.cli.console import err, out
from ownwords.cli.devices import ComputerOption, DeviceOption, HouseOption, built_in_devices, own_devices
from ownwords.cli.options import (
    DEFAULT_PORT,
    CautionOption,
    LanguageOption,
    LogOption,
    MicrophoneOption,
    ModelOption,
    ProfileOption,
    PublishOption,
)
from ownwords.cli.replay import open_log
from ownwords.cli.signals import handling
from ownwords.profile import default_profile_path
from ownwords.web import keys
from ownwords.web.tablet import home_address

_SHOWN_TROUBLE = ("microphone", "loudspeaker", "profile", "grammar", "log")
_say = partial(out.print, soft_wrap=True)


def serve(
    profile: ProfileOption = None,
    port: Annotated[int, typer.Option(min=0, max=65534, help="The page's port; 0 takes any.")] = DEFAULT_PORT,
    open_page: Annotated[bool, typer.Option("--open/--no-open", help="Open the page in a browser.")] = True,
    key: Annotated[
        bool, typer.Option("--key/--no-key", help="Keep this computer's other accounts out of the page.")
    ] = True,
    new_key: Annotated[bool, typer.Option("--new-key", help="Shut out whoever has the old link.")] = False,
    tablet: Annotated[
        bool, typer.Option("--tablet", help="Also serve paired tablets, by HTTPS on the next port.")
    ] = False,
    tablet_address: Annotated[
        str | None, typer.Option(metavar="IP", help="As --tablet, on this address of the computer's.")
    ] = None,
    wyoming_address: Annotated[
        str | None,
        typer.Option("--wyoming", metavar="tcp://HOST:PORT", help="Serve Home Assistant's voice satellites."),
    ] = None,
    wyoming_allow: Annotated[
        list[str] | None,
        typer.Option(metavar="IP[/BITS]", help="Who else may connect to Wyoming. May be repeated."),
    ] = None,
    listen: Annotated[
        bool,
        typer.Option("--listen", help="Use this computer's microphone and loudspeaker, with no browser."),
    ] = False,
    microphone: MicrophoneOption = None,
    computer: ComputerOption = False,
    publish: PublishOption = None,
    house: HouseOption = None,
    device: DeviceOption = None,
    language: LanguageOption = None,
    caution: CautionOption = None,
    model: ModelOption = None,
    log: LogOption = None,
) -> None:
    """Open the app: play Patience and run a house by voice, teaching it your own words as you go."""
    if wyoming_address is not None:
        wyoming.parse_address(wyoming_address)
    allowed = [wyoming.parse_network(network) for network in wyoming_allow or ()]
    if tablet and tablet_address is None:
        tablet_address = home_address()
    with Assistant(profile or default_profile_path(), model=model, background=True) as assistant:
        devices = built_in_devices(assistant.profile, house)
        devices += own_devices(assistant.profile, device, computer, wait=False)
        listen = listen or microphone is not None
        with (
            open_log(log) as journal,
            publishing(publish) if publish else nullcontext() as broker,
            Session(assistant, devices, log=journal, aloud=listen, language=language) as session,
        ):
            session.subscribe(_show_trouble)
            if broker:
                session.subscribe(broker)
            if caution is not None:
                session.configure(caution=caution)
            keys.stored(assistant.profile, keys.PAGE, renew=new_key)
            page = web.serving(
                session,
                port,
                tablet_address,
                keep_house=house is not None,
                keyed=key,
                listen=listen,
                microphone=microphone,
            )
            satellites = wyoming.serving(session, wyoming_address, allowed) if wyoming_address else None
            asyncio.run(_run(session, page, satellites, open_page))


async def _run(
    session: Session,
    page: AbstractAsyncContextManager[web.Addresses],
    satellites: AbstractAsyncContextManager[wyoming.Service] | None,
    open_page: bool,
) -> None:
    async with AsyncExitStack() as stack:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        stack.enter_context(handling(lambda *_: loop.call_soon_threadsafe(stop.set)))
        addresses = await stack.enter_async_context(page)
        if satellites is not None:
            service = await stack.enter_async_context(satellites)
            out.print(f"Wyoming is at {service.uri}")
        profile = str(session.assistant.profile.path)
        _say(f"Your words are kept in {profile}")
        if sys.stdout.isatty():
            _show_links(addresses)
        else:  # it may be a log, which others can read
            _show_links_without_keys(addresses, profile)
        if open_page:
            # Some browsers' launchers do not return until the browser is closed.
            threading.Thread(target=webbrowser.open, args=[addresses.launch], daemon=True).start()
        await stop.wait()


def _show_trouble(event: Event) -> None:
    if event["type"] == "trouble" and event["kind"] in _SHOWN_TROUBLE:
        err.print(event["text"] or f"The {event['kind']} is back.", soft_wrap=True)


def _show_links(addresses: web.Addresses) -> None:
    if addresses.tablet:
        segno.make(addresses.tablet).terminal(code := io.StringIO(), compact=True)
        _say(code.getvalue(), style="bright_white on black")
        _say(f"To pair a tablet, open this link on it. Keep it private: {addresses.tablet}")
    _say(f"ownwords is at {addresses.page} (Ctrl+C stops it)", style="bold")


def _show_links_without_keys(addresses: web.Addresses, profile: str) -> None:
    if (page := keys.link(addresses.port)) != addresses.page:
        command = shlex.join(["ownwords", "link", "--profile", profile, "--port", str(addresses.port)])
        _say(f"For a link with the page's key, run: {command}")
    if addresses.tablet:
        _say("To pair a tablet, scan the code in the page's Settings.")
    _say(f"ownwords is at {page} (Ctrl+C stops it)")
