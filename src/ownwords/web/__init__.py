"""The page and its server: a thin interface over a live session."""

from ownwords.web.server import Addresses, serving

__all__ = ["Addresses", "serving"]
