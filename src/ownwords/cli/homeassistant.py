"""`ownwords homeassistant`: connect a profile to a real home."""

import sys
from contextlib import closing
from typing import Annotated

import typer

from ownwords.cli.console import out, print_json, table
from ownwords.cli.options import JsonOption, ProfileOption
from ownwords.devices import homeassistant
from ownwords.devices.homeassistant.settings import MAX_TOKEN_LENGTH, parse_address
from ownwords.frames import OwnwordsError
from ownwords.profile import Profile, default_profile_path

app = typer.Typer(no_args_is_help=True, help="Connect to Home Assistant, see what it offers, or disconnect.")


@app.command()
def connect(
    address: Annotated[
        str | None, typer.Argument(help="Such as homeassistant.local. Default: choose among those found.")
    ] = None,
    profile: ProfileOption = None,
    language: Annotated[
        str | None, typer.Option(help="The language of written sentences. Default: Home Assistant's own.")
    ] = None,
    area: Annotated[
        str | None, typer.Option(help='The room that the microphone is in, for "turn on the lights".')
    ] = None,
) -> None:
    """Check an address and a long-lived access token, and keep them.

    The token is asked for, or read from standard input. It is never an argument, because other users of this
    computer can read those. The language and the room stay as they were, unless they are given.
    """
    parse_address(address := address or _chosen())
    if sys.stdin.isatty():
        token = typer.prompt("Long-lived access token (not shown)", hide_input=True, err=True)
    else:
        token = sys.stdin.readline(2 * MAX_TOKEN_LENGTH)
    with (
        Profile(profile or default_profile_path()) as store,
        closing(homeassistant.set_up(store, address, token, language, area)) as home,
    ):
        out.print(home.message, soft_wrap=True)
    out.print("`ownwords serve` will use it from its next start.")


def _chosen() -> str:
    """Even the only one found is confirmed, because it will be sent the token."""
    if not (found := homeassistant.discover()):
        raise OwnwordsError("no Home Assistant was found on this network; give its address")
    for number, instance in enumerate(found, 1):
        out.print(f"{number}. {instance.name}, at {instance.address}", soft_wrap=True)
    if not sys.stdin.isatty():
        raise OwnwordsError("give one of these addresses")
    while not 1 <= (chosen := typer.prompt("Connect to which", type=int, err=True)) <= len(found):
        out.print("There is none of that number.")
    return found[int(chosen) - 1].address


@app.command()
def status(profile: ProfileOption = None, as_json: JsonOption = False) -> None:
    """Connect now, and list what can be controlled."""
    with Profile(profile or default_profile_path(), create=False) as store:
        if (home := homeassistant.load(store, wait=True)) is None:
            raise OwnwordsError("Home Assistant is not set up; run `ownwords homeassistant connect ADDRESS`")
        with closing(home):
            view = home.view()
    if as_json:
        print_json(view)
        return
    listing = table("Area", "Name", "Kind", "State", "Asks first")
    for each in view["entities"]:
        asks = each["risky"] * ("until told not to" if each["unfamiliar"] else "yes")
        listing.add_row(each["area"], each["name"], each["domain"], each["summary"], asks)
    out.print(listing)
    out.print(view["message"], soft_wrap=True)


@app.command()
def forget(profile: ProfileOption = None) -> None:
    """Delete the address and token. Demonstrations are kept."""
    with Profile(profile or default_profile_path(), create=False) as store:
        homeassistant.forget(store)
    out.print("This computer no longer has the token. To revoke it, delete it in Home Assistant too.")
