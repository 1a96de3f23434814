"""Who may talk to the server: our own page, in a browser that has been given the key."""

import re
from contextlib import suppress

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from ownwords.frames import OwnwordsError
from ownwords.locale import language, msg, translate
from ownwords.web.keys import PAIRING_PATH, PageKey, Pairing

LOOPBACK_NAMES = frozenset({"localhost", "127.0.0.1"})

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "microphone=(self), camera=()",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    # Recordings must not linger in the browser's cache after they are deleted.
    "Cache-Control": "no-store",
}


class Guard:
    """ASGI middleware that turns away other sites and whoever has no key, and adds the security headers."""

    def __init__(self, app: ASGIApp, page_key: PageKey | None, pairing: Pairing | None) -> None:
        self._app = app
        self._page_key, self._pairing = page_key, pairing

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        answer = self._intercept(HTTPConnection(scope))
        if answer is None:
            await self._app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await WebSocketClose(code=1008)(scope, receive, send)
        else:
            await answer(scope, receive, send_with_headers)

    def _intercept(self, request: HTTPConnection) -> Response | None:
        """Our own answer to a request that must not reach the app."""
        pairing = self._pairing if is_remote(request) else None
        host = request.headers.get("host", "")
        # A hostile site can point its own name at this computer, but cannot make the browser send ours.
        if host.rsplit(":", 1)[0] not in ({pairing.address} if pairing else LOOPBACK_NAMES):
            return _refusal("ownwords does not answer to that name. Use the address that it printed.")
        if not _from_our_page(request, f"{'https' if pairing else 'http'}://{host}"):
            return _refusal("ownwords does not answer other websites.")
        if pairing is None:
            return _without_key(request, self._page_key) if self._page_key else None
        if request.scope["path"] == PAIRING_PATH and pairing.accepts(request.query_params.get("key", "")):
            return pairing.remember(RedirectResponse("/", status_code=303))
        if not pairing.accepts(request.cookies.get(pairing.cookie, "")):
            return _advice(
                request, msg("This device is not paired. Scan the QR code in Settings on the computer.")
            )
        return None


def is_remote(request: HTTPConnection) -> bool:
    """Whether the request came in by the tablet's HTTPS port."""
    return request.scope["scheme"] in {"https", "wss"}


def _without_key(request: HTTPConnection, page_key: PageKey) -> Response | None:
    """The link's key becomes a cookie, and leaves the address bar. A program may send it with any request."""
    given = request.query_params.get("key")
    if not (page_key.redeems(given or "") or page_key.accepts(request.cookies.get(page_key.cookie, ""))):
        return _advice(request, msg("This browser has no key. Open the link that `ownwords link` prints."))
    if given is not None and request.scope["path"] == "/":
        return page_key.remember(RedirectResponse("/", status_code=303))
    return None


def _from_our_page(request: HTTPConnection, our_origin: str) -> bool:
    origin = request.headers.get("origin")
    if origin is not None or request.scope["type"] == "websocket":
        return origin == our_origin
    if request.headers.get("sec-fetch-site", "none") in {"none", "same-origin"}:
        return True
    # Another site may link to the page, but not to a recording or an export.
    following_link = request.headers.get("sec-fetch-dest") == "document"
    return following_link and request.scope["path"] in {"/", PAIRING_PATH}


def _advice(request: HTTPConnection, text: str) -> Response:
    """In the browser's language, since a stranger must learn nothing about the user's."""
    with suppress(OwnwordsError):
        text = translate(text, language(re.split("[,;]", request.headers.get("accept-language", ""))[0]))
    return _refusal(text)


def _refusal(reason: str) -> Response:
    return PlainTextResponse(reason, status_code=403)
