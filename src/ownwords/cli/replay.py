"""`ownwords replay`, and the log that it reads."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Annotated, TextIO

import typer

from ownwords.cli.console import open_private, print_json
from ownwords.dialogue import log
from ownwords.dialogue.effects import Forget, Store, Tell
from ownwords.frames import OwnwordsError


def open_log(path: Path | None) -> AbstractContextManager[TextIO | None]:
    """It says what the user did and when, so only its owner may read it."""
    if path is None:
        return nullcontext()
    return open_private(path, "a")


def replay(file: Annotated[Path, typer.Argument(metavar="LOG", help="Written by `--log`.")]) -> None:
    """Print the events of a logged dialogue as this version would conduct it. Nothing is done or stored."""
    with file.open(encoding="utf-8", errors="replace") as lines:
        try:
            for event, effects in log.replay(lines):
                for effect in effects:
                    match effect:
                        case Tell():
                            print_json({"type": effect.kind, "time": event.time, **effect.fields})
                        case Store():
                            lesson = {
                                "lesson": effect.lesson,
                                "action": effect.action.shown,
                                "how": effect.how,
                            }
                            print_json({"type": "lesson", "time": event.time, **lesson})
                        case Forget():
                            print_json({"type": "lesson_undone", "time": event.time, "lesson": effect.lesson})
        except OwnwordsError as error:
            raise OwnwordsError(f"{file}: {error}") from None
