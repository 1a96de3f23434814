"""The sounds of a user's words: a chain of states for each, and the fillers that lie between them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise, starmap

import numpy as np
from numpy.typing import NDArray

from ownwords.personal.hmm.clips import Clip, Meaning, takes_by_word
from ownwords.personal.hmm.space import QUIET_DB, Floats, thinned, unit
from ownwords.personal.hmm.states import PRACTISED, gather, state_means

STATES_PER_STEP = 0.8
"""A word's states follow its length. Skips then let it be said 2.5 times as fast."""
MEMORY = 40
"""A take's weight falls to 1/e after this many newer takes of its word, so the model follows the voice."""
FILLERS = 64
LENT = 3.0
"""Like states of other words count as at most this many takes."""
KIN = 0.4
"""States are alike above this cosine."""


@dataclass(frozen=True)
class WordModel:
    """A word, and its takes for each meaning.

    `sums` (states, dimensions) adds up the steps in each state. `lent`, of the same shape, is what like
    sounds in other words add, with a length in takes.
    """

    sums: Floats
    lent: Floats
    meanings: Counter[Meaning]

    @cached_property
    def takes(self) -> int:
        return self.meanings.total()

    @cached_property
    def means(self) -> Floats:
        return state_means(self.sums, self.lent, self.takes)


@dataclass(frozen=True)
class Share:
    """What one demonstration added to the fillers and to each word, so that it can be left out."""

    fillers: NDArray[np.intp] = field(default_factory=lambda: np.zeros(0, np.intp))
    filler_sums: Floats = field(default_factory=lambda: np.zeros((0, 0), np.float32))
    sums: dict[int, Floats] = field(default_factory=dict)
    takes: Counter[int] = field(default_factory=Counter)


class Vocabulary:
    """Words by number. The columns of `scores` are the fillers, then each word's states."""

    def __init__(
        self, fillers: Floats, words: dict[int, WordModel], shares: dict[int, Share] | None = None
    ) -> None:
        self.fillers, self.words, self._shares = fillers, words, shares or {}
        ends = np.cumsum([len(fillers), *(len(entry.sums) for entry in words.values())]).tolist()
        self._columns = dict(zip(words, starmap(slice, pairwise(ends)), strict=True))

    @cached_property
    def _means(self) -> Floats:
        """(dimensions, columns)"""
        return np.concatenate([unit(self.fillers), *(entry.means for entry in self.words.values())]).T.copy()

    @cached_property
    def usual_sizes(self) -> dict[str, float]:
        """The median number of states in the words of each type."""
        sizes = defaultdict(list)
        for word in self.words.values():
            for kind in {kind for kind, _ in word.meanings}:
                sizes[kind].append(len(word.sums))
        return {kind: float(np.median(found)) for kind, found in sizes.items()}

    @staticmethod
    def of(clips: Sequence[Clip], lend: bool) -> Vocabulary:
        fillers, shares = _fillers(clips)
        words = _add({}, clips, shares)
        return Vocabulary(fillers, _lend(words, words) if lend else words, shares)

    def extended(self, clips: Sequence[Clip]) -> Vocabulary:
        """With the takes of newer `clips` added."""
        words = _add(self.words, clips, defaultdict(Share))
        return Vocabulary(self.fillers, _lend(words, takes_by_word(clips)))

    def columns(self, word: int) -> slice:
        return self._columns[word]

    def takes(self, word: int, without: int) -> int:
        return self.words[word].takes - (self._shares[without].takes[word] if without in self._shares else 0)

    def scores(self, steps: Floats, without: int | None = None) -> Floats:
        """Cosines (steps, columns), as if the demonstration with the key `without` had never been given."""
        scores = steps @ self._means
        if without is not None and (share := self._shares.get(without)):
            if len(share.fillers):
                scores[:, share.fillers] = steps @ unit(self.fillers[share.fillers] - share.filler_sums).T
            for word, own in share.sums.items():
                entry, others = self.words[word], self.takes(word, without)
                means = state_means(entry.sums - own, entry.lent, others or 1)
                scores[:, self._columns[word]] = steps @ means.T if others else -1
        return scores

    def nearest_fillers(self, steps: Floats) -> NDArray[np.intp]:
        return np.asarray((steps @ self._means[:, : len(self.fillers)]).argmax(axis=1))

    @staticmethod
    def residuals(clips: Sequence[Clip]) -> Floats:
        """How steps differ from what their word's other takes lead one to expect (steps, dimensions)."""
        shares: dict[int, Share] = defaultdict(Share)
        words = _add({}, clips, shares)
        rows = [clips[0].steps[:0]]
        for clip in clips:
            for span in clip.spans:
                if words[span.word].takes > shares[clip.key].takes[span.word]:
                    means = unit(words[span.word].sums - shares[clip.key].sums[span.word])
                    expected = means[(span.progress * len(means)).astype(int)]
                    steps = clip.steps[span.start : span.end]
                    rows.append(steps - expected * np.vecdot(steps, expected)[:, None])
        return thinned(np.concatenate(rows))


def _add(
    words: dict[int, WordModel], clips: Sequence[Clip], shares: dict[int, Share]
) -> dict[int, WordModel]:
    """`words` with the clips' takes, which are noted in `shares`."""
    words = dict(words)
    for word, takes in takes_by_word(clips).items():
        if (old := words.get(word)) is None:
            length = sum(len(span.progress) for _, span in takes) / len(takes)
            empty = np.zeros((max(2, round(STATES_PER_STEP * length)), clips[0].steps.shape[1]), np.float32)
            old = WordModel(empty, empty, Counter())
        sums = old.sums * np.float32(np.exp(-len(takes) / MEMORY))
        for age, (clip, span) in enumerate(reversed(takes)):
            added = gather(clip.steps[span.start : span.end], span.progress, len(sums), np.exp(-age / MEMORY))
            share = shares[clip.key]
            share.sums[word] = share.sums[word] + added if word in share.sums else added
            share.takes[word] += 1
            sums += added
        words[word] = WordModel(
            sums, old.lent, old.meanings + Counter(span.label.meaning for _, span in takes)
        )
    return words


def _lend(words: dict[int, WordModel], changed: Iterable[int]) -> dict[int, WordModel]:
    """Steady the states of words with few takes by like states of other words.

    Two takes of "iced mocha" then profit from every "iced" and "mocha" that the user has said.
    """
    needy = [word for word in changed if words[word].takes < PRACTISED]
    if not needy:
        return words
    sizes = [len(entry.sums) for entry in words.values()]
    states = unit(np.concatenate([entry.sums for entry in words.values()]))
    owners = np.repeat(list(words), sizes)
    trust = np.repeat([min(entry.takes, PRACTISED) ** 0.5 for entry in words.values()], sizes).astype(
        np.float32
    )
    words = dict(words)
    for word in needy:
        kinship = np.maximum(states[owners == word] @ states.T - KIN, 0) ** 2 * (trust * (owners != word))
        total = kinship.sum(axis=1, keepdims=True)
        kin = np.flatnonzero(kinship.any(axis=0))
        # One practised state at a cosine 0.1 above KIN lends about half of all that can be lent.
        lent = unit(kinship[:, kin] @ states[kin]) * (LENT * total / (total + 0.05))
        words[word] = replace(words[word], lent=lent)
    return words


def _fillers(clips: Sequence[Clip]) -> tuple[Floats, dict[int, Share]]:
    """Spherical k-means over the steps that are quiet or in no word: the sums, and each clip's share."""
    spare = {clip.key: clip.steps[clip.unclaimed() | (clip.decibels < QUIET_DB)] for clip in clips}
    pool = thinned(np.concatenate(list(spare.values())), 40 * FILLERS)
    if not len(pool):
        return np.zeros((1, pool.shape[1]), np.float32), defaultdict(Share)
    centres = thinned(pool, min(FILLERS, 1 + len(pool) // 8))
    members = np.eye(len(centres), dtype=np.float32)
    for _ in range(3):
        centres = unit(members[(pool @ centres.T).argmax(axis=1)].T @ pool)
    sums, shares = np.zeros_like(centres), {}
    for key, steps in spare.items():
        own = members[(steps @ centres.T).argmax(axis=1)]
        used = np.flatnonzero(own.any(axis=0))
        shares[key] = Share(used, own[:, used].T @ steps)
        sums[used] += shares[key].filler_sums
    return sums, shares
