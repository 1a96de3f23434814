"""The personal recogniser with 200 demonstrations of `grid`, through Python and the command line."""

import multiprocessing
import os
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks.baselines import faster_whisper
from benchmarks.harness import Bench, Row, median_ms, timed
from ownwords import Assistant, read_audio
from ownwords.assistant.manifest import Entry

CLIPS = 30
BASELINE_CLIPS = 15
ADDED = 5


@dataclass(frozen=True)
class Timings:
    command_ms: float
    add_seconds: float
    relearn_seconds: float


def _measure(profile: Path, entries: Sequence[Entry]) -> Timings:
    copy = shutil.copy(profile, profile.with_suffix(".copy"))
    with Assistant(copy) as assistant:
        assistant.warm()
        command_ms = median_ms(assistant.recognize, [entry.audio for entry in entries[:CLIPS]])
        assistant.relearn()  # loads the compiled code
    with Assistant(copy, whisper=assistant.whisper) as assistant:
        relearn_seconds = timed(assistant.relearn)

        def add(entry: Entry) -> None:
            assistant.demonstrate(entry.audio, entry.frame)
            assistant.learn()

        return Timings(command_ms, median_ms(add, entries[-ADDED:]) / 1000, relearn_seconds)


def measure(profile: Path, entries: Sequence[Entry], one_core: bool = False) -> Timings:
    """Time a copy of the profile in a new process. A command is timed from its audio file to its result."""
    cores = os.sched_getaffinity(0) if one_core else None
    try:
        if cores:
            os.sched_setaffinity(0, {min(cores)})
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            return pool.submit(_measure, profile, entries).result()
    finally:
        if cores:
            os.sched_setaffinity(0, cores)


def one_core_rows(profile: Path, entries: Sequence[Entry]) -> Iterator[Row]:
    if hasattr(os, "sched_setaffinity"):
        timings = measure(profile, entries, one_core=True)
        yield Row("one core: warm command", timings.command_ms, "ms")
        yield Row("one core: one more demonstration usable", timings.add_seconds, "s")
        yield Row("one core: relearn", timings.relearn_seconds, "s")


def run(bench: Bench) -> Iterator[Row]:
    task, profile, test = (
        bench.corpora / "grid",
        bench.scratch / "grid.profile",
        bench.entries("grid", "test"),
    )
    learning = bench.command("learn", profile, task / "train.jsonl", "--device", task / "device.yaml")
    yield Row("`learn`, 200 new recordings", learning.seconds, "s")
    yield Row("`learn`, peak memory", learning.peak_mb, "MB", at_most=600)

    starts = [bench.command("recognize", test[0].audio, "--profile", profile).seconds for _ in range(3)]
    batch = bench.command("recognize", task / "test.jsonl", "--profile", profile, "--json")
    each_ms = 1000 * (batch.seconds - median(starts)) / (len(test) - 1)
    yield Row("`recognize`, warm start with one clip", median(starts), "s", at_most=2)
    yield Row("`recognize`, each further clip", each_ms, "ms")
    yield Row("`recognize`, peak memory", batch.peak_mb, "MB", at_most=600)

    timings = measure(profile, test)
    transcripts = faster_whisper([read_audio(entry.audio) for entry in test[:BASELINE_CLIPS]])
    baseline_ms = 1000 * median(transcript.seconds for transcript in transcripts)
    yield Row("warm command, audio file to result", timings.command_ms, "ms")
    yield Row("faster-whisper base int8, greedy", baseline_ms, "ms")
    yield Row("speed against faster-whisper", baseline_ms / timings.command_ms, "x", at_least=20)
    yield Row("one more demonstration usable", timings.add_seconds, "s", at_most=0.5)
    yield Row("relearn from cached features", timings.relearn_seconds, "s", at_most=3)
    yield from one_core_rows(profile, test)
