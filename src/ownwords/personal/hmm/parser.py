"""Hear a clip as a sequence of the user's words: freely, or as one given action."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ownwords.frames import Schema
from ownwords.personal.hmm.clips import FRAME, WHOLE, Label, Sound
from ownwords.personal.hmm.emissions import NEW_STATES, Emissions
from ownwords.personal.hmm.phrasing import Phrasings
from ownwords.personal.hmm.search import NEVER, align, best_path
from ownwords.personal.hmm.space import Floats
from ownwords.personal.hmm.usage import NEW, Usage
from ownwords.personal.hmm.vocabulary import Vocabulary

NATS = 8.0
"""Log probability per unit of summed cosine."""


class Hit(NamedTuple):
    """A word heard in a slot, from step `start` up to `end`."""

    slot: str
    word: int
    start: int
    end: int


@dataclass(frozen=True)
class Parse:
    """`score` is in summed cosines, less what the gaps alone would score."""

    pattern: str
    score: float
    hits: tuple[Hit, ...]


@dataclass(frozen=True)
class Network:
    """The words that a pattern offers, as `best_path` takes them. `offers` are (slot, word)."""

    pattern: str
    offers: list[tuple[str, int]]
    entries: NDArray[np.int32]
    bonuses: Floats
    transitions: Floats

    def parse(self, emissions: Emissions, bonuses: Floats | None = None) -> Parse:
        bonuses = self.bonuses if bonuses is None else bonuses
        score, found = best_path(emissions.scores, emissions.gaps, self.entries, bonuses, self.transitions)
        hits = (Hit._make((*self.offers[entry], start, end)) for entry, start, end in found.tolist())
        return Parse(self.pattern, score, tuple(hits))


class Parser:
    """`level` is the cosine that this user's takes usually reach with their word's other takes.

    `doubt` is the share of the grammar's probability that is spread evenly, while it is still being found.
    """

    def __init__(
        self, schema: Schema, vocabulary: Vocabulary, phrasings: Phrasings, level: float, doubt: float = 0.0
    ) -> None:
        self.schema, self.vocabulary, self.phrasings, self.level = schema, vocabulary, phrasings, level
        self._doubt = doubt
        self._usage = Usage(schema, vocabulary.words, exploring=doubt > 0)
        self.words_for = self._usage.words_for
        self._transitions: dict[tuple[str, ...], Floats] = {}
        self._senses: dict[tuple[str, str], dict[int, dict[str, float]]] = {}
        self._ranked_senses: dict[tuple[str, str, int], dict[str, float]] = {}
        self._untaught: dict[str, float] = {}

    def settled(self) -> Parser:
        """The same, but unable to leave demonstrations out, which takes as much memory as they do."""
        vocabulary = Vocabulary(self.vocabulary.fillers, self.vocabulary.words)
        return Parser(self.schema, vocabulary, self.phrasings, self.level)

    def slots(self, pattern: str) -> dict[str, str]:
        """A pattern's slots, with their types."""
        return {WHOLE: WHOLE} if pattern == WHOLE else {FRAME: FRAME, **self.schema.frames[pattern]}

    def emissions(self, sound: Sound, without: int | None = None) -> Emissions:
        scores = self.vocabulary.scores(sound.steps, without)
        return Emissions.of(scores, len(self.vocabulary.fillers), sound, self.level)

    def action(self, pattern: str, labels: Sequence[Label], new: Container[Label] = ()) -> Network:
        """The ways of saying one action. The labels in `new` may be said with a word not yet learnt."""
        offers = [
            (label.slot, word, chance)
            for label in labels
            for word, chance in self._usage.chances(label.meaning).items()
            if word != NEW or (label in new and self.takes_new_words(label.slot, label.kind))
        ]
        return self._network(pattern, sorted(label.slot for label in labels), offers)

    @cached_property
    def free(self) -> list[Network]:
        """The ways of saying anything, with all values of a slot, and all whole commands, equally likely."""
        networks = []
        for pattern in dict.fromkeys(pattern for pattern, _ in self.phrasings.counts):
            offers = [
                (slot, word, sum(chances.values()) / len(self.schema.types.get(kind, [pattern])))
                for slot, kind in self.slots(pattern).items()
                for word, chances in self._values_by_word(pattern, kind).items()
                if word != NEW or (kind != FRAME and self.takes_new_words(slot, kind))
            ]
            networks.append(self._network(pattern, list(self.slots(pattern)), offers))
        return networks

    def senses(self, pattern: str, kind: str, word: int) -> dict[str, float]:
        """The probability of each value given a word, likeliest first.

        A new word can only mean a value that has none, of which a large home has thousands.
        """
        if (key := (pattern, kind, word)) not in self._ranked_senses:
            chances = self._values_by_word(pattern, kind)[word]
            total = sum(chances.values())
            values = (value for value in chances if word != NEW or (kind, value) not in self.words_for)
            ranked = sorted(values, key=chances.__getitem__, reverse=True)
            self._ranked_senses[key] = {value: chances[value] / total for value in ranked}
        return self._ranked_senses[key]

    def untaught(self, kind: str) -> float:
        """The share of a type's values that have no word."""
        if kind not in self._untaught:
            new = self._values_by_word("", kind).get(NEW, {}) if kind in self.schema.types else {}
            self._untaught[kind] = sum(chance > 0.5 for chance in new.values()) / max(len(new), 1)
        return self._untaught[kind]

    def takes_new_words(self, slot: str, kind: str) -> bool:
        """Only in a slot that the user is known to say can a word be placed without knowing its sound."""
        return kind != WHOLE and self.phrasings.said[slot] >= 2

    def pass_through(self, emissions: Emissions, hit: Hit) -> tuple[NDArray[np.int32], Floats]:
        """The state at each step of a word that was heard, and how well it matches there."""
        _, states, cosines = align(emissions.scores[hit.start : hit.end, self.vocabulary.columns(hit.word)])
        return states, cosines

    def _values_by_word(self, pattern: str, kind: str) -> dict[int, dict[str, float]]:
        """For each word, the probability that it is said for each value."""
        if (key := (pattern if kind == FRAME else "", kind)) not in self._senses:
            whole_commands = (value for owner, value in self.words_for if owner == WHOLE)
            found: dict[int, dict[str, float]] = defaultdict(dict)
            for value in whole_commands if kind == WHOLE else self.schema.types.get(kind, [pattern]):
                for word, chance in self._usage.chances((kind, value)).items():
                    found[word][value] = chance
            self._senses[key] = dict(found)
        return self._senses[key]

    def _network(self, pattern: str, slots: list[str], offers: list[tuple[str, int, float]]) -> Network:
        if (shape := (pattern, *slots)) not in self._transitions:
            transitions = self.phrasings.transitions(pattern, slots, self._doubt) / NATS
            transitions[0, 0] = NEVER / 2  # a command has at least one word
            self._transitions[shape] = transitions
        entries = []
        for slot, word, _ in offers:
            columns = slice(-NEW_STATES, 0) if word == NEW else self.vocabulary.columns(word)
            entries.append((slots.index(slot) + 1, columns.start, columns.stop - columns.start))
        return Network(
            pattern,
            [(slot, word) for slot, word, _ in offers],
            np.array(entries, np.int32).reshape(-1, 3),
            (np.log([chance for _, _, chance in offers]) / NATS).astype(np.float32),
            self._transitions[shape],
        )
