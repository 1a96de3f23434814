"""`ownwords listen`: the live app without a page, for other programs to read."""

import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from io import FileIO
from itertools import chain, takewhile
from pathlib import Path
from queue import SimpleQueue
from threading import Event as Flag
from typing import Annotated, NamedTuple

import typer

from ownwords.assistant import Assistant
from ownwords.assistant.live import AudioFormat, Event, Listener, Session
from ownwords.assistant.live.loudspeaker import speaking
from ownwords.assistant.live.publishing import PAGE_EVENTS, publishing
from ownwords.audio.microphone import Microphone, keep_open, open_microphone
from ownwords.audio.stream import stream_audio
from ownwords.cli.console import err, print_json
from ownwords.cli.devices import GRAMMAR_DEVICE, ComputerOption, DeviceOption, HouseOption, profile_devices
from ownwords.cli.options import (
    CautionOption,
    GrammarOption,
    LanguageOption,
    LogOption,
    MicrophoneOption,
    ModelOption,
    ProfileOption,
    PublishOption,
)
from ownwords.cli.replay import open_log
from ownwords.cli.signals import ending_tidily
from ownwords.frames import OwnwordsError, Seconds
from ownwords.profile import Profile, default_profile_path

RAW_BLOCK_BYTES = 2**16
READ_AHEAD: Seconds = 10
"""How far reading a file may get ahead of listening to it."""
ENDLESS_INPUT = "arecord ends a WAV stream at 2 GiB. Raw audio has no limit: use its -t raw, and --rate."
SHORTEST_TO_FILL: Seconds = 2**31 / (96_000 * 2 * 4)
"""How soon a stream can reach that size, in 32-bit stereo at 96 kHz."""


class _Source(NamedTuple):
    name: str
    audio: AudioFormat
    blocks: Iterator[bytes]
    piped: bool


def listen(
    audio: Annotated[
        Path | None, typer.Argument(help="An audio file, or - for standard input. Default: the microphone.")
    ] = None,
    profile: ProfileOption = None,
    grammar: GrammarOption = None,
    microphone: MicrophoneOption = None,
    rate: Annotated[
        int | None, typer.Option(help="AUDIO is raw PCM with this many samples a second.")
    ] = None,
    channels: Annotated[int, typer.Option(help="Channels of raw PCM.")] = 1,
    encoding: Annotated[str, typer.Option(help="Samples of raw PCM: u8, s16, s32 or f32.")] = "s16",
    all_events: Annotated[bool, typer.Option("--all", help="Also print levels, states and views.")] = False,
    house: HouseOption = None,
    device: DeviceOption = None,
    computer: ComputerOption = False,
    speak: Annotated[
        bool | None, typer.Option(help="Speak questions and replies. Default: only with the microphone.")
    ] = None,
    publish: PublishOption = None,
    language: LanguageOption = None,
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
    aloud = audio is None if speak is None else speak
    with ending_tidily(), ExitStack() as stack:
        if audio is None:
            with open_microphone(microphone) as opened:  # a wrong name is refused before models are loaded
                source, name = None, opened.name
        else:
            name = (source := _open(stack, audio, raw)).name
        store = stack.enter_context(Profile(profile or default_profile_path(), create=profile is None))
        assistant = stack.enter_context(Assistant(store, grammar=grammar, model=model, background=True))
        stack.callback(assistant.remove_device, GRAMMAR_DEVICE)
        journal, sound = stack.enter_context(open_log(log)), _Input()
        outlets = [stack.enter_context(publishing(publish))] if publish else []
        if aloud:  # it outlasts the session, which may have something to say as it closes
            voice = speaking(store, sound.playing, lambda fault: session.report_loudspeaker(fault))
            outlets.append(stack.enter_context(voice))
        devices = profile_devices(assistant, house, device, computer)
        session: Session = stack.enter_context(
            Session(assistant, devices, log=journal, aloud=aloud, language=language)
        )
        if caution is not None:
            session.configure(caution=caution)
        session.warm()
        err.print(f"Listening to {name}")
        for outlet in outlets:
            session.subscribe(outlet)
        with _printing(session, hidden=frozenset() if all_events else PAGE_EVENTS) as unread:
            if source is None:
                keep_open(microphone, partial(sound.record, session), session.report_microphone, unread)
            else:
                heard = sound.read(session, source, takewhile(lambda _: not unread.is_set(), source.blocks))
                err.print(f"The end of {name} has been reached, so listening stops.", soft_wrap=True)
                if source.piped and raw is None and heard > SHORTEST_TO_FILL:
                    err.print(ENDLESS_INPUT, soft_wrap=True)


def _open(stack: ExitStack, audio: Path, raw: AudioFormat | None) -> _Source:
    stdin = audio == Path("-")
    name = "standard input" if stdin else str(audio)
    # Unbuffered, so that a read gives what has arrived and does not wait for more.
    file = stack.enter_context(FileIO(sys.stdin.fileno() if stdin else audio, closefd=not stdin))
    piped = not file.seekable()
    if raw is not None:
        return _Source(name, raw, iter(partial(file.read, RAW_BLOCK_BYTES), b""), piped=piped)
    blocks = (samples.tobytes() for samples in stream_audio(file, name))
    first = next(blocks)  # what is not audio is refused before the models are loaded
    return _Source(name, AudioFormat(encoding="f32"), chain([first], blocks), piped=piped)


@contextmanager
def _printing(session: Session, hidden: frozenset[str]) -> Iterator[Flag]:
    """The flag is set once nobody reads what is printed."""
    events: SimpleQueue[Event | None] = SimpleQueue()

    def show() -> None:
        while event := events.get():
            if event["type"] not in hidden:
                print_json(event)

    with ThreadPoolExecutor(1) as pool:
        showing, unread = pool.submit(show), Flag()
        showing.add_done_callback(lambda _: unread.set())
        try:
            session.subscribe(events.put)
            yield unread
        finally:
            events.put(None)
        showing.result()


class _Input:
    """Feeds the session, one stream at a time."""

    _listener: Listener | None = None

    def playing(self, playing: bool, text: str | None) -> None:
        if self._listener:
            self._listener.playing(playing, text)

    def record(self, session: Session, microphone: Microphone) -> None:
        self._listener = session.listen(AudioFormat(microphone.rate, encoding="f32"), hands_free=True)
        with closing(self._listener) as listener:
            for block in microphone.blocks:
                listener.feed(block)

    def read(self, session: Session, source: _Source, blocks: Iterator[bytes]) -> Seconds:
        """How much there was. Audio that can wait is never dropped, however fast it comes."""
        listener = session.listen(source.audio, hands_free=True, recorded=True, piped=source.piped)
        self._listener = listener if source.piped else None
        fed = heard = 0.0
        for block in blocks:
            listener.feed(block)
            fed += len(block) / source.audio.bytes_a_second
            if fed > heard + READ_AHEAD:
                listener.wait()
                heard = fed
        listener.flush()
        session.wait()
        return fed
