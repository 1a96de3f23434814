"""What a thing's name says about it. Households mix languages, so every language's words count."""

import fnmatch
import re
import unicodedata
from functools import cache

from ownwords.frames.yaml_files import read_yaml
from ownwords.locale.folders import FOLDER


def sounds_risky(name: str) -> bool:
    """Whether it may be a door, a lock, an alarm or something that gets hot."""
    return _has("risky", name)


def sounds_harmless(name: str) -> bool:
    return _has("harmless", name) and not sounds_risky(name)


def _has(kind: str, name: str) -> bool:
    return any(map(_pattern(kind).match, re.findall(r"[^\W\d_]+", _folded(name))))


@cache
def _pattern(kind: str) -> re.Pattern[str]:
    words = (word for path in sorted(FOLDER.glob("*/risk.yaml")) for word in read_yaml(path).data[kind])
    return re.compile("|".join(fnmatch.translate(_folded(word)) for word in words))


def _folded(text: str) -> str:
    """Without case or accents, as in an entity ID."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
