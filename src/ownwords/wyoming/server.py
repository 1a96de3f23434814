"""Listen for Wyoming clients. The protocol has no authentication, so nothing listens unless told to."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

from ownwords.assistant.live import Session
from ownwords.devices.homeassistant import NAME, HomeAssistant
from ownwords.frames import OwnwordsError
from ownwords.wyoming.client import Client
from ownwords.wyoming.discovery import announcing
from ownwords.wyoming.peers import Network, is_allowed
from ownwords.wyoming.relay import Relay

MAX_CLIENTS = 32
"""Each may hold a thread and a clip. Home Assistant opens one for each satellite that is listening."""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Service:
    host: str
    port: int

    @property
    def uri(self) -> str:
        return f"tcp://[{self.host}]:{self.port}" if ":" in self.host else f"tcp://{self.host}:{self.port}"


def parse_address(uri: str) -> tuple[str, int]:
    """The host and port of `tcp://HOST:PORT`. Neither has a default: who may connect is the user's choice."""
    try:
        parts = urlsplit(uri)
        if parts.scheme == "tcp" and parts.hostname and parts.port is not None and not parts.path.strip("/"):
            parts.hostname.encode("idna")
            return parts.hostname, parts.port
    except ValueError:
        pass
    raise OwnwordsError(f"the Wyoming address must look like tcp://127.0.0.1:10300, not {uri!r}")


@asynccontextmanager
async def serving(session: Session, uri: str, allowed: Sequence[Network] = ()) -> AsyncIterator[Service]:
    """Serve on the running loop, for whichever Home Assistant the session has at each request.

    Only that one, this computer and the `allowed` networks may connect.
    """
    host, port = parse_address(uri)
    relay = Relay(session)
    clients: dict[asyncio.Task[None], asyncio.StreamWriter] = {}

    async def admit(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        peer, home = writer.get_extra_info("peername"), session.devices.get(NAME)
        address = home.link.settings.address if isinstance(home, HomeAssistant) else None
        if peer and await is_allowed(peer[0], allowed, address):
            await Client(relay, reader, writer).serve()
            return
        if peer:
            log.warning("Wyoming turned %s away. To let it in, add --wyoming-allow %s", peer[0], peer[0])
        writer.close()

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(clients) >= MAX_CLIENTS:
            writer.close()
            return
        task = asyncio.create_task(admit(reader, writer))
        clients[task] = writer
        task.add_done_callback(clients.pop)

    try:
        server = await asyncio.start_server(accept, host, port)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise OwnwordsError(f"cannot listen for Wyoming on {uri}: {cause}") from None
    try:
        service = Service(*server.sockets[0].getsockname()[:2])
        await asyncio.to_thread(relay.prepare)
        async with announcing(service.host, service.port):
            with relay.speaking_unasked():
                yield service
    finally:
        server.close()
        for writer in clients.values():
            writer.transport.abort()
        await asyncio.gather(*clients)
