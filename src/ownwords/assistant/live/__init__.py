"""Live use: listening to streams, acting or asking, and learning from what the user then does."""

from ownwords.assistant.live.events import Event
from ownwords.assistant.live.satellites import Reply, Satellites
from ownwords.assistant.live.session import Session
from ownwords.listening import AudioFormat, Listener

__all__ = ["AudioFormat", "Event", "Listener", "Reply", "Satellites", "Session"]
