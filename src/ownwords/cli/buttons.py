"""`ownwords buttons`: the user's own buttons, as a file."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from ownwords.assistant import Assistant
from ownwords.assistant.live import Session
from ownwords.assistant.live.settings import SETTINGS_KEY
from ownwords.cli.console import counted, err, open_private, out
from ownwords.cli.devices import ComputerOption, DeviceOption, HouseOption, built_in_devices, own_devices
from ownwords.cli.options import ProfileArgument
from ownwords.devices.buttons import Buttons, file
from ownwords.devices.buttons.steps import HIDDEN, name_words
from ownwords.frames import OwnwordsError
from ownwords.profile import Profile

app = typer.Typer(no_args_is_help=True, help="Import and export your own buttons.")


@app.command("import")
def import_buttons(
    profile: ProfileArgument,
    path: Annotated[Path, typer.Argument(metavar="FILE", help="A buttons file.")],
    restore: Annotated[
        bool,
        typer.Option("--restore", help="Give new buttons the recordings of removed ones of the same name."),
    ] = False,
    house: HouseOption = None,
    device: DeviceOption = None,
    computer: ComputerOption = False,
) -> None:
    """Add buttons, or replace those of the same name. A file with a fault changes nothing."""
    read = file.ButtonsFile(path)
    with ExitStack() as stack:
        store = stack.enter_context(Profile(profile))
        # Sentences are read by an assistant of their own, so that the devices are not added to the profile.
        devices = built_in_devices(store, house) + own_devices(store, device, computer)
        language = store.get(SETTINGS_KEY, {}).get("language")
        stack.enter_context(Session(stack.enter_context(Assistant(None)), devices, language=language))
        buttons = next(each for each in devices if isinstance(each, Buttons))
        new = {name_words(each.name) for each in read.definitions if not buttons.named(each.name)}
        out.print(f"Imported {counted(len(read.import_into(buttons, restore)), 'button')}.")
        for name, takes in buttons.left_behind.items():
            if name_words(name) in new:
                out.print(
                    f"A removed button “{name}” left {counted(takes, 'recording')}. "
                    "To use them, import the file again with --restore."
                )


@app.command("export")
def export_buttons(
    profile: ProfileArgument,
    path: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="Default: standard output.")] = None,
    with_secrets: Annotated[
        bool, typer.Option("--with-secrets", help="Write addresses whole, with any passwords in them.")
    ] = False,
) -> None:
    """Write the buttons in the form that `import` reads."""
    with Profile(profile, create=False) as store:
        text, whole = (file.export(Buttons(store), secrets) for secrets in (with_secrets, True))
    if path is None:
        print(text, end="")
    elif path.exists() and path.samefile(profile):
        raise OwnwordsError(f"{path} is the profile itself; give another file")
    else:
        with open_private(path, "w") as written:
            written.write(text)
    if text != whole:
        err.print(
            f"Addresses that may hold a password end in {HIDDEN}. For a backup or another profile, "
            "add --with-secrets.",
            soft_wrap=True,
        )
