"""From a decided command to a key in a real X window, and from the end of "stop" to a pointer at rest.

The stop is synthetic English, fed in real time.
"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.harness import Bench, Row
from ownwords.assistant import Assistant
from ownwords.assistant.live import AudioFormat, Listener, Session
from ownwords.devices.computer import Computer
from ownwords.frames import SAMPLE_RATE, Frame, Samples

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.programs import Screen, x_screen
from support.speech import noise, silence, takes

KEYS, STOPS = 100, 6
BLOCK = SAMPLE_RATE // 50


def key_delay(session: Session, screen: Screen) -> float:
    screen.reset()
    began = time.perf_counter()
    session.act(Frame("press_key", {"key": "enter"}), teach=False, wait=False)
    while not screen.events:
        time.sleep(0.0002)
    delay = time.perf_counter() - began
    session.settle()
    return delay


def stop_delay(session: Session, listener: Listener, screen: Screen, word: Samples) -> float:
    screen.reset()
    session.act(Frame("pointer_right"), teach=False)
    word = word[: np.flatnonzero(np.abs(word) > np.abs(word).max() / 100)[-1]]
    sound = np.concatenate([silence(1), word, silence(1.5)])
    sound += noise(len(sound) / SAMPLE_RATE, 0.0005)
    began = moved = time.perf_counter()
    place = screen.pointer
    for end in range(BLOCK, len(sound), BLOCK):
        time.sleep(max(0, began + end / SAMPLE_RATE - time.perf_counter()))
        listener.feed(sound[end - BLOCK : end].tobytes())
        if place != (place := screen.pointer):
            moved = time.perf_counter()
    return moved - (began + 1 + len(word) / SAMPLE_RATE)


def run(_: Bench) -> Iterator[Row]:
    with (
        x_screen() as screen,
        Assistant(None, background=True) as assistant,
        Session(assistant, [Computer()]) as session,
    ):
        session.warm()
        keys = [key_delay(session, screen) for _ in range(KEYS + 1)][1:]
        listener = session.listen(AudioFormat(encoding="f32"))
        stops = [stop_delay(session, listener, screen, word) for word in takes("stop", STOPS)]
    yield Row("decided command to key press, median", 1000 * median(keys), "ms", at_most=20)
    yield Row("decided command to key press, slowest", 1000 * max(keys), "ms")
    yield Row("end of “stop” to a pointer at rest, median", median(stops), "s", at_most=0.3)
    yield Row("end of “stop” to a pointer at rest, slowest", max(stops), "s")
