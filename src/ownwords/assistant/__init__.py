"""A profile and the two recognisers, working as one."""

from ownwords.assistant.api import Assistant
from ownwords.assistant.result import Result

__all__ = ["Assistant", "Result"]
