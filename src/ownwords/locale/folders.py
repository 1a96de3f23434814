"""The languages: one folder each under `languages/`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from babel import Locale
from babel.lists import format_list
from babel.numbers import format_decimal

from ownwords.frames import OwnwordsError
from ownwords.frames.yaml_files import read_yaml
from ownwords.locale.catalogue import (
    PLACEHOLDER,
    Forms,
    entries,
    read_entries,
    read_translations,
    split_id,
    texts,
)

FOLDER = Path(__file__).with_name("languages")
TEMPLATE = FOLDER / "messages.pot"
CATALOGUE = "messages.po"
ENGLISH = "en"
PSEUDO = "qps"
"""English with every letter accented, so that plain letters show what has bypassed the catalogue."""

_ACCENTS = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "áƀçďéƒĝĥíĵķĺḿñóṕǫŕšţúṽŵẋýžÁƁÇĎÉƑĜĤÍĴĶĹḾÑÓṔǪŔŠŢÚṼŴẊÝŽ",
)


@dataclass(frozen=True)
class Language:
    code: str
    folder: Path
    name: str
    """In the language itself."""
    tag: str
    """A BCP 47 tag, which chooses the browser's voice and how lists and numbers are written."""
    direction: str
    voice: str
    """espeak-ng's name for it."""
    machine_translated: bool

    @cached_property
    def formats(self) -> Locale:
        return Locale.parse(self.tag, sep="-")

    @cached_property
    def catalogue(self) -> Mapping[str, Forms]:
        """Its translations by message id. A message that it lacks is given in English."""
        if self.code == PSEUDO:
            return {name: _accented(texts(entry.id)) for name, entry in entries(read_entries(TEMPLATE))}
        return {} if self.code == ENGLISH else read_translations(self.folder / CATALOGUE, self.formats)

    def wording(self, name: str, many: str | None, arguments: Mapping[str, Any]) -> str:
        """The message with this id and English plural, around arguments that are already translated."""
        count = arguments["count"] if many else 1
        if forms := self.catalogue.get(name):
            template = forms.get(self.formats.plural_form(count), forms["other"])
        else:
            template = many if many and count != 1 else split_id(name)[1]

        def fill(found: re.Match[str]) -> str:
            return self._written(arguments[found[1]], found[2]) if found[1] in arguments else found[0]

        return PLACEHOLDER.sub(fill, template)

    @cached_property
    def controls(self) -> Mapping[str, list[str]]:
        """The sentences for yes, no, undo and the like."""
        path = self.folder / "controls.yaml"
        return read_yaml(path).validate(dict[str, list[str]]) if path.exists() else {}

    def sentences(self, name: str) -> dict[str, Any] | None:
        """A built-in device's written sentences in this language, if it has any."""
        path = self.folder / "sentences" / f"{name}.yaml"
        return {"language": self.code, **read_yaml(path).data} if path.exists() else None

    def summary(self) -> dict[str, Any]:
        fields = ("code", "name", "tag", "direction", "voice", "machine_translated")
        return {field: getattr(self, field) for field in fields}

    def _written(self, value: Any, style: str | None) -> str:
        if isinstance(value, str):
            text = value
        elif isinstance(value, int | float):
            text = format_decimal(value, locale=self.formats, group_separator=False)
        else:
            items = [self._written(item, None) for item in value]
            text = format_list(items, "or" if style == "or" else "standard", self.formats)
        return text[:1].upper() + text[1:] if style == "capital" else text


@cache
def languages() -> Mapping[str, Language]:
    """The languages that a user can choose, by code."""
    return {path.parent.name: _read(path) for path in sorted(FOLDER.glob("*/language.yaml"))}


@cache
def language(code: str) -> Language:
    """The language of a code or a browser's tag: "nl", "nl-BE" and "nl_BE" are all Dutch."""
    if code == PSEUDO:
        return replace(language(ENGLISH), code=PSEUDO, name="Ṕšéúďó", tag="el")  # Greek lists and dates
    known = {each.lower(): found for each, found in languages().items()}
    parts = re.split("[-_]", code.strip().lower(), maxsplit=2)
    for end in (2, 1):
        if found := known.get("-".join(parts[:end])):
            return found
    raise OwnwordsError(f"there is no language {code!r} (there are {', '.join(languages())})")


def _read(path: Path) -> Language:
    document = read_yaml(path)
    facts = document.data if isinstance(document.data, dict) else {}
    for key in ("name", "tag", "voice"):
        if not isinstance(facts.get(key), str):
            raise document.error(f"a language needs its `{key}`")
    for key, values in {"direction": ("ltr", "rtl"), "machine_translated": ("yes", "no")}.items():
        if facts.get(key) not in values:
            raise document.error(f"`{key}` must be {' or '.join(values)}", key)
    name, tag, direction, voice = (facts[key] for key in ("name", "tag", "direction", "voice"))
    by_machine = facts["machine_translated"] == "yes"
    return Language(path.parent.name, path.parent, name, tag, direction, voice, by_machine)


def _accented(english: list[str]) -> Forms:
    def accent(text: str) -> str:
        return re.sub(rf"({PLACEHOLDER.pattern})|.", lambda at: at[1] or at[0].translate(_ACCENTS), text)

    return {"one": accent(english[0]), "other": accent(english[-1])}
