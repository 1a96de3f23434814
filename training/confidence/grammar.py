"""Trials of the grammar recogniser."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from ownwords.frames import Hearing
from ownwords.grammar import Grammar, GrammarRecognizer
from ownwords.grammar.backoff import weigh
from ownwords.grammar.calibration import Calibration
from ownwords.grammar.decoding import Decoding
from ownwords.grammar.evidence import Thresholds
from ownwords.grammar.measures import measure
from ownwords.whisper import Whisper
from training.confidence import near_misses, sentences
from training.confidence.sentences import grammar_of
from training.confidence.trials import Line, Trial, shares

PARTS = {
    "orders": sentences.orders,
    "commands": sentences.commands,
    "foreign words": sentences.foreign_words,
    "backgrounds": sentences.backgrounds,
    "changed orders": near_misses.changed_orders,
    "changed commands": near_misses.changed_commands,
}


@dataclass(frozen=True)
class Decoded:
    """A clip's decoding, which no weights have been put on. The `trial` has no readings yet."""

    trial: Trial
    decoding: Decoding
    line: Line | None
    corpora: Path
    removed: frozenset[str] | None

    @property
    def grammar(self) -> Grammar:
        return grammar_of(self.corpora, self.removed)

    def weighed(self, weights: Calibration) -> Trial:
        heard = weigh(self.decoding, self.grammar, None, weights).hearing(Thresholds())
        evidence = {**heard.evidence, **self.trial.evidence}
        return replace(self.trial, evidence=evidence, shares=shares(heard), right=_right(heard, self.line))


def decoded(corpora: Path, part: str) -> list[Decoded]:
    whisper, found = Whisper(), []
    recognizer = cache(lambda removed: GrammarRecognizer(whisper, grammar_of(corpora, removed)))
    for fold, removed, items in PARTS[part](corpora, np.random.default_rng(3)):
        for samples, around, scene, said, line in items:
            if not (speech := whisper.hear(samples)).silent:
                decoding = recognizer(removed).decode(speech)
                trial = Trial(
                    fold, part, "", scene, said, measure(decoding, speech) | around.evidence, (), ()
                )
                found.append(Decoded(trial, decoding, line, corpora, removed))
    return found


def _right(heard: Hearing, line: Line | None) -> tuple[bool, ...]:
    """With a word unknown, the most that can be asked is that what was understood is so."""
    if line is None or line.frame is None:
        return (False,) * len(heard.readings)
    if heard.unknown_words:
        return tuple(reading.frame.fits(line.frame) for reading in heard.readings)
    return tuple(line.is_meant(reading.frame) for reading in heard.readings)
