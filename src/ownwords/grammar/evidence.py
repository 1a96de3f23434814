"""All that was found in a clip, before any threshold is applied."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from math import log

from ownwords.frames import Hearing, OwnwordsError, Reading, UnknownWord

LEAST_DOUBT = 0.01
"""The search's own doubt says nothing more once it is below this: what is still wrong, it cannot see."""


@dataclass(frozen=True)
class Thresholds:
    """A command at or above `grammar` stands. Otherwise the back-off's transcript is used if it reaches
    `utterance`, and its unknown words are named if they reach `word`."""

    grammar: float = 0.9
    utterance: float = 0.3
    word: float = 0.2

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            if not 0 <= value <= 1:
                raise OwnwordsError(f"the {name} threshold must be between 0 and 1, not {value}")


@dataclass(frozen=True)
class HeardWord:
    """A word of the back-off's transcript. It is `known` if the grammar has it or a wildcard takes it."""

    text: str
    confidence: float
    known: bool


@dataclass(frozen=True)
class Evidence:
    """`primary` is the grammar recogniser's result; `backoff` adds what the transcript probably meant."""

    primary: Hearing = field(default_factory=Hearing)
    backoff: Hearing = field(default_factory=Hearing)
    transcript: tuple[HeardWord, ...] = ()
    transcript_confidence: float = 0.0
    measures: Mapping[str, float] = field(default_factory=dict)

    @property
    def readings(self) -> tuple[Reading, ...]:
        return self.primary.readings

    @property
    def confidence(self) -> float:
        return self.readings[0].confidence if self.readings else 0.0

    @property
    def grammar_text(self) -> str | None:
        return self.primary.text

    def hearing(self, thresholds: Thresholds) -> Hearing:
        hearing = self._chosen(thresholds)
        total = sum(reading.confidence for reading in hearing.readings)
        found = {
            "support": log(total + 1e-4),
            "certainty": -log(max(0.0, 1 - total) + LEAST_DOUBT),
            "unknown_words": float(bool(hearing.unknown_words)),
        }
        return replace(hearing, evidence={**self.measures, **found})

    def _chosen(self, thresholds: Thresholds) -> Hearing:
        if self.readings and self.confidence >= thresholds.grammar:
            return self.primary
        if self.transcript_confidence < thresholds.utterance:
            return self.primary if self.confidence >= thresholds.utterance else Hearing(self.readings)
        named = (word for word in self.transcript if not word.known and word.confidence >= thresholds.word)
        unknown = tuple(UnknownWord(word.text, word.confidence) for word in named)
        return replace(self.backoff, unknown_words=unknown)
