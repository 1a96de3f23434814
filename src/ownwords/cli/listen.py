"""`ownwords listen`: the live app without a page, for other programs to read."""

import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from io import FileIO
from itertools import chain, takewhile
from pathlib import Path
from queue import SimpleQueue
from typing import Annotated, NamedTuple

import typer

from ownwords.assistant import Assistant
from ownwords.assistant.live import AudioFormat, Event, Session
from ownwords.audio.microphone import open_microphone
from ownwords.audio.stream import stream_audio
from ownwords.cli.console import err, print_json
from ownwords.cli.devices import DeviceOption, HouseOption, built_in_devices, own_devices
from ownwords.cli.options import CautionOption, GrammarOption, LogOption, ModelOption, ProfileOption
from ownwords.cli.replay import open_log
from ownwords.devices.controls import Controls
from ownwords.devices.device import Device, Outcome
from ownwords.devices.house.frames import DO
from ownwords.frames import Frame, OwnwordsError, Schema, Seconds
from ownwords.frames.naming import plain, plain_schema
from ownwords.profile import Profile, default_profile_path

RAW_BLOCK_BYTES = 2**16
READ_AHEAD: Seconds = 10
"""How far reading a file may get ahead of listening to it."""
GRAMMAR_DEVICE = "--grammar"
PAGE_EVENTS = {"level", "state", "device", "settings", "undoable", "learning", "acting"}
"""Left out unless asked for: they are many, and say nothing about commands."""


class _Source(NamedTuple):
    name: str
    audio: AudioFormat
    blocks: Iterator[bytes]
    can_wait: bool
    piped: bool = False


class _Reported(Device):
    """Frames that nothing here can do. Whoever reads the `acted` events does them."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema

    def perform(self, frame: Frame) -> Outcome:
        return Outcome(self.describe(frame))


def listen(
    audio: Annotated[
        Path | None, typer.Argument(help="An audio file, or - for standard input. Default: the microphone.")
    ] = None,
    profile: ProfileOption = None,
    grammar: GrammarOption = None,
    microphone: Annotated[str | None, typer.Option(help="Part of the name of the microphone to use.")] = None,
    rate: Annotated[
        int | None, typer.Option(help="AUDIO is raw PCM with this many samples a second.")
    ] = None,
    channels: Annotated[int, typer.Option(help="Channels of raw PCM.")] = 1,
    encoding: Annotated[str, typer.Option(help="Samples of raw PCM: u8, s16, s32 or f32.")] = "s16",
    all_events: Annotated[bool, typer.Option("--all", help="Also print levels, states and views.")] = False,
    house: HouseOption = None,
    device: DeviceOption = None,
    caution: CautionOption = None,
    model: ModelOption = None,
    log: LogOption = None,
) -> None:
    """Listen to a microphone or to piped audio, and print what happens as JSON, one event a line."""
    if audio is not None and microphone is not None:
        raise OwnwordsError("give AUDIO or --microphone, not both")
    if (rate is None and (channels, encoding) != (1, "s16")) or (rate is not None and audio is None):
        raise OwnwordsError(
            "--rate, --channels and --encoding describe raw PCM: give AUDIO and --rate with them"
        )
    raw = None if rate is None else AudioFormat(rate, channels, encoding)
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        source = _open(stack, audio, microphone, raw)
        store = stack.enter_context(Profile(profile or default_profile_path(), create=profile is None))
        assistant = stack.enter_context(Assistant(store, grammar=grammar, model=model, background=True))
        stack.callback(assistant.remove_device, GRAMMAR_DEVICE)
        journal = stack.enter_context(open_log(log))
        session = stack.enter_context(Session(assistant, _devices(assistant, house, device), log=journal))
        if caution is not None:
            session.configure(caution=caution)
        session.warm()
        err.print(f"Listening to {source.name}")
        _print_events(session, source, hidden=set() if all_events else PAGE_EVENTS)


def _open(stack: ExitStack, audio: Path | None, microphone: str | None, raw: AudioFormat | None) -> _Source:
    if audio is None:
        opened = stack.enter_context(open_microphone(microphone))
        return _Source(opened.name, AudioFormat(opened.rate), opened.blocks, can_wait=False)
    stdin = audio == Path("-")
    name = "standard input" if stdin else str(audio)
    # Unbuffered, so that a read gives what has arrived and does not wait for more.
    file = stack.enter_context(FileIO(sys.stdin.fileno() if stdin else audio, closefd=not stdin))
    piped = not file.seekable()
    if raw is not None:
        return _Source(name, raw, iter(partial(file.read, RAW_BLOCK_BYTES), b""), can_wait=True, piped=piped)
    blocks = (samples.tobytes() for samples in stream_audio(file, name))
    first = next(blocks)  # what is not audio is refused before the models are loaded
    return _Source(name, AudioFormat(encoding="f32"), chain([first], blocks), can_wait=True, piped=piped)


def _devices(assistant: Assistant, house: Path | None, names: list[str] | None) -> list[Device]:
    """The app's own devices join in if the profile has used them, or if there is nothing else."""
    profile = assistant.profile
    assistant.remove_device(GRAMMAR_DEVICE)
    stored = {schema.name: schema for schema in profile.devices() if schema.name != Controls.schema.name}
    built_in, devices = built_in_devices(profile, house), own_devices(profile, names)
    used = all(device.schema.name in stored for device in built_in)
    if used or house or not (stored or devices or assistant.grammar):
        devices = built_in + devices
    running = {device.schema.name for device in devices}
    # The pretend house stays in the profile when a real home takes its place.
    idle = [s for name, s in stored.items() if name not in running and not (used and DO in s.frames)]
    devices += [_Reported(plain_schema(schema)) for schema in idle]
    known = {frame for device in devices for frame in device.schema.frames}
    if assistant.grammar and (written := [n for n in map(plain, assistant.grammar.frames) if n not in known]):
        devices.append(_Reported(Schema(GRAMMAR_DEVICE, {}, {name: {} for name in written})))
    return devices


def _print_events(session: Session, source: _Source, hidden: set[str]) -> None:
    events: SimpleQueue[Event | None] = SimpleQueue()

    def show() -> None:
        while event := events.get():
            if event["type"] not in hidden:
                print_json(event)

    with ThreadPoolExecutor(1) as pool:
        showing = pool.submit(show)
        try:
            session.subscribe(events.put)
            _feed(session, source, takewhile(lambda _: not showing.done(), source.blocks))
        finally:
            events.put(None)
        showing.result()


def _feed(session: Session, source: _Source, blocks: Iterator[bytes]) -> None:
    """Audio that can wait is never dropped, however fast it comes."""
    listener = session.listen(source.audio, hands_free=True, recorded=source.can_wait, piped=source.piped)
    ahead = 0
    for block in blocks:
        listener.feed(block)
        ahead += len(block)
        if source.can_wait and ahead > READ_AHEAD * source.audio.bytes_a_second:
            listener.wait()
            ahead = 0
    listener.flush()
    session.wait()
