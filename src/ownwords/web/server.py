"""Listen on loopback and, if asked, on one address of the home network for a tablet."""

import asyncio
import errno
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from ownwords.assistant.live import Session
from ownwords.frames import OwnwordsError
from ownwords.web import keys, tablet
from ownwords.web.app import create_app
from ownwords.web.headless import own_audio
from ownwords.web.keys import PageKey, Pairing
from ownwords.web.loading import load_model
from ownwords.web.messages import MAX_MESSAGE_BYTES
from ownwords.web.pages import Pages

SHUTDOWN_SECONDS = 3


@dataclass(frozen=True)
class Addresses:
    """Whoever has one of these links can use the page. The one to `launch` a browser with works once."""

    port: int
    page: str
    launch: str
    tablet: str | None = None


@asynccontextmanager
async def serving(
    session: Session,
    port: int,
    tablet_address: str | None = None,
    *,
    keep_house: bool = False,
    keyed: bool = True,
    listen: bool = False,
    microphone: str | None = None,
) -> AsyncIterator[Addresses]:
    """Serve the page until the block ends. Port 0 takes any free one.

    With `keep_house`, the house stays when Home Assistant is connected in the page. Unless `keyed`, any
    account on this computer can use the page. To `listen` is to use the computer's own `microphone` and
    loudspeaker too.
    """
    async with AsyncExitStack() as stack:
        local = stack.enter_context(_bind(keys.LOOPBACK, port))
        certificates: dict[socket.socket, Path | None] = {local: None}
        profile, local_port = session.assistant.profile, local.getsockname()[1]
        page_key = PageKey(local_port, keys.stored(profile, keys.PAGE)) if keyed else None
        secrets = (page_key.key, page_key.ticket) if page_key else (None, None)
        page, launch = (keys.link(local_port, secret) for secret in secrets)
        pairing = None
        if tablet_address is not None:
            address = tablet.checked_address(tablet_address)
            if profile.path is None:
                raise OwnwordsError(
                    "serving a tablet needs a profile on disk, to keep its certificate beside"
                )
            remote = stack.enter_context(_bind(address, port and port + 1))
            certificates[remote] = tablet.certificate(Path(f"{profile.path}.tablet.pem"), address)
            pairing = Pairing(remote.getsockname()[1], keys.stored(profile, keys.TABLET), address)
        await asyncio.to_thread(session.use_screen)
        pages = Pages(session)
        app = create_app(session, pages, page_key, pairing, keep_house)
        stack.callback(asyncio.create_task(load_model(session, pages.announce)).cancel)
        if listen:
            await stack.enter_async_context(own_audio(session, pages, microphone))
        for listening, certificate in certificates.items():
            await stack.enter_async_context(_running(app, listening, certificate))
        yield Addresses(local_port, page, launch, pairing.link if pairing else None)


def _bind(address: str, port: int) -> socket.socket:
    try:
        return socket.create_server((address, port))
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise OwnwordsError(
                f"port {port} is in use. If ownwords is already running, open its page; "
                "otherwise choose another with --port"
            ) from error
        raise OwnwordsError(f"cannot listen on {address}:{port}: {error}") from error


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are left to whoever owns the process, since there may be two of these and Wyoming too."""
        yield


@asynccontextmanager
async def _running(app: ASGIApp, listening: socket.socket, certificate: Path | None) -> AsyncIterator[None]:
    config = uvicorn.Config(
        app,
        lifespan="off",
        log_config=None,
        access_log=False,
        log_level="warning",  # each of these would otherwise record the links' keys
        proxy_headers=False,  # the scheme decides who must be paired, so no header may change it
        server_header=False,
        ssl_certfile=certificate,
        ws="websockets-sansio",
        ws_max_size=MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    config.load()
    server = _Server(config)
    task = asyncio.create_task(server.serve([listening]))
    try:
        yield
    finally:
        server.should_exit = True
        await task
