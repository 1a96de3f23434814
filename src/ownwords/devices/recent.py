"""Dialogue context, which goes stale."""

from collections.abc import Callable

from ownwords.frames import Seconds

type Clock = Callable[[], Seconds]

CONTEXT_SECONDS = 120
"""Long enough for a slow speaker's next sentence. Later, "it" is as likely to mean something else."""


class Recent[T]:
    """Something that was just said. The clock should be wall time, which goes on while a machine sleeps."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._value: T | None = None
        self._since: Seconds = 0

    def set(self, value: T | None) -> None:
        self._value, self._since = value, self._clock()

    def get(self) -> T | None:
        return self._value if 0 <= self._clock() - self._since <= CONTEXT_SECONDS else None
