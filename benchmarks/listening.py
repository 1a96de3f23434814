"""Listening all day: what silence costs, and what an hour of talk and kitchen noise sets off.

The session has the built-in devices with their grammars, and has been taught a Patience player's moves and
one-word buttons. Audio is fed faster than real time, and the session's clock follows the audio.
`python -m benchmarks.listening CORPORA MINUTES` runs a shorter stream.
"""

import gc
import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from benchmarks.harness import Bench, Row
from ownwords.assistant import Assistant
from ownwords.assistant.live import AudioFormat, Event, Session
from ownwords.audio import read_audio
from ownwords.cli.devices import built_in_devices
from ownwords.devices.buttons import Buttons
from ownwords.frames import SAMPLE_RATE, Samples

MINUTES = 60
SILENT_SECONDS = 10
MOVES = 100
BUTTONS = 10
TALK_OVER_KITCHEN_DB = 15


class Room:
    """A taught session, and the events that it has sent."""

    def __init__(self, bench: Bench) -> None:
        self.now = 0.0
        self.counts: Counter[str] = Counter()
        self.assistant = Assistant(bench.scratch / "listening.profile", background=True)
        devices = built_in_devices(self.assistant.profile, None)
        self.session = Session(self.assistant, devices, clock=lambda: self.now)
        self._teach(bench)
        self.session.warm()
        self.session.subscribe(self._count)

    def close(self) -> None:
        self.session.close()
        self.assistant.close()

    def _teach(self, bench: Bench) -> None:
        for entry in bench.entries("patience-1", "train")[:MOVES]:
            assert entry.frame is not None
            self.assistant.demonstrate(entry.audio, entry.frame, entry.candidates or ())
        words = bench.entries("words-mandarin-1", "train")
        for number, word in enumerate(list(dict.fromkeys(entry.frame for entry in words))[:BUTTONS]):
            with self.session.device("my-buttons") as buttons:
                assert isinstance(buttons, Buttons)
                button = buttons.add(f"Call nurse {number + 1}", phrase="Please come")
            for entry in words:
                if entry.frame == word:
                    self.assistant.demonstrate(entry.audio, button.frame)
        self.assistant.relearn()
        self.session.wait()

    def _count(self, event: Event) -> None:
        self.counts[event["type"]] += 1
        if event["type"] == "asleep" and event["asleep"]:
            self.counts["slept"] += 1


def minutes_of_noise(bench: Bench) -> Iterator[Samples]:
    """In turn: a minute of talk, one of talk over the kitchen, and one of the kitchen alone.

    The talk is `chatter`, shuffled, with the pauses of running speech and now and then a long one.
    """
    random, minute = np.random.default_rng(0), 60 * SAMPLE_RATE
    clips = [entry.audio for entry in bench.entries("chatter", "test")]
    kitchen = read_audio(bench.corpora / "coffee" / "kitchen.flac", max_seconds=600)
    kitchen = kitchen * (0.05 * 10 ** (-TALK_OVER_KITCHEN_DB / 20) / kitchen.std())
    coming = cycle(random.permutation(len(clips)))
    for talking, cooking in cycle([(True, False), (True, True), (False, True)]):
        samples = 0.0005 * random.standard_normal(minute, np.float32)
        if cooking:
            samples += np.resize(np.roll(kitchen, random.integers(len(kitchen))), minute)
        at = 0
        while talking and at < minute:
            clip = read_audio(clips[next(coming)])[: minute - at]
            samples[at : at + len(clip)] += clip * (0.05 / max(clip.std(), 1e-4))
            at += len(clip) + round(random.lognormal(np.log(0.6), 1.0) * SAMPLE_RATE)
        yield samples


def silent_share(room: Room) -> float:
    """The whole process's share of a core while a quiet room arrives in real time, as a browser sends it."""
    rate, blocks = 48_000, 25
    quiet = 0.001 * np.random.default_rng(0).standard_normal(
        (SILENT_SECONDS * blocks, rate // blocks), np.float32
    )
    listener = room.session.listen(AudioFormat(rate, encoding="f32"))
    started, used = time.perf_counter(), time.process_time()
    for block in quiet:
        listener.feed(block.tobytes())
        time.sleep(1 / blocks)
    listener.wait()
    share = (time.process_time() - used) / (time.perf_counter() - started)
    listener.close()
    return share


def run(bench: Bench, minutes: int = MINUTES) -> Iterator[Row]:
    room = Room(bench)
    try:
        listener, memory, used = room.session.listen(AudioFormat(encoding="f32")), [], time.process_time()
        for _, samples in zip(range(minutes), minutes_of_noise(bench), strict=False):
            for second in samples.reshape(-1, SAMPLE_RATE):
                room.now += 1
                listener.feed(second.tobytes())
                listener.wait()
                room.session.wake()  # falling asleep must not spare it the rest
            gc.collect()
            memory.append(psutil.Process().memory_info().rss / 1e6)
        listener.flush()
        listener.close()
        share, counts, what = (
            (time.process_time() - used) / (60 * minutes),
            room.counts,
            f"{minutes} min of noise",
        )
        third = max(1, minutes // 3)
        yield Row(f"{what}: actions", counts["acted"] + counts["undone"] + counts["slept"], at_most=1)
        yield Row(f"{what}: questions and named words", counts["question"] + counts["unknown_words"])
        yield Row(f"{what}: demonstrations stored", counts["taught"], at_most=0)
        yield Row(f"{what}: errors", counts["error"], at_most=0)
        yield Row(f"{what}: share of a core", 100 * share, "%")
        yield Row(f"{what}: most memory at the end of a minute", max(memory), "MB")
        # Medians, because the allocator holds on to a long clip's memory for a minute or so.
        growth = float(np.median(memory[-third:]) - np.median(memory[:third]))
        yield Row(f"{what}: memory growth from first to last third", growth, "MB", at_most=30)
        yield Row("silent listening: share of a core", 100 * silent_share(room), "%", at_most=5)
    finally:
        room.close()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for row in run(Bench(Path(sys.argv[1]), Path(scratch)), int(sys.argv[2])):
            print(f"{row.what}: {row.value:.3g} {row.unit}", flush=True)
