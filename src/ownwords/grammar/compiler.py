"""Turn documents into templates. hassil parses each expression; rules, lists and limits are settled here."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby

from hassil import expression as hassil
from hassil.parse_expression import parse_sentence
from hassil.parser import ParseError
from hassil.util import check_excluded_context, check_required_context, is_template

from ownwords.frames import OwnwordsError
from ownwords.frames.keys import MisspeltKey, check_keys
from ownwords.grammar.additions import Addition
from ownwords.grammar.builtin import HOME_LISTS, builtin_definitions
from ownwords.grammar.document import (
    LARGEST_NUMBER,
    Block,
    Definitions,
    GrammarDocument,
    ListEntry,
    ValueEntry,
)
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
)
from ownwords.grammar.spelling import keys

MAX_CHARACTERS = 2_000_000
"""In all templates, rules and values. Home Assistant's largest language has a sixth of this."""
MAX_TEMPLATE_CHARACTERS = 10_000
MAX_NESTING = 30
"""Brackets, rules and lists inside one another."""
MAX_SENTENCE_WORDS = 500
"""A few rules that each use the next one twice would otherwise describe sentences of any length."""
MAX_PERMUTED = 10

_ESCAPE = re.compile(r"\\.")
_BRACKET = re.compile(r"[][(){}<>]")
_CLOSER = {"(": ")", "[": "]", "{": "}", "<": ">"}
_PARTS = {None: 1, "halves": 2, "tenths": 10}
_NO_VALUES = ListEntry(values=[])


@dataclass(frozen=True)
class _Built:
    """A pattern, with its levels of nesting and the words in its longest sentence."""

    pattern: Pattern
    nesting: int = 0
    words: int = 1


@dataclass(eq=False)
class _Scope:
    """Where names are looked up, nearest first, and the context that list values must suit."""

    language: str
    layers: Sequence[Definitions]
    block: Block | None = None
    built: dict[str, _Built] = field(default_factory=dict)

    def nearest_first(self) -> Iterator[Definitions]:
        """Home Assistant's definitions are read only when all others fail."""
        yield from self.layers
        yield builtin_definitions(self.language)


@dataclass(frozen=True)
class Compiled:
    """`warnings` say which sentences can never be said as things stand, and why."""

    templates: tuple[Template, ...]
    warnings: tuple[str, ...]


def compile_templates(documents: Mapping[str, GrammarDocument], additions: Sequence[Addition]) -> Compiled:
    _check_size(documents)
    compiler = _Compiler(documents, additions)
    templates = tuple(template for source in documents for template in compiler.templates(source))
    return Compiled(templates, tuple(compiler.warnings))


def _check_size(documents: Mapping[str, GrammarDocument]) -> None:
    total = 0
    for source, document in documents.items():
        blocks = [block for intent in document.intents.values() for block in intent.data]
        total += sum(len(sentence) for block in blocks for sentence in block.sentences)
        total += sum(map(len, document.skip_words))
        for layer in (document, *blocks):
            total += sum(map(len, layer.expansion_rules.values()))
            total += sum(len(value.spoken) for entry in layer.lists.values() for value in entry.values or ())
        if total > MAX_CHARACTERS:
            raise OwnwordsError(f"{source}: the grammar is over the limit of {MAX_CHARACTERS:,} characters")


class _Compiler:
    def __init__(self, documents: Mapping[str, GrammarDocument], additions: Sequence[Addition]) -> None:
        self._documents = documents
        self._additions = additions
        self._trail: list[str] = []
        self._source = ""
        self._values: dict[tuple[str, int], list[tuple[Value, _Built]]] = {}
        self._texts: dict[str, _Built] = {}
        self.warnings: dict[str, None] = {}

    def templates(self, source: str) -> Iterator[Template]:
        self._source, document = source, self._documents[source]
        layers = [document, *(other for other in self._documents.values() if other is not document)]
        shared: dict[str, _Scope] = {}
        self._check_rules(document)
        common = {*document.context, *_context_keys(layers)}
        for frame, intent in document.intents.items():
            for block in intent.data:
                if block.lists or block.expansion_rules:
                    scope = _Scope(document.language, [block, *layers], block)
                else:
                    context = repr((block.requires_context, block.excludes_context))
                    scope = shared.setdefault(context, _Scope(document.language, layers, block))
                with self._inside(f"intent {frame}"):
                    reachable = self._can_be_met(block, common | _context_keys([block]))
                for sentence in block.sentences:
                    with self._inside(f"intent {frame}, sentence {_shortened(sentence)!r}"):
                        pattern = self._template(sentence, scope).pattern
                    if reachable:
                        yield self._record(frame, pattern, block, document)

    def _record(self, frame: str, pattern: Pattern, block: Block, document: GrammarDocument) -> Template:
        return Template(
            frame,
            pattern,
            source=self._source,
            language=document.language,
            slots=block.slots,
            context=document.context,
            requires=block.requires_context,
            excludes=block.excludes_context,
            keywords=frozenset(key for word in block.required_keywords for key in keys(word)),
            response=block.response,
            metadata=block.metadata,
            prefer_slot=document.prefer_slot,
        )

    def _can_be_met(self, block: Block, given: set[str]) -> bool:
        """Whether the document or some list value has `given` each key that the block requires."""
        try:
            check_keys([*block.requires_context, *block.excludes_context], given, what="context")
        except MisspeltKey as error:
            raise self._error(str(error)) from None
        lacking = [key for key in block.requires_context if key not in given]
        for key in lacking:
            self._warn(f"sentences that require the context {key!r} are left out, because nothing gives it")
        return not lacking

    def _warn(self, cause: str) -> None:
        self.warnings[f"{self._source}: {cause}"] = None

    def _check_rules(self, document: GrammarDocument) -> None:
        """A rule that nothing uses yet must still be well formed."""
        for name, body in document.expansion_rules.items():
            with self._inside(f"rule <{name}>"):
                self._parsed(body)

    @contextmanager
    def _inside(self, place: str) -> Iterator[None]:
        looping = place in self._trail
        self._trail.append(place)
        if looping:
            raise self._error(f"{place} refers to itself")
        if len(self._trail) > MAX_NESTING:
            raise self._error(f"nested deeper than the limit of {MAX_NESTING} levels")
        yield
        self._trail.pop()

    def _error(self, cause: str) -> OwnwordsError:
        trail = self._trail if len(self._trail) < 6 else [*self._trail[:2], "...", *self._trail[-2:]]
        return OwnwordsError(f"{self._source}: {', '.join(trail)}: {cause}")

    def _parsed(self, text: str) -> hassil.Expression:
        try:
            return _parse(text)
        except (ParseError, ValueError, AssertionError) as error:
            raise self._error(str(error) if type(error) is ValueError else "not a valid template") from None

    def _template(self, text: str, scope: _Scope, depth: int = 0) -> _Built:
        return self._expression(self._parsed(text), scope, depth)

    def _expression(self, expression: hassil.Expression, scope: _Scope, depth: int) -> _Built:
        """`depth` counts the levels above, so that the limit is met before Python's stack runs out."""
        if depth > MAX_NESTING:
            raise self._error(f"nested deeper than the limit of {MAX_NESTING} levels")
        if isinstance(expression, hassil.TextChunk):
            built = self._text(expression.text)
        elif isinstance(expression, hassil.RuleReference):
            built = self._rule(expression.rule_name, scope, depth)
        elif isinstance(expression, hassil.ListReference):
            built = self._slot(expression, scope, depth)
        else:
            assert isinstance(expression, hassil.Group)
            built = self._group(expression, scope, depth)
        if depth + built.nesting > MAX_NESTING:
            raise self._error(f"nested deeper than the limit of {MAX_NESTING} levels")
        if built.words > MAX_SENTENCE_WORDS:
            raise self._error(f"its sentences can be longer than the limit of {MAX_SENTENCE_WORDS} words")
        return built

    def _text(self, written: str) -> _Built:
        if written not in self._texts:
            text = Text.of(written)
            self._texts[written] = _Built(text, words=len(text.words))
        return self._texts[written]

    def _group(self, group: hassil.Group, scope: _Scope, depth: int) -> _Built:
        in_series = not isinstance(group, hassil.Alternative | hassil.Permutation)
        if isinstance(group, hassil.Permutation) and len(group.items) > MAX_PERMUTED:
            raise self._error(f"a permutation has more than the limit of {MAX_PERMUTED} parts")
        level = int(not in_series or any(type(item) is hassil.Sequence for item in group.items))
        items = _with_joined_text(group.items) if in_series else group.items
        parts = [self._expression(item, scope, depth + level) for item in items]
        if len(parts) <= 1:
            return parts[0] if parts else self._text("")
        patterns, nesting = tuple(part.pattern for part in parts), level + max(p.nesting for p in parts)
        if isinstance(group, hassil.Alternative):
            return _Built(Choice(patterns), nesting, max(part.words for part in parts))
        pattern = Series(patterns) if in_series else AnyOrder(patterns)
        return _Built(pattern, nesting, sum(part.words for part in parts))

    def _rule(self, name: str, scope: _Scope, depth: int) -> _Built:
        place = f"rule <{name}>"
        if place not in scope.built:
            layer = next((layer for layer in scope.nearest_first() if name in layer.expansion_rules), None)
            if layer is None:
                raise self._error(f"there is no {place}")
            with self._inside(place):
                body = self._template(layer.expansion_rules[name], scope, depth + 1)
            scope.built[place] = _Built(body.pattern, body.nesting + 1, body.words)
        return scope.built[place]

    def _slot(self, reference: hassil.ListReference, scope: _Scope, depth: int) -> _Built:
        name, slot = reference.list_name, None if reference.is_capture else reference.slot_name
        if bounds := reference.get_inline_range():
            if not bounds[0] <= bounds[1] <= LARGEST_NUMBER or not bounds[2]:
                raise self._error(f"{{{name}}} is not a possible range")
            return _Built(Slot(slot, Range(*bounds, language=scope.language)))
        entry = next((layer.lists[name] for layer in scope.nearest_first() if name in layer.lists), None)
        if entry is None and name in HOME_LISTS:
            self._warn(
                f"sentences with {{{name}}} are left out, because only a connected Home Assistant fills "
                "{name}, {area} and {floor}; without one, define them under `lists`"
            )
            entry = _NO_VALUES
        if entry is None:
            raise self._error(f"there is no list {{{name}}}")
        if entry.values is not None:
            listed = self._list(name, entry, scope, depth)
            assert isinstance(listed.pattern, Slot)
            key = f"slot {name} {slot}"
            renamed = _Built(Slot(slot, listed.pattern.source), listed.nesting, listed.words)
            return scope.built.setdefault(key, renamed)
        if (span := entry.range) is None:
            return _Built(Slot(slot, Wildcard(glued=not reference.is_end_of_word)))
        language = span.words_language or scope.language
        numbers = Range(span.start, span.stop, span.step, _PARTS[span.fractions], span.multiplier, language)
        return _Built(Slot(slot, numbers))

    def _list(self, name: str, entry: ListEntry, scope: _Scope, depth: int) -> _Built:
        """The values that can meet the block's context, so that the search never follows the others."""
        place = f"list {{{name}}}"
        if place not in scope.built:
            if (key := (name, id(entry))) not in self._values:
                with self._inside(place):
                    values = [self._value(value, scope, depth) for value in entry.values or ()]
                self._values[key] = values + self._added(name, [value for value, _ in values])
            kept = [pair for pair in self._values[key] if _suits(pair[0], scope.block)]
            scope.built[place] = _Built(
                Slot(name, Values(name, tuple(value for value, _ in kept))),
                1 + max((built.nesting for _, built in kept), default=0),
                max((built.words for _, built in kept), default=0),
            )
        return scope.built[place]

    def _value(self, entry: ValueEntry, scope: _Scope, depth: int) -> tuple[Value, _Built]:
        if is_template(entry.spoken):
            with self._inside(f"value {_shortened(entry.spoken)!r}"):
                built = self._template(entry.spoken, scope, depth + 1)
            return Value(built.pattern, entry.out, entry.context), built
        built = self._text(entry.spoken)
        if not built.words and entry.spoken.strip():  # an emoji, say, which must not match silence
            built = _Built(Choice(()))
        return Value(built.pattern, entry.spoken if entry.out is None else entry.out, entry.context), built

    def _added(self, name: str, values: list[Value]) -> list[tuple[Value, _Built]]:
        added = []
        for addition in self._additions:
            if addition.list_name == name:
                out, built = addition.value or addition.phrase, self._text(addition.phrase)
                context = next((value.context for value in values if value.out == out), {})
                added.append((Value(built.pattern, out, context), built))
        return added


@lru_cache(maxsize=4096)
def _parse(text: str) -> hassil.Expression:
    """hassil's parser recurses, and reads some stray brackets as text, so brackets are checked first."""
    if len(text) > MAX_TEMPLATE_CHARACTERS:
        raise ValueError(f"longer than the limit of {MAX_TEMPLATE_CHARACTERS:,} characters")
    opened: list[str] = []
    for bracket in _BRACKET.findall(_ESCAPE.sub("", text)):
        if bracket in _CLOSER:
            opened.append(bracket)
        elif not opened or _CLOSER[opened.pop()] != bracket:
            raise ValueError(f"{bracket} closes nothing")
        if len(opened) > MAX_NESTING:
            raise ValueError(f"nested deeper than the limit of {MAX_NESTING} levels")
    if opened:
        raise ValueError(f"{opened[-1]} is never closed")
    return parse_sentence(text).expression


def _with_joined_text(items: list[hassil.Expression]) -> list[hassil.Expression]:
    joined: list[hassil.Expression] = []
    for is_text, run in groupby(items, lambda item: isinstance(item, hassil.TextChunk)):
        if is_text:
            joined.append(hassil.TextChunk("".join(c.text for c in run if isinstance(c, hassil.TextChunk))))
        else:
            joined += run
    return joined


def _suits(value: Value, block: Block | None) -> bool:
    if not value.context or block is None:
        return True
    context = dict(value.context)
    allowed = check_required_context(block.requires_context, context, allow_missing_keys=True)
    return allowed and check_excluded_context(block.excludes_context, context)


def _context_keys(layers: Sequence[Definitions]) -> set[str]:
    entries = (entry for layer in layers for entry in layer.lists.values())
    return {key for entry in entries for value in entry.values or () for key in value.context}


def _shortened(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:57]}..."
