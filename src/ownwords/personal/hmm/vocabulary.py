"""The sounds of a user's words: a chain of states for each, and the fillers that lie between them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ownwords.personal.hmm.clips import Clip, Meaning, Span
from ownwords.personal.hmm.space import Floats, thinned, unit

STATES_PER_STEP = 0.8
"""A word's states follow its length. Skips then let it be said 2.5 times as fast."""
BLUR = 1.5
"""A step counts towards the states this near to it, so that a skipped state still has a sound."""
MEMORY = 40
"""A take's weight falls to 1/e after this many newer takes of its word, so the model follows the voice."""
FILLERS = 64
QUIET_DB = -30.0
NOISE = 0.5
"""A mean of n takes matches a new take less well than the word's true sound would, by about
sqrt(1 + NOISE / n). Making that up stops well-practised words from crowding out new ones."""


@dataclass(frozen=True)
class Entry:
    """A word: the sum of the steps in each state (states, dimensions), and its takes for each meaning."""

    sums: Floats
    lent: Floats
    """What like sounds in other words add to each state (states, dimensions), in takes."""
    meanings: Counter[Meaning]

    @cached_property
    def takes(self) -> int:
        return self.meanings.total()

    @cached_property
    def means(self) -> Floats:
        return _means(self.sums, self.takes, self.lent)


@dataclass(frozen=True)
class Share:
    """What one demonstration added to the fillers and to each word, so that it can be left out."""

    fillers: Floats
    words: dict[int, list[Floats]] = field(default_factory=lambda: defaultdict(list))


class Vocabulary:
    """Words by number. Columns of `scores` are the fillers, then each word's states from `first[word]`."""

    def __init__(self, fillers: Floats, words: dict[int, Entry], shares: dict[int, Share] | None = None) -> None:
        self.fillers, self.words, self._shares = fillers, words, shares or {}
        sizes = [len(entry.sums) for entry in words.values()]
        self.first = dict(zip(words, np.cumsum([len(fillers), *sizes]).tolist(), strict=False))
        self._means = np.concatenate([unit(fillers), *(entry.means for entry in words.values())])

    @staticmethod
    def of(clips: Sequence[Clip], lend: bool = False) -> "Vocabulary":
        fillers, shares = _fillers(clips)
        return Vocabulary(fillers, {}).extended(clips, shares, lend)

    def extended(self, clips: Sequence[Clip], filler_shares: dict[int, Floats] | None = None, lend: bool = True) -> "Vocabulary":
        """With the takes of newer `clips` added."""
        shares = {clip.key: Share((filler_shares or {}).get(clip.key, self.fillers[:0])) for clip in clips}
        takes: dict[int, list[tuple[Clip, Span]]] = defaultdict(list)
        for clip in clips:
            for span in clip.spans:
                takes[span.word].append((clip, span))
        words = dict(self.words)
        for word, found in takes.items():
            if (old := words.get(word)) is None:
                length = sum(len(span.progress) for _, span in found) / len(found)
                shape = max(2, round(STATES_PER_STEP * length)), self.fillers.shape[1]
                old = Entry(np.zeros(shape, np.float32), np.zeros(shape, np.float32), Counter())
            sums = old.sums * np.float32(np.exp(-len(found) / MEMORY))
            centres = np.arange(len(sums), dtype=np.float32)[:, None] + np.float32(0.5)
            for age, (clip, span) in enumerate(reversed(found)):
                nearness = np.maximum(BLUR - np.abs(centres - span.progress * len(sums)), 0)
                share = nearness @ clip.steps[span.start : span.end] * float(np.exp(-age / MEMORY))
                shares[clip.key].words[word].append(share)
                sums += share
            words[word] = Entry(sums, old.lent, old.meanings + Counter(span.label.meaning for _, span in found))
        return Vocabulary(self.fillers, _lend(words, takes) if lend else words, shares)

    def settled(self) -> "Vocabulary":
        """Without what is needed to leave demonstrations out, which is as large as they are."""
        return Vocabulary(self.fillers, self.words)

    def columns(self, word: int) -> slice:
        return slice(self.first[word], self.first[word] + len(self.words[word].sums))

    def takes(self, word: int, without: int | None) -> int:
        own = self._shares[without].words.get(word, ()) if without in self._shares else ()
        return self.words[word].takes - len(own)

    def scores(self, steps: Floats, without: int | None = None) -> Floats:
        """Cosines (steps, columns), as if the demonstration with the key `without` had never been given."""
        scores = steps @ self._means.T
        if without in self._shares:
            share = self._shares[without]
            if len(share.fillers):
                scores[:, : len(self.fillers)] = steps @ _unit_or_none(self.fillers - share.fillers).T
            for word, own in share.words.items():
                others = self.takes(word, without)
                means = _means(self.words[word].sums - sum(own), others or 1, self.words[word].lent)
                scores[:, self.columns(word)] = steps @ means.T if others else -1
        return scores

    def nearest_fillers(self, steps: Floats) -> NDArray[np.intp]:
        return np.asarray((steps @ self._means[: len(self.fillers)].T).argmax(axis=1))

    def residuals(self, clips: Sequence[Clip]) -> Floats:
        """How each step of a word with several takes differs from what the other takes lead one to expect."""
        rows = [self.fillers[:0]]
        for clip in clips:
            for span in clip.spans:
                if self.takes(span.word, clip.key):
                    means = unit(self.words[span.word].sums - sum(self._shares[clip.key].words[span.word]))
                    expected = means[(span.progress * len(means)).astype(int)]
                    steps = clip.steps[span.start : span.end]
                    rows.append(steps - expected * np.einsum("ij,ij->i", steps, expected)[:, None])
        return thinned(np.concatenate(rows))


LENT = 3.0
KIN = 0.4
PRACTISED = 12


def _means(sums: Floats, takes: int, lent: Floats) -> Floats:
    if takes >= PRACTISED:
        return _unit_or_none(sums) * (1 + NOISE / takes) ** 0.5
    support = takes + np.sqrt(np.einsum("ij,ij->i", lent, lent))
    return unit(takes * _unit_or_none(sums) + lent) * np.sqrt(1 + NOISE / support)[:, None]


def _lend(words: dict[int, Entry], changed: Iterable[int]) -> dict[int, Entry]:
    """Steady the states of words with few takes by like states of other words.

    Two takes of "some soy milk" then profit from every "soy" and "milk" that the user has said.
    """
    needy = [word for word in changed if words[word].takes < PRACTISED]
    if not needy:
        return words
    sizes = [len(entry.sums) for entry in words.values()]
    states = unit(np.concatenate([entry.sums for entry in words.values()]))
    owners = np.repeat(list(words), sizes)
    trust = np.repeat([min(entry.takes, 9) ** 0.5 for entry in words.values()], sizes).astype(np.float32)
    words = dict(words)
    for word in needy:
        kinship = np.maximum(states[owners == word] @ states.T - KIN, 0) ** 2 * (trust * (owners != word))
        total = kinship.sum(axis=1, keepdims=True)
        kin = np.flatnonzero(kinship.any(axis=0))
        words[word] = replace(words[word], lent=unit(kinship[:, kin] @ states[kin]) * (LENT * total / (total + 0.05)))
    return words


def _unit_or_none(sums: Floats) -> Floats:
    """Unit rows, except that what rounding leaves of an emptied state stays next to nothing."""
    return np.asarray(sums / np.sqrt(np.einsum("ij,ij->i", sums, sums) + 1e-4)[:, None], np.float32)


def _fillers(clips: Sequence[Clip]) -> tuple[Floats, dict[int, Floats]]:
    """Spherical k-means over the steps that are quiet or in no word: the sums, and each clip's share."""
    spare = {clip.key: clip.steps[clip.unclaimed() | (clip.decibels < QUIET_DB)] for clip in clips}
    pool = thinned(np.concatenate(list(spare.values())), 40 * FILLERS)
    if not len(pool):
        return np.zeros((1, pool.shape[1]), np.float32), {}
    centres = thinned(pool, min(FILLERS, 1 + len(pool) // 8))
    members = np.eye(len(centres), dtype=np.float32)
    for _ in range(3):
        centres = unit(members[(pool @ centres.T).argmax(axis=1)].T @ pool)
    shares = {key: members[(steps @ centres.T).argmax(axis=1)].T @ steps for key, steps in spare.items()}
    return sum(shares.values(), np.zeros_like(centres)), shares
