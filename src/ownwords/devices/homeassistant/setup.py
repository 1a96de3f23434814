"""Connect a profile to a Home Assistant, open that connection again, or give it up."""

from ownwords.devices.homeassistant.device import HomeAssistant
from ownwords.devices.homeassistant.home import Home
from ownwords.devices.homeassistant.settings import (
    Settings,
    delete_settings,
    parse_address,
    parse_token,
    read_settings,
    write_settings,
)
from ownwords.devices.homeassistant.templates import template_language
from ownwords.frames import OwnwordsError
from ownwords.profile import Profile


def set_up(
    profile: Profile, address: str, token: str, language: str | None = None, area: str | None = None
) -> HomeAssistant:
    """Connect now and, only if that works, keep the address and token.

    `language` is that of the written sentences, by default Home Assistant's own. `area` names the room that
    the microphone is in, which is where "turn on the lights" applies.
    """
    if language and template_language(language) is None:
        raise OwnwordsError(
            "Home Assistant has no sentences in that language; give a code such as en or pt-BR"
        )
    settings = Settings(address=parse_address(address), token=parse_token(token), language=language or None)
    device = HomeAssistant(profile, settings)
    try:
        device.link.connect()
        if area:
            device.link.settings = settings.model_copy(update={"area": _area_id(device.home, area)})
        write_settings(profile, device.link.settings)
    except BaseException:
        device.close()
        raise
    device.link.start()
    return device


def load(profile: Profile, *, wait: bool = False) -> HomeAssistant | None:
    """The profile's home, or None if it has none.

    It starts as it was last seen and connects in the background, unless `wait` asks to connect or fail now.
    """
    if (settings := read_settings(profile)) is None:
        return None
    device = HomeAssistant(profile, settings)
    if wait:
        device.link.connect()
    device.link.start()
    return device


def forget(profile: Profile) -> None:
    """Delete the address and token. Demonstrations stay, and work again if the same home is set up again."""
    delete_settings(profile)


def _area_id(home: Home, name: str) -> str:
    areas = [place for place in home.places if place.scope == "area"]
    for place in areas:
        if name.strip().casefold() in map(str.casefold, (*place.names, place.id)):
            return place.id
    known = ", ".join(place.names[0] for place in areas) or "none"
    raise OwnwordsError(f"Home Assistant has no area of that name (it has {known})")
