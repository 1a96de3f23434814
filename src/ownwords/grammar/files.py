"""Grammar files, and folders of them such as Home Assistant's `custom_sentences/en`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ownwords.frames import OwnwordsError
from ownwords.frames.yaml_files import read_yaml
from ownwords.grammar.builtin import HERE
from ownwords.grammar.document import DocumentError, check_document


def read_grammar(path: Path | str) -> dict[str, Any]:
    """A document in hassil's format. A folder's files are merged, as Home Assistant merges them."""
    path = Path(path)
    files = sorted(path.rglob("*.y*ml")) if path.is_dir() else [path]
    if not files:
        raise OwnwordsError(f"{path}: holds no .yaml files")
    merged: dict[str, Any] = {"context": {"area": HERE}}
    for file in files:
        document = read_yaml(file)
        try:
            language = check_document(str(file), document.data).language
        except DocumentError as error:
            raise document.error(error.cause, *error.keys) from None
        if merged.get("language", language) != language:
            raise document.error(f"the folder's other files are in {merged['language']!r}", "language")
        merged = _merged(merged, document.data)
    return merged


def _merged(old: Any, new: Any) -> Any:
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        return {**old, **{key: _merged(old.get(key), value) for key, value in new.items()}}
    if isinstance(old, list) and isinstance(new, list):
        return old + new
    return old if new is None else new
