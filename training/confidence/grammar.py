"""Trials of the grammar recogniser."""

from functools import cache
from pathlib import Path

import numpy as np

from ownwords.frames import Hearing
from ownwords.grammar import GrammarRecognizer
from ownwords.whisper import Whisper
from training.confidence.sentences import PARTS, grammar_of
from training.confidence.trials import Line, Trial, shares


def trials_of(corpora: Path, part: str) -> list[Trial]:
    whisper, found = Whisper(), []
    recognizer = cache(lambda removed: GrammarRecognizer(whisper, grammar_of(corpora, removed)))
    for fold, removed, items in PARTS[part](corpora, np.random.default_rng(3)):
        for samples, around, scene, said, line in items:
            if not (speech := whisper.hear(samples)).silent:
                heard = recognizer(removed).hear(speech)
                evidence = {**heard.evidence, **around.evidence}
                found.append(Trial(fold, part, "", scene, said, evidence, shares(heard), _right(heard, line)))
    return found


def _right(heard: Hearing, line: Line | None) -> tuple[bool, ...]:
    """With a word unknown, the most that can be asked is that what was understood is so."""
    if line is None or line.frame is None:
        return (False,) * len(heard.readings)
    if heard.unknown_words:
        return tuple(reading.frame.fits(line.frame) for reading in heard.readings)
    return tuple(line.is_meant(reading.frame) for reading in heard.readings)
