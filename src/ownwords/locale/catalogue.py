"""Catalogues: gettext's .po files, read as they are, with no compiled copy."""

import re
from collections.abc import Iterator
from gettext import c2py
from pathlib import Path

from babel import Locale
from babel.messages import Catalog
from babel.messages import Message as Entry
from babel.messages.pofile import PoFileError, read_po

from ownwords.frames import OwnwordsError

type Forms = dict[str, str]
"""A template for each CLDR plural category that the language needs. There is always "other"."""

PLACEHOLDER = re.compile(r"\{(\w+)(?::(\w+))?\}")
_CONTEXT = re.compile(r"(?:([a-z ]+)\|)?(.*)", re.DOTALL)
_EVERY_KIND_OF_COUNT = (*range(201), 1_000_000)


def split_id(name: str) -> tuple[str | None, str]:
    """The context and the English text: "colours|Light" is the "Light" that is no lamp."""
    context, text = _CONTEXT.findall(name)[0]
    return context or None, text


def read_entries(path: Path) -> Catalog:
    try:
        with path.open(encoding="utf-8-sig") as file:
            return read_po(file, abort_invalid=True)
    except (OSError, ValueError, PoFileError) as error:
        raise OwnwordsError(f"{path} is not a usable catalogue: {error}") from None


def entries(catalogue: Catalog) -> Iterator[tuple[str, Entry]]:
    """Each entry by its message's id, without the header."""
    for entry in catalogue:
        if entry.id:
            text = texts(entry.id)[0]
            yield (f"{entry.context}|{text}" if entry.context else text), entry


def texts(field: str | tuple[str, ...] | list[str] | None) -> list[str]:
    """An entry's English or its translation, which is a list only if it has a plural."""
    return [field] if isinstance(field, str) else list(field or [""])


def is_translated(entry: Entry) -> bool:
    return all(texts(entry.string)) and not entry.fuzzy


def read_translations(path: Path, formats: Locale) -> dict[str, Forms]:
    """gettext numbers its plural forms. Browsers and Babel name them, so they are named here."""
    catalogue = read_entries(path)
    number_of = c2py(catalogue.plural_expr)
    numbers = {"other": catalogue.num_plurals - 1}
    numbers |= {formats.plural_form(count): number_of(count) for count in _EVERY_KIND_OF_COUNT}

    def forms(entry: Entry) -> Forms:
        written = texts(entry.string)
        if not entry.pluralizable:
            return {"other": written[0]}
        return {category: written[number] for category, number in numbers.items()}

    return {name: forms(entry) for name, entry in entries(catalogue) if is_translated(entry)}
