"""What the page is told about a failure."""

import logging

from ownwords.locale import Message, msg

log = logging.getLogger(__name__)


def explained(error: Exception) -> str:
    """Always a message. A cause that exists only in English goes to the terminal too, for a helper."""
    if isinstance(text := str(error), Message):
        return text
    log.warning("What the page asked for could not be done: %s", text)
    return msg("That could not be done: {english}", english=text)
