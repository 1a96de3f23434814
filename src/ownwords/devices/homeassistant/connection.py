"""One authenticated connection to Home Assistant's WebSocket API. It never queues or retries anything."""

import itertools
import json
import logging
import ssl
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from websockets.exceptions import WebSocketException

from ownwords.devices.homeassistant.settings import MAKE_A_TOKEN, Settings
from ownwords.devices.homeassistant.websocket import WebSocket
from ownwords.frames import OwnwordsError, Seconds
from ownwords.locale import msg, sentences

type Json = dict[str, Any]

CONNECT_TIMEOUT: Seconds = 8
REPLY_TIMEOUT: Seconds = 20
PING_INTERVAL: Seconds = 3
PING_TIMEOUT: Seconds = 5
CLOSE_TIMEOUT: Seconds = 1
"""A Home Assistant that has frozen is noticed within the sum of these three."""
MAX_MESSAGE_BYTES = 128 * 2**20
"""All states arrive as one message, at about 1 kB an entity."""

LOST = msg("The connection to Home Assistant was lost.")

log = logging.getLogger(__name__)
# At DEBUG, websockets logs every message, and the first one holds the token. This logger belongs to no
# hierarchy, so no logging configuration can turn it on.
_SILENT = logging.Logger("silent", logging.CRITICAL + 1)


class UnreachableError(OwnwordsError):
    """Home Assistant is not there, or did not answer."""


class BadTokenError(OwnwordsError):
    """Home Assistant does not accept the token."""


class RefusedError(OwnwordsError):
    """Home Assistant answered a request with an error."""


class Connection:
    """Any thread may ask. Events, and `on_close`, come on the connection's own reading thread."""

    def __init__(self, settings: Settings, on_close: Callable[[], None]) -> None:
        self._socket, self._on_close = _authenticate(settings), on_close
        self._ids = itertools.count(1)
        self._waiting: dict[int, tuple[Future[Any], Callable[[Any], None] | None]] = {}
        self._subscribers: dict[int, Callable[[Json], None]] = {}
        self._lock = threading.Lock()  # ids must increase in the order that messages are sent
        self.closed = False
        threading.Thread(target=self._read, name="home-assistant-reader", daemon=True).start()

    def ask(
        self,
        kind: str,
        *,
        timeout: Seconds = REPLY_TIMEOUT,
        in_order: Callable[[Any], None] | None = None,
        **fields: Any,
    ) -> Any:
        """Send a request and return its result. `in_order` sees the result before any later event."""
        return self._request({"type": kind, **fields}, timeout, in_order)[1]

    def subscribe(self, kind: str, subscriber: Callable[[Json], None], **fields: Any) -> int:
        return self._request({"type": kind, **fields}, REPLY_TIMEOUT, subscriber=subscriber)[0]

    def first_event(self, kind: str, **fields: Any) -> Json | None:
        """For a subscription that begins by sending how things stand."""
        events: list[Json] = []
        number = self.subscribe(kind, events.append, **fields)
        try:
            self.ask("unsubscribe_events", subscription=number)
        finally:
            del self._subscribers[number]
        return events[0] if events else None

    def _request(
        self,
        message: Json,
        timeout: Seconds,
        in_order: Callable[[Any], None] | None = None,
        subscriber: Callable[[Json], None] | None = None,
    ) -> tuple[int, Any]:
        reply: Future[Any] = Future()
        try:
            with self._lock:
                if self.closed:
                    raise ConnectionError
                number = next(self._ids)
                self._waiting[number] = (reply, in_order)
                if subscriber:
                    self._subscribers[number] = subscriber
                self._socket.send(json.dumps({"id": number, **message}))
            return number, reply.result(timeout)
        except TimeoutError:
            raise UnreachableError(msg("Home Assistant did not answer.")) from None
        except OSError, WebSocketException:
            raise UnreachableError(LOST) from None

    def close(self) -> None:
        self._socket.close()

    def _read(self) -> None:
        try:
            while True:
                self._dispatch(json.loads(self._socket.receive()))
        except OSError, WebSocketException:
            pass
        except Exception:
            log.exception("Home Assistant sent a message that could not be understood")
        finally:
            self._socket.close()
            with self._lock:
                self.closed = True
                for reply, _ in self._waiting.values():
                    reply.set_exception(ConnectionError())
            self._on_close()

    def _dispatch(self, message: Json) -> None:
        if message["type"] == "event":
            if subscriber := self._subscribers.get(message["id"]):
                subscriber(message["event"])
        elif waiting := self._waiting.pop(message["id"], None):
            reply, in_order = waiting
            if message.get("success", True):
                if in_order:
                    in_order(message["result"])
                reply.set_result(message.get("result"))
            else:
                self._subscribers.pop(message["id"], None)
                cause = message["error"]["message"]
                reply.set_exception(RefusedError(msg("Home Assistant refused: {cause}", cause=cause)))


def _authenticate(settings: Settings) -> WebSocket:
    address = settings.address
    stranger = UnreachableError(
        msg("{address} answers, but not as Home Assistant does. Check the address.", address=address)
    )
    try:
        socket = WebSocket(
            f"ws{address.removeprefix('http')}/api/websocket",
            open_timeout=CONNECT_TIMEOUT,
            ping_interval=PING_INTERVAL,
            ping_timeout=PING_TIMEOUT,
            close_timeout=CLOSE_TIMEOUT,
            max_queue=None,  # or a burst of events would hold up the answer to a ping
            max_size=MAX_MESSAGE_BYTES,
            logger=_SILENT,
        )
    except ssl.SSLError as error:
        insecure = msg(
            "No secure connection could be made to {address} ({cause}).",
            address=address,
            cause=str(error.reason),
        )
        raise UnreachableError(insecure) from None
    except OSError:
        raise UnreachableError(msg("Cannot reach Home Assistant at {address}.", address=address)) from None
    except WebSocketException, ValueError:
        raise stranger from None
    answer = None
    try:
        if json.loads(socket.receive(CONNECT_TIMEOUT))["type"] == "auth_required":
            socket.send(json.dumps({"type": "auth", "access_token": settings.token.get_secret_value()}))
            answer = json.loads(socket.receive(CONNECT_TIMEOUT))["type"]
    except OSError, WebSocketException, ValueError, LookupError, TypeError:
        pass
    if answer == "auth_ok":
        return socket
    socket.close()
    if answer == "auth_invalid":
        refused = msg("Home Assistant at {address} does not accept this token.", address=address)
        raise BadTokenError(sentences(refused, MAKE_A_TOKEN))
    raise stranger
