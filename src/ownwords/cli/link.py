"""`ownwords link`: the page's address with its key, which `serve` keeps out of logs."""

from typing import Annotated

import typer

from ownwords.cli.options import DEFAULT_PORT, ProfileOption
from ownwords.profile import Profile, default_profile_path
from ownwords.web import keys


def link(
    profile: ProfileOption = None,
    port: Annotated[int, typer.Option(min=1, max=65534, help="The port that `serve` uses.")] = DEFAULT_PORT,
) -> None:
    """Print the link that lets a browser into the page. Keep it private."""
    with Profile(profile or default_profile_path(), create=False) as store:
        print(keys.link(port, keys.stored(store, keys.PAGE)))
