"""This machine's microphone, through PortAudio."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from threading import Event

from ownwords.frames import OwnwordsError, Seconds

BLOCKS_A_SECOND = 25
LOST_AFTER: Seconds = 3.0
RETRY_EVERY: Seconds = 2.0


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
            "a microphone needs the PortAudio library (on Debian or Ubuntu: apt install libportaudio2); "
            "without it, pipe audio in"
        ) from None
    try:
        # PortAudio lists devices only when it starts, and sounddevice has no public way to restart it.
        sounddevice._terminate()
        sounddevice._initialize()
        device = sounddevice.query_devices(name, "input")
    except (ValueError, sounddevice.PortAudioError):
        found = [device["name"] for device in sounddevice.query_devices() if device["max_input_channels"]]
        choice = f"choose one of: {', '.join(found)}" if found else "plug one in, or pipe audio in"
        raise OwnwordsError(
            f"no {f'single microphone matches {name!r}' if name else 'microphone'}; {choice}"
        ) from None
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
        raise OwnwordsError(f"cannot record from {device['name']}: {error}") from None


def keep_open(
    name: str | None, use: Callable[[Microphone], None], report: Callable[[str | None], None], closing: Event
) -> None:
    """`use` the microphone, and again whenever it comes back. `report` is told why not, and then None."""
    while not closing.is_set():
        try:
            with open_microphone(name, closing) as microphone:
                report(None)
                use(microphone)
            return
        except OwnwordsError as error:
            report(str(error))
            closing.wait(RETRY_EVERY)


def _blocks(arrived: SimpleQueue[bytes], name: str, closing: Event | None) -> Iterator[bytes]:
    while not (closing and closing.is_set()):
        try:
            yield arrived.get(timeout=LOST_AFTER)
        except Empty:
            raise OwnwordsError(f"no sound comes from {name}; it may be unplugged") from None
