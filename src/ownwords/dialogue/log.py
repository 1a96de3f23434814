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

_START = "Start"

_KINDS = {kind.__name__: kind for kind in get_args(Input)}


@cache
def _adapter(kind: str) -> TypeAdapter[Input]:
    return TypeAdapter(_KINDS[kind])


def to_line(event: Input | None, satellite: str | None = None) -> str:
    """An event of the page's dialogue, or of a satellite's. With None, that dialogue starts afresh."""
    kind = _START if event is None else type(event).__name__
    fields = {} if event is None else _adapter(kind).dump_python(event, mode="json", exclude_defaults=True)
    return json.dumps({"type": kind, **({} if satellite is None else {"satellite": satellite}), **fields})


def replay(lines: Iterable[str]) -> Iterator[tuple[str | None, Input, list[Effect]]]:
    """Each logged event, after its satellite if any, with what the dialogue makes of it. Nothing is done."""
    states: dict[str | None, DialogueState] = {}
    for number, line in enumerate(lines, 1):
        try:
            kind, satellite = (data := json.loads(line))["type"], data.get("satellite")
            state = states.pop(satellite, None) or DialogueState(satellite=satellite is not None)
            event = None if kind == _START else _adapter(kind).validate_json(line)
        except ValueError, LookupError, TypeError:
            raise OwnwordsError(f"line {number} is not an event of a dialogue's log") from None
        if event is not None:
            states[satellite], effects = step(state, event)
            yield satellite, event, effects
        elif satellite is None:  # a new session
            states.clear()
