"""The secrets that let browsers in. They are kept in the profile, so each lasts until it is renewed."""

import secrets
from dataclasses import dataclass, field
from typing import ClassVar

from starlette.responses import Response

from ownwords.profile import Profile

PAGE, TABLET = "web.page_key", "web.pairing_key"
LOOPBACK = "127.0.0.1"
PAIRING_PATH = "/pair"
COOKIE_SECONDS = 400 * 24 * 3600
"""The longest that browsers keep a cookie. Each visit renews it, so a browser in use keeps its key."""


@dataclass
class _Key:
    port: int
    key: str

    def accepts(self, key: str) -> bool:
        return _same(key, self.key)


@dataclass
class Pairing(_Key):
    """The address at which tablets reach us over HTTPS, and the secret that lets them in."""

    address: str
    cookie: ClassVar[str] = "__Host-ownwords"

    @property
    def link(self) -> str:
        return f"https://{self.address}:{self.port}{PAIRING_PATH}?key={self.key}"

    def remember(self, response: Response) -> Response:
        # Lax, because a link opened from a camera or mail app counts as coming from another site.
        response.set_cookie(self.cookie, self.key, COOKIE_SECONDS, secure=True, httponly=True, samesite="lax")
        return response


@dataclass
class PageKey(_Key):
    """The secret that keeps this computer's other accounts out of the page.

    They can read a browser's command line, so the link that we open has a `ticket` that works once.
    """

    ticket: str | None = field(default_factory=secrets.token_urlsafe)

    @property
    def cookie(self) -> str:
        """Browsers share cookies between ports, and each profile has a port of its own."""
        return f"ownwords-{self.port}"

    def redeems(self, key: str) -> bool:
        if self.ticket and _same(key, self.ticket):
            self.ticket = None
            return True
        return self.accepts(key)

    def remember(self, response: Response) -> Response:
        response.set_cookie(self.cookie, self.key, COOKIE_SECONDS, httponly=True, samesite="lax")
        return response


def stored(profile: Profile, which: str, renew: bool = False) -> str:
    with profile.transaction():
        if renew or not profile.get(which):
            profile.set(which, secrets.token_urlsafe(24))
        return str(profile.get(which))


def link(port: int, key: str | None = None) -> str:
    """The page's address on this computer."""
    return f"http://{LOOPBACK}:{port}/" + (f"?key={key}" if key else "")


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
