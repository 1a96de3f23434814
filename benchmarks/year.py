"""A year of use: 2,000 demonstrations against 200.

There are only 200 real recordings in `grid`. The other 1,800 are copies of them at other speeds and with
added noise, so this measures time and memory, and says nothing about accuracy.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import Bench, Row
from benchmarks.personal import measure, one_core_rows
from ownwords import Assistant, read_audio
from ownwords.frames import Samples

GROWTH = 10


def perturbed(samples: Samples, rng: np.random.Generator) -> Samples:
    """Up to 8% faster or slower, with noise 35 dB down, rounded to 16 bits as a microphone's would be."""
    copy = np.interp(np.arange(0, len(samples), rng.uniform(0.92, 1.08)), np.arange(len(samples)), samples)
    copy += rng.normal(0, samples.std() * 10 ** (-35 / 20), len(copy))
    return (np.rint(copy / np.abs(copy).max() * 2**14) / 2**15).astype(np.float32)


def run(bench: Bench) -> Iterator[Row]:
    task, profile, test = (
        bench.corpora / "grid",
        bench.scratch / "year.profile",
        bench.entries("grid", "test"),
    )
    bench.command("learn", profile, task / "train.jsonl", "--device", task / "device.yaml")
    small, small_mb = measure(profile, test), bench.command("learn", profile).peak_mb
    _grow(bench, profile)
    large_mb = bench.command("learn", profile).peak_mb
    large = measure(profile, test)
    start = bench.command("recognize", test[0].audio, "--profile", profile)

    yield Row("2,000 demonstrations (1,800 perturbed copies): warm command", large.command_ms, "ms")
    yield Row("warm command, against 200", large.command_ms / small.command_ms, "x", at_most=1.5)
    yield Row("one more demonstration usable", large.add_seconds, "s", at_most=1)
    yield Row("relearn from cached features", large.relearn_seconds, "s")
    yield Row("relearn, against 200", large.relearn_seconds / small.relearn_seconds, "x", at_most=GROWTH)
    yield Row("`learn`, peak memory", large_mb, "MB")
    yield Row("peak memory, against 200", large_mb / small_mb, "x", at_most=GROWTH)
    yield Row("`recognize`, warm start with one clip", start.seconds, "s")
    yield Row("size of the profile", profile.stat().st_size / 1e6, "MB")
    yield from one_core_rows(profile, test)


def _grow(bench: Bench, profile: Path) -> None:
    rng = np.random.default_rng(0)
    originals = [(read_audio(entry.audio), entry.frame) for entry in bench.entries("grid", "train")]
    with Assistant(profile) as assistant, assistant.profile.transaction():
        for samples, frame in originals * (GROWTH - 1):
            assistant.demonstrate(perturbed(samples, rng), frame)
