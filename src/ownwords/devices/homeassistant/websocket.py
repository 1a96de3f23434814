"""A WebSocket for threads, which all reach it through one event loop.

The threaded client of `websockets` reads in one thread while it writes in another. An OpenSSL connection does
not bear that: over TLS a request is now and then never sent, and the client can then hang past its timeouts.
"""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from websockets.asyncio.client import connect

from ownwords.frames import Seconds


class _Direct(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        """What is sent, such as a token, goes to the address given and to no other."""
        return exc


@cache
def _running_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="websockets", daemon=True).start()
    return loop


class WebSocket:
    """It uses no proxy and follows no redirect. The `options` and errors are those of `websockets`."""

    def __init__(self, address: str, **options: Any) -> None:
        self._loop = _running_loop()
        self._connection = self._wait(lambda: _Direct(address, proxy=None, **options))

    def send(self, message: str | bytes) -> None:
        self._wait(lambda: self._connection.send(message))

    def receive(self, timeout: Seconds | None = None) -> str | bytes:
        return self._wait(self._connection.recv, timeout)

    def close(self) -> None:
        self._wait(self._connection.close)

    def _wait[T](self, start: Callable[[], Awaitable[T]], timeout: Seconds | None = None) -> T:
        async def finish() -> T:
            async with asyncio.timeout(timeout):
                return await start()

        return asyncio.run_coroutine_threadsafe(finish(), self._loop).result()
