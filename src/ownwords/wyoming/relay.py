"""Carry one command across the two stages of an Assist pipeline.

The speech stage returns text, which may go to any conversation agent, Home Assistant's own included. So only
a command that may be done at once becomes a sentence. Anything else becomes a ticket: a random word that
means nothing to another agent, and that our intent stage exchanges for what was heard.

Only the intent stage is told which satellite is speaking, so that is where questions are asked and answered.
"""

import re
import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from wyoming.event import Event
from wyoming.intent import Entity, Intent, NotRecognized

from ownwords.assistant.live import Session
from ownwords.devices.homeassistant import NAME, HomeAssistant, assist
from ownwords.dialogue import Heard
from ownwords.frames import Seconds, Status
from ownwords.frames.naming import plain_frame

T = TypeVar("T")

TICKET = re.compile(r"ownwords[0-9a-f]{16}")
TICKET_LASTS: Seconds = 20
MOST_KEPT = 1024

NOT_SET_UP = "ownwords is not connected to Home Assistant yet. Connect it on its page."


class Expiring(Generic[T]):
    """A bounded, thread-safe map whose entries lapse."""

    def __init__(self, lasts: Seconds, clock: Callable[[], float]) -> None:
        self._lasts, self._clock = lasts, clock
        self._entries: OrderedDict[Hashable, tuple[Seconds, T]] = OrderedDict()
        self._lock = threading.Lock()

    def put(self, key: Hashable, value: T) -> None:
        with self._lock:
            self._entries[key] = (self._clock() + self._lasts, value)
            self._entries.move_to_end(key)
            if len(self._entries) > MOST_KEPT:
                self._entries.popitem(last=False)

    def get(self, key: Hashable, *, take: bool) -> T | None:
        with self._lock:
            entry = self._entries.pop(key, None) if take else self._entries.get(key)
        return entry[1] if entry and self._clock() < entry[0] else None


class Relay:
    """It performs nothing and stores nothing: all that it has of the session is its `Satellites`."""

    def __init__(self, session: Session, clock: Callable[[], float] = time.monotonic) -> None:
        self._session = session
        self.satellites = session.satellites(NAME, clock)
        self._transcripts = Expiring[Heard](TICKET_LASTS, clock)

    def prepare(self) -> None:
        if home := self._home():
            assist.prepare(home.language)

    def transcript(self, heard: Heard | None, language: str | None) -> str:
        """The speech stage's answer. Empty means that nothing was recognised."""
        home = self._home()
        if heard is None or (home and not (heard.plausible or heard.unknown_words)):
            return ""
        text = None
        if (
            home
            and heard.best
            and heard.status is Status.ACCEPTED
            and not (heard.control or home.link.problem)
        ):
            frame = plain_frame(heard.best.frame)
            text = assist.sentence_of(home.home, frame, language or home.language)
            home.expect(frame)
        text = text or f"ownwords{secrets.token_hex(8)}"
        self._transcripts.put(text, heard)
        return text

    def intent(self, text: str, speaker: Hashable | None) -> Event:
        """The intent stage's answer. Whatever is said, an earlier question is over."""
        is_ticket = TICKET.fullmatch(text) is not None
        heard, home = self._transcripts.get(text, take=is_ticket), self._home()
        if home is None or home.link.problem:
            return self._give_up(speaker, home.message if home else NOT_SET_UP)
        if heard is None and is_ticket:
            return self._give_up(speaker, "That took too long. Please say it again.")
        reply = self.satellites.reply(heard or self.satellites.type(text), speaker)
        if (frame := reply.action or reply.asking) is None:
            return _refusal(reply.text)
        label = home.describe(frame := plain_frame(frame))
        if (intent := assist.intent_of(home.home, frame)) is None:  # a yes could not help, so explain now
            return self._give_up(speaker, f"{label}: Assist cannot do that. Use the ownwords page.")
        if reply.asking:
            return _refusal(f"{reply.text} Say yes or no.")
        home.expect(frame)
        # Home Assistant says this only if it succeeds. It runs a reply with braces in it as a template.
        done = re.sub(r"[{}]", "", f"{label}: done.")
        return Intent(intent.name, [Entity(*slot) for slot in intent.slots.items()], done).event()

    def _give_up(self, speaker: Hashable | None, text: str) -> Event:
        self.satellites.forget(speaker)
        return _refusal(text)

    def _home(self) -> HomeAssistant | None:
        device = self._session.devices.get(NAME)
        return device if isinstance(device, HomeAssistant) else None


def _refusal(text: str) -> Event:
    return NotRecognized(text).event()
