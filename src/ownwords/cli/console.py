"""Results on standard output, progress and errors on standard error. Users' text is never read as markup."""

import json
import os
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, TextIO

from rich import box, progress
from rich.console import Console
from rich.table import Table

LOG_EVERY_SECONDS = 5
"""How often progress is written when standard error is a log and cannot show a bar."""

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)


def print_json(data: object) -> None:
    print(json.dumps(data), flush=True)


def complain(error: object) -> None:
    err.print(f"error: {error}", style="red", soft_wrap=True)


def warn(warning: str) -> None:
    err.print(f"warning: {warning}", soft_wrap=True)


def open_private(path: Path, mode: Literal["a", "w"]) -> TextIO:
    """A new file is for its owner only."""
    return open(path, mode, encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def table(*headers: str, title: str | None = None) -> Table:
    made = Table(title=title, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD, pad_edge=False)
    for header in headers:
        made.add_column(header, overflow="fold")
    return made


def track[T](items: Sequence[T], description: str) -> Iterator[T]:
    """Go through `items`, showing how far along they are."""
    if err.is_terminal:
        columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
        with progress.Progress(*columns, console=err, transient=True, redirect_stdout=out.is_terminal) as bar:
            yield from bar.track(items, description=description)
        return
    logged = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - logged > LOG_EVERY_SECONDS:
            err.print(f"{description}: {done} of {len(items)}")
            logged = time.monotonic()
        yield item
