"""Demonstrations as the learner works on them: their labels, and where each is believed to be said."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ownwords.frames import Frame, Schema
from ownwords.personal.hmm.space import Floats, Space, clarity, decibels
from ownwords.personal.interface import Features

FRAME = "\0frame"
"""The slot, and type, of a word that names a frame, such as "dim" in "dim the hall"."""
WHOLE = "\0whole"
"""The slot, and type, of a word that is a whole command."""


Meaning = tuple[str, str]
"""A type and one of its values. Slots of one type share their words."""


class Label(NamedTuple):
    """Something that a word can mean: a `value` of the type `kind`, in a `slot`."""

    slot: str
    kind: str
    value: str

    @property
    def meaning(self) -> Meaning:
        return self.kind, self.value


def whole_label(frame: Frame) -> Label:
    return Label(WHOLE, WHOLE, json.dumps([frame.name, dict(frame.slots)], sort_keys=True))


def whole_frame(value: str) -> Frame:
    return Frame(*json.loads(value))


def labels_of(frame: Frame, schema: Schema) -> tuple[Label, ...]:
    """Everything that a user may say for this action, part by part."""
    if not frame.slots:
        return (whole_label(frame),)
    kinds = schema.frames[frame.name]
    slots = (Label(slot, kinds[slot], value) for slot, value in frame.slots.items())
    return (Label(FRAME, FRAME, frame.name), *slots)


@dataclass(eq=False)
class Span:
    """A take of `word`, from step `start`. `progress` (steps,) runs through the word from 0 to 1."""

    label: Label
    word: int
    start: int
    progress: Floats

    @staticmethod
    def even(label: Label, word: int, start: int, end: int) -> Span:
        return Span(label, word, start, (np.arange(end - start, dtype=np.float32) + 0.5) / (end - start))

    @property
    def end(self) -> int:
        return self.start + len(self.progress)


@dataclass(eq=False)
class Sound:
    """`steps` is (steps, dimensions), and the rest (steps,)."""

    steps: Floats
    decibels: Floats
    clarity: Floats
    times: Floats

    @staticmethod
    def of(features: Features, space: Space) -> Sound:
        return Sound(space.place(features.values), decibels(features), clarity(features), features.times)


@dataclass(eq=False)
class Clip(Sound):
    """One demonstration. `simulated` is its `steps` as they might be in a room. `spans` are in the order
    said."""

    simulated: Floats
    key: int
    frame: Frame
    labels: tuple[Label, ...]
    spans: list[Span] = field(default_factory=list)

    @property
    def pattern(self) -> str:
        """Whose word order this clip follows: its frame's, or that of all whole commands."""
        return WHOLE if self.labels[0].kind == WHOLE else self.frame.name

    def add(self, span: Span) -> None:
        self.spans = sorted([*self.spans, span], key=lambda span: span.start)

    def unclaimed(self) -> NDArray[np.bool_]:
        free = np.ones(len(self.steps), bool)
        for span in self.spans:
            free[span.start : span.end] = False
        return free

    def unsaid(self) -> list[Label]:
        said = {span.label for span in self.spans}
        return [label for label in self.labels if label not in said]


Take = tuple[Clip, Span]


def takes_by_word(clips: Iterable[Clip]) -> dict[int, list[Take]]:
    takes = defaultdict(list)
    for clip in clips:
        for span in clip.spans:
            takes[span.word].append((clip, span))
    return dict(takes)
