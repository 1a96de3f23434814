"""Messages: English text that remembers how it was made, so that it can be given in another language."""

from collections.abc import Mapping, Sequence
from functools import reduce
from types import MappingProxyType
from typing import Annotated, Any, NoReturn, Self

from ownwords.locale.folders import ENGLISH, Language, language

type Argument = str | int | float | Sequence[Argument]
_PLAIN = (str, int, float)


class Message(str):
    """It is a `str`, so it goes wherever a device's own plain text goes.

    Whatever `str` makes of it, by `+`, an f-string or a method, is plain English again. Nest it instead.
    """

    id: str
    """The English template, after "context|" if the same English has two meanings."""
    plural: str | None
    """The English template for any `count` but 1."""
    arguments: Mapping[str, Argument]

    def __new__(cls, name: str, many: str | None, arguments: Mapping[str, Argument]) -> Self:
        kept = {key: _frozen(value) for key, value in arguments.items()}
        message = super().__new__(cls, language(ENGLISH).wording(name, many, kept))
        vars(message).update(id=name, plural=many, arguments=MappingProxyType(kept))
        return message

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a message cannot be changed")

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, (self.id, self.plural, dict(self.arguments))


def msg(english: str, /, **arguments: Argument) -> Message:
    """`msg("Turn on {things}", things=[...])`. `english` must be a literal, or it is never extracted.

    A list is written "a, b and c", or with `{things:or}` "a, b or c". `{things:capital}` starts a sentence.
    """
    return Message(english, None, arguments)


def plural(one: str, many: str, count: int, /, **arguments: Argument) -> Message:
    """`plural("{count} word", "{count} words", 3)`"""
    return Message(one, many, {"count": count, **arguments})


def sentences(*parts: str) -> str:
    """One after another, leaving out the empty ones."""
    said = [part for part in parts if part] or [""]
    return reduce(lambda first, second: msg("{first} {second}", first=first, second=second), said)


def translate(data: Any, into: Language) -> Any:
    """A message as plain text in that language; or an event or a view, with all its messages so."""
    if isinstance(data, Message):
        return into.wording(data.id, data.plural, translate(data.arguments, into))
    if data is None or isinstance(data, _PLAIN):  # most of a view, and the test for a mapping is slow
        return data
    if isinstance(data, Mapping):
        return {key: translate(value, into) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [translate(item, into) for item in data]
    return data


def to_data(text: Argument) -> Any:
    """For JSON. A message becomes `{"id", "plural", "arguments"}`, and plain text stays as it is."""
    if isinstance(text, Message):
        arguments = {key: to_data(value) for key, value in text.arguments.items()}
        parts = {"id": text.id, "plural": text.plural, "arguments": arguments}
        return {key: part for key, part in parts.items() if part}
    return text if isinstance(text, _PLAIN) else [to_data(item) for item in text]


def from_data(data: Any) -> Any:
    """The inverse of `to_data`."""
    if isinstance(data, Mapping):
        arguments = {key: from_data(value) for key, value in dict(data.get("arguments", {})).items()}
        return Message(data["id"], data.get("plural"), arguments)
    return [from_data(item) for item in data] if isinstance(data, list) else data


class _AsData:
    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic_core import core_schema  # Slow to import, and `recognize` may not need it.

        writer = core_schema.plain_serializer_function_ser_schema(to_data)
        return core_schema.no_info_plain_validator_function(from_data, serialization=writer)


type Text = Annotated[str, _AsData()]
"""A field that may hold a message, which then survives pydantic's JSON."""


def _frozen(value: Argument) -> Argument:
    return value if isinstance(value, _PLAIN) else tuple(map(_frozen, value))
