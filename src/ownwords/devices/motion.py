"""A movement that lasts until it is stopped, and never beyond its time limit."""

import time
from collections.abc import Callable
from threading import Event, Thread

from ownwords.devices.recent import Clock
from ownwords.frames import Seconds

TIME_LIMIT: Seconds = 30.0
"""A bed takes about this long from end to end."""
_TICK: Seconds = 1 / 60


class Motion:
    """Until cancelled, it calls `advance` many times a second, and then `expire` once, on its own thread."""

    def __init__(
        self,
        limit: Seconds,
        expire: Callable[[Motion], None],
        advance: Callable[[Motion], None] | None = None,
        clock: Clock = time.monotonic,
    ) -> None:
        self._limit, self._expire, self._advance, self._clock = limit, expire, advance, clock
        self._began, self._cancelled = clock(), Event()
        Thread(target=self._run, name="ownwords motion", daemon=True).start()

    @property
    def elapsed(self) -> Seconds:
        return min(self._clock() - self._began, self._limit)

    def cancel(self) -> None:
        self._cancelled.set()

    def _run(self) -> None:
        try:
            while not self._cancelled.wait(_TICK) and self.elapsed < self._limit:
                if self._advance:
                    self._advance(self)
        finally:
            if not self._cancelled.is_set():
                self._expire(self)
