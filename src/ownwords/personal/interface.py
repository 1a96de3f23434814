"""What every personal learner offers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ownwords.frames import Candidates, Frame, Hearing, Schema, Word
from ownwords.whisper import Speech

type Arrays = Mapping[str, NDArray[Any]]
"""Named numeric or string arrays: the form in which features and models are cached, with no pickle."""


@dataclass(frozen=True)
class Features:
    """One clip as a learner sees it: `values` (steps, dimensions), and when each step starts (steps,).

    `voices` (conditions, width) are its speaker embeddings, for a learner that tells voices apart.
    `simulated` is like `values`, for a demonstration as it might have sounded elsewhere. Otherwise it is
    empty.
    """

    values: NDArray[Any]
    times: NDArray[np.float32]
    voices: NDArray[np.float32] = field(default_factory=lambda: np.zeros((1, 1), np.float32))
    simulated: NDArray[Any] = field(default_factory=lambda: np.zeros(0, np.float16))


@dataclass(frozen=True)
class Example:
    """A demonstration, ready to learn from. `key` is the caller's name for it, and grows with time."""

    key: int
    features: Features
    frame: Frame
    candidates: tuple[Frame, ...] = ()


@dataclass(frozen=True)
class Take:
    """One place where a word was said: in which demonstration, and when."""

    key: int
    word: Word


@dataclass(frozen=True)
class LearntWord:
    """One of the user's words. It means any of `values` of the slot type `kind`, or else names `frame`."""

    frame: str | None
    kind: str | None
    values: tuple[str, ...]
    takes: tuple[Take, ...]


@dataclass(frozen=True)
class Phrasing:
    """An order in which the user says a frame's slots, and how many demonstrations use it."""

    frame: str
    slots: tuple[str, ...]
    count: int


@dataclass(frozen=True)
class Trial:
    """What the model makes of one of its own demonstrations when that one is left out.

    `said` is the part of the action that the user is found to have said. `heard` is the best reading, and
    `rival` the best reading that is wrong. While it has `evidence`, its confidence is raw, as a hearing's is.
    """

    key: int
    said: Frame
    heard: Frame | None
    right: bool
    confidence: float
    rival: Frame | None
    evidence: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Lexicon:
    """Everything that has been learnt, for people to read."""

    words: tuple[LearntWord, ...] = ()
    phrasings: tuple[Phrasing, ...] = ()
    trials: tuple[Trial, ...] = ()


class Model(Protocol):
    """One user's words and grammar. It never changes, so threads may share it."""

    def recognize(self, features: Features, candidates: Candidates | None = None) -> Hearing:
        """Rank frames: only what was said or, given candidates, whole candidates."""

    def lexicon(self) -> Lexicon: ...

    def arrays(self) -> Arrays:
        """What `Learner.restore` needs to bring this model back."""


class Learner(Protocol):
    @property
    def cache_key(self) -> str:
        """Changes whenever cached features or models would no longer be valid."""

    def features(self, speech: Speech, taught: bool = False) -> Features:
        """Of a command or, if `taught`, of a demonstration."""

    def recognize(
        self, model: Model, speech: Speech, features: Features, candidates: Candidates | None = None
    ) -> Hearing:
        """As `model.recognize`, with the `speech` that gave the features at hand for a closer look."""

    def fit(self, schema: Schema, examples: Sequence[Example], previous: Model | None = None) -> Model:
        """Learn from `examples`, oldest first, which all fit `schema`.

        Given the `previous` model, a learner may keep what it found in the examples that it has already
        seen, which is much quicker and nearly as good.
        """

    def restore(self, schema: Schema, arrays: Arrays) -> Model:
        """Bring a model back. `schema` may have gained frames, types and values since it was learnt."""
