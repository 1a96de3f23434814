"""Missed commands beside local-wake, on the same streams, when it is allowed as many false actions as we
make.

Three speakers teach their words three times in quiet, and then say them, and untaught ones, in each scene. A
false action is any but the one right action for a take. local-wake's threshold is chosen afterwards, for each
speaker and scene, to give it the fewest misses, and it acts on its nearest recording at the best moment.
"""

import json
import subprocess
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from benchmarks import baselines
from benchmarks.harness import Bench, Row
from ownwords.audio import encode_audio, read_audio
from ownwords.frames import SAMPLE_RATE, Samples
from training.scenes import SCENES, Stream, play

TASKS = ("words-arabic-1", "words-arabic-3", "words-mandarin-2")
BRIEF = "words-arabic-3"
"""These words last 0.1 to 0.5 s, and local-wake's model needs 0.78 s. The shortest is then mostly silence,
and matches the end of any word better than that word's own recordings do. So the others are shown apart."""
NAMES = ("quiet", "across the room", "kitchen", "television")
EVERY = 5
WINDOW, SLIDE, APART = 1.25, 0.25, 2.0
"""In seconds. local-wake asks for recordings cut to the word, and a window of about their length."""

_NEAREST = f"""
import json, sys
import numpy as np
from lwake.features import dtw_cosine_normalized_distance as distance, extract_embedding_features as features

stream, *takes = np.load(sys.argv[1]).values()
takes = [features(y=take) for take in takes]
for end in range({round(WINDOW * 16000)}, len(stream), {round(SLIDE * 16000)}):
    heard = features(y=stream[end - {round(WINDOW * 16000)} : end])
    distances = [distance(heard, take) for take in takes]
    print(json.dumps([end / 16000, int(np.argmin(distances)), float(min(distances))]))
"""

Action = tuple[float, str]
"""When, and which word."""


class Score(NamedTuple):
    """One speaker in one scene. `theirs` is local-wake's misses for each number of false actions."""

    commands: int
    misses: int
    false: int
    theirs: dict[int, int]


def ours(bench: Bench, profile: object, stream: Stream) -> list[Action]:
    (audio := bench.scratch / "stream.wav").write_bytes(encode_audio(stream.samples))
    events = map(json.loads, bench.command("listen", audio, "--profile", profile).out.splitlines())
    return [(event["at"], event["action"]["frame"]) for event in events if event["type"] == "acted"]


def recorded(take: Samples, bench: Bench, random: Generator) -> Samples:
    """As the microphone gives it in the quiet scene, in a window's length around the word."""
    stream = play([take], SCENES["quiet"], bench.corpora, 0, random)
    first = round((sum(stream.spans[0]) - WINDOW) / 2 * SAMPLE_RATE)
    return stream.samples[first : first + round(WINDOW * SAMPLE_RATE)]


def theirs(bench: Bench, takes: Sequence[tuple[Samples, str]], stream: Stream) -> list[tuple[Action, float]]:
    """Each moment that is nearer to a recording than any other close to it, with its distance."""
    np.savez(file := bench.scratch / "stream.npz", stream.samples, *(samples for samples, _ in takes))
    done = subprocess.run([baselines.python(), "-c", _NEAREST, file], check=True, stdout=subprocess.PIPE)
    peaks: list[tuple[Action, float]] = []
    for at, take, distance in sorted(map(json.loads, done.stdout.splitlines()), key=lambda row: row[2]):
        if all(abs(at - other) > APART for (other, _), _ in peaks):
            peaks.append(((at, takes[take][1]), distance))
    return peaks


def errors(actions: Sequence[Action], stream: Stream, words: Sequence[str | None]) -> np.ndarray:
    """Misses and false actions. What happens before the next take begins belongs to a take."""
    starts = [start for start, _ in stream.spans]
    turns = {(int(np.searchsorted(starts, at)) - 1, word) for at, word in actions}
    right = len(turns & set(enumerate(words)))
    return np.array([sum(word is not None for word in words) - right, len(actions) - right])


def fewest_misses(
    peaks: Sequence[tuple[Action, float]], stream: Stream, words: Sequence[str | None]
) -> dict[int, int]:
    """For each number of false actions, at the best threshold. `peaks` come nearest first."""
    counts = range(len(peaks) + 1)
    outcomes = (errors([action for action, _ in peaks[:count]], stream, words) for count in counts)
    return {int(false): int(misses) for misses, false in outcomes}


def run(bench: Bench) -> Iterator[Row]:
    random, teaching = np.random.default_rng(7), np.random.default_rng(8)
    for task in TASKS:
        folder = bench.corpora / task
        bench.command(
            "learn", bench.scratch / task, folder / "train.jsonl", "--device", folder / "device.yaml"
        )
    for name in NAMES:
        scores = {}
        for room, task in enumerate(TASKS):
            said = bench.entries(task, "test")[1::EVERY]
            words = [entry.frame.name if entry.frame else None for entry in said]
            stream = play(
                [read_audio(entry.audio) for entry in said], SCENES[name], bench.corpora, room, random
            )
            takes = [
                (recorded(read_audio(entry.audio), bench, teaching), entry.frame.name)
                for entry in bench.entries(task, "train")
                if entry.frame
            ]
            scores[task] = Score(
                sum(word is not None for word in words),
                *errors(ours(bench, bench.scratch / task, stream), stream, words),
                fewest_misses(theirs(bench, takes, stream), stream, words),
            )
        yield from compared(name, list(scores.values()))
        yield from compared(f"{name}, longer words", [scores[task] for task in TASKS if task != BRIEF])


def compared(name: str, scores: Sequence[Score]) -> Iterator[Row]:
    allowed = sum(score.false for score in scores)
    shares = (np.sum(share, axis=0) for share in product(*(score.theirs.items() for score in scores)))
    missed = min(misses for false, misses in shares if false <= allowed)
    yield Row(f"{name}: false actions", allowed)
    yield Row(f"{name}: local-wake misses, of {sum(score.commands for score in scores)}", missed)
    yield Row(f"{name}: ownwords misses", sum(score.misses for score in scores), at_most=missed / 2)
