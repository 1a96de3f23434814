"""Keys that are misspelt or given twice, as against those that are merely not ours."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache

from ownwords.frames.errors import OwnwordsError

CLOSE = 0.8
"""The similarity of `solts` to `slots`. It suits files in which other programs keep keys of their own."""
LOOSE = 0.6
"""That of `output` to `out`, for files that have little reason to hold other keys."""


class MisspeltKey(OwnwordsError):
    def __init__(self, key: str, meant: str, what: str) -> None:
        super().__init__(f"there is no {what} {key!r}; did you mean {meant!r}?")
        self.key = key


def check_keys(
    given: Iterable[object], known: Collection[str], similarity: float = CLOSE, what: str = "key"
) -> None:
    """Refuse a key that is nearly a known one: to pass over it would change the meaning."""
    for key in given:
        if isinstance(key, str) and key not in known and (meant := _nearest(key, tuple(known), similarity)):
            raise MisspeltKey(key, meant, what)


def check_record(record: Mapping[str, object], known: Collection[str]) -> None:
    """Beside a `frame` that is filled in, `frames` is another program's key. `Frame` never is."""
    others = [key for key in record if key not in known]
    check_keys(others, known, similarity=1)
    check_keys(others, [key for key in known if not record.get(key)])


def check_distinct(keys: Iterable[str]) -> None:
    counts = Counter(unicodedata.normalize("NFC", key).strip() for key in keys)
    if twice := [key for key, count in counts.items() if count > 1]:
        raise OwnwordsError(f"{twice[0]!r} is given twice")


def spelt_alike(names: Iterable[str]) -> list[str]:
    """The first names that differ only in case, spacing or punctuation, if any do."""
    spellings: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        spellings.setdefault(_letters(name) or name, []).append(name)
    return next((alike for alike in spellings.values() if len(alike) > 1), [])


@lru_cache(maxsize=1024)
def _nearest(key: str, known: tuple[str, ...], similarity: float) -> str | None:
    by_letters = {_letters(name): name for name in known}
    close = get_close_matches(_letters(key), by_letters, 1, similarity)
    return by_letters[close[0]] if close else None


def _letters(key: str) -> str:
    return "".join(letter for letter in key.casefold() if unicodedata.category(letter)[0] in "LMN")
