"""How long work reports on itself."""

from collections.abc import Iterable, Sequence
from typing import Protocol


class Progress(Protocol):
    def __call__[T](self, items: Sequence[T], description: str, /) -> Iterable[T]:
        """Yield each of `items`, showing how far along they are."""


def quietly[T](items: Sequence[T], description: str, /) -> Iterable[T]:
    return items
