"""A Wyoming wake-word, recognition and intent service, for Home Assistant's voice satellites."""

from ownwords.wyoming.peers import parse_network
from ownwords.wyoming.server import Service, parse_address, serving

__all__ = ["Service", "parse_address", "parse_network", "serving"]
