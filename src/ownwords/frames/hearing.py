"""What a recogniser heard, and what is done about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from ownwords.frames.errors import OwnwordsError
from ownwords.frames.meaning import Frame

type Seconds = float
type Samples = NDArray[np.float32]
"""Mono audio at SAMPLE_RATE, with full scale at 1."""

SAMPLE_RATE = 16_000
DEFAULT_CAUTION = 0.5
IMPOSSIBLE_ODDS = 0.1
"""How often users ask for something that cannot be done now, against something that can."""


@dataclass(frozen=True)
class Reading:
    """One thing that a clip may mean, with the probability that it does."""

    frame: Frame
    confidence: float


@dataclass(frozen=True)
class Word:
    """Where a word was said in the original clip. A word that names the frame, or a filler, has no slot."""

    start: Seconds
    end: Seconds
    slot: str | None = None
    value: str | None = None


@dataclass(frozen=True)
class UnknownWord:
    """A word that was heard clearly and that the grammar lacks."""

    text: str
    confidence: float


class Status(StrEnum):
    ACCEPTED = "accepted"
    CONFIRM = "confirm"
    REJECTED = "rejected"


def needed_to_act(caution: float) -> float:
    """The confidence above which acting is cheaper than asking.

    `caution` runs from 0 to 1 and sets how many questions a wrong action is worth: 1 at 0, 9 at the default
    and 81 at 1. Those are the odds of being right that acting needs.
    """
    if not 0 <= caution <= 1:
        raise OwnwordsError(f"caution must be between 0 and 1, not {caution}")
    odds: float = 81**caution
    return odds / (1 + odds)


def gain_of_the_possible(possible: float, impossible: float) -> float:
    """What readings that can be done gain once it is known which cannot, given each kind's total."""
    return (possible + impossible) / (possible + IMPOSSIBLE_ODDS * impossible)


@dataclass(frozen=True)
class Hearing:
    """A recogniser's readings of one clip, best first.

    Confidences sum to at most 1; the remainder is the probability that the clip is none of them.
    `finished` says that the best reading is whole and that no known phrasing goes on from it.
    `repaired` says that the readings leave out or change some of the words of `text`.
    While a hearing has `evidence`, it is raw: its confidences only rank the readings, until they are weighed.
    """

    readings: tuple[Reading, ...] = ()
    words: tuple[Word, ...] = ()
    text: str | None = None
    unknown_words: tuple[UnknownWord, ...] = ()
    finished: bool = False
    repaired: bool = False
    evidence: Mapping[str, float] = field(default_factory=dict, hash=False)

    def status(self, caution: float = DEFAULT_CAUTION) -> Status:
        """What one recogniser's confidences alone would warrant. To act on a command, use `decide`."""
        needed = needed_to_act(caution)
        if self.readings and self.readings[0].confidence > needed and not self.unknown_words:
            return Status.ACCEPTED
        plausible = sum(reading.confidence for reading in self.readings) >= needed / 3
        return Status.CONFIRM if plausible else Status.REJECTED
