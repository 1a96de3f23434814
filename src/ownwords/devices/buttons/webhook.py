"""Calling a webhook. Its address is often its password, so no message or log ever holds it.

This uses http.client, which follows no redirects, uses no proxy and logs nothing.
"""

import base64
import json
import socket
import ssl
import threading
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import SplitResult, quote, unquote, urlsplit

from ownwords.devices.threads import in_background
from ownwords.frames import OwnwordsError, Seconds
from ownwords.locale import msg

TIME_LIMIT: Seconds = 5
MAX_URL_LENGTH = 2000
METHODS = ("POST", "GET")


def parse(url: str) -> SplitResult:
    """The parts of a usable address, or an OwnwordsError that says what is wrong with it."""
    if len(url) > MAX_URL_LENGTH:
        raise OwnwordsError(
            msg("A webhook's address can have at most {limit} characters.", limit=MAX_URL_LENGTH)
        )
    if " " in url or not url.isprintable():
        raise OwnwordsError(msg("A webhook's address cannot have spaces or line breaks in it."))
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https"):
            raise OwnwordsError(msg("A webhook's address must start with http:// or https://."))
        if (parts.hostname or "").encode("idna") and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise OwnwordsError(msg("The webhook's address has no valid host name or port."))


def call(url: str, method: str, name: str, time_limit: Seconds = TIME_LIMIT) -> None:
    """Make one request, and raise OwnwordsError unless a 2xx status comes back within the time limit."""
    parts = parse(url)
    kind = HTTPSConnection if parts.scheme == "https" else HTTPConnection
    connection = kind(parts.hostname or "", parts.port or kind.default_port, timeout=time_limit)
    given_up = threading.Event()

    def exchange() -> int:
        with closing(connection):
            connection.connect()
            if given_up.is_set():
                raise TimeoutError
            return _request(connection, parts, method, name)

    try:
        # A socket's timeout covers neither the name look-up nor a server that answers a byte at a time.
        code = in_background("webhook", exchange).result(time_limit)
    except TimeoutError:
        given_up.set()
        if (open_socket := connection.sock) is not None:
            with suppress(OSError):
                open_socket.shutdown(socket.SHUT_RDWR)
        raise OwnwordsError(msg("it did not answer within {seconds} seconds", seconds=time_limit)) from None
    except (OSError, HTTPException) as error:
        raise OwnwordsError(_cause(error)) from None
    if 300 <= code < 400:
        raise OwnwordsError(msg("it redirects ({code}); give the button the final address", code=code))
    if not 200 <= code < 300:
        raise OwnwordsError(msg("it answered with error {code}", code=code))


def _request(connection: HTTPConnection, parts: SplitResult, method: str, name: str) -> int:
    headers, body = {"User-Agent": "ownwords"}, None
    if parts.username is not None:
        login = unquote(f"{parts.username}:{parts.password or ''}").encode()
        headers["Authorization"] = f"Basic {base64.b64encode(login).decode()}"
    if method == "POST":
        headers["Content-Type"], body = "application/json", json.dumps({"button": name}).encode()
    target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    connection.request(method, quote(target, safe="%/?:@!$&'()*+,;=[]"), body, headers)
    with connection.getresponse() as response:
        return response.status


def _cause(error: Exception) -> str:
    """In our own words, because an exception's text may quote the request or the reply."""
    causes = {
        socket.gaierror: msg("its host name was not found"),
        ConnectionRefusedError: msg("it refused the connection"),
        ssl.SSLCertVerificationError: msg("its certificate is not trusted"),
        ssl.SSLError: msg("a secure connection could not be made"),
        HTTPException: msg("it gave no proper answer"),
    }
    return next(
        (cause for kind, cause in causes.items() if isinstance(error, kind)), msg("it could not be reached")
    )
