"""An hour of television, on one core: what listening costs, and what it sets off.

The profile has 30 own words, and the built-in devices' sentences are on. The television is read speech in a
simulated room, and a command is said over it each minute. `listen` is timed whole, with its start.
"""

import json
import os
from collections import Counter
from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Bench, Row
from ownwords.audio import encode_audio, read_audio
from ownwords.frames import SAMPLE_RATE
from training.scenes import SCENES, play

TASK, MINUTES = "words-arabic-1", 60
HOUSE = """
here: hall
rooms:
  hall: {devices: {light: light, front door: lock}}
  den: {devices: {lamp: light, tv: appliance}}
"""


def run(bench: Bench) -> Iterator[Row]:
    folder, profile = bench.corpora / TASK, bench.scratch / "profile"
    bench.command("learn", profile, folder / "train.jsonl", "--device", folder / "device.yaml")
    said = [entry for entry in bench.entries(TASK, "test") if entry.frame][::2][:MINUTES]
    clips = [read_audio(entry.audio) for entry in said]
    stream = play(clips, SCENES["television"], bench.corpora, 0, np.random.default_rng(0), gap=59)
    (audio := bench.scratch / "hour.wav").write_bytes(encode_audio(stream.samples))
    (house := bench.scratch / "house.yaml").write_text(HOUSE)
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    ran = bench.command("listen", audio, "--profile", profile, "--house", house)
    counts: Counter[tuple[str, bool]] = Counter()
    for event in map(json.loads, ran.out.splitlines()):
        counts[event["type"], any(start < event["at"] < end + 3 for start, end in stream.spans)] += 1
    yield Row("share of one core", 100 * ran.cpu_seconds * SAMPLE_RATE / len(stream.samples), "%", at_most=20)
    yield Row("peak memory", ran.peak_mb, "MB", at_most=600)
    yield Row(f"actions on the {len(said)} commands", counts["acted", True])
    yield Row("other actions", counts["acted", False], at_most=0)
    yield Row("other questions and named words", counts["question", False] + counts["unknown_words", False])
