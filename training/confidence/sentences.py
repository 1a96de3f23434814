"""What is played to the grammar: real coffee orders, synthetic short commands, and sound that is neither."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ownwords.audio.rooms import beneath, voice_level
from ownwords.decision.hypotheses import Surroundings
from ownwords.devices.controls import Controls
from ownwords.devices.house import House
from ownwords.devices.patience import Patience
from ownwords.frames import SAMPLE_RATE, Samples
from ownwords.frames.yaml_files import read_yaml
from ownwords.grammar import Grammar
from ownwords.listening.judging import MID_SENTENCE_DB
from ownwords.listening.utterance import Segment
from ownwords.profile import Profile
from training.confidence.material import BACKGROUNDS, WORD_TASKS, Item, background_items
from training.confidence.trials import FOLDS, Line, lines
from training.scenes import SCENES, play, segments, sound, voiced, with_hiss
from training.voices import JOHN, neural, robotic

REMOVED = (frozenset({"mocha", "skim", "double"}), frozenset({"espresso", "brown", "dark", "twenty"}))
"""Words that are taken out of the grammar, and still said."""
ROBOTS = ("en-us", "en-gb", "en-us+f3", "en-gb+m3")
STRANGE = ("pantry", "office", "gadget", "window", "purple", "monkey", "shed", "heater")
SHORT = ("yes", "no", "undo", "go to sleep", "wake up", "take that back", "next card", "lights off", "stop")
SENTENCES = ("I told her to {}", "never {}", "why did you {}", "{} is what he said", "she cannot {}")
LEADS = ("I told her to", "And then he said", "All you have to say is", "She never wants to")
ORDERS_A_SCENE, COMMANDS_A_SCENE = 10, 14
NOISE_DB = ((5, 12), (12, 24))
"""Each order is heard twice, with the kitchen's mean level this far under the voice."""


class Played(NamedTuple):
    """`removed` are the words that the coffee grammar lacks, or None for the built-in devices' grammar."""

    fold: int
    removed: frozenset[str] | None
    items: Sequence[Item]


@cache
def grammar_of(corpora: Path, removed: frozenset[str] | None) -> Grammar:
    if removed is None:
        devices = (House(Profile(None)), Patience(Profile(None)), Controls())
        return Grammar({device.schema.name: device.grammar() for device in devices})
    rules = read_yaml(corpora / "coffee/grammar.yaml").data
    lists = {
        name: {"values": [value for value in entry["values"] if removed.isdisjoint(value.split())]}
        for name, entry in rules["lists"].items()
    }
    return Grammar({"coffee": rules | {"lists": lists}})


def orders(corpora: Path, random: Generator) -> Iterator[Played]:
    for fold, spoken in enumerate(np.array_split(np.array(lines(corpora / "coffee", "train")), FOLDS)):
        noisy = cut([in_kitchen(line, levels, corpora, random) for line in spoken for levels in NOISE_DB])
        names = ("across the room", "television", "loud television")
        far = _in_rooms(spoken, names, ORDERS_A_SCENE, corpora, fold, random)
        yield Played(fold, frozenset(), [*noisy, *far])
        removed = REMOVED[fold % len(REMOVED)]
        yield Played(
            fold,
            removed,
            cut([*spoken[::2], *(in_kitchen(x, NOISE_DB[1], corpora, random) for x in spoken[1::2])]),
        )


def commands(corpora: Path, random: Generator) -> Iterator[Played]:
    for fold in range(FOLDS):
        spoken = list(_commands(grammar_of(corpora, None), fold, random))
        names = ("across the room", "kitchen", "television", "between sentences")
        far = _in_rooms(spoken, names, COMMANDS_A_SCENE, corpora, fold, random)
        yield Played(fold, None, [*cut(spoken), *far, *_after_a_breath(spoken, corpora, fold, random)])


def foreign_words(corpora: Path, random: Generator) -> Iterator[Played]:
    for task, fold in WORD_TASKS.items():
        if task.startswith("words-"):
            spoken = [replace(line, frame=None) for line in lines(corpora / task, "test")[::5]]
            far = _in_rooms(spoken, ("across the room", "kitchen", "tired"), 20, corpora, fold, random)
            yield Played(fold, None, [*cut(spoken), *far])


def backgrounds(corpora: Path, _: Generator) -> Iterator[Played]:
    chatter = [item._replace(said="background") for item in cut(lines(corpora / "chatter", "test")[::4])]
    talk = [item for name in BACKGROUNDS for item in background_items(corpora, name, _worth_reading)]
    for fold in range(FOLDS):
        yield Played(fold, None, [*chatter[fold::FOLDS], *talk[fold::FOLDS]])


def in_kitchen(line: Line, levels: tuple[float, float], corpora: Path, random: Generator) -> Line:
    kitchen = sound(corpora / "coffee/kitchen.flac")
    noise = np.roll(kitchen, random.integers(len(kitchen)))[: len(line.samples)]
    return replace(line, samples=line.samples + beneath(line.samples, noise, random.uniform(*levels)))


def synthetic(text: str, robot: bool, fold: int, random: Generator) -> Samples:
    """In a neural voice at one of many pitches, or in the fold's robotic one."""
    if robot:
        samples = robotic(text, ROBOTS[fold], random.integers(125, 170), random.integers(35, 65))
    else:
        samples = neural(f"{text}.", JOHN, random.uniform(0.8, 1.1), random.uniform(0.9, 1.2))
    return with_hiss(np.pad(samples, 4000), random)


def cut(spoken: Sequence[Line]) -> list[Item]:
    return [Item(line.samples, Surroundings(), "cut clips", _said(line), line) for line in spoken]


def _in_rooms(
    spoken: Sequence[Line], names: Sequence[str], count: int, corpora: Path, fold: int, random: Generator
) -> Iterator[Item]:
    for name in names:
        chosen = [spoken[i] for i in random.choice(len(spoken), min(count, len(spoken)), replace=False)]
        stream = play([line.samples for line in chosen], SCENES[name], corpora, fold, random)
        last = {clip: segment for segment, clip, whole in segments(stream) if whole and not segment.cut}
        for clip, segment in last.items():
            yield Item(segment.samples, segment.surroundings, name, _said(chosen[clip]), chosen[clip])


def _said(line: Line) -> str:
    return "command" if line.frame else "unknown"


def _worth_reading(segment: Segment) -> bool:
    around = segment.surroundings
    return segment.shape.voiced and segment.shape.sound < 3 and around.before >= MID_SENTENCE_DB


def _after_a_breath(spoken: list[Line], corpora: Path, fold: int, random: Generator) -> Iterator[Item]:
    """Commands that end a sentence, after the short pause that a speaker makes before quoting."""

    def bare(samples: np.ndarray) -> np.ndarray:
        return samples[slice(*voiced(samples, 25))] / voice_level(samples)

    for name in ("quiet", "television"):
        leads = (bare(neural(random.choice(LEADS), JOHN, random.uniform(0.8, 1.1))) for _ in range(8))
        paused = (np.pad(lead, (0, round(random.uniform(0.22, 0.38) * SAMPLE_RATE))) for lead in leads)
        clips = [
            np.concatenate([lead, bare(spoken[random.integers(len(spoken))].samples)]) for lead in paused
        ]
        stream = play(clips, SCENES[name], corpora, fold, random)
        for segment, clip, _ in segments(stream, patient=True):
            if clip is not None and segment.cut and segment.end > stream.spans[clip][1] - 0.2:
                yield Item(segment.samples, segment.surroundings, name, "sentence", None)


def _commands(grammar: Grammar, fold: int, random: Generator) -> Iterator[Line]:
    """Some have an unknown word, stop short, or are no command."""
    written = [text for text in grammar.sentences(200, seed=10 + fold) if len(text.split()) <= 7][:30]
    for number, text in enumerate([*written, *SHORT, *SHORT]):
        if not (matches := grammar.parse(text)):
            continue
        frame = matches[0].frame
        spoken = {slot: [value] for slot, value in frame.slots.items()}
        named = [word for word in text.split() if word in frame.slots.values()]
        shortened = text.rpartition(" ")[0]
        if number % 2 == 0 and named and len(text.split()) > 3:
            text, spoken = text.replace(named[0], random.choice(STRANGE)), {"": []}
        elif number % 8 == 7 and " " in shortened and not grammar.parse(shortened):
            text = shortened
        elif number % 8 == 3 and number < len(written):
            text, frame = random.choice(SENTENCES).format(text), None
        yield Line(synthetic(text, (number + fold) % 3 == 0, fold, random), frame, spoken)
