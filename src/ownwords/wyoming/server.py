"""Listen for Wyoming clients. The protocol has no authentication, so nothing listens unless told to."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

from ownwords.assistant.live import Session
from ownwords.frames import OwnwordsError
from ownwords.wyoming.client import Client
from ownwords.wyoming.discovery import announcing
from ownwords.wyoming.relay import Relay

MAX_CLIENTS = 32
"""Each may hold a thread and a clip. Home Assistant opens one for each satellite that is talking."""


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
async def serving(session: Session, uri: str) -> AsyncIterator[Service]:
    """Serve on the running loop, for whichever Home Assistant the session has at each request."""
    host, port = parse_address(uri)
    relay = Relay(session)
    clients: dict[asyncio.Task[None], asyncio.StreamWriter] = {}

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(clients) >= MAX_CLIENTS:
            writer.close()
            return
        task = asyncio.create_task(Client(relay, reader, writer).serve())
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
            yield service
    finally:
        server.close()
        for writer in clients.values():
            writer.transport.abort()
        await asyncio.gather(*clients)
