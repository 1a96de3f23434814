"""Find the Home Assistants that announce themselves on the home network."""

import time
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ownwords.devices.homeassistant.settings import parse_address
from ownwords.frames import OwnwordsError, Seconds
from ownwords.locale import msg

if TYPE_CHECKING:
    from zeroconf import ServiceInfo

SERVICE_TYPE = "_home-assistant._tcp.local."
SEARCH: Seconds = 2.5
"""Long enough for a second query, should the first be lost."""


@dataclass(frozen=True, order=True)
class Instance:
    """Anyone can announce anything, so the user chooses among these before a token is sent to one."""

    name: str
    address: str


def discover() -> list[Instance]:
    from zeroconf import ServiceBrowser, Zeroconf  # slow to import, and seldom needed

    names: set[str] = set()
    try:
        with Zeroconf() as zeroconf:
            with ServiceBrowser(zeroconf, SERVICE_TYPE, [lambda name, **_: names.add(name)]):
                time.sleep(SEARCH)
            announced = [zeroconf.get_service_info(SERVICE_TYPE, name) for name in names]
    except OSError as error:
        raise OwnwordsError(msg("The network cannot be searched: {cause}.", cause=str(error))) from None
    return sorted({instance for info in announced if info and (instance := _instance(info))})


def _instance(info: ServiceInfo) -> Instance | None:
    """Its own idea of its address comes first, because only that says whether it uses HTTPS."""
    properties = info.decoded_properties
    hosts = (f"[{host}]" if ":" in host else host for host in info.parsed_addresses())
    for address in (properties.get("internal_url") or "", *(f"http://{host}:{info.port}" for host in hosts)):
        with suppress(OwnwordsError):
            return Instance(properties.get("location_name") or info.get_name(), parse_address(address)[0])
    return None
