"""The pages that are open, and which of them is listening. Everything here runs on the event loop."""

import asyncio
from dataclasses import dataclass, field

from ownwords.assistant.live import AudioFormat, Event, Listener, Session

MAX_PAGES = 16
MAX_UNSENT_EVENTS = 2000
"""A page that is this far behind is dropped. It reconnects by itself, and is then sent the present state."""


@dataclass(eq=False)
class Page:
    remote: bool
    has_screen: bool = True
    rate: int | None = None
    """Its microphone's sample rate, if it has one."""
    playing: bool = False
    saying: str | None = None
    outbox: asyncio.Queue[Event] = field(default_factory=lambda: asyncio.Queue(MAX_UNSENT_EVENTS))
    dropped: asyncio.Event = field(default_factory=asyncio.Event)

    def send(self, event: Event) -> None:
        try:
            self.outbox.put_nowait(event)
        except asyncio.QueueFull:
            self.dropped.set()


class Pages:
    """Any page may watch and act, but only one listens: two microphones would do every command twice.

    Pages with a microphone stand in line for it, so when the listening one closes the next takes over.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._open: list[Page] = []
        self._line: list[Page] = []
        self._source: tuple[Page, int] | None = None
        self._listener: Listener | None = None
        self._announced: dict[str, Event] = {}

    @property
    def full(self) -> bool:
        return len(self._open) >= MAX_PAGES

    def join(self, page: Page) -> None:
        self._open.append(page)
        for event in self._announced.values():
            page.send(event)
        self._say_who_listens()

    def leave(self, page: Page) -> None:
        self._open.remove(page)
        self.set_microphone(page, None)
        if page.playing:
            self.set_playing(page, False)

    def announce(self, event: Event) -> None:
        """Tell every page, and any that opens later."""
        if self._announced.get(event["type"]) != event:
            self._announced[event["type"]] = event
            for page in self._open:
                page.send(event)

    def relay(self, page: Page, event: Event) -> None:
        """Pass on a session's event. Only one page speaks or is steered: the listening one, if it can."""
        if event["type"] in ("say", "steer"):
            able = (each for each in (*self._line, *self._open) if each.has_screen or event["type"] == "say")
            if page is not next(able, None):
                return
        page.send(event)

    def drop_remote(self) -> None:
        for page in self._open:
            if page.remote:
                page.dropped.set()

    def set_microphone(self, page: Page, rate: int | None, take_over: bool = False) -> None:
        page.rate = rate
        if page in self._line and (rate is None or take_over):
            self._line.remove(page)
        if rate is not None and page not in self._line:
            self._line.insert(0 if take_over else len(self._line), page)
        source = next(((first, first.rate) for first in self._line if first.rate), None)
        if source != self._source:
            self._listen_to(source)
        self._say_who_listens()

    def feed(self, page: Page, audio: bytes) -> None:
        """Speech is dropped until the model is ready: after a download, it would be acted on minutes late."""
        ready = self._announced.get("model", {}).get("state") == "ready"
        if ready and self._listener and page is self._line[0]:
            self._listener.feed(audio)

    def press(self) -> None:
        if self._listener:
            self._listener.press()

    def set_playing(self, page: Page, playing: bool, text: str | None = None) -> None:
        page.playing, page.saying = playing, text
        self._say_what_plays()

    def _say_what_plays(self) -> None:
        """Any page's loudspeaker may be within earshot of the microphone."""
        texts = [page.saying for page in self._open if page.playing]
        if self._listener:
            self._listener.playing(bool(texts), None if None in texts else " ".join(filter(None, texts)))

    def _listen_to(self, source: tuple[Page, int] | None) -> None:
        if self._listener:
            asyncio.get_running_loop().run_in_executor(None, self._listener.close)
        self._source = source
        self._listener = self._session.listen(AudioFormat(source[1], encoding="f32")) if source else None
        if any(page.playing for page in self._open):
            self._say_what_plays()

    def _say_who_listens(self) -> None:
        for page in self._open:
            where = None if not self._line else "here" if page is self._line[0] else "elsewhere"
            page.send({"type": "microphone", "where": where})
