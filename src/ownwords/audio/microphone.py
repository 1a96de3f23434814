"""This machine's microphone."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from subprocess import DEVNULL, PIPE, Popen
from threading import Event, Timer
from typing import IO, Any, cast

from ownwords.audio import portaudio
from ownwords.frames import OwnwordsError, Seconds
from ownwords.locale import msg

OPENS_WITHIN: Seconds = 30.0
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
    command = [*portaudio.COMMAND, "record", *([name] if name else [])]
    with Popen(command, stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL) as recorder:
        sound, watchdog = cast(IO[bytes], recorder.stdout), Timer(OPENS_WITHIN, recorder.kill)
        try:
            watchdog.start()
            told = json.loads(sound.readline() or "{}")
            watchdog.cancel()
            if "rate" not in told:
                raise OwnwordsError(_why_not(name, told))
            yield Microphone(told["name"], told["rate"], _blocks(sound, told["name"], told["rate"], closing))
        finally:
            watchdog.cancel()
            recorder.kill()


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


def _why_not(name: str | None, told: dict[str, Any]) -> str:
    if told.get("missing") == "library":
        return msg(
            "a microphone needs the PortAudio library (on Debian or Ubuntu: apt install libportaudio2); "
            "without it, pipe audio in"
        )
    if told.get("missing") == "stream":
        return msg("cannot record from {name}: {cause}", name=told["name"], cause=told["cause"])
    fault = msg("no single microphone matches {name}", name=repr(name)) if name else msg("no microphone")
    choice = msg("choose one of: {names}", names=", ".join(found := told.get("found", ())))
    advice = choice if found else msg("plug one in, or pipe audio in")
    return msg("{first}; {second}", first=fault, second=advice)


def _blocks(sound: IO[bytes], name: str, rate: int, closing: Event | None) -> Iterator[bytes]:
    size = rate // portaudio.BLOCKS_A_SECOND * portaudio.SAMPLE_BYTES
    while not (closing and closing.is_set()):
        if len(block := sound.read(size)) < size:
            raise OwnwordsError(msg("no sound comes from {name}; it may be unplugged", name=name))
        yield block
