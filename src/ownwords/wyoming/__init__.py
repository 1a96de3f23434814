"""A Wyoming recognition and intent service, so that Home Assistant's satellites understand the user."""

from ownwords.wyoming.peers import parse_network
from ownwords.wyoming.server import Service, parse_address, serving

__all__ = ["Service", "parse_address", "parse_network", "serving"]
