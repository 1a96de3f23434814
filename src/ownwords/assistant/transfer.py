"""Demonstrations into a profile from a manifest, and out of it as one."""

import io
import json
import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial, reduce
from pathlib import Path, PureWindowsPath
from typing import Any

import yaml

from ownwords.assistant.manifest import Entry, read_manifest
from ownwords.assistant.progress import Progress, quietly
from ownwords.audio.files import audio_suffix, decode_audio
from ownwords.decision import PAIRED
from ownwords.frames import SAMPLE_RATE, Frame, OwnwordsError, Samples, Schema
from ownwords.frames.documents import frame_to_data, schema_to_data
from ownwords.frames.naming import (
    find_frame,
    namesakes,
    plain,
    plain_frame,
    plain_schema,
    qualified,
    with_device,
)
from ownwords.locale import msg
from ownwords.profile import Demonstration, NewDemonstration, Profile
from ownwords.profile.database import StorageError

MANIFEST = "demonstrations.jsonl"
UNUSED = "unused.jsonl"
"""Lists the demonstrations that fit none of the profile's devices, which `learn` would refuse."""
DAMAGED = "damaged.txt"
LISTED_FAULTS = 10


@dataclass(frozen=True)
class Imported:
    """How many were `added`, were `known` already, or were `skipped` as no command.

    `relabelled` are added demonstrations whose recording is also stored with another action. `lacking`
    names the buttons that an export held only the name of.
    """

    added: int
    known: int
    skipped: int = 0
    relabelled: tuple[int, ...] = ()
    lacking: tuple[str, ...] = ()


@dataclass(frozen=True)
class Batch:
    """A manifest of which every line and recording has been checked, and nothing is stored yet.

    Its frames are all qualified by their device, because the profile has yet to name them.
    """

    devices: tuple[Schema, ...]
    demonstrations: tuple[NewDemonstration, ...]
    skipped: int

    def store(self, profile: Profile) -> Imported:
        """All or nothing."""
        with profile.transaction():
            for device in self.devices:
                profile.add_device(device)
            name = cache(partial(find_frame, profile.devices()))
            named = (
                replace(d, frame=name(d.frame), candidates=tuple(map(name, d.candidates)))
                for d in self.demonstrations
            )
            added = [stored for stored, new in map(profile.add, named) if new]
            first: dict[str, int] = {}
            for stored in profile.demonstrations():
                first.setdefault(stored.digest, stored.id)
        relabelled = tuple(stored.id for stored in added if first[stored.digest] != stored.id)
        return Imported(len(added), len(self.demonstrations) - len(added), self.skipped, relabelled)


def check_sound(samples: Samples) -> None:
    """However faint or unlike speech a recording is, it may be someone's word. Only a flat line cannot be."""
    if samples.min() == samples.max():
        raise OwnwordsError(msg("the recording is completely silent; check the microphone"))


def read_batch(
    manifest: Path | str, devices: Sequence[Schema], stored: Sequence[Schema], progress: Progress = quietly
) -> Batch:
    """Check a manifest against the `stored` devices and the new `devices`. One error lists all its faults."""
    if not devices and not stored:
        raise OwnwordsError("the profile has no device yet; give a device file (--device)")
    known, given = reduce(with_device, devices, list(stored)), [device.name for device in devices]
    schema, owners = Schema.merge(known), {name: d.name for d in known for name in d.frames}

    def checked(frame: Frame, preferred: Collection[str], place: str) -> tuple[Frame, str]:
        if fault := schema.fault(frame := find_frame(known, frame, preferred)):
            raise OwnwordsError(place + fault)
        return replace(frame, name=qualified(owners[frame.name], plain(frame.name))), owners[frame.name]

    entries = read_manifest(manifest, labelled=True, devices=known)
    demonstrations, faults = [], []
    for entry in progress(entries, "Checking recordings"):
        try:
            if entry.frame is not None:
                # A frame that several devices have is that of the one given with the manifest.
                frame, device = checked(entry.frame, given, "")
                listed = enumerate(entry.candidates or (), 1)
                candidates = tuple(checked(c, [device], f"candidate {n}: ")[0] for n, c in listed)
                demonstrations.append(demonstration_of(entry, frame, candidates))
        except OwnwordsError as error:
            faults.append(f"{entry.place}: {error}")
        if len(faults) > LISTED_FAULTS:
            faults[-1] = "and more"
            break
    if faults:
        raise OwnwordsError("\n".join(faults))
    return Batch(tuple(devices), tuple(demonstrations), len(entries) - len(demonstrations))


def demonstration_of(entry: Entry, frame: Frame, candidates: tuple[Frame, ...]) -> NewDemonstration:
    audio = entry.recording()
    check_sound(samples := decode_audio(audio, str(entry.audio)))
    origin = PureWindowsPath(entry.name).name.encode(errors="replace").decode()
    source = PAIRED if entry.data.get("source") == PAIRED else "import"  # an export confirms nothing
    return NewDemonstration(audio, len(samples) / SAMPLE_RATE, frame, candidates, source, origin)


def export(profile: Profile, folder: Path | str, progress: Progress = quietly) -> Path:
    """Write into a new or empty folder, and give the manifest's path. `archive` reads it all back."""
    folder = Path(folder)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise OwnwordsError(f"{folder}: not empty; export to a new folder")
        (folder / "audio").mkdir(mode=0o700)
        for name, data in _files(profile, progress):
            (folder / name).touch(0o600)
            (folder / name).write_bytes(data)
    except OSError as error:
        raise OwnwordsError(f"{folder}: cannot export there ({error.strerror})") from None
    return folder / MANIFEST


def export_zip(profile: Profile) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in _files(profile, quietly):
            archive.writestr(name, data)
    return file.getvalue()


def _files(profile: Profile, progress: Progress) -> Iterator[tuple[str, bytes]]:
    """Each file's name and contents. Names are made of numbers, never of what users wrote."""
    from ownwords.assistant import extras  # slow to import

    devices, demonstrations = profile.devices(), profile.demonstrations()
    schema = Schema.merge(devices)

    def written(frame: Frame) -> dict[str, Any]:
        """A name that several devices have is qualified."""
        owner, own = profile.device_of(frame), plain_frame(frame)
        if owner is not None and namesakes(devices, own.name).keys() - {owner}:
            own = replace(own, name=qualified(owner, own.name))
        return frame_to_data(own)

    lists: dict[str, list[str]] = defaultdict(list, {MANIFEST: []})
    for demonstration in progress(demonstrations, "Exporting"):
        try:
            audio = profile.recording(demonstration.id)
        except StorageError as error:
            lists[DAMAGED].append(f"demonstration {demonstration.id} ({demonstration.frame}): {error}")
            continue
        yield (name := f"audio/{demonstration.id:05}{audio_suffix(audio)}"), audio
        if name.endswith(".damaged"):
            lists[DAMAGED].append(f"demonstration {demonstration.id} ({demonstration.frame}): {name}")
        else:
            line = _line(name, demonstration, schema, written)
            if unused := schema.fault(demonstration.frame):
                line["device"] = profile.device_of(demonstration.frame)
            lists[UNUSED if unused else MANIFEST].append(json.dumps(line, ensure_ascii=False))
    try:
        yield from extras.files(profile)
    except StorageError as error:
        lists[DAMAGED].append(f"added words, buttons and settings: {error}")
    needed = {frame.name for d in demonstrations for frame in (d.frame, *d.candidates)}
    devices = [device for device in devices if needed & device.frames.keys()]
    for number, device in enumerate(devices, 1):
        text = yaml.safe_dump(
            schema_to_data(plain_schema(device)), allow_unicode=True, sort_keys=False, default_flow_style=None
        )
        yield f"device{f'-{number}' if len(devices) > 1 else ''}.yaml", text.encode()
    for name, lines in lists.items():
        yield name, "".join(f"{line}\n" for line in lines).encode(errors="backslashreplace")


def _line(
    name: str, demonstration: Demonstration, schema: Schema, written: Callable[[Frame], dict[str, Any]]
) -> dict[str, Any]:
    line = {"audio": name, **written(demonstration.frame)}
    if candidates := [written(c) for c in demonstration.candidates if schema.fault(c) is None]:
        line["candidates"] = candidates
    return line | {
        "source": demonstration.source,
        "origin": demonstration.origin,
        "created": str(demonstration.created),
    }
