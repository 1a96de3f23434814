"""Home Assistant's own rules and lists, which its users' custom sentences take for granted."""

from functools import lru_cache
from typing import Any

import home_assistant_intents

from ownwords.grammar.document import Definitions

HOME_LISTS = ("name", "area", "floor")
"""Only a home can fill these."""
HERE = "here"
"""The area of a command that is for the room where it was said."""
# Home Assistant's interface and its sentences name these languages differently.
SYNONYMS = {"zh": "zh-CN", "zh-hans": "zh-CN", "zh-hant": "zh-TW", "no": "nb", "nn": "nb", "gsw": "de-CH"}


def template_language(language: str) -> str | None:
    """The language with sentences that serves this one: "en" for "en-GB"."""
    known = {code.lower(): code for code in home_assistant_intents.get_languages()} | SYNONYMS
    code = language.replace("_", "-").lower()
    return known.get(code) or known.get(code.partition("-")[0])


@lru_cache(maxsize=4)
def builtin_sentences(language: str) -> dict[str, Any]:
    """Home Assistant's whole hassil document for a template language. Callers must not change it."""
    return home_assistant_intents.get_intents(language) or {}


def builtin_skip_words(language: str) -> list[str]:
    return list(_serving(language).get("skip_words", ()))


@lru_cache(maxsize=4)
def builtin_definitions(language: str) -> Definitions:
    """With `<name>`, `<area>` and `<floor>`, which many files use and Home Assistant has since dropped."""
    source = _serving(language)
    rules = source.get("expansion_rules", {})
    article = "[<the>] " if "the" in rules else ""
    named = {name: f"{article}{{{name}}}" for name in HOME_LISTS}
    return Definitions.model_validate({"lists": source.get("lists"), "expansion_rules": named | rules})


def _serving(language: str) -> dict[str, Any]:
    return builtin_sentences(code) if (code := template_language(language)) else {}
