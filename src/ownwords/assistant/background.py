"""Work beside recognition, for programs that stay running."""

import logging
import threading
from collections.abc import Callable

from ownwords.frames import OwnwordsError

STOP_SECONDS = 10
"""How long closing waits for work in progress. That work only makes caches, so nothing is lost by leaving."""

_log = logging.getLogger(__name__)


class Worker:
    """A thread that runs `job` when nudged, and otherwise every `period` seconds, if that is given."""

    def __init__(self, name: str, job: Callable[[], None], period: float | None = None) -> None:
        self.error: str | None = None
        self._name, self._job, self._period = name, job, period
        self._changed = threading.Condition()
        self._asked = self._done = 0
        self._stopping = False
        self._thread = threading.Thread(target=self._work, name=f"ownwords {name}", daemon=True)
        self._thread.start()

    def nudge(self) -> None:
        with self._changed:
            self._asked += 1
            self._changed.notify_all()

    def wait(self, timeout: float | None = None) -> bool:
        """Until a run that starts after this call has ended."""
        with self._changed:
            self.nudge()
            ticket = self._asked
            return self._changed.wait_for(lambda: self._done >= ticket or self._stopping, timeout)

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
        self._thread.join(STOP_SECONDS)

    def _work(self) -> None:
        while True:
            with self._changed:
                # A job that failed, perhaps on a download, is tried again at a gentler pace.
                period = self._period and self._period * (30 if self.error else 1)
                self._changed.wait_for(lambda: self._asked > self._done or self._stopping, period)
                if self._stopping:
                    return
                ticket = self._asked
            try:
                self._job()
                self.error = None
            except Exception as error:
                if not self._stopping and str(error) != self.error:
                    _log.error(
                        "%s failed: %s", self._name, error, exc_info=not isinstance(error, OwnwordsError)
                    )
                self.error = str(error)
            with self._changed:
                self._done = ticket
                self._changed.notify_all()


class Foreground:
    """Work that users wait for. Any number of threads may be inside it, and none is ever held up."""

    def __init__(self) -> None:
        self._changed, self._inside = threading.Condition(), 0

    def __enter__(self) -> None:
        with self._changed:
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._inside -= 1
            self._changed.notify_all()

    def wait_until_idle(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._inside)
