"""Who may connect: this computer, the Home Assistant that we are connected to, and whoever is listed."""

import asyncio
from collections.abc import Sequence
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from urllib.parse import urlsplit

from ownwords.frames import OwnwordsError

type Network = IPv4Network | IPv6Network


def parse_network(text: str) -> Network:
    try:
        return ip_network(text, strict=False)
    except ValueError:
        raise OwnwordsError(f"{text!r} is not an address like 192.168.1.5 or 192.168.1.0/24") from None


async def is_allowed(peer: str, listed: Sequence[Network], home_address: str | None) -> bool:
    """Home Assistant's name is looked up each time, because a router may give it another address."""
    address = ip_address(peer.partition("%")[0])
    if address.is_loopback or any(address in network for network in listed):
        return True
    if home_address is None:
        return False
    try:
        found = await asyncio.get_running_loop().getaddrinfo(urlsplit(home_address).hostname, None)
    except OSError:
        return False
    return any(ip_address(str(each[4][0]).partition("%")[0]) == address for each in found)
