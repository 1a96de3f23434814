"""The frozen records that every layer shares."""

from ownwords.frames.errors import OwnwordsError
from ownwords.frames.hearing import (
    DEFAULT_CAUTION,
    SAMPLE_RATE,
    Hearing,
    Reading,
    Samples,
    Seconds,
    Status,
    UnknownWord,
    Word,
)
from ownwords.frames.meaning import Candidates, Frame, Schema

__all__ = [
    "DEFAULT_CAUTION",
    "SAMPLE_RATE",
    "Candidates",
    "Frame",
    "Hearing",
    "OwnwordsError",
    "Reading",
    "Samples",
    "Schema",
    "Seconds",
    "Status",
    "UnknownWord",
    "Word",
]
