"""Trials of the grammar recogniser: real coffee orders, synthetic short commands, and sound that is
neither."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ownwords.audio.rooms import beneath, voice_level
from ownwords.decision.hypotheses import Surroundings
from ownwords.devices.controls import Controls
from ownwords.devices.house import House
from ownwords.devices.patience import Patience
from ownwords.frames import SAMPLE_RATE
from ownwords.frames.text import read_yaml
from ownwords.grammar import Grammar, GrammarRecognizer
from ownwords.listening.judging import MID_SENTENCE_DB
from ownwords.listening.utterance import Segment
from ownwords.profile import Profile
from ownwords.whisper import Whisper
from training.confidence.material import BACKGROUNDS, WORD_TASKS, Item, background_items
from training.confidence.trials import FOLDS, Line, Trial, lines, shares
from training.scenes import SCENES, play, segments, sound, voiced, with_hiss
from training.voices import JOHN, neural, robotic

PARTS = ("orders", "commands", "foreign words", "backgrounds")
REMOVED = ({"mocha", "skim", "double"}, {"espresso", "brown", "dark", "twenty"})
"""Words that are taken out of the grammar, and still said."""
ROBOTS = ("en-us", "en-gb", "en-us+f3", "en-gb+m3")
STRANGE = ("pantry", "office", "gadget", "window", "purple", "monkey", "shed", "heater")
SHORT = ("yes", "no", "undo", "go to sleep", "wake up", "take that back", "next card", "lights off", "stop")
SENTENCES = ("I told her to {}", "never {}", "why did you {}", "{} is what he said", "she cannot {}")
LEADS = ("I told her to", "And then he said", "All you have to say is", "She never wants to")
ORDERS_A_SCENE, COMMANDS_A_SCENE = 10, 14


def trials_of(corpora: Path, part: str) -> list[Trial]:
    whisper, random = Whisper(), np.random.default_rng(3)
    devices = (House(Profile(None)), Patience(Profile(None)), Controls())
    home = GrammarRecognizer(whisper, Grammar({device.schema.name: device.grammar() for device in devices}))
    rules, found = read_yaml(corpora / "coffee/grammar.yaml").data, []

    def coffee(removed: set[str]) -> GrammarRecognizer:
        lists = {
            n: {"values": [v for v in e["values"] if not removed & set(v.split())]}
            for n, e in rules["lists"].items()
        }
        return GrammarRecognizer(whisper, Grammar({"coffee": rules | {"lists": lists}}))

    def hear(recognizer: GrammarRecognizer, fold: int, items: Sequence[Item] | Iterator[Item]) -> None:
        for samples, around, scene, said, line in items:
            if not (speech := whisper.hear(samples)).silent:
                heard = recognizer.hear(speech)
                # With a word unknown, the most that can be asked is that what was understood is so.
                meant = (
                    r.frame.fits(line.frame) if heard.unknown_words else line.is_meant(r.frame)
                    for r in heard.readings
                    if line
                )
                right = tuple(meant) if line else (False,) * len(heard.readings)
                found.append(
                    Trial(
                        fold,
                        part,
                        "",
                        scene,
                        said,
                        {**heard.evidence, **around.evidence},
                        shares(heard),
                        right,
                    )
                )

    def in_rooms(spoken: Sequence[Line], names: Sequence[str], count: int, fold: int) -> Iterator[Item]:
        for name in names:
            chosen = [spoken[i] for i in random.choice(len(spoken), min(count, len(spoken)), replace=False)]
            stream = play([line.samples for line in chosen], SCENES[name], corpora, fold, random)
            last = {clip: segment for segment, clip, whole in segments(stream) if whole and not segment.cut}
            for clip, segment in last.items():
                line = chosen[clip] if chosen[clip].frame else None
                yield Item(
                    segment.samples, segment.surroundings, name, "command" if line else "unknown", line
                )

    def cut(spoken: Sequence[Line]) -> list[Item]:
        return [
            Item(
                x.samples,
                Surroundings(),
                "cut clips",
                "command" if x.frame else "unknown",
                x if x.frame else None,
            )
            for x in spoken
        ]

    if part == "orders":
        kitchen, whole = sound(corpora / "coffee/kitchen.flac"), coffee(set())
        for fold, spoken in enumerate(np.array_split(np.array(lines(corpora / "coffee", "train")), FOLDS)):
            noises = (np.roll(kitchen, random.integers(len(kitchen)))[: len(x.samples)] for x in spoken)
            noisy = [
                replace(x, samples=x.samples + beneath(x.samples, noise, random.uniform(6, 24)))
                for x, noise in zip(spoken, noises, strict=True)
            ]
            hear(whole, fold, cut(noisy[::2]))
            hear(
                whole,
                fold,
                in_rooms(spoken, ("across the room", "television", "loud television"), ORDERS_A_SCENE, fold),
            )
            hear(coffee(REMOVED[fold % 2]), fold, cut(spoken[1::2]))
    elif part == "commands":
        for fold in range(FOLDS):
            spoken = list(_commands(home.grammar, fold, random))
            hear(home, fold, cut(spoken))
            names = ("across the room", "kitchen", "television", "between sentences")
            hear(home, fold, in_rooms(spoken, names, COMMANDS_A_SCENE, fold))
            hear(home, fold, _after_a_breath(spoken, corpora, fold, random))
    elif part == "foreign words":
        for task, fold in WORD_TASKS.items():
            if task.startswith("words-"):
                spoken = [replace(line, frame=None) for line in lines(corpora / task, "test")[::5]]
                hear(
                    home,
                    fold,
                    [*cut(spoken), *in_rooms(spoken, ("across the room", "kitchen", "tired"), 20, fold)],
                )
    else:
        chatter = cut(lines(corpora / "chatter", "test")[::4])
        talk = [item for name in BACKGROUNDS for item in background_items(corpora, name, _worth_reading)]
        for fold in range(FOLDS):
            hear(home, fold, [item._replace(said="background") for item in chatter[fold::FOLDS]])
            hear(home, fold, talk[fold::FOLDS])
    return found


def _worth_reading(segment: Segment) -> bool:
    around = segment.surroundings
    return segment.shape.voiced and segment.shape.sound < 3 and around.before >= MID_SENTENCE_DB


def _after_a_breath(
    spoken: list[Line], corpora: Path, fold: int, random: np.random.Generator
) -> Iterator[Item]:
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


def _commands(grammar: Grammar, fold: int, random: np.random.Generator) -> Iterator[Line]:
    """In a neural voice at many pitches, and in a robotic one. Some have an unknown word, or are no
    command."""
    written = [text for text in grammar.sentences(200, seed=10 + fold) if len(text.split()) <= 7][:30]
    for number, text in enumerate([*written, *SHORT, *SHORT]):
        if not (matches := grammar.parse(text)):
            continue
        frame = matches[0].frame
        spoken = {slot: [value] for slot, value in frame.slots.items()}
        named = [word for word in text.split() if word in frame.slots.values()]
        if number % 2 == 0 and named and len(text.split()) > 3:
            text, spoken = text.replace(named[0], random.choice(STRANGE)), {"": []}
        elif number % 8 == 3 and number < len(written):
            text, frame = random.choice(SENTENCES).format(text), None
        if (number + fold) % 3:
            samples = neural(f"{text}.", JOHN, random.uniform(0.8, 1.1), random.uniform(0.9, 1.2))
        else:
            samples = robotic(text, ROBOTS[fold], random.integers(125, 170), random.integers(35, 65))
        yield Line(with_hiss(np.pad(samples, 4000), random), frame, spoken)
