"""Reading the YAML files that users write.

Every scalar stays the word that was written: `on`, `no`, `3` and `null` (German for zero) are things to say.
"""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import yaml

from ownwords.frames.errors import OwnwordsError, described
from ownwords.frames.text import Location, read_text

MAX_YAML_BYTES = 5_000_000
MAX_YAML_DEPTH = 50
MAX_YAML_ITEMS = 1_000_000
"""Counted with aliases expanded, because a few lines of aliases can stand for billions of items."""


class _WordLoader(yaml.CSafeLoader):
    """Resolves only empty values and merge keys, and refuses a key that is given twice."""

    yaml_implicit_resolvers: ClassVar[dict[str | None, Any]] = {  # type: ignore[misc]
        "": [("tag:yaml.org,2002:null", re.compile("^$"))],
        "<": [("tag:yaml.org,2002:merge", re.compile("^<<$"))],
    }
    yaml_constructors: ClassVar[dict[str | None, Any]] = {
        tag: construct
        for tag, construct in yaml.SafeLoader.yaml_constructors.items()
        if tag is None or tag.endswith((":null", ":str", ":seq", ":map"))
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
            if isinstance(key, yaml.ScalarNode):
                if (word := unicodedata.normalize("NFC", key.value).strip()) in seen:
                    raise yaml.MarkedYAMLError(None, None, f"{key.value!r} is given twice", key.start_mark)
                seen.add(word)
        return super().construct_mapping(node, deep)


@dataclass(frozen=True)
class Document:
    """A YAML file's `data`, made of dicts, lists and strings, with None for an empty value."""

    name: str
    text: str
    data: Any

    def error(self, cause: object, *keys: object) -> OwnwordsError:
        """An error at the line of `data[keys[0]][keys[1]]...`, or as near to it as the file goes."""
        node, line = yaml.compose(self.text, _WordLoader), 0
        for key in keys:
            children = {}
            if isinstance(node, yaml.MappingNode):
                children = {name.value: (name, value) for name, value in node.value}
            elif isinstance(node, yaml.SequenceNode):
                children = {index: (value, value) for index, value in enumerate(node.value)}
            if key in children:
                start, node = children[key]
                line = start.start_mark.line
        return Location(self.name, line + 1).error(cause)

    def validate[T](self, shape: type[T]) -> T:
        """The data as a pydantic model, or as any other type that pydantic checks."""
        from pydantic import TypeAdapter, ValidationError  # Slow to import, and `recognize` may not need it.

        try:
            return TypeAdapter(shape).validate_python(self.data)
        except ValidationError as error:
            fault = error.errors()[0]
            raise self.error(described(fault), *fault["loc"]) from None


def read_yaml(path: Path | str, limit: int = MAX_YAML_BYTES) -> Document:
    return parse_yaml(read_text(path, limit), str(path))


def parse_yaml(text: str, name: str) -> Document:
    try:
        _check_size(text)
        return Document(name, text, yaml.load(text, _WordLoader))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        cause = ", ".join(filter(None, [error.context, error.problem]))
        if error.context_mark and error.context_mark.line != line:
            cause += f" (it starts on line {error.context_mark.line + 1})"
        if "escape" in cause or "hexdecimal" in cause:
            cause += "; text with backslashes, such as a Windows path, belongs in 'single quotes'"
        if "\t" in "".join(text.split("\n")[line : line + 1]):
            cause += "; YAML is indented with spaces, not tabs"
        raise Location(name, line + 1).error(cause) from None
    except yaml.reader.ReaderError as error:
        place = Location(name, text.encode().count(b"\n", 0, error.position) + 1)
        raise place.error(f"not text ({error.reason})") from None


def _check_size(text: str) -> None:
    """Refuse runaway nesting and aliases from the parser's events, before anything is built."""
    items = 0
    opened: list[tuple[str | None, int]] = []
    sizes: dict[str | None, int] = {}
    for event in yaml.parse(text, _WordLoader):
        fault = None
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, items))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = items - before
        elif isinstance(event, yaml.AliasEvent):
            items += sizes.get(event.anchor, 0)
            if any(event.anchor == anchor for anchor, _ in opened):
                fault = f"*{event.anchor} refers to itself"
        items += 1
        if len(opened) > MAX_YAML_DEPTH:
            fault = f"nested deeper than the limit of {MAX_YAML_DEPTH} levels"
        elif items > MAX_YAML_ITEMS:
            fault = f"more than the limit of {MAX_YAML_ITEMS:,} items"
        if fault:
            raise yaml.MarkedYAMLError(None, None, fault, event.start_mark)  # type: ignore[arg-type]
