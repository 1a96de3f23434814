"""Messages, and the languages in which they are shown and spoken."""

from ownwords.locale.folders import ENGLISH, PSEUDO, Language, language, languages
from ownwords.locale.message import Message, Text, from_data, msg, plural, sentences, to_data, translate

__all__ = [
    "ENGLISH",
    "PSEUDO",
    "Language",
    "Message",
    "Text",
    "from_data",
    "language",
    "languages",
    "msg",
    "plural",
    "sentences",
    "to_data",
    "translate",
]
