"""A program that records or plays through PortAudio, as mono 32-bit floats on standard output or input.

PortAudio can hang for good when a device goes away, and it lists devices only when it starts. So each use
gets a process of its own, which can be killed. It imports nothing of ours, to start quickly.
"""

import json
import os
import signal
import sys
from queue import SimpleQueue
from typing import Any

COMMAND = (sys.executable, "-P", __file__)
BLOCKS_A_SECOND = 25
SAMPLE_BYTES = 4
LOST_AFTER = 3.0
"""Seconds with no block, after which recording ends."""


def _record(name: str | None = None) -> None:
    """A line of JSON comes first, with the microphone's `name` and `rate` or else what is `missing`."""
    try:
        import sounddevice
    except OSError:
        return _tell(missing="library")
    try:
        device = sounddevice.query_devices(name, "input")
    except ValueError, sounddevice.PortAudioError:
        found = [each["name"] for each in sounddevice.query_devices() if each["max_input_channels"]]
        return _tell(missing="microphone", found=found)
    rate, arrived = round(device["default_samplerate"]), SimpleQueue[bytes]()
    try:
        stream = sounddevice.RawInputStream(
            rate,
            rate // BLOCKS_A_SECOND,
            device["index"],
            channels=1,
            dtype="float32",
            callback=lambda block, *_: arrived.put(bytes(block)),
        )
        stream.start()
    except sounddevice.PortAudioError as error:
        return _tell(missing="stream", name=device["name"], cause=str(error))
    _tell(name=device["name"], rate=rate)
    while True:
        _write(arrived.get(timeout=LOST_AFTER))


def _play(rate: str) -> None:
    import sounddevice

    with sounddevice.RawOutputStream(int(rate), channels=1, dtype="float32") as stream:
        stream.write(sys.stdin.buffer.read())


def _tell(**facts: Any) -> None:
    _write(f"{json.dumps(facts)}\n".encode())


def _write(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    for ending in (signal.SIGINT, signal.SIGTERM):  # those are for the parent, which then ends this
        signal.signal(ending, signal.SIG_IGN)
    try:
        (_record if sys.argv[1] == "record" else _play)(*sys.argv[2:])
    except Exception:
        os._exit(1)  # without closing the stream, which is what may hang
