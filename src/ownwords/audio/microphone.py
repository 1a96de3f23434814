"""This machine's microphone, through PortAudio."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ownwords.frames import OwnwordsError

BLOCKS_A_SECOND = 25


@dataclass(frozen=True)
class Microphone:
    """An open microphone. `blocks` gives mono 16-bit PCM at the device's own `rate`, for ever."""

    name: str
    rate: int
    blocks: Iterator[bytes]


@contextmanager
def open_microphone(name: str | None = None) -> Iterator[Microphone]:
    """The default microphone, or the one whose name contains `name`."""
    try:
        import sounddevice
    except OSError:
        raise OwnwordsError(
            "a microphone needs the PortAudio library (on Debian or Ubuntu: apt install libportaudio2); "
            "without it, pipe audio in"
        ) from None
    try:
        device = sounddevice.query_devices(name, "input")
    except (ValueError, sounddevice.PortAudioError):
        found = [device["name"] for device in sounddevice.query_devices() if device["max_input_channels"]]
        choice = f"choose one of: {', '.join(found)}" if found else "plug one in, or pipe audio in"
        raise OwnwordsError(
            f"no {f'single microphone matches {name!r}' if name else 'microphone'}; {choice}"
        ) from None
    rate = round(device["default_samplerate"])
    try:
        with sounddevice.RawInputStream(rate, device=device["index"], channels=1, dtype="int16") as stream:
            yield Microphone(device["name"], rate, _blocks(stream, rate // BLOCKS_A_SECOND))
    except sounddevice.PortAudioError as error:
        raise OwnwordsError(f"cannot record from {device['name']}: {error}") from None


def _blocks(stream: Any, size: int) -> Iterator[bytes]:
    while True:
        yield bytes(stream.read(size)[0])
