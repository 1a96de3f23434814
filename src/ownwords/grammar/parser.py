"""Match a line against templates, filling slots. A chart keeps the work polynomial in the line's length."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from hassil.util import check_excluded_context, check_required_context

from ownwords.frames import Frame
from ownwords.grammar.line import HOLE, OPEN, Line
from ownwords.grammar.patterns import (
    AnyOrder,
    Choice,
    Pattern,
    Range,
    Series,
    Slot,
    Template,
    Text,
    Value,
    Values,
    Wildcard,
    number_text,
)
from ownwords.grammar.rewrites import is_number

SPACING_COST = 0.02
"""Only breaks ties, in favour of the template that is spaced as the text is."""
HOLE_COST = 1.0
"""For each word of a template that a hole replaces."""
SWALLOW_COST = 0.3
"""Known words next to a hole are more often a value of their own than part of the unknown one."""
NEW_VALUE_COST = 1.5
NEW_VALUE_WORDS = 6
"""The most known words in a value that is unlike any in its list."""
MAX_PARTIALS = 300
"""Kept for one pattern at one position. Only grammars that are ambiguous many times over reach it."""


class Binding(NamedTuple):
    """`line.letters[start:end]` filled a slot; with no `value`, by words that the list lacks.

    When the meaning is given, a binding without a `source` is a template's word that a hole replaced.
    """

    slot: str | None
    value: str | None
    start: int
    end: int
    source: Value | Values | Range | Wildcard | None


type Partials = dict[tuple[int, tuple[Binding, ...]], float]
"""The cost of each way to match so far, by its end and bindings."""


@dataclass(frozen=True)
class Match:
    """One way in which a text is a command."""

    frame: Frame
    template: Template
    line: Line
    bindings: tuple[Binding, ...]
    cost: float

    @property
    def response(self) -> str | None:
        return self.template.response

    @property
    def metadata(self) -> Mapping[str, Any]:
        return self.template.metadata

    @property
    def wildcards(self) -> list[Binding]:
        return [binding for binding in self.bindings if isinstance(binding.source, Wildcard)]


class ChartParser:
    """The chart of one line. Given the slots that were `meant`, it finds what the holes stood for."""

    def __init__(self, line: Line, meant: Mapping[str, str] | None = None) -> None:
        self._line, self._letters, self._meant = line, line.letters, meant
        self._chart: dict[tuple[object, int], Partials] = {}

    @property
    def work(self) -> int:
        return len(self._chart)

    def matches(self, templates: Iterable[Template]) -> Iterator[Match]:
        said = {word.key for word in self._line.words}
        for template in templates:
            if template.keywords and not template.keywords & said:
                continue
            for (end, bindings), cost in self.match(template.pattern, 0).items():
                if end == len(self._letters) and (frame := _frame(template, bindings)):
                    yield Match(frame, template, self._line, bindings, cost + self._line.segmentation.cost)

    def match(self, pattern: Pattern, start: int) -> Partials:
        if (found := self._chart.get((pattern, start))) is None:
            if isinstance(pattern, Text):
                found = self._text(pattern, start)
            elif isinstance(pattern, Series):
                found = self._series(pattern.items, start)
            elif isinstance(pattern, Choice):
                found = _cheapest(way for item in pattern.items for way in self.match(item, start).items())
            elif isinstance(pattern, AnyOrder):
                found = self._any_order(pattern.items, start)
            else:
                found = self._slot(pattern, start)
            self._chart[pattern, start] = found
        return found

    def _text(self, text: Text, start: int) -> Partials:
        ways: Partials = {(start, ()): self._gap(start) * text.before}
        for number, word in enumerate(text.words, 1):
            gap_follows = text.after or number < len(text.words)
            ways = {
                (end, bindings + bound): cost + more + self._gap(end) * gap_follows
                for (at, bindings), cost in ways.items()
                for end, bound, more in self._word(word, at)
            }
            if not ways:
                break
        return ways

    def _word(self, word: str, start: int) -> Iterator[tuple[int, tuple[Binding, ...], float]]:
        end = start + len(word)
        if self._letters.startswith(word, start):
            in_a_number = is_number(word) and not {start, end} <= self._line.edges
            if not in_a_number:
                yield end, (), SPACING_COST * (self._line.owners[start] is not self._line.owners[end - 1])
        else:
            for end in self._hole_ends(start):
                yield end, () if self._meant is None else (Binding(None, word, start, end, None),), HOLE_COST

    def _gap(self, position: int) -> float:
        return 0 if position in self._line.edges else SPACING_COST

    def _hole_ends(self, start: int) -> set[int]:
        """A word takes one place in a hole, or all that are left."""
        if not self._letters.startswith(OPEN, start):
            return set()
        return {start + 1, min(end for end in self._line.word_ends.values() if end > start)}

    def _series(self, items: tuple[Pattern, ...], start: int) -> Partials:
        ways = self.match(items[0], start)
        for item in items[1:]:
            if not ways:
                break
            ways = _cheapest(
                ((end, bindings + bound), cost + more)
                for (at, bindings), cost in ways.items()
                for (end, bound), more in self.match(item, at).items()
            )
        return ways

    def _any_order(self, items: tuple[Pattern, ...], start: int) -> Partials:
        if len(items) == 1:
            return self.match(items[0], start)
        if (items, start) not in self._chart:
            self._chart[items, start] = _cheapest(
                ((end, bindings + bound), cost + more)
                for index, item in enumerate(items)
                for (at, bindings), cost in self.match(item, start).items()
                for (end, bound), more in self._any_order(items[:index] + items[index + 1 :], at).items()
            )
        return self._chart[items, start]

    def _slot(self, slot: Slot, start: int) -> Partials:
        if isinstance(slot.source, Values):
            return _cheapest(self._values(slot.name, slot.source, start))
        if isinstance(slot.source, Range):
            return dict(self._number(slot.name, slot.source, start))
        return dict(self._wildcard(slot.name, slot.source, start))

    def _values(self, slot: str | None, values: Values, start: int) -> Iterator[_Way]:
        initial = self._letters[start : start + 1]
        index = values.by_initial
        entries = values.entries if initial == OPEN else (*index.get(initial or OPEN, ()), *index.get("", ()))
        meant = self._meant.get(slot or "") if self._meant is not None else None
        for entry in entries:
            for (end, inner), cost in self.match(entry.pattern, start).items():
                covered = self._letters[start:end]
                if OPEN not in covered:
                    value = self._line.said(start, end) if entry.out is None else entry.out
                    yield (end, (*inner, Binding(slot, value, start, end, entry))), cost
                elif self._meant is None:
                    swallows = bool(covered.strip(OPEN))
                    yield (end, (Binding(slot, None, start, end, values),)), cost + SWALLOW_COST * swallows
                elif meant is not None and entry.out == meant:
                    yield (end, (*inner, Binding(slot, meant, start, end, entry))), cost
        if values.entries and OPEN in self._letters and (self._meant is None or meant is not None):
            # A synonym serves every list, so when one explains the meaning it is the better lesson.
            cost = NEW_VALUE_COST if meant is None else NEW_VALUE_COST + len(HOLE) * HOLE_COST
            for end, known in self._spans_with_a_hole(start):
                yield (end, (Binding(slot, meant, start, end, values),)), cost + known

    def _spans_with_a_hole(self, start: int) -> Iterator[tuple[int, int]]:
        """The end of each run of whole words from `start` with a hole in it, and its known words."""
        end, known = start, 0
        while end in self._line.word_ends and known <= NEW_VALUE_WORDS:
            known += self._letters[end] != OPEN
            end = self._line.word_ends[end]
            if OPEN in self._letters[start:end]:
                yield end, known

    def _number(self, slot: str | None, numbers: Range, start: int) -> Iterator[_Way]:
        end = self._line.word_ends.get(start, start)
        if end > start and is_number(key := self._letters[start:end]):
            if Decimal(key) in numbers:
                value = number_text(Decimal(key) * numbers.multiplier)
                yield (end, (Binding(slot, value, start, end, numbers),)), 0
        elif self._meant is None:
            for end in self._hole_ends(start):
                yield (end, (Binding(slot, None, start, end, numbers),)), HOLE_COST
        elif (meant := self._meant.get(slot or "")) and is_number(meant) and numbers.multiplier == 1:
            for end, bound, cost in self._word(meant, start):
                yield (end, (*bound, Binding(slot, meant, start, end, numbers))), cost

    def _wildcard(self, slot: str | None, wildcard: Wildcard, start: int) -> Iterator[_Way]:
        cost, repaired = 0.0, self._line.segmentation.unknown or self._line.segmentation.strays
        for end in range(start + 1, len(self._letters) + 1) if start in self._line.edges else ():
            cost += HOLE_COST if repaired and end - 1 in self._line.word_ends else 0  # or all would match
            if self._letters[end - 1] == OPEN or cost > NEW_VALUE_WORDS * HOLE_COST:
                return
            if wildcard.glued or end in self._line.edges:
                yield (end, (Binding(slot, self._line.said(start, end), start, end, wildcard),)), cost


type _Way = tuple[tuple[int, tuple[Binding, ...]], float]


def _cheapest(ways: Iterable[_Way]) -> Partials:
    best: Partials = {}
    for key, cost in ways:
        if cost < best.get(key, cost + 1):
            best[key] = cost
    if len(best) > MAX_PARTIALS:  # the furthest go first, for only those can finish the line
        return dict(sorted(best.items(), key=lambda way: (way[1], -way[0][0]))[:MAX_PARTIALS])
    return best


def _frame(template: Template, bindings: tuple[Binding, ...]) -> Frame | None:
    """What a match means, or None if its context rules it out."""
    slots = {b.slot: b.value for b in bindings if b.slot is not None}
    if template.requires or template.excludes:
        context = dict(template.context)
        for binding in bindings:
            context |= binding.source.context if isinstance(binding.source, Value) else {}
        unsettled = any(isinstance(binding.source, Values) for binding in bindings)
        if not check_required_context(dict(template.requires), context, allow_missing_keys=unsettled):
            return None
        if not check_excluded_context(dict(template.excludes), context):
            return None
        slots = dict(_copied_slots(template.requires, context)) | slots
    fixed = {slot: value for slot, value in template.slots.items() if slot not in slots}
    return Frame(template.frame, {slot: value for slot, value in slots.items() if value is not None} | fixed)


def _copied_slots(requires: Mapping[str, Any], context: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """`area: {slot: true}` copies the context's area to a slot, and `{slot: name}` renames it."""
    for key, wanted in requires.items():
        slot = (wanted.get("slot") if isinstance(wanted, Mapping) else None) or "false"
        value = context.get(key)
        value = value.get("value") if isinstance(value, Mapping) else value
        if slot.lower() != "false" and isinstance(value, str):
            yield key if slot.lower() == "true" else slot, value
