"""Which word the user says for each value."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from ownwords.frames import Schema
from ownwords.personal.hmm.clips import FRAME, WHOLE, Meaning
from ownwords.personal.hmm.vocabulary import WordModel

NEW = -1
"""The number of a word that has not been learnt."""
NOVELTY = 0.3
"""A value with n takes is next said in a new way with probability NOVELTY / (n + NOVELTY)."""
BROADENING = 0.1
"""The share of new ways that are a word which already covers several values."""
BROAD_TAKES = 6
"""A word with fewer takes may cover several values by mistake, and must not draw in more."""


class Usage:
    """`exploring` lets a type that has no words yet try those of its namesakes."""

    def __init__(self, schema: Schema, words: Mapping[int, WordModel], exploring: bool) -> None:
        self._schema, self._exploring = schema, exploring
        self.words_for: dict[Meaning, Counter[int]] = {}
        """The takes of each word that has had a meaning."""
        self._namesakes: dict[str, list[Meaning]] = defaultdict(list)
        self._takes: Counter[str] = Counter()
        self._borrowed: Counter[str] = Counter()
        self._broad: dict[str, list[int]] = defaultdict(list)
        self._chances: dict[Meaning, dict[int, float]] = {}
        for word, entry in words.items():
            kinds, values = (Counter(parts) for parts in zip(*entry.meanings, strict=True))
            for (kind, value), takes in entry.meanings.items():
                if (kind, value) not in self.words_for and kind not in (FRAME, WHOLE):
                    self._namesakes[value].append((kind, value))
                self.words_for.setdefault((kind, value), Counter())[word] = takes
                self._takes[kind] += takes
                self._borrowed[kind] += takes * (values[value] > 1)
            for kind, count in kinds.items():
                if count > 1 and entry.takes >= BROAD_TAKES and kind not in (FRAME, WHOLE):
                    self._broad[kind].append(word)
        # While exploring, a word with most of its type's takes is tried for the other values too.
        self._dominant = {
            kind: [word]
            for (kind, _), found in self.words_for.items()
            for word, takes in found.items()
            if exploring and takes >= max(BROAD_TAKES, self._takes[kind] / 2) and kind not in (FRAME, WHOLE)
        }

    def chances(self, meaning: Meaning) -> dict[int, float]:
        """The probability of each word when the user says this value.

        A new way of saying it may be the word for its namesake in a better known type (column 3 is said
        like the card 3), a word that already covers several values of its type, or one never heard.
        """
        if meaning not in self._chances:
            chances: dict[int, float] = defaultdict(float, self.words_for.get(meaning, {}))
            loans = self._loans(meaning)
            for word, share in loans.items():
                chances[word] += NOVELTY * share
            for word in (broad := self._broad.get(meaning[0]) or self._dominant.get(meaning[0], [])):
                chances[word] += NOVELTY * BROADENING / len(broad)
            chances[NEW] = NOVELTY * (1 - sum(loans.values()))
            total = sum(chances.values())
            self._chances[meaning] = {word: chance / total for word, chance in chances.items()}
        return self._chances[meaning]

    def _loans(self, meaning: Meaning) -> dict[int, float]:
        """The share of a value's new ways for each namesake's word, by how its type has borrowed."""
        kind, value = meaning
        if len(self._schema.types.get(kind, ())) < 2 or not (self._takes[kind] or self._exploring):
            return {}
        takes: Counter[int] = Counter()
        for other in self._namesakes.get(value, ()):
            if self._takes[other[0]] > self._takes[kind]:
                broad = self._broad.get(other[0], ())
                takes.update({word: n for word, n in self.words_for[other].items() if word not in broad})
        borrowing = (self._borrowed[kind] + 0.5) / (self._takes[kind] + 1)
        return {word: borrowing * count / takes.total() for word, count in takes.items()}
