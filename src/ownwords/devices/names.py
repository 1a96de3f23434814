"""Putting the names that users choose into sentence templates."""

import re
import unicodedata

from ownwords.locale import msg

MAX_NAME_LENGTH = 60


def spoken(name: str) -> str:
    """The words of a name. Marks that nobody says are dropped, and all template syntax goes with them.

    Raises ValueError, with a message for the user, if there is nothing to say or too much.
    """
    if len(name) > MAX_NAME_LENGTH:
        raise ValueError(msg("a name can have at most {limit} characters", limit=MAX_NAME_LENGTH))
    text = unicodedata.normalize("NFC", name).replace("’", "'").replace("&", " and ")
    text = re.sub(r"(?<!\d)[.,]|[.,](?!\d)", " ", text)  # only a number's are said
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" or c in "'-.," else " " for c in text)
    words = [word.strip("'-") for word in kept.split() if any(c.isalnum() for c in word)]
    if not words:
        raise ValueError(msg("a name needs at least one word"))
    return " ".join(words)
