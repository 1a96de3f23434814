"""The secrets that let browsers in. They are kept in the profile, so each lasts until it is renewed."""

import secrets

from ownwords.profile import Profile

PAGE, TABLET = "web.page_key", "web.pairing_key"
LOOPBACK = "127.0.0.1"


def stored(profile: Profile, which: str, renew: bool = False) -> str:
    with profile.transaction():
        if renew or not profile.get(which):
            profile.set(which, secrets.token_urlsafe(24))
        return str(profile.get(which))


def link(port: int, key: str | None = None) -> str:
    """The page's address on this computer."""
    return f"http://{LOOPBACK}:{port}/" + (f"?key={key}" if key else "")
