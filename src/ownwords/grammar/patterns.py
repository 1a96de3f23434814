"""A compiled grammar: hassil's expressions with every rule and list resolved, and shared where reused."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any

from ownwords.grammar.spelling import compose, find_words, kind


@dataclass(frozen=True, eq=False)
class Text:
    """Literal words, as keys. `before` and `after` say whether a word ends there, unlike in `fan[s]`."""

    words: tuple[str, ...]
    written: str
    before: bool
    after: bool

    @staticmethod
    def of(written: str) -> Text:
        written = compose(written)
        words = tuple(word.key for word in find_words(written))
        before, after = (bool(written) and kind(written[end]) not in "l'" for end in (0, -1))
        return Text(words, written, before, after)


@dataclass(frozen=True, eq=False)
class Series:
    items: tuple[Pattern, ...]


@dataclass(frozen=True, eq=False)
class Choice:
    items: tuple[Pattern, ...]


@dataclass(frozen=True, eq=False)
class AnyOrder:
    items: tuple[Pattern, ...]


@dataclass(frozen=True, eq=False)
class Value:
    """One entry of a list. Without `out`, the value is the text that was said."""

    pattern: Pattern
    out: str | None
    context: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Values:
    name: str
    entries: tuple[Value, ...]

    @cached_property
    def by_initial(self) -> dict[str, list[Value]]:
        """Plain entries under their first letter, and the others under the empty string."""
        index: dict[str, list[Value]] = {}
        for entry in self.entries:
            words = entry.pattern.words if isinstance(entry.pattern, Text) else ()
            index.setdefault(words[0][0] if words else "", []).append(entry)
        return index


@dataclass(frozen=True)
class Range:
    """Whole numbers from `start` to `stop`, each also with the fractions that `parts` of one allow."""

    start: int
    stop: int
    step: int = 1
    parts: int = 1
    multiplier: Decimal = Decimal(1)
    language: str = "en"

    def __contains__(self, number: Decimal) -> bool:
        whole = int(number.to_integral_value("ROUND_FLOOR"))
        return whole in self.integers and (number - whole) * self.parts % 1 == 0

    @property
    def integers(self) -> range:
        return range(self.start, self.stop + 1, self.step)

    def numbers(self) -> Iterator[Decimal]:
        return (whole + Decimal(part) / self.parts for whole in self.integers for part in range(self.parts))


@dataclass(frozen=True)
class Wildcard:
    """Any words. `glued` lets it end inside a word, as before a suffix."""

    glued: bool = False


@dataclass(frozen=True, eq=False)
class Slot:
    """A reference to a list. A capture (`{@list}`) has no name and fills no slot."""

    name: str | None
    source: Values | Range | Wildcard


type Pattern = Text | Series | Choice | AnyOrder | Slot


@dataclass(frozen=True, eq=False)
class Template:
    """One sentence template, with what its block in the document says about it."""

    frame: str
    pattern: Pattern
    source: str = ""
    language: str | None = None
    slots: Mapping[str, str] = field(default_factory=dict)
    context: Mapping[str, Any] = field(default_factory=dict)
    requires: Mapping[str, Any] = field(default_factory=dict)
    excludes: Mapping[str, Any] = field(default_factory=dict)
    keywords: frozenset[str] = frozenset()
    response: str | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    prefer_slot: str | None = None
    learnt: bool = False


def walk(patterns: Iterable[Pattern]) -> Iterator[Pattern]:
    """Every distinct pattern in and under `patterns`, once."""
    seen: set[Pattern | Values] = set()
    stack = list(patterns)[::-1]
    while stack:
        if (pattern := stack.pop()) in seen:
            continue
        seen.add(pattern)
        yield pattern
        if isinstance(pattern, Series | Choice | AnyOrder):
            stack += pattern.items[::-1]
        elif isinstance(pattern, Slot) and isinstance(pattern.source, Values) and pattern.source not in seen:
            seen.add(pattern.source)
            stack += [entry.pattern for entry in pattern.source.entries[::-1]]


def number_text(number: Decimal) -> str:
    """50 rather than 50.0 or 5E+1, and 0 rather than -0."""
    return format(number.normalize() + 0, "f")
