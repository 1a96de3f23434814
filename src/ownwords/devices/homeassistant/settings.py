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
from ownwords.profile import Profile

DEFAULT_PORT = 8123
MAX_TOKEN_LENGTH = 4096
MAKE_A_TOKEN = "Make one in Home Assistant under your profile, Security, Long-lived access tokens."


class Settings(BaseModel):
    """`language` is None to follow Home Assistant's own. `area` is the id of the microphone's room."""

    model_config = ConfigDict(frozen=True)

    address: str
    token: SecretStr
    language: str | None = None
    area: str | None = None


def parse_address(typed: str) -> str:
    """The origin of an address as people type or paste it. Errors never repeat it: it may be the token."""
    text = typed.strip()
    bare = "://" not in text
    unusable = OwnwordsError("that is not an address; it should look like http://homeassistant.local:8123")
    try:
        parts = urlsplit(f"http://{text}" if bare else text)
        port = parts.port
        # No label of a host name is longer than 63 characters, and every token has one that is.
        (parts.hostname or "").encode("idna")
    except ValueError:
        raise unusable from None
    if parts.scheme not in ("http", "https") or not parts.hostname or re.search(r"[@\s]", parts.netloc):
        raise unusable
    return f"{parts.scheme}://{parts.netloc}" + (f":{DEFAULT_PORT}" if bare and port is None else "")


def parse_token(typed: str) -> SecretStr:
    token = typed.removeprefix("\ufeff").strip()
    if not token or len(token) > MAX_TOKEN_LENGTH or not re.fullmatch(r"[!-~]+", token):
        raise OwnwordsError(f"that is not a token. {MAKE_A_TOKEN}")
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
