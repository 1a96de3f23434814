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

from ownwords.assistant.live import Advice, Caller, Session
from ownwords.assistant.live.wording import did_you_mean, unknown
from ownwords.devices.homeassistant import NAME, HomeAssistant, assist
from ownwords.frames import Frame, Seconds, Status

T = TypeVar("T")

TICKET = re.compile(r"ownwords[0-9a-f]{16}")
TICKET_LASTS: Seconds = 20
QUESTION_LASTS: Seconds = 60
"""Long enough for a slow speaker to wake the satellite again; a yes after that is about something else."""
MOST_OPTIONS = 3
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
    """It performs nothing and stores nothing: all that it has of the session is a `Caller`."""

    def __init__(self, session: Session, clock: Callable[[], float] = time.monotonic) -> None:
        self._session = session
        self._transcripts = Expiring[Advice](TICKET_LASTS, clock)
        self._questions = Expiring[tuple[Frame, ...]](QUESTION_LASTS, clock)

    @property
    def caller(self) -> Caller:
        return self._session.caller(device=NAME)

    def prepare(self) -> None:
        if home := self._home():
            assist.prepare(home.language)

    def transcript(self, advice: Advice, language: str | None) -> str:
        """The speech stage's answer. Empty means that nothing was recognised."""
        home = self._home()
        if home and advice.status is Status.REJECTED and not (advice.unknown_words or advice.obstacle):
            return ""
        text = None
        if home and advice.frame and not home.link.problem:
            text = assist.sentence_of(home.home, advice.frame, language or home.language)
            home.expect(advice.frame)
        text = text or f"ownwords{secrets.token_hex(8)}"
        self._transcripts.put(text, advice)
        return text

    def intent(self, text: str, speaker: Hashable | None) -> Event:
        """The intent stage's answer. A `speaker` that cannot be told from others can confirm nothing."""
        asked = self._questions.get(speaker, take=True)  # whatever is said next, the question is over
        if (home := self._home()) is None or home.link.problem:
            return _refusal(home.message if home else NOT_SET_UP)
        is_ticket = TICKET.fullmatch(text) is not None
        if (advice := self._transcripts.get(text, take=is_ticket)) is None:
            if is_ticket:
                return _refusal("That took too long. Please say it again.")
            advice = self.caller.type(text)
        if advice.answer is not None:
            if asked is None:
                return _refusal("There is nothing to confirm.")
            return _order(home, asked[0]) if advice.answer else self._ask(home, asked[1:], speaker, "")
        if advice.frame and not home.is_risky(advice.frame):
            return _order(home, advice.frame)
        if advice.unknown_words and len(advice.options) > MOST_OPTIONS:
            return _refusal(unknown(advice.unknown_words))  # any guess would be one of many
        if options := (advice.frame,) if advice.frame else advice.options:
            return self._ask(home, options[:MOST_OPTIONS], speaker, advice.reply if advice.options else "")
        return _refusal(advice.reply)

    def _ask(
        self, home: HomeAssistant, options: tuple[Frame, ...], speaker: Hashable | None, text: str
    ) -> Event:
        if not options:
            return _refusal("Nothing was done.")
        if assist.intent_of(home.home, options[0]) is None:
            return _order(home, options[0])  # a yes could not help, so explain now
        if speaker is not None:
            self._questions.put(speaker, options)
        return _refusal(f"{text or did_you_mean(home.describe(options[0]))} Say yes or no.")

    def _home(self) -> HomeAssistant | None:
        device = self._session.devices.get(NAME)
        return device if isinstance(device, HomeAssistant) else None


def _order(home: HomeAssistant, frame: Frame) -> Event:
    if not (actions := home.resolve(frame)):
        return _refusal(home.why_not(frame))
    if (intent := assist.intent_of(home.home, actions[0])) is None:
        return _refusal(f"{home.describe(frame)}: Assist cannot do that. Use the ownwords page.")
    home.expect(actions[0])
    # Home Assistant runs a reply with braces in it as a template, and names may have any characters.
    reply = re.sub(r"[{}]", "", f"{home.describe(frame)}: done.")
    return Intent(intent.name, [Entity(*slot) for slot in intent.slots.items()], reply).event()


def _refusal(text: str) -> Event:
    return NotRecognized(text).event()
