"""Where Home Assistant is and the token that opens it, kept in a file that only its owner can read.

The file sits beside the profile and not in it, so that a profile can be copied or sent without the key to
the house. The address is kept with the token, so that no profile can send the token somewhere else.
"""

import json
import os
import re
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, SecretStr, ValidationError

from ownwords.frames import OwnwordsError
from ownwords.frames.text import read_text
from ownwords.locale import msg, sentences
from ownwords.profile import Profile

PORTS = (":8123", "")
"""Home Assistant's own port, and HTTP's, which new installs of its operating system use."""
MAX_TOKEN_LENGTH = 4096
MAKE_A_TOKEN = msg("Make one in Home Assistant under your profile, Security, Long-lived access tokens.")


class Settings(BaseModel):
    """`language` is None to follow Home Assistant's own. `area` is the id of the microphone's room."""

    model_config = ConfigDict(frozen=True)

    address: str
    token: SecretStr
    language: str | None = None
    area: str | None = None


def parse_address(typed: str) -> list[str]:
    """The origins that a typed or pasted address may mean. Errors never repeat it: it may be the token."""
    text = typed.strip()
    bare = "://" not in text
    unusable = OwnwordsError(
        msg("That is not an address. It should look like homeassistant.local or https://home.example.org.")
    )
    try:
        parts = urlsplit(f"http://{text}" if bare else text)
        port = parts.port
        # No label of a host name is longer than 63 characters, and every token has one that is.
        (parts.hostname or "").encode("idna")
    except ValueError:
        raise unusable from None
    if parts.scheme not in ("http", "https") or not parts.hostname or re.search(r"[@\s]", parts.netloc):
        raise unusable
    origin = f"{parts.scheme}://{parts.netloc}"
    return [origin + each for each in PORTS] if bare and port is None else [origin]


def parse_token(typed: str) -> SecretStr:
    token = typed.removeprefix("\ufeff").strip()
    if not token or len(token) > MAX_TOKEN_LENGTH or not re.fullmatch(r"[!-~]+", token):
        raise OwnwordsError(sentences(msg("That is not a token."), MAKE_A_TOKEN))
    return SecretStr(token)


def settings_path(profile: Profile) -> Path | None:
    return profile.path and profile.path.with_name(f"{profile.path.name}.home-assistant")


def read_settings(profile: Profile) -> Settings | None:
    if (path := settings_path(profile)) is None or not path.exists():
        return None
    try:
        return Settings.model_validate_json(read_text(path))
    except ValidationError:
        raise OwnwordsError(f"{path} is damaged; run `ownwords homeassistant connect` again") from None


def write_settings(profile: Profile, settings: Settings) -> None:
    """Replace the file in one step. A profile that lives in memory keeps nothing."""
    if (path := settings_path(profile)) is None:
        return
    try:
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=path.name)  # owner-only from the start
        try:
            with os.fdopen(descriptor, "w", encoding="utf-8") as file:
                json.dump(settings.model_dump() | {"token": settings.token.get_secret_value()}, file)
                file.flush()
                os.fsync(file.fileno())
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise OwnwordsError(f"cannot write {path}: {error.strerror}") from None


def delete_settings(profile: Profile) -> None:
    if path := settings_path(profile):
        path.unlink(missing_ok=True)
