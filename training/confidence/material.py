"""What is played to the personal recogniser: each speaker's takes in each scene, and sound that is no
command."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ownwords.audio.rooms import Voice, reverberate, voice_level
from ownwords.decision.hypotheses import Surroundings
from ownwords.frames import SAMPLE_RATE, Frame, Samples, Schema
from ownwords.frames.documents import read_schema
from ownwords.listening.utterance import Segment
from training.confidence.trials import Line, lines
from training.scenes import SCENES, Stream, play, segments, sound, tightest, voiced, with_hiss
from training.voices import robotic

WORD_TASKS = {
    "words-arabic-1": 0, "digits": 0, "words-arabic-2": 1, "words-mandarin-1": 1,
    "words-arabic-3": 2, "synthetic-en-us+m3": 2, "words-mandarin-2": 3, "synthetic-de+f2": 3,
}  # fmt: skip
SENTENCE_TASKS = {"patience-1": 0, "laboured-1": 0, "patience-2": 1, "grid": 2, "patience-4": 3, "coffee": 3}
"""With the fold of each."""
BACKGROUNDS = ("reading", "conversation", "noises")
TAKES_A_SCENE = 64
SENTENCE_SCENES = ("across the room", "kitchen", "television", "tired")
MADE_UP = (
    *("tombo", "sheeva", "kalloo", "nimmy", "barda lo", "wexa", "roondy", "fay"),
    *("mool", "pizzo rena", "ducka", "yarn", "hollo mee", "zeet", "gravvy", "lunna"),
    *("tonga", "sheela", "carry", "mini", "bar", "extra", "round", "pizza"),
)
"""The last third is never taught."""


class Item(NamedTuple):
    """A segment as a recogniser gets it, and the line that it holds. `said` is as in a trial."""

    samples: Samples
    around: Surroundings
    scene: str
    said: str
    line: Line | None


def task_of(corpora: Path, task: str) -> tuple[Schema, list[Line], list[Line]]:
    """The device, the demonstrations and the test takes."""
    if not task.startswith("synthetic-"):
        folder = corpora / task
        return read_schema(folder / "device.yaml"), lines(folder, "train"), lines(folder, "test")
    random, taught = np.random.default_rng(0), MADE_UP[: 2 * len(MADE_UP) // 3]

    def take(word: str) -> Line:
        samples = robotic(
            word, task.removeprefix("synthetic-"), random.integers(135, 185), random.integers(38, 62)
        )
        return Line(with_hiss(np.pad(samples, 4000), random), Frame(word) if word in taught else None)

    schema = Schema(task, {}, {word: {} for word in taught})
    return schema, [take(word) for word in 3 * taught], [take(word) for word in MADE_UP]


def items_of(corpora: Path, task: str) -> list[Item]:
    random, test = np.random.default_rng(1), task_of(corpora, task)[2]
    words, fold = task in WORD_TASKS, (WORD_TASKS | SENTENCE_TASKS)[task]
    cut = test[:: 1 + len(test) // 150]
    found = [Item(line.samples, Surroundings(), "cut clips", "command", line) for line in cut]
    for name in SCENES if words else SENTENCE_SCENES:
        count = min(len(test), TAKES_A_SCENE if words and name != "between sentences" else 16)
        chosen = [test[i] for i in random.choice(len(test), count, replace=False)]
        stream = play([line.samples for line in chosen], SCENES[name], corpora, fold, random)
        found += [
            Item(s.samples, s.surroundings, name, "command", chosen[n])
            for n, s in tightest(segments(stream)).items()
        ]
    return found + list(_run_together(corpora, test, fold, random) if words else cut_short(test, random))


def cut_short(test: list[Line], random: Generator) -> Iterator[Item]:
    """The start of a sentence, which is right only if it happens to hold all the values."""
    for line in [line for line in test if len(line.spoken) > 2][:24]:
        start, end = voiced(line.samples, 20)
        samples = line.samples[: start + int((end - start) * random.uniform(0.4, 0.75))]
        yield Item(
            with_hiss(np.pad(samples, (0, 4000)), random), Surroundings(), "cut short", "command", line
        )


def background_items(corpora: Path, name: str, wanted: Callable[[Segment], bool] = bool) -> list[Item]:
    """The second half is heard from across a room."""
    samples, random = sound(corpora / f"background/{name}.opus"), np.random.default_rng(2)
    near, far = np.array_split(0.5 * samples, 2)
    far = reverberate(far, sound(corpora / "background/room-1.flac"))
    stream = Stream(with_hiss(np.concatenate([near, far * (near.std() / far.std())]), random), [])
    return [
        Item(s.samples, s.surroundings, name, "background", None) for s, _, _ in segments(stream) if wanted(s)
    ]


def _run_together(corpora: Path, test: list[Line], fold: int, random: Generator) -> Iterator[Item]:
    """Taught words amid untaught ones, which is no command, and after a false start or an "ah", which is."""
    taught, untaught = ([line for line in test if bool(line.frame) == flag] for flag in (True, False))

    def word(line: Line) -> Samples:
        cut = line.samples[slice(*voiced(line.samples, 28))]
        return cut / voice_level(cut) * 10 ** random.uniform(-0.15, 0.15)

    def spaced(samples: Samples, longest: float) -> Samples:
        return np.pad(samples, (0, round(random.uniform(0, longest) * SAMPLE_RATE)))

    def other() -> Samples:
        return word(untaught[random.integers(len(untaught))])

    def sentence(line: Line) -> Samples:
        before, after = ((2, 0), (3, 0), (4, 0), (1, 1), (2, 2), (0, 2), (0, 3))[random.integers(7)]
        parts = [*(spaced(other(), 0.3) for _ in range(before)), spaced(word(line), 0.08)]
        return np.concatenate([*parts, *(spaced(other(), 0.08) for _ in range(after))])

    def halting(line: Line) -> Samples:
        if random.random() < 0.6:
            starts = [(own := word(line))[: int(len(own) * random.uniform(0.25, 0.5))]] * random.integers(
                1, 3
            )
        else:
            loudest = int(np.abs(vowel := other()).argmax())
            starts = [Voice(pace=0.5).apply(vowel[max(0, loudest - 1200) : loudest + 1200])]
        faded = (start * np.hanning(len(start)).astype(np.float32) ** 0.3 for start in starts)
        return np.concatenate([*(spaced(start, 0.5) for start in faded), word(line)])

    for make, said in ((sentence, "sentence"), (halting, "command")):
        for name in ("quiet", "across the room", "television"):
            chosen = [taught[i] for i in random.integers(len(taught), size=12)]
            stream = play(list(map(make, chosen)), SCENES[name], corpora, fold, random)
            tried = segments(stream, patient=said == "sentence")
            ends = [(n, s) for s, n, _ in tried if n is not None and s.end > stream.spans[n][1] - 0.2]
            for number, segment in ends if said == "sentence" else tightest(tried).items():
                yield Item(segment.samples, segment.surroundings, make.__name__, said, chosen[number])
