"""`ownwords list`, `delete` and `export`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from ownwords.assistant import transfer
from ownwords.cli.console import counted, err, out, print_json, table, track
from ownwords.cli.options import JsonOption, ProfileArgument
from ownwords.frames import OwnwordsError, Schema
from ownwords.frames.documents import frame_to_data
from ownwords.frames.naming import plain, plain_frame, qualified
from ownwords.profile import Demonstration, Profile

FrameOption = Annotated[str | None, typer.Option("--frame", help="Every demonstration of this frame.")]


def list_demonstrations(
    profile: ProfileArgument, frame: FrameOption = None, as_json: JsonOption = False
) -> None:
    """List a profile's demonstrations, oldest first."""
    with Profile(profile, create=False) as opened:
        schema = Schema.merge(opened.devices())
        demonstrations = [d for d in opened.demonstrations() if frame is None or _is_of(opened, d, frame)]
        devices = {d.id: opened.device_of(d.frame) for d in demonstrations}
    rows = table("Id", "Action", "Length", "When", "Source")
    for d in demonstrations:
        fault = schema.fault(d.frame)
        if as_json:
            about = {
                "seconds": d.seconds,
                "created": d.created.isoformat(),
                "source": d.source,
                "origin": d.origin,
            }
            print_json(
                {
                    "id": d.id,
                    "device": devices[d.id],
                    **frame_to_data(plain_frame(d.frame)),
                    **about,
                    "unused": fault,
                }
            )
        else:
            action = f"{d.frame}\nunused: {fault}" if fault else str(d.frame)
            when = f"{d.created.astimezone():%Y-%m-%d %H:%M}"
            rows.add_row(str(d.id), action, f"{d.seconds:.1f} s", when, d.origin or d.source)
    if not as_json:
        out.print(rows if demonstrations else "No demonstrations.")


def delete(
    profile: ProfileArgument,
    ids: Annotated[
        list[int] | None, typer.Argument(metavar="[ID]...", help="As `ownwords list` shows.")
    ] = None,
    frame: FrameOption = None,
    everything: Annotated[bool, typer.Option("--all", help="Every demonstration.")] = False,
    device: Annotated[
        str | None, typer.Option(help="Remove this device, and keep its demonstrations.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask before --frame or --all.")] = False,
) -> None:
    """Wipe demonstrations from the profile, with their recordings and all that was computed from them."""
    if [bool(ids), frame is not None, everything, device is not None].count(True) != 1:
        raise typer.BadParameter("give one of: ids, --frame, --all, --device")
    with Profile(profile, create=False) as opened:
        if device is not None:
            if device not in (names := [schema.name for schema in opened.devices()]):
                raise OwnwordsError(
                    f"there is no device {device!r} (there are: {', '.join(names) or 'none'})"
                )
            opened.remove_device(device)
            out.print(f"Removed the device {device}. Its demonstrations are kept.")
            return
        chosen = set(ids or (d.id for d in opened.demonstrations() if everything or _is_of(opened, d, frame)))
        if not chosen:
            raise OwnwordsError("there is no such demonstration")
        if not ids and not yes:
            typer.confirm(f"Delete {counted(len(chosen), 'recording')} for good?", abort=True, err=True)
        opened.delete(*chosen)
    out.print(f"Deleted {counted(len(chosen), 'demonstration')}.")


def export(
    profile: ProfileArgument, folder: Annotated[Path, typer.Argument(help="A new or empty folder.")]
) -> None:
    """Write out the recordings as they were given, added words, buttons and settings, for `learn` to read."""
    with Profile(profile, create=False) as opened:
        if not (opened.demonstrations() or opened.words()):
            raise OwnwordsError(f"{profile}: has no demonstrations to export")
        transfer.export(opened, folder, track)
    out.print(f"Exported to {folder}. To learn it elsewhere:", soft_wrap=True)
    out.print("  " + shlex.join(["ownwords", "learn", "NEW.profile", str(folder)]), soft_wrap=True)
    if (folder / transfer.UNUSED).exists():
        err.print(f"Those that fit no device are listed apart, in {transfer.UNUSED}.")
    if (folder / transfer.DAMAGED).exists():
        raise OwnwordsError(f"some recordings are damaged; {folder / transfer.DAMAGED} lists them")


def _is_of(profile: Profile, demonstration: Demonstration, frame: str | None) -> bool:
    """Whether its frame has this name, either as `list` shows it or with its device."""
    name, device = demonstration.frame.name, profile.device_of(demonstration.frame)
    return frame in (name, qualified(device or "", plain(name)))
