"""Finds the messages in Python and JavaScript, and brings the catalogues into line with them."""

import ast
import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import write_po

from ownwords.frames import OwnwordsError
from ownwords.locale.catalogue import PLACEHOLDER, entries, is_translated, read_entries, split_id, texts
from ownwords.locale.folders import CATALOGUE, ENGLISH, TEMPLATE, Language, languages

SOURCE = Path(__file__).parents[1]
_TEMPLATES_TAKEN = {"msg": 1, "plural": 2}
_STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_JAVASCRIPT_CALL = re.compile(rf"\b(msg|plural)\(\s*({_STRING})(?:,\s*({_STRING}))?")
_STYLES = ("", "or", "capital")
_UNTRANSLATED = "english"
"""The placeholder for a technical cause that has no translation, which other languages leave out."""


def extract(source: Path = SOURCE) -> Catalog:
    """Babel's own extractors miss a message that is nested in another."""
    found = Catalog(charset="utf-8", fuzzy=False)
    for path in sorted(source.rglob("*.*"), key=Path.as_posix):
        if reader := {".py": _in_python, ".js": _in_javascript}.get(path.suffix):
            for first, *many in reader(path):
                context, one = split_id(first)
                place = (path.relative_to(source).as_posix(), 0)
                entry = found.add((one, *many) if many else one, locations=[place], context=context)
                entry.flags.clear()  # Babel takes "100% sure" for a format.
    return found


def _in_python(path: Path) -> Iterator[list[str]]:
    calls = (node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if isinstance(call.func, ast.Name) and (taken := _TEMPLATES_TAKEN.get(call.func.id)):
            english = [str(each.value) for each in call.args[:taken] if isinstance(each, ast.Constant)]
            if len(english) < taken:
                raise OwnwordsError(f"{path}, line {call.lineno}: a message's English must be a literal")
            yield english


def _in_javascript(path: Path) -> Iterator[list[str]]:
    for name, *strings in _JAVASCRIPT_CALL.findall(path.read_text("utf-8")):
        yield [ast.literal_eval(each) for each in strings[: _TEMPLATES_TAKEN[name]]]


def update() -> None:
    """Rewrite the template and every catalogue. A message whose English has changed starts afresh."""
    found = extract()
    _write(TEMPLATE, found, {})
    for each in translated():
        path = each.folder / CATALOGUE
        before = read_entries(path) if path.exists() else Catalog(each.formats)
        known = dict(entries(before))
        after = Catalog(each.formats, charset="utf-8", fuzzy=False)
        for name, entry in entries(found):
            kept = entry.clone()
            kept.flags.clear()
            kept.string = ("",) * before.num_plurals if entry.pluralizable else ""
            if (old := known.get(name)) and texts(old.id) == texts(entry.id):
                kept.string, kept.user_comments = old.string, old.user_comments
                kept.flags = old.flags & {"fuzzy"}
            after[kept.id] = kept
        _write(path, after, {"Language": str(each.formats), "Plural-Forms": before.plural_forms})


def translated() -> list[Language]:
    return [each for each in languages().values() if each.code != ENGLISH]


def faults(path: Path, found: Catalog) -> Iterator[str]:
    """What keeps a catalogue from giving every message in full."""
    known = dict(entries(read_entries(path)))
    for name, english in entries(found):
        entry = known.pop(name, None)
        if entry is None or texts(entry.id) != texts(english.id) or not is_translated(entry):
            yield f"{name!r} is not translated"
            continue
        needed = {key for text in texts(english.id) for key, _ in PLACEHOLDER.findall(text)} - {_UNTRANSLATED}
        optional = {"count"} if english.pluralizable else set()
        for text in texts(entry.string):
            used = PLACEHOLDER.findall(text)
            if ({key for key, _ in used} ^ needed) - optional or any(s not in _STYLES for _, s in used):
                yield f"{text!r} does not have the placeholders of {name!r}"
    yield from (f"{name!r} is no longer used" for name in known)


def _write(path: Path, catalogue: Catalog, headers: dict[str, str]) -> None:
    """With no dates and no line numbers, so that a file changes only when its messages do."""
    write_po(body := BytesIO(), catalogue, width=0, omit_header=True, include_lineno=False)
    fields = {"Content-Type": "text/plain; charset=utf-8", **headers}
    header = "".join(f'"{key}: {value}\\n"\n' for key, value in fields.items())
    path.write_bytes(f'msgid ""\nmsgstr ""\n{header}\n'.encode() + body.getvalue().rstrip() + b"\n")
