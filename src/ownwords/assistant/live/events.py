"""What a session tells its interfaces, as JSON-ready dictionaries."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any, TypeAlias

from ownwords.frames import OwnwordsError

Event: TypeAlias = dict[str, Any]
Subscriber: TypeAlias = Callable[[Event], None]

_SPOKEN = {"question", "prompt", "notice", "error"}
"""The events whose text is also said aloud, if replies are."""

log = logging.getLogger(__name__)


class Events:
    """Delivers events in order. Those that describe a lasting state are replayed to each new subscriber."""

    def __init__(self) -> None:
        self._lock = RLock()
        self._subscribers: list[Subscriber] = []
        self._states: dict[str, Event] = {}
        self.speak_replies = False
        self.at = 0.0

    def subscribe(self, subscriber: Subscriber) -> Callable[[], None]:
        with self._lock:
            for event in self._states.values():
                subscriber(event | {"at": round(self.at, 3)})
            self._subscribers.append(subscriber)

        def unsubscribe() -> None:
            with self._lock:
                self._subscribers = [other for other in self._subscribers if other is not subscriber]

        return unsubscribe

    def emit(self, kind: str, /, **fields: object) -> None:
        event = {"type": kind, "at": round(self.at, 3), **fields}
        with self._lock:
            for subscriber in self._subscribers:
                try:
                    subscriber(event)
                except Exception:
                    log.exception("a subscriber failed on a %s event", kind)
            if kind in _SPOKEN:
                self.say(str(fields["text"]))

    def say(self, text: str, always: bool = False) -> None:
        if text and (always or self.speak_replies):
            self.emit("say", text=text)

    def state(self, kind: str, key: str = "", /, **fields: object) -> None:
        """Emit and remember a state, if it differs from the last of this `kind` and `key`."""
        event = {"type": kind, **fields}
        with self._lock:
            if self._states.get(kind + key) != event:
                self._states[kind + key] = event
                self.emit(kind, **fields)

    def forget(self, kind: str, key: str = "") -> None:
        with self._lock:
            self._states.pop(kind + key, None)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn a failure into an `error` event. Whoever relies on their voice cannot restart the program."""
        try:
            yield
        except OwnwordsError as error:
            self.emit("error", text=str(error))
        except Exception as error:
            log.exception("unexpected failure")
            self.emit("error", text=f"That did not work, because of a fault ({type(error).__name__}).")
