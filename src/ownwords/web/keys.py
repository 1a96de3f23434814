"""The secrets that let browsers in. They are kept in the profile, so each lasts until it is renewed."""

import secrets

from ownwords.profile import Profile

PAGE, TABLET = "web.page_key", "web.pairing_key"


def stored(profile: Profile, which: str, renew: bool = False) -> str:
    with profile.transaction():
        if renew or not profile.get(which):
            profile.set(which, secrets.token_urlsafe(24))
        return str(profile.get(which))
