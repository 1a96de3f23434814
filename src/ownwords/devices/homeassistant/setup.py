"""Connect a profile to a Home Assistant, open that connection again, or give it up."""

from contextlib import suppress

from ownwords.devices.homeassistant.connection import UnreachableError
from ownwords.devices.homeassistant.device import HomeAssistant
from ownwords.devices.homeassistant.settings import (
    Settings,
    delete_settings,
    parse_address,
    parse_token,
    read_settings,
)
from ownwords.frames import OwnwordsError
from ownwords.grammar.builtin import template_language
from ownwords.locale import msg, sentences
from ownwords.profile import Profile


def set_up(
    profile: Profile, address: str, token: str, language: str | None = None, area: str | None = None
) -> HomeAssistant:
    """Connect now and, only if that works, keep the address and token.

    `language` is that of the written sentences, and `area` names the room that the microphone is in, which
    is where "turn on the lights" applies. Each stays as it was if it is None. With "", the language is Home
    Assistant's own, and there is no room.
    """
    if language and template_language(language) is None:
        raise OwnwordsError(
            msg("Home Assistant has no sentences in that language. Give a code such as en or pt-BR.")
        )
    addresses, earlier = parse_address(address), None
    with suppress(OwnwordsError):  # connecting again is the cure for a damaged file
        earlier = read_settings(profile)
    if language is None and earlier:
        language = earlier.language
    device = HomeAssistant(
        profile, Settings(address=addresses[0], token=parse_token(token), language=language or None)
    )
    try:
        _connect(device, addresses)
        if area is None and earlier and device.home.area(earlier.area):
            area = earlier.area
        device.configure(area or "")
    except BaseException:
        device.close()
        raise
    device.link.start()
    return device


def _connect(device: HomeAssistant, addresses: list[str]) -> None:
    """To the first of them where Home Assistant answers."""
    faults = []
    for address in addresses:
        device.link.settings = device.link.settings.model_copy(update={"address": address})
        try:
            return device.link.connect()
        except UnreachableError as error:
            faults.append(error.args[0])
    raise UnreachableError(sentences(*faults))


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
