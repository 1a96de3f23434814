"""What a session tells its interfaces, as JSON-ready dictionaries."""

import logging
from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any

from ownwords.assistant import voices
from ownwords.frames import OwnwordsError, Seconds
from ownwords.locale import ENGLISH, Language, Message, language, msg, to_data, translate

type Event = dict[str, Any]
type Subscriber = Callable[[Event], None]

_SPOKEN = {"question", "prompt", "notice", "error", "trouble", "taught"}
"""The events whose text is also said aloud, if replies are."""
_FAILURES = {"error", "trouble"}
RECENT_TEXTS = 20

log = logging.getLogger(__name__)


class Events:
    """Delivers events in order. Those that describe a lasting state are replayed to each new subscriber.

    Each has `at`: how far the audio stream had got when its cause happened, which by default is now. Its
    texts are in `language`, and `messages` has the id and arguments of each field that is a message.
    """

    def __init__(self) -> None:
        self._lock = RLock()
        self._subscribers: list[Subscriber] = []
        self._states: dict[tuple[str, str], Event] = {}
        self._hearers: list[Callable[[str], None]] = []
        self._hushed = False
        self._unspoken: set[str] = set()
        self.language = language(ENGLISH)
        self.speak_replies = False
        self.recorded: Collection[str] = ()
        """The keys of what a helper has recorded."""
        self.recent: deque[str] = deque(maxlen=RECENT_TEXTS)
        """What was lately said, or would have been if replies were spoken."""
        self.at: Seconds = 0.0

    def subscribe(self, subscriber: Subscriber) -> Callable[[], None]:
        with self._lock:
            for event in self._states.values():
                subscriber(worded_event(event | {"at": round(self.at, 3)}, self.language))
            self._subscribers.append(subscriber)

        def unsubscribe() -> None:
            with self._lock:
                self._subscribers = [other for other in self._subscribers if other is not subscriber]

        return unsubscribe

    def emit(self, kind: str, /, *, at: Seconds | None = None, spoken: bool = False, **fields: Any) -> None:
        """Its text is `spoken` even if replies are not."""
        with self._lock:
            self._deliver({"type": kind, "at": round(self.at if at is None else at, 3), **fields})
            if kind in _SPOKEN and (text := fields["text"]):
                self.say(text, spoken, at, failure=kind in _FAILURES)

    def use_language(self, chosen: Language) -> None:
        """Whatever is on show is sent again."""
        with self._lock:
            if chosen != self.language:
                self.language = chosen
                for event in self._states.values():
                    self._deliver(event | {"at": round(self.at, 3)})

    def _deliver(self, event: Event) -> None:
        event = worded_event(event, self.language)
        for subscriber in self._subscribers:
            try:
                subscriber(event)
            except Exception:
                log.exception("a subscriber failed on a %s event", event["type"])

    def say(self, text: str, always: bool = False, at: Seconds | None = None, failure: bool = False) -> None:
        if not text:
            return
        self.recent.append(text)
        for hearer in (diverted := self._hearers[-1:]):
            hearer(text)
        if not always and (diverted or not self.speak_replies):
            return
        if self._hushed and not (always or failure):
            self._unspoken.add(text)
        else:
            parts = [part._asdict() for part in voices.parts(text, self.recorded)]
            played = {"parts": parts} if any(part["recording"] for part in parts) else {}
            self.emit("say", at=at, text=text, language=self.language.code, spoken=False, **played)

    def hush(self, moving: bool) -> None:
        """Our voice could drown a stop, so while something moves, replies go unspoken and questions wait."""
        self._hushed = moving
        if not moving and self._unspoken:
            unspoken, self._unspoken = self._unspoken, set()
            for waiting in filter(None, (self._states.get((kind, "")) for kind in ("prompt", "question"))):
                if waiting["text"] in unspoken:
                    self.say(waiting["text"])

    @contextmanager
    def diverted(self, hearer: Callable[[str], None]) -> Iterator[None]:
        """While a voice satellite waits for its reply, what would be said aloud here goes to that."""
        self._hearers.append(hearer)
        try:
            yield
        finally:
            self._hearers.remove(hearer)

    def state(self, kind: str, key: str = "", /, *, at: Seconds | None = None, **fields: Any) -> None:
        """Emit and remember a state, if it differs from the last of this `kind` and `key`."""
        event = {"type": kind, **fields}
        with self._lock:
            if self._states.get((kind, key)) != event:
                self._states[kind, key] = event
                self.emit(kind, at=at, **fields)

    def trouble(self, kind: str, text: str | None) -> None:
        """Something is wrong until this is called with None."""
        with self._lock:
            if text is not None:
                self.state("trouble", kind, kind=kind, text=text)
            elif self._states.pop(("trouble", kind), None):
                self.emit("trouble", kind=kind, text=None)

    def forget(self, kind: str, key: str = "") -> None:
        with self._lock:
            self._states.pop((kind, key), None)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn a failure into an `error` event. Whoever relies on their voice cannot restart the program."""
        try:
            yield
        except Exception as error:
            self.emit("error", text=explained(error))


def worded_event(event: Event, chosen: Language) -> Event:
    """With its text in that language, and the id and arguments of each message beside it."""
    messages = {key: to_data(value) for key, value in event.items() if isinstance(value, Message)}
    return dict(translate(event, chosen), **({"messages": messages} if messages else {}))


def explained(error: Exception) -> str:
    if isinstance(error, OwnwordsError):
        return str(error)
    log.error("unexpected failure", exc_info=error)
    return msg("That did not work, because of a fault ({kind}).", kind=type(error).__name__)
