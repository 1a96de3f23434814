"""Carry one command across the two stages of an Assist pipeline.

The speech stage returns text, which may go to any conversation agent, Home Assistant's own included. So only
a command that may be done at once becomes a sentence. Anything else becomes a ticket: a random word that
means nothing to another agent, and that our intent stage exchanges for what was heard.

Only the intent stage is told which satellite is speaking, so that is where a command is decided.
"""

import logging
import re
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from cachetools import TTLCache
from wyoming.event import Event
from wyoming.handle import Handled
from wyoming.intent import Entity, Intent, NotRecognized

from ownwords import locale
from ownwords.assistant.live import Reply, Session
from ownwords.assistant.live.commands import Command
from ownwords.devices.homeassistant import NAME, HomeAssistant, assist, satellites, wording
from ownwords.devices.homeassistant.calls import TARGET
from ownwords.devices.homeassistant.commands import heard_in
from ownwords.dialogue import Heard
from ownwords.frames import OwnwordsError, Seconds, Status
from ownwords.frames.naming import plain_frame
from ownwords.locale import msg, sentences

TICKET = re.compile(r"ownwords[0-9a-f]{16}")
TICKET_LASTS: Seconds = 20
MOST_KEPT = 64
"""Each ticket holds a clip."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    """The intent stage's `text`, from the machine `peer`, with whatever else that claims about it."""

    text: str
    peer: str = ""
    language: str | None = None
    satellite: str | None = None
    device: str | None = None
    conversation: str | None = None

    @property
    def place(self) -> str | None:
        return self.satellite or self.device or self.conversation

    @property
    def speaker(self) -> str | None:
        """With the peer's address, so that no other machine can pose as a satellite."""
        return self.place and f"{self.place} at {self.peer}"


class Relay:
    def __init__(self, session: Session, clock: Callable[[], float] | None = None) -> None:
        self._session = session
        self.satellites = session.satellites(NAME, clock)
        self._transcripts = TTLCache[str, Command](MOST_KEPT, TICKET_LASTS, clock or time.monotonic)
        self._lock = threading.Lock()
        self._language: str | None = None  # of the latest request that joined the dialogue

    def prepare(self) -> None:
        if home := self._home():
            assist.prepare(home.language)

    @contextmanager
    def speaking_unasked(self) -> Iterator[None]:
        """Meanwhile, a satellite is made to say what the dialogue has for it between its turns."""
        with ThreadPoolExecutor(1, "ownwords satellites") as voice:
            unsubscribe = self.satellites.subscribe(
                lambda place, reply: voice.submit(self._say, place, reply)
            )
            try:
                yield
            finally:
                unsubscribe()

    def transcript(self, command: Command | None, language: str | None) -> str:
        """The speech stage's answer. Empty means that nothing was recognised."""
        if command is None:
            return ""
        text = None
        if home := self._home():
            heard = self.satellites.decide(command, partial(heard_in, None))
            if not (heard.plausible or heard.unknown_words or self.satellites.may_be_words(command)):
                return ""
            if not (home.link.problem or self.satellites.teaching):
                text = self._sentence(home, command, heard, language or home.language)
        text = text or f"ownwords{secrets.token_hex(8)}"
        with self._lock:
            self._transcripts[text] = command
        return text

    def intent(self, request: Request) -> Event:
        """The intent stage's answer."""
        with self._lock:
            command = self._transcripts.pop(request.text, None)
        if (home := self._home()) is None:
            return self._give_up(
                request, msg("ownwords is not connected to Home Assistant yet. Connect it on its page.")
            )
        if home.link.problem:
            return self._give_up(request, home.link.problem)
        if command is None and TICKET.fullmatch(request.text):
            return self._give_up(request, msg("That took too long. Please say it again."))
        command = command or self.satellites.type(request.text)
        areas = home.home.device_areas
        locate = partial(heard_in, areas.get(request.satellite or "") or areas.get(request.device or ""))
        if (
            request.place
            and request.conversation
            and satellites.vouches_for(home.link, request.conversation, request.text)
        ):
            self._language = request.language
            reply = self.satellites.converse(command, request.place, locate)
            return Handled(_in(request.language, reply.text), continue_conversation=reply.listens).event()
        return self._hand_over(home, request, self.satellites.advise(command, request.speaker, locate))

    def _sentence(self, home: HomeAssistant, command: Command, heard: Heard, language: str) -> str | None:
        """It names no room if the user named none, because only Home Assistant knows where they are."""
        if heard.best is None or heard.best.device != NAME:
            return None
        frame, said = plain_frame(heard.best.frame), plain_frame(heard.options[0].said or heard.best.frame)
        if (target := home.home.targets.get(frame.slots.get(TARGET, ""))) is None:
            return None
        if assist.is_for_here(said):
            there = self.satellites.decide(command, partial(heard_in, target.entities[0].area))
            sure = there.status is Status.ACCEPTED and not home.is_risky(said)
            return assist.sentence_for_here(said, language) if sure else None
        if heard.status is not Status.ACCEPTED or home.commands.reach(frame)[1]:
            return None
        home.expect(frame)
        return assist.sentence_of(home.home, frame, language)

    def _hand_over(self, home: HomeAssistant, request: Request, reply: Reply) -> Event:
        """Whoever asked is to do it, so we cannot say how it went."""
        if (frame := reply.action or reply.asking) is None:
            return NotRecognized(_in(request.language, reply.text)).event()
        label = home.describe(frame := plain_frame(frame))
        # A yes could not help with either of these, so they are explained now.
        if (intent := assist.intent_of(home.home, frame)) is None:
            return self._give_up(
                request, msg("{action}: Assist cannot do that. Use the ownwords page.", action=label)
            )
        if not home.commands.reach(frame)[0]:
            return self._give_up(request, wording.unreachable(home.home.name_of(frame.slots[TARGET])))
        if reply.asking:
            asked = _in(request.language, sentences(reply.text, msg("Say yes or no.")))
            return Handled(asked, continue_conversation=True).event()
        home.expect(frame)
        # Home Assistant runs a reply with braces in it as a template.
        sent = re.sub(r"[{}]", "", _in(request.language, wording.sent(label)))
        return Intent(intent.name, [Entity(*slot) for slot in intent.slots.items()], sent).event()

    def _give_up(self, request: Request, text: str) -> Event:
        self.satellites.forget(request.speaker)
        return NotRecognized(_in(request.language, text)).event()

    def _say(self, satellite: str, reply: Reply) -> None:
        try:
            if home := self._home():
                satellites.say(home.link, satellite, _in(self._language, reply.text), reply.listens)
        except OwnwordsError as error:
            log.warning("%s could not be made to speak: %s", satellite, error)

    def _home(self) -> HomeAssistant | None:
        device = self._session.devices.get(NAME)
        return device if isinstance(device, HomeAssistant) else None


def _in(code: str | None, text: str) -> str:
    """In the pipeline's language, which its voice expects, or else in English."""
    language = locale.language(locale.ENGLISH)
    with suppress(OwnwordsError):
        language = locale.language(code or locale.ENGLISH)
    return str(locale.translate(text, language))
