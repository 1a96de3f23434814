"""Who may talk to the server: our own page, on this computer or on a paired tablet."""

import secrets
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

LOOPBACK_NAMES = frozenset({"localhost", "127.0.0.1"})
PAIRING_PATH = "/pair"
COOKIE = "__Host-ownwords"
COOKIE_SECONDS = 400 * 24 * 3600
"""The longest that browsers keep a cookie. Each visit renews it, so a tablet in use stays paired."""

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


@dataclass
class Pairing:
    """The address at which tablets reach us over HTTPS, and the secret that lets them in."""

    address: str
    port: int
    key: str

    @property
    def link(self) -> str:
        return f"https://{self.address}:{self.port}{PAIRING_PATH}?key={self.key}"

    def accepts(self, key: str) -> bool:
        return secrets.compare_digest(key.encode(errors="replace"), self.key.encode())


class Guard:
    """ASGI middleware that turns away other sites and unpaired tablets, and adds the security headers.

    Plain HTTP is only ever served on loopback, so there it is enough that the request comes from our page.
    """

    def __init__(self, app: ASGIApp, pairing: Pairing | None = None) -> None:
        self._app = app
        self._pairing = pairing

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
            return None
        if request.scope["path"] == PAIRING_PATH and pairing.accepts(request.query_params.get("key", "")):
            return remember(RedirectResponse("/", status_code=303), pairing)
        if not pairing.accepts(request.cookies.get(COOKIE, "")):
            return _refusal("This device is not paired. Scan the QR code in Settings on the computer.")
        return None


def is_remote(request: HTTPConnection) -> bool:
    """Whether the request came in by the tablet's HTTPS port."""
    return request.scope["scheme"] in {"https", "wss"}


def remember(response: Response, pairing: Pairing) -> Response:
    # Lax, because a link opened from a camera or mail app counts as coming from another site.
    response.set_cookie(COOKIE, pairing.key, COOKIE_SECONDS, secure=True, httponly=True, samesite="lax")
    return response


def _from_our_page(request: HTTPConnection, our_origin: str) -> bool:
    origin = request.headers.get("origin")
    if origin is not None or request.scope["type"] == "websocket":
        return origin == our_origin
    if request.headers.get("sec-fetch-site", "none") in {"none", "same-origin"}:
        return True
    # Another site may link to the page, but not to a recording or an export.
    following_link = request.headers.get("sec-fetch-dest") == "document"
    return following_link and request.scope["path"] in {"/", PAIRING_PATH}


def _refusal(reason: str) -> Response:
    return PlainTextResponse(reason, status_code=403)
