"""The device that a corpus was recorded with: checked against its file, or inferred from its labels."""

import re
from collections.abc import Iterator, Sequence

from ownwords.evaluation.truth import Truth
from ownwords.frames import Frame, Schema


def check_schema(schema: Schema, truths: Sequence[Truth]) -> Schema:
    for truth in truths:
        for frame in _frames(truth):
            if fault := schema.fault(frame):
                raise truth.place.error(fault)
    return schema


def infer_schema(truths: Sequence[Truth]) -> Schema:
    """Every frame, slot and value that the lines mention.

    Slots get one type, and so share the speaker's words, when their names end in the same word and they have
    a value in common: `from_suit` and `to_suit` do, but not a card's `value` and a `column`.
    """
    values: dict[tuple[str, str], set[str]] = {}
    frames: dict[str, dict[str, str]] = {}
    for frame in (frame for truth in truths for frame in _frames(truth)):
        frames.setdefault(frame.name, {})
        for slot, value in frame.slots.items():
            values.setdefault((frame.name, slot), set()).add(value)
    types: dict[str, set[str]] = {}
    endings: dict[str, str] = {}
    for (name, slot), seen in sorted(values.items(), key=lambda item: -len(item[1])):
        ending = re.split(r"[\W_]+", slot)[-1]
        kind = next((k for k in types if endings[k] == ending and types[k] & seen), f"{name}.{slot}")
        types.setdefault(kind, set()).update(seen)
        endings[kind], frames[name][slot] = ending, kind
    return Schema("corpus", {kind: tuple(sorted(seen)) for kind, seen in types.items()}, frames)


def _frames(truth: Truth) -> Iterator[Frame]:
    if truth.action:
        yield truth.action
    yield from truth.entry.candidates or ()
