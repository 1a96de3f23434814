"""Speech that leaves a grammar by a word or two, beside speech that only seems to."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.random import Generator

from ownwords.grammar import Grammar
from training.confidence.sentences import (
    NOISE_DB,
    Played,
    cut,
    grammar_of,
    in_kitchen,
    synthetic,
)
from training.confidence.trials import FOLDS, Line, lines

REMOVED = ("cappuccino soy single", "americano whole sixteen", "light cream twelve", "large skim espresso")
"""Words that are taken out of the coffee grammar, a set at a time."""
STRANGE = """pantry shed gadget window purple monkey nurse cellar candle green music tomorrow letter other
broken black night hole wall club spare fork"""
REFUSALS, HESITATIONS = ("don't", "do not", "never", "you can't"), ("uh,", "um,", "ah,")
SENTENCES_A_FOLD, LONGEST = 90, 8


def changed_orders(corpora: Path, random: Generator) -> Iterator[Played]:
    for fold, spoken in enumerate(np.array_split(np.array(lines(corpora / "coffee", "train")), FOLDS)):
        for removed in (frozenset(words.split()) for words in REMOVED[:fold] + REMOVED[fold + 1 :]):
            lacking = [x for x in spoken if removed & set(" ".join(x.frame.slots.values()).split())]
            noisy = [in_kitchen(line, NOISE_DB[1], corpora, random) for line in lacking[1::2]]
            yield Played(fold, removed, cut([*lacking[::2], *noisy]))


def changed_commands(corpora: Path, random: Generator) -> Iterator[Played]:
    grammar = grammar_of(corpora, None)
    for fold in range(FOLDS):
        texts = [t for t in grammar.sentences(600, seed=20 + fold) if 1 < len(t.split()) <= LONGEST]
        spoken = [
            _changed(text, number % 6, grammar, fold, random)
            for number, text in enumerate(texts[:SENTENCES_A_FOLD])
        ]
        heard = [in_kitchen(x, NOISE_DB[1], corpora, random) if random.random() < 0.4 else x for x in spoken]
        yield Played(fold, None, cut(heard))


def _changed(text: str, way: int, grammar: Grammar, fold: int, random: Generator) -> Line:
    words = text.split()
    place = int(random.choice(np.argsort([-len(word) for word in words])[:2]))
    strange = random.choice([word for word in STRANGE.split() if not grammar.knows(word)])
    said = [
        words,
        [random.choice(HESITATIONS), *words],
        [*words[:place], strange, *words[place + 1 :]],
        [*words[:place], strange, *words[place:]],
        [random.choice(REFUSALS), *words],
        words[:-1],
    ][way]
    line = Line(synthetic(" ".join(said), random.random() < 0.3, fold, random), None)
    for match in grammar.parse(" ".join(said))[:1]:
        line = replace(line, frame=match.frame, spoken={s: [v] for s, v in match.frame.slots.items()})
    return line
