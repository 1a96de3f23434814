"""The page's server on loopback, and a WebSocket client that stands in for the page."""

import json
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import count

from anyio.from_thread import start_blocking_portal

from ownwords import web
from ownwords.assistant import Assistant
from ownwords.assistant.live import Session
from ownwords.cli.devices import built_in_devices
from ownwords.devices.homeassistant.websocket import WebSocket
from ownwords.devices.patience import Patience

PATIENCE_SECONDS = 120
"""How long to wait for what must happen. Only a failing test waits this long, however busy the machine."""


@dataclass
class Served:
    session: Session
    url: str
    launch: str
    tablet: str | None

    @property
    def origin(self):
        return self.url.partition("/?")[0]

    @property
    def query(self):
        return "?" + self.url.partition("?")[2]

    @property
    def port(self):
        return int(self.origin.rsplit(":", 1)[1])

    def view(self, device):
        with self.session.device(device) as held:
            return held.view()


@contextmanager
def served(profile, whisper, *, port=0, tablet=None, deal=1, devices=()):
    with ExitStack() as stack:
        assistant = stack.enter_context(Assistant(profile, whisper=whisper, background=True))
        dealt = Patience(assistant.profile, seed=deal)
        others = [d for d in built_in_devices(assistant.profile, None) if not isinstance(d, Patience)]
        session = stack.enter_context(Session(assistant, [dealt, *others, *devices]))
        portal = stack.enter_context(start_blocking_portal())
        addresses = stack.enter_context(portal.wrap_async_context_manager(web.serving(session, port, tablet)))
        yield Served(session, addresses.page, addresses.launch, addresses.tablet)


class Client:
    def __init__(self, socket):
        self.socket, self.events, self._refs = socket, [], count(1)
        self.until("hello")

    def until(self, kind, **fields):
        """Read on to the next event of this kind that has these fields."""
        while True:
            self.events.append(event := json.loads(self.socket.receive(PATIENCE_SECONDS)))
            if event["type"] == kind and fields.items() <= event.items():
                return event

    def ready(self):
        if {"type": "model", "state": "ready"} not in self.events:
            self.until("model", state="ready")

    def ask(self, kind, **fields):
        """Send a message and wait until it is done. Gives its error, or None."""
        self.socket.send(json.dumps({"type": kind, "ref": (ref := next(self._refs)), **fields}))
        return self.until("done", ref=ref)["error"]

    def of(self, kind):
        return [event for event in self.events if event["type"] == kind]


@contextmanager
def client(link, /, **options):
    address, _, query = link.partition("/?")
    options = {"origin": address, "max_size": None, "max_queue": None} | options
    address = f"{address.replace('http', 'ws', 1)}/socket?{query}"
    with closing(WebSocket(address, open_timeout=PATIENCE_SECONDS, **options)) as socket:
        yield Client(socket)
