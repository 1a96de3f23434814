"""The shape of a grammar in hassil's format, checked before anything is built from it."""

import json
import re
from collections.abc import Mapping
from decimal import Decimal
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from ownwords.frames import OwnwordsError
from ownwords.frames.errors import described
from ownwords.frames.keys import LOOSE, MisspeltKey, check_keys
from ownwords.grammar.patterns import number_text
from ownwords.grammar.spelling import compose

LARGEST_NUMBER = 10**12
MOST_FAULTS = 10
_WEIGHTY = {
    *("sentences", "slots", "requires_context", "excludes_context", "required_keywords", "context", "lists"),
    *("expansion_rules", "skip_words", "values", "range", "wildcard", "out"),
    *("step", "fractions", "multiplier"),
}
"""Keys that change what a command means, and so are not passed over when they are indented wrongly."""


class DocumentError(OwnwordsError):
    """`keys` lead from the top of the document to the fault."""

    def __init__(self, source: str, cause: str, *keys: object) -> None:
        self.cause, self.keys = cause, keys
        super().__init__(f"{source}: {cause}")


def _word(value: object) -> object:
    """Slot values are strings, whatever type the document gave them."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return number_text(Decimal(str(value)))
    return compose(value) if isinstance(value, str) else value


def _joined(value: object) -> object:
    """A list of words is joined by commas. A mapping, or a list that holds one, becomes JSON."""
    items = value if isinstance(value, list | tuple) else [value]
    if any(isinstance(item, Mapping | list | tuple) for item in items):
        return compose(json.dumps(value, ensure_ascii=False, default=str))
    return ",".join(str(_word(item)) for item in items) if items is value else _word(value)


def _language(code: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]+)*", code):
        raise ValueError(f"{code!r} is not a language code, such as en or pt-BR")
    return code


Language = Annotated[str, AfterValidator(_language)]
Word = Annotated[str, BeforeValidator(_word)]
SlotValue = Annotated[str, BeforeValidator(_joined)]
Bound = Annotated[int, Field(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
Context = dict[Word, Word | list[Word] | dict[Word, Word | list[Word] | None] | None]


def _conditions(context: Context) -> Context:
    for name, wanted in context.items():
        if isinstance(wanted, Mapping) and (others := sorted(wanted.keys() - {"value", "slot"})):
            raise ValueError(f"`{name}` has the key {others[0]!r}, but takes only `value` and `slot`")
    return context


Conditions = Annotated[Context, AfterValidator(_conditions)]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True)

    inert: ClassVar[tuple[str, ...]] = ()
    """hassil's keys that make no difference here."""

    @model_validator(mode="before")
    @classmethod
    def _with_sound_keys(cls, data: object) -> object:
        if not isinstance(data, Mapping):
            return data
        if others := [key for key in data if key not in _keys(cls) and key not in cls.inert]:
            if astray := [key for key in others if key in _WEIGHTY]:
                raise _KeyFault(astray[0], f"`{astray[0]}` does not belong here; check its indentation")
            try:
                check_keys(others, _keys(cls), LOOSE)
            except MisspeltKey as error:
                raise _KeyFault(error.key, str(error)) from None
        return {key: value for key, value in data.items() if value is not None}


class _KeyFault(ValueError):
    def __init__(self, key: str, cause: str) -> None:
        super().__init__(cause)
        self.key = key


@cache
def _keys(part: type[_Part]) -> tuple[str, ...]:
    return tuple(field.alias or name for name, field in part.model_fields.items())


class ValueEntry(_Part):
    inert = ("metadata",)
    spoken: Word = Field(alias="in")
    out: SlotValue | None = None
    context: Context = {}


class RangeEntry(_Part):
    inert = ("type", "digits", "words")
    start: Bound = Field(alias="from")
    stop: Bound = Field(alias="to")
    step: int = Field(1, gt=0)
    fractions: Literal["halves", "tenths"] | None = None
    multiplier: Decimal = Field(Decimal(1), ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)
    words_language: Language | None = None

    @model_validator(mode="after")
    def _ascends(self) -> Self:
        if self.start > self.stop:
            raise ValueError("`from` is greater than `to`")
        return self


def _entry(value: object) -> object:
    return value if isinstance(value, Mapping) else {"in": value}


class ListEntry(_Part):
    values: list[Annotated[ValueEntry, BeforeValidator(_entry)]] | None = None
    range: RangeEntry | None = None
    wildcard: bool = False

    @model_validator(mode="after")
    def _has_a_kind(self) -> Self:
        if (self.values is not None) + (self.range is not None) + self.wildcard != 1:
            raise ValueError("a list needs `values`, `range` or `wildcard: true`, and only one of them")
        return self


class Definitions(_Part):
    """What a document, or one block of it, can define."""

    lists: dict[Word, ListEntry] = {}
    expansion_rules: dict[Word, Word] = {}


class Block(Definitions):
    inert = ("settings", "inferred_domain", "name_domains", "example")
    sentences: list[Word]
    slots: dict[Word, SlotValue] = {}
    requires_context: Conditions = {}
    excludes_context: Conditions = {}
    required_keywords: list[Word] = []
    response: Word | None = None
    metadata: dict[str, Any] = {}


class Intent(_Part):
    data: list[Block]


class GrammarDocument(Definitions):
    inert = ("settings", "responses")
    language: Language
    intents: dict[Word, Intent] = {}
    skip_words: list[Word] = []
    context: Context = {}
    prefer_slot: Word | None = None


def check_document(source: str, data: object) -> GrammarDocument:
    """An error names the first fault, and the other faulty keys."""
    if not isinstance(data, Mapping):
        raise DocumentError(source, "a grammar must have `language` and `intents`")
    try:
        document = GrammarDocument.model_validate(data)
    except ValidationError as error:
        first, *others = error.errors()
        key_faults = [fault for fault in others if _faulty_key(fault)][:MOST_FAULTS]
        cause = "; ".join(map(described, [first, *key_faults]))
        raise DocumentError(source, cause, *first["loc"], _faulty_key(first)) from None
    if not data.keys() & {"intents", "responses", "lists", "expansion_rules", "skip_words"}:
        raise DocumentError(source, "a grammar must have `intents`")
    return document


def _faulty_key(fault: Mapping[str, Any]) -> str | None:
    cause = fault.get("ctx", {}).get("error")
    return cause.key if isinstance(cause, _KeyFault) else None
