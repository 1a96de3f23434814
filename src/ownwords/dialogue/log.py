"""A dialogue as lines of JSON, from which it can be replayed. They hold no audio."""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from typing import get_args

from pydantic import TypeAdapter

from ownwords.dialogue.effects import Effect
from ownwords.dialogue.inputs import Input
from ownwords.dialogue.state import DialogueState
from ownwords.dialogue.step import step
from ownwords.frames import OwnwordsError

START = '{"type": "Start"}'
"""The line with which each session begins."""

_KINDS = {kind.__name__: kind for kind in get_args(Input)}


@cache
def _adapter(kind: str) -> TypeAdapter[Input]:
    return TypeAdapter(_KINDS[kind])


def to_line(event: Input) -> str:
    kind = type(event).__name__
    return json.dumps({"type": kind, **_adapter(kind).dump_python(event, mode="json", exclude_defaults=True)})


def replay(lines: Iterable[str]) -> Iterator[tuple[Input, list[Effect]]]:
    """Each logged event, with what the dialogue makes of it. Nothing is carried out."""
    state = DialogueState()
    for number, line in enumerate(lines, 1):
        if line.strip() == START:
            state = DialogueState()
            continue
        try:
            event = _adapter(json.loads(line)["type"]).validate_json(line)
        except (ValueError, LookupError, TypeError):
            raise OwnwordsError(f"line {number} is not an event of a dialogue's log") from None
        state, effects = step(state, event)
        yield event, effects
