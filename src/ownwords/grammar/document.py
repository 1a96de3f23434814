"""The shape of a grammar in hassil's format, checked before anything is built from it."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, Any, Literal, Self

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
from ownwords.grammar.patterns import number_text
from ownwords.grammar.spelling import compose

LARGEST_NUMBER = 10**12


def _word(value: object) -> object:
    """Slot values are strings, whatever type the document gave them."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return number_text(Decimal(str(value)))
    return compose(value) if isinstance(value, str) else value


def _joined(value: object) -> object:
    return ",".join(str(_word(item)) for item in value) if isinstance(value, list | tuple) else _word(value)


def _language(code: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]+)*", code):
        raise ValueError(f"{code!r} is not a language code, such as en or pt-BR")
    return code


Language = Annotated[str, AfterValidator(_language)]
Word = Annotated[str, BeforeValidator(_word)]
SlotValue = Annotated[str, BeforeValidator(_joined)]
Bound = Annotated[int, Field(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
Context = dict[Word, Word | list[Word] | dict[Word, Word | list[Word] | None] | None]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _without_empty_keys(cls, data: object) -> object:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, Mapping) else data


class ValueEntry(_Part):
    spoken: Word = Field(alias="in")
    out: SlotValue | None = None
    context: Context = {}


class RangeEntry(_Part):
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
        if self.values is None and self.range is None and not self.wildcard:
            raise ValueError("a list needs `values`, `range` or `wildcard: true`")
        return self


class Definitions(_Part):
    """What a document, or one block of it, can define."""

    lists: dict[Word, ListEntry] = {}
    expansion_rules: dict[Word, Word] = {}


class Block(Definitions):
    sentences: list[Word]
    slots: dict[Word, SlotValue] = {}
    requires_context: Context = {}
    excludes_context: Context = {}
    required_keywords: list[Word] = []
    response: Word | None = None
    metadata: dict[str, Any] = {}


class Intent(_Part):
    data: list[Block]


class Document(Definitions):
    language: Language
    intents: dict[Word, Intent] = {}
    skip_words: list[Word] = []
    context: Context = {}
    prefer_slot: Word | None = None


def check_document(source: str, data: object) -> Document:
    if not isinstance(data, Mapping):
        raise OwnwordsError(f"{source}: a grammar must have `language` and `intents`")
    try:
        document = Document.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = fault["msg"].removeprefix("Value error, ").split(" or instance of")[0]
        raise OwnwordsError(f"{source}: {'.'.join(map(str, fault['loc']))}: {cause}") from None
    if not (document.intents or document.lists or document.expansion_rules or "intents" in data):
        raise OwnwordsError(f"{source}: a grammar must have `intents`")
    return document
