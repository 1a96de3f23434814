"""`ownwords replay`, and the log that it reads."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, TextIO

import typer

from ownwords.assistant.live.events import worded_event
from ownwords.cli.console import open_private, print_json
from ownwords.dialogue import log
from ownwords.dialogue.effects import Effect, Forget, Perform, Store, Tell
from ownwords.frames import OwnwordsError
from ownwords.locale import ENGLISH, language


@contextmanager
def open_log(path: Path | None) -> Iterator[TextIO | None]:
    """It says what the user did and when, so only its owner may read it."""
    file = open_private(path, "a") if path else None
    try:
        yield file
    finally:
        with suppress(OSError):  # the session has told that it cannot be written to
            if file:
                file.close()


def replay(file: Annotated[Path, typer.Argument(metavar="LOG", help="Written by `--log`.")]) -> None:
    """Print the events of a logged dialogue as this version would conduct it. Nothing is done or stored."""
    with file.open(encoding="utf-8", errors="replace") as lines:
        try:
            for satellite, event, effects in log.replay(lines):
                for told in filter(None, map(_as_event, effects)):
                    origin = {"time": event.time} | ({"satellite": satellite} if satellite else {})
                    print_json(worded_event(told, language(ENGLISH)) | origin)
        except OwnwordsError as error:
            raise OwnwordsError(f"{file}: {error}") from None


def _as_event(effect: Effect) -> dict[str, object] | None:
    match effect:
        case Tell():
            return {"type": effect.kind, **effect.fields}
        case Perform():
            return {"type": "begun", "action": effect.action.shown}
        case Store():
            return {
                "type": "lesson",
                "lesson": effect.lesson,
                "action": effect.action.shown,
                "how": effect.how,
            }
        case Forget():
            return {"type": "lesson_undone", "lesson": effect.lesson}
    return None
