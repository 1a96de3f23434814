"""A whole export, as a zip file or a folder, into a profile in one step."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ownwords.assistant.extras import Extras
from ownwords.assistant.manifest import Entry, read_manifest
from ownwords.assistant.progress import Progress, quietly
from ownwords.assistant.transfer import MANIFEST, UNUSED, Batch, Imported, demonstration_of, read_batch
from ownwords.frames import Frame, OwnwordsError, Schema
from ownwords.frames.documents import read_schema
from ownwords.frames.naming import plain, plain_schema
from ownwords.locale import msg
from ownwords.profile import NewDemonstration, Profile

LARGEST_MEGABYTES, MOST_FILES = 1000, 100_000
TOO_LARGE = msg("An export can have at most {limit} MB.", limit=LARGEST_MEGABYTES)
_NO_EXPORT = msg("That is not an export from ownwords, or it is damaged.")


@dataclass(frozen=True)
class Export:
    """Read, but not yet stored. `unused` demonstrations fit no device now, and have the name of theirs."""

    folder: Path
    batch: Batch
    unused: tuple[tuple[str, NewDemonstration], ...]
    extras: Extras

    def store(self, profile: Profile) -> Imported:
        """All or nothing. A device that the profile has stays as it is, since it may be running."""
        with profile.transaction():
            before = {device.name: plain_schema(device) for device in profile.devices()}
            after = {device.name: device for device in self.batch.devices} | before

            def named(device: str, frame: Frame) -> Frame:
                """By a name that is kept for this device, so that no other gets its words."""
                profile.add_device(Schema(device, {}, {plain(frame.name): {}}))
                return replace(frame, name=profile.frame_names(device)[plain(frame.name)])

            imported = self.batch.store(profile)
            new = [profile.add(replace(d, frame=named(device, d.frame)))[1] for device, d in self.unused]
            lacking = self.extras.store(profile, self.folder, named)
            for name in [device.name for device in profile.devices()]:
                profile.add_device(after[name]) if name in after else profile.remove_device(name)
        added, known = imported.added + sum(new), imported.known + new.count(False)
        return replace(imported, added=added, known=known, lacking=lacking)


def is_export(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


@contextmanager
def opened(path: Path, progress: Progress = quietly) -> Iterator[Export]:
    if path.is_dir():
        yield _read(path, progress)
        return
    with TemporaryDirectory(prefix="ownwords-") as folder:
        try:
            with zipfile.ZipFile(path) as archive:
                members = archive.infolist()
                if len(members) > MOST_FILES or sum(m.file_size for m in members) > LARGEST_MEGABYTES * 10**6:
                    raise OwnwordsError(TOO_LARGE)
                archive.extractall(folder)
        except zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError:
            raise OwnwordsError(_NO_EXPORT) from None
        yield _read(Path(folder), progress)


def _read(root: Path, progress: Progress) -> Export:
    """Someone who zips an exported folder puts that folder inside the zip."""
    found = [*root.glob(MANIFEST)] or [*root.glob(f"*/{MANIFEST}")]
    if len(found) != 1:
        raise OwnwordsError(_NO_EXPORT)
    folder = found[0].parent
    devices = [read_schema(path) for path in sorted(folder.glob("device*.yaml"))]
    empty = Batch(tuple(devices), (), 0)
    batch = read_batch(folder / MANIFEST, devices, [], progress) if _entries(folder / MANIFEST) else empty
    unused = tuple(
        (str(entry.data["device"]), demonstration_of(entry, entry.frame, ()))
        for entry in _entries(folder / UNUSED)
        if entry.frame and entry.data.get("device")
    )
    return Export(folder, batch, unused, Extras.read(folder))


def _entries(manifest: Path) -> list[Entry]:
    """An export may come from a tablet, which must not get at this computer's other recordings."""
    entries = read_manifest(manifest, labelled=True) if manifest.exists() and manifest.stat().st_size else []
    if not all(entry.audio.resolve().is_relative_to(manifest.parent.resolve()) for entry in entries):
        raise OwnwordsError(_NO_EXPORT)
    return entries
