"""Hear a clip as a sequence of the user's words: freely, or as one given action."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ownwords.frames import Schema
from ownwords.personal.hmm.clips import FRAME, WHOLE, Label, Meaning
from ownwords.personal.hmm.phrasing import Phrasings
from ownwords.personal.hmm.search import NEVER, align, best_path
from ownwords.personal.hmm.space import Floats
from ownwords.personal.hmm.vocabulary import QUIET_DB, Vocabulary

NEW = -1
"""The number of a word that has not been learnt."""
NEW_STATES = 3
"""With skips, a new word lasts at least three steps."""
NATS = 8.0
"""Log probability per unit of summed cosine."""
FLOOR = 0.35
"""A word must match at least this share of the user's usual level to be heard at all."""
MARGIN = 0.6
"""And come within this share of the level of the best state. So a false start, whose sounds are known but
which is no whole word, passes as a gap."""
HANDICAP = 0.1
BROADENING = 0.1
FAMILIAR = 0.85
"""A filler that matches this share of the level is no new word."""
STRANGE = 0.6
NOVELTY = 0.3
"""A value with n takes is next said in a new way with probability NOVELTY / (n + NOVELTY)."""


@dataclass(frozen=True)
class Lattice:
    """How well each state (steps, columns), and no word at all (steps,), explains a clip."""

    scores: Floats
    gaps: Floats
    fillers: Floats
    known: Floats
    loudness: Floats


class Hit(NamedTuple):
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

    def parse(self, lattice: Lattice, bonuses: Floats | None = None) -> Parse:
        bonuses = self.bonuses if bonuses is None else bonuses
        score, found = best_path(lattice.scores, lattice.gaps, self.entries, bonuses, self.transitions)
        hits = tuple(Hit(*self.offers[entry], start, end) for entry, start, end in found.tolist())
        return Parse(self.pattern, score - float(lattice.gaps.sum()), hits)


class Parser:
    """`level` is the cosine that this user's takes usually reach with their word's other takes."""

    def __init__(
        self, schema: Schema, vocabulary: Vocabulary, phrasings: Phrasings, level: float, doubt: float = 0.0
    ) -> None:
        self.schema, self.vocabulary, self.phrasings, self.level = schema, vocabulary, phrasings, level
        self._doubt = doubt
        self._transitions: dict[tuple[str, ...], Floats] = {}
        self._chances: dict[Meaning, dict[int, float]] = {}
        self._senses: dict[tuple[str, str, int], dict[str, float]] = {}
        self.words_for: dict[Meaning, Counter[int]] = defaultdict(Counter)
        """The takes of each word that has had a meaning."""
        self._namesakes: dict[str, list[Meaning]] = defaultdict(list)
        takes: Counter[str] = Counter()
        borrowed: Counter[str] = Counter()
        self._broad: dict[str, list[int]] = defaultdict(list)
        for word, entry in vocabulary.words.items():
            kinds, values = (Counter(parts) for parts in zip(*entry.meanings, strict=True))
            for (kind, value), count in entry.meanings.items():
                if (kind, value) not in self.words_for:
                    self._namesakes[value].append((kind, value))
                self.words_for[kind, value][word] = count
                takes[kind] += count
                borrowed[kind] += count * (values[value] > 1)
            for kind in (kind for kind, count in kinds.items() if count > 1):
                self._broad[kind].append(word)
        self._takes = takes
        self._borrowing = {kind: (borrowed[kind] + 0.5) / (count + 1) for kind, count in takes.items()}

    def settled(self) -> "Parser":
        return Parser(self.schema, self.vocabulary.settled(), self.phrasings, self.level)

    def slots(self, pattern: str) -> dict[str, str]:
        """A pattern's slots, with their types."""
        return {WHOLE: WHOLE} if pattern == WHOLE else {FRAME: FRAME, **self.schema.frames[pattern]}

    def lattice(self, steps: Floats, decibels: Floats, without: int | None = None) -> Lattice:
        scores = self.vocabulary.scores(steps, without)
        split = len(self.vocabulary.fillers)
        fillers = scores[:, :split].max(axis=1)
        known = scores[:, split:].max(axis=1, initial=0)
        loudness = np.clip(1 - decibels / QUIET_DB, 0, 0.5) * 2
        gaps = np.maximum(fillers - HANDICAP * loudness, np.maximum(known - MARGIN * self.level, FLOOR * self.level))
        new = gaps + np.clip(FAMILIAR * self.level - fillers, -0.1, 0.02)
        return Lattice(np.column_stack([scores, *[new] * NEW_STATES]), gaps, fillers, known, loudness)

    def expecting_new_words(self, lattice: Lattice) -> Lattice:
        """For a value known to have no word yet: unfamiliar sound fits it better than a poor match does."""
        scores = lattice.scores.copy()
        strange = (lattice.fillers < FAMILIAR * self.level) * lattice.loudness
        scores[:, -NEW_STATES:] = np.maximum(scores[:, -1], STRANGE * self.level * strange)[:, None]
        return replace(lattice, scores=scores)

    def chances(self, meaning: Meaning) -> dict[int, float]:
        """The probability of each word when the user says this value.

        A new way of saying it may be the word for its namesake in another type (column 3 is said like the
        card 3), a word that already covers several values of its type, or one never heard.
        """
        if meaning not in self._chances:
            kind, value = meaning
            chances: dict[int, float] = defaultdict(float, self.words_for.get(meaning, {}))
            others = [m for m in self._namesakes.get(value, ()) if m[0] not in (FRAME, WHOLE) and self._takes[m[0]] > self._takes[kind]]
            namesakes = sum((self.words_for[other] for other in others), Counter())
            for word in [word for word in namesakes if any(word in broad for broad in self._broad.values())]:
                del namesakes[word]
            borrowing = self._borrowing.get(kind, 0.5 if self._doubt else 0.0) if namesakes and len(self.schema.types.get(kind, ())) > 1 else 0.0
            for word, count in namesakes.items() if borrowing else ():
                chances[word] += NOVELTY * borrowing * count / namesakes.total()
            for word in (broad := self._broad.get(kind, []) if kind not in (FRAME, WHOLE) else []):
                chances[word] += NOVELTY * BROADENING / len(broad)
            chances[NEW] = NOVELTY * (1 - borrowing)
            total = sum(chances.values())
            self._chances[meaning] = {word: chance / total for word, chance in chances.items()}
        return self._chances[meaning]

    def action(self, pattern: str, labels: Sequence[Label], new: Container[Label] = ()) -> Network:
        """The ways of saying one action."""
        offers = [
            (label.slot, word, chance)
            for label in labels
            for word, chance in self.chances(label.meaning).items()
            if word != NEW or (label in new and self.takes_new_words(label.slot, label.kind))
        ]
        return self._network(pattern, sorted(label.slot for label in labels), offers)

    def pass_through(self, lattice: Lattice, hit: Hit) -> tuple[NDArray[np.int32], Floats]:
        """The state at each step of a word that was heard, and how well it matches there."""
        scores = np.ascontiguousarray(lattice.scores[hit.start : hit.end, self.vocabulary.columns(hit.word)])
        states = align(scores)[1]
        return states, scores[np.arange(len(states)), states]

    def knows(self, word: int, without: int) -> bool:
        return word == NEW or self.vocabulary.takes(word, without) > 0

    def takes_new_words(self, slot: str, kind: str) -> bool:
        """Only in a slot that the user is known to say can a word be placed without knowing its sound."""
        return kind != WHOLE and self.phrasings.said[slot] >= 2

    @cached_property
    def free(self) -> list[Network]:
        """The ways of saying anything, with every value of a slot equally likely."""
        networks = []
        for pattern in dict.fromkeys(pattern for pattern, _ in self.phrasings.counts):
            offers: list[tuple[str, int, float]] = []
            for slot, kind in self.slots(pattern).items():
                values = self.values(pattern, kind)
                chances: dict[int, float] = defaultdict(float)
                for value in values:
                    for word, chance in self.chances((kind, value)).items():
                        chances[word] += chance / (1 if kind == WHOLE else len(values))
                if not self.takes_new_words(slot, kind) or kind == FRAME:
                    chances.pop(NEW, None)
                offers += [(slot, word, chance) for word, chance in chances.items()]
            networks.append(self._network(pattern, list(self.slots(pattern)), offers))
        return networks

    def senses(self, pattern: str, kind: str, word: int) -> dict[str, float]:
        """The probability of each value given a word. A new word can only be put down to a value with none."""
        if (key := (pattern, kind, word)) not in self._senses:
            shares = {v: self.chances((kind, v)).get(word, 0.0) for v in self.values(pattern, kind)}
            total = sum(shares.values())
            self._senses[key] = {
                value: share / total
                for value, share in shares.items()
                if share and not (word == NEW and (kind, value) in self.words_for)
            }
        return self._senses[key]

    def values(self, pattern: str, kind: str) -> Sequence[str]:
        if kind == WHOLE:
            return [value for owner, value in self.words_for if owner == WHOLE]
        return (pattern,) if kind == FRAME else self.schema.types[kind]

    def _network(self, pattern: str, slots: list[str], offers: list[tuple[str, int, float]]) -> Network:
        if (shape := (pattern, *slots)) not in self._transitions:
            transitions = self.phrasings.transitions(pattern, slots, self._doubt) / NATS
            transitions[0, 0] = NEVER / 2  # a command has at least one word
            self._transitions[shape] = transitions
        first, words = self.vocabulary.first, self.vocabulary.words
        rows = [
            (slots.index(slot) + 1, *((-NEW_STATES, NEW_STATES) if w == NEW else (first[w], len(words[w].sums))))
            for slot, w, _ in offers
        ]
        return Network(
            pattern,
            [(slot, word) for slot, word, _ in offers],
            np.array(rows, np.int32).reshape(-1, 3),
            np.log(np.array([chance for _, _, chance in offers], np.float32)) / NATS,
            self._transitions[shape],
        )
