"""This machine's microphone, through PortAudio."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Event, Lock

from ownwords.frames import OwnwordsError, Seconds
from ownwords.locale import msg

BLOCKS_A_SECOND = 25
LOST_AFTER: Seconds = 3.0
RETRY_EVERY: Seconds = 2.0
PORTAUDIO = Lock()
"""It must not be restarted while a sound is being played."""


@dataclass(frozen=True)
class Microphone:
    """`blocks` gives mono 32-bit floats at its own `rate`, or OwnwordsError if they stop."""

    name: str
    rate: int
    blocks: Iterator[bytes]


@contextmanager
def open_microphone(name: str | None = None, closing: Event | None = None) -> Iterator[Microphone]:
    """The default microphone, or the one whose name contains `name`."""
    try:
        import sounddevice
    except OSError:
        raise OwnwordsError(
            msg(
                "a microphone needs the PortAudio library (on Debian or Ubuntu: apt install libportaudio2); "
                "without it, pipe audio in"
            )
        ) from None
    try:
        # PortAudio lists devices only when it starts, and sounddevice has no public way to restart it.
        with PORTAUDIO:
            sounddevice._terminate()
            sounddevice._initialize()
        device = sounddevice.query_devices(name, "input")
    except (ValueError, sounddevice.PortAudioError):
        found = [device["name"] for device in sounddevice.query_devices() if device["max_input_channels"]]
        fault = msg("no single microphone matches {name}", name=repr(name)) if name else msg("no microphone")
        choice = msg("choose one of: {names}", names=", ".join(found))
        advice = choice if found else msg("plug one in, or pipe audio in")
        raise OwnwordsError(msg("{first}; {second}", first=fault, second=advice)) from None
    rate = round(device["default_samplerate"])
    arrived: SimpleQueue[bytes] = SimpleQueue()
    try:
        with sounddevice.RawInputStream(
            rate,
            rate // BLOCKS_A_SECOND,
            device["index"],
            channels=1,
            dtype="float32",
            callback=lambda block, *_: arrived.put(bytes(block)),
        ):
            yield Microphone(device["name"], rate, _blocks(arrived, device["name"], closing))
    except sounddevice.PortAudioError as error:
        raise OwnwordsError(
            msg("cannot record from {name}: {cause}", name=device["name"], cause=str(error))
        ) from None


def keep_open(
    name: str | None, use: Callable[[Microphone], None], report: Callable[[str | None], None], closing: Event
) -> None:
    """`use` the microphone, and again whenever it comes back. `report` is told why not, and then None.

    It is told each cause once, because it may halt a movement that another microphone is there to stop.
    """
    fault = None
    while not closing.is_set():
        try:
            with open_microphone(name, closing) as microphone:
                report(fault := None)
                use(microphone)
            return
        except OwnwordsError as error:
            if str(error) != fault:
                report(fault := str(error))
            closing.wait(RETRY_EVERY)


def _blocks(arrived: SimpleQueue[bytes], name: str, closing: Event | None) -> Iterator[bytes]:
    while not (closing and closing.is_set()):
        try:
            yield arrived.get(timeout=LOST_AFTER)
        except Empty:
            raise OwnwordsError(msg("no sound comes from {name}; it may be unplugged", name=name)) from None
