"""Trials of the personal recogniser, with profiles of many sizes."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from ownwords.frames import Candidates, Schema
from ownwords.personal.hmm import HmmLearner
from ownwords.personal.interface import Example, Features
from ownwords.whisper import Speech, Whisper
from training.confidence.material import (
    BACKGROUNDS,
    SENTENCE_TASKS,
    WORD_TASKS,
    Item,
    background_items,
    items_of,
    task_of,
)
from training.confidence.trials import Trial, shares

SENTENCE_PROFILES = (12, 25, 50, 100, 200)
STRANGERS = 12
"""Of each other speaker's takes, one in this many is played. All are, if it is in the user's own language."""

Heard = list[tuple[Item, Features]]

_whisper = cache(Whisper)


def items_in(corpora: Path, name: str) -> list[Item]:
    """Of a task or of a background."""
    return (background_items if name in BACKGROUNDS else items_of)(corpora, name)


def encoded(items: Sequence[Item]) -> Heard:
    speeches = ((item, _whisper().hear(item.samples)) for item in items)
    return [(item, HmmLearner().features(speech)) for item, speech in speeches if not speech.silent]


def examples_of(corpora: Path, task: str) -> tuple[Schema, list[Example]]:
    schema, train, _ = task_of(corpora, task)
    features = (HmmLearner().features(_whisper().hear(line.samples), taught=True) for line in train)
    return schema, [
        Example(key, found, line.frame) for key, (line, found) in enumerate(zip(train, features, strict=True))
    ]


def trials_of(task: str, schema: Schema, examples: list[Example], heard: dict[str, Heard]) -> list[Trial]:
    """`heard` has the items of every task and background."""
    found, fold = [], (WORD_TASKS | SENTENCE_TASKS)[task]
    speeches: dict[int, Speech] = {}
    for number, (name, taught) in enumerate(_profiles(task, examples)):
        model, known = HmmLearner().fit(schema, taught), {example.frame.name for example in taught}
        others = list(_others(task, heard))[number % 3 :: 3 if task in WORD_TASKS else 9]
        for place, (item, features) in enumerate([*heard[task], *others]):
            line = item.line if item.line and item.line.frame and item.line.frame.name in known else None
            legal = Candidates(line.candidates) if line and line.candidates and (place + number) % 2 else None
            speech = speeches.setdefault(id(features), _whisper().hear(item.samples))
            hearing = HmmLearner().recognize(model, speech, features, legal)
            right = tuple(bool(line and line.is_meant(r.frame, bool(legal))) for r in hearing.readings)
            said = "unknown" if item.said == "command" and line is None else item.said
            evidence = {**hearing.evidence, **item.around.evidence}
            found.append(Trial(fold, task, name, item.scene, said, evidence, shares(hearing), right))
    return found


def _profiles(task: str, examples: list[Example]) -> Iterator[tuple[str, list[Example]]]:
    if task in SENTENCE_TASKS:
        yield from ((f"{size} demonstrations", examples[:size]) for size in SENTENCE_PROFILES)
        return
    words = len(examples) // 3
    yield "3 each", examples
    yield "1 each", examples[:words]
    yield "2 each of a third", [e for i, e in enumerate(examples[: 2 * words]) if i % words % 3 == 1]
    yield "3 each of 3", [e for i, e in enumerate(examples) if i % words in (0, 3, 5)]
    yield "1 each of 2", [examples[2], examples[6]]


def _others(task: str, heard: dict[str, Heard]) -> Iterator[tuple[Item, Features]]:
    """The backgrounds, and other people. The Patience tasks may share speakers with the rest, so they have
    none."""
    for name, items in heard.items():
        if name not in WORD_TASKS | SENTENCE_TASKS:
            yield from items
        elif (
            name != task
            and task.split("-")[0] not in ("patience", "laboured", "coffee")
            and name in (*WORD_TASKS, "coffee")
        ):
            spoken = [
                (item._replace(said="stranger"), found) for item, found in items if item.said == "command"
            ]
            yield from spoken[:: 1 if name.rpartition("-")[0] == task.rpartition("-")[0] != "" else STRANGERS]
