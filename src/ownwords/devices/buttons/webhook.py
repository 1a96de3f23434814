"""Calling a webhook. Its address is often its password, so no message or log ever holds it."""

import asyncio
import logging
import socket
import ssl
from contextlib import closing
from urllib.parse import urlsplit

from ownwords.frames import OwnwordsError, Seconds
from ownwords.locale import msg

TIME_LIMIT: Seconds = 5
MAX_URL_LENGTH = 2000
METHODS = ("POST", "GET")
_CAUSES = {
    socket.gaierror: msg("its host name was not found"),
    ConnectionRefusedError: msg("it refused the connection"),
    ssl.SSLCertVerificationError: msg("its certificate is not trusted"),
    ssl.SSLError: msg("a secure connection could not be made"),
}


def check(url: str) -> None:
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
            return
    except ValueError:
        pass
    raise OwnwordsError(msg("The webhook's address has no valid host name or port."))


def call(url: str, method: str, name: str, time_limit: Seconds = TIME_LIMIT) -> None:
    """Make one request, and raise OwnwordsError unless a 2xx status comes back within the time limit."""
    # asyncio.run would wait for a name look-up that has outlasted the limit.
    with closing(asyncio.new_event_loop()) as loop:
        code = loop.run_until_complete(_status(url, method, name, time_limit))
    if 300 <= code < 400:
        raise OwnwordsError(msg("it redirects ({code}); give the button the final address", code=code))
    if not 200 <= code < 300:
        raise OwnwordsError(msg("it answered with error {code}", code=code))


async def _status(url: str, method: str, name: str, time_limit: Seconds) -> int:
    import httpx2  # slow to import, and most profiles have no webhook

    for library in ("httpx2", "httpcore2"):  # they would log the address
        logging.getLogger(library).setLevel(logging.WARNING)
    body, direct = {"button": name} if method == "POST" else None, httpx2.AsyncHTTPTransport()
    try:
        async with (
            asyncio.timeout(time_limit),
            httpx2.AsyncClient(transport=direct, timeout=None, headers={"User-Agent": "ownwords"}) as client,
            client.stream(method, url, json=body) as response,
        ):
            return response.status_code
    except TimeoutError:
        raise OwnwordsError(msg("it did not answer within {seconds} seconds", seconds=time_limit)) from None
    except httpx2.ProtocolError:
        raise OwnwordsError(msg("it gave no proper answer")) from None
    except (OSError, httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise OwnwordsError(_cause(error)) from None


def _cause(error: BaseException | None) -> str:
    """In our own words, because an exception's text may quote the request or the reply."""
    if error is None:
        return msg("it could not be reached")
    known = (cause for kind, cause in _CAUSES.items() if isinstance(error, kind))
    return next(known, None) or _cause(error.__cause__ or error.__context__)
