"""A memory-based concept tagger, as in section 3.3 of the ALADIN paper.

It keeps every training word with its context, and gives a new word the tag of the most similar ones.
Similarity is the number of features in common, each weighted by its gain ratio.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from ownwords.personal.tagging import OUTSIDE, chunk_counts

type Case = tuple[str | None, ...]
"""A word's features. None lies beyond the command's ends."""


class Tagged(NamedTuple):
    words: tuple[str, ...]
    tags: tuple[str, ...]


@dataclass(frozen=True)
class TagWindow:
    """How many features of each kind are used. A word's ambiguous tag is every tag that it has had."""

    left_tags: int = 2
    left_words: int = 0
    focus_word: int = 0
    right_words: int = 0
    focus_ambiguous: int = 1
    right_ambiguous: int = 1


FOCUS_WORD_ONLY = TagWindow(left_tags=0, focus_word=1, focus_ambiguous=0, right_ambiguous=0)
"""The paper's baseline."""
WIDEST = TagWindow(
    left_tags=4, left_words=2, focus_word=1, right_words=2, focus_ambiguous=1, right_ambiguous=3
)


class Tagger:
    def __init__(self, commands: Sequence[Tagged], context: TagWindow) -> None:
        self.context = context
        seen: defaultdict[str, set[str]] = defaultdict(set)
        for words, tags in commands:
            for word, tag in zip(words, tags, strict=True):
                seen[word].add(tag)
        self._ambiguous = {word: " ".join(sorted(tags)) for word, tags in seen.items()}
        # Commonest first, which settles ties.
        self._tags = [tag for tag, _ in Counter(t for _, tags in commands for t in tags).most_common()]
        cases = [self._case(words, tags[:at]) for words, tags in commands for at in range(len(words))]
        self._numbers = {value: n for n, value in enumerate({value for case in cases for value in case})}
        self._memory = np.array([[self._numbers[value] for value in case] for case in cases], np.int64)
        self._answers = np.array([self._tags.index(tag) for _, tags in commands for tag in tags], np.int64)
        self._weights = np.array([_gain_ratio(feature, self._answers) for feature in self._memory.T])
        self._recalled: dict[Case, str] = {}

    @staticmethod
    def tuned(commands: Sequence[Tagged]) -> Tagger:
        """Choose the context that tags the last quarter of `commands` best, and then learn from them all."""
        split = len(commands) - len(commands) // 4

        @cache
        def score(context: TagWindow) -> float:
            return Tagger(commands[:split], context).f_score(commands[split:]) or 0.0

        best, settled = TagWindow(), False
        while not settled:  # Take the best change to one kind of feature, for as long as any helps.
            changes = [
                replace(best, **{kind: count})
                for kind, most in vars(WIDEST).items()
                for count in range(most + 1)
            ]
            better = max([best, *changes], key=score)
            best, settled = better, better == best
        return Tagger(commands, best)

    def tag(self, words: Sequence[str]) -> tuple[str, ...]:
        """From left to right, so that each word sees the tags already given."""
        tags: list[str] = []
        for _ in words:
            if (case := self._case(words, tags)) not in self._recalled:
                self._recalled[case] = self._nearest(case)
            tags.append(self._recalled[case])
        return tuple(tags)

    def f_score(self, commands: Sequence[Tagged]) -> float | None:
        """The micro-averaged chunk F-score, from 0 to 1, or None if there are no chunks on either side."""
        counts = [chunk_counts(tags, self.tag(words)) for words, tags in commands]
        total = sum(both for _, both in counts)
        return 2 * sum(right for right, _ in counts) / total if total else None

    def _case(self, words: Sequence[str], tags_so_far: Sequence[str]) -> Case:
        def around(items: Sequence[str], left: int, focus: int, right: int) -> list[str | None]:
            places = [*range(at - left, at + focus), *range(at + 1, at + 1 + right)]
            return [items[place] if 0 <= place < len(items) else None for place in places]

        at, context = len(tags_so_far), self.context
        ambiguous = [self._ambiguous.get(word, "") for word in words]
        return (
            *around(tags_so_far, context.left_tags, 0, 0),
            *around(words, context.left_words, context.focus_word, context.right_words),
            *around(ambiguous, 0, context.focus_ambiguous, context.right_ambiguous),
        )

    def _nearest(self, case: Case) -> str:
        if not self._tags:
            return OUTSIDE
        similarity = (self._memory == [self._numbers.get(value, -1) for value in case]) @ self._weights
        return self._tags[np.bincount(self._answers[similarity > similarity.max() - 1e-9]).argmax()]


def _gain_ratio(feature: NDArray[np.int64], answers: NDArray[np.int64]) -> float:
    """What a feature tells about the tag, over its own entropy, so that many values earn no credit."""

    def entropy(values: NDArray[np.int64]) -> float:
        return float(entr(np.bincount(values) / len(values)).sum())

    gain = entropy(feature) + entropy(answers) - entropy(feature * (answers.max() + 1) + answers)
    return gain / entropy(feature) if gain > 1e-12 else 0.0
