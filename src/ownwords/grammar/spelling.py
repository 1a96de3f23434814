"""How text is cut into words and compared. Case, punctuation and spacing cannot be heard, so they go."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

SPOKEN_SYMBOLS = "%°℃℉&+$€£¥"
APOSTROPHES = "'’ʼ"
_UNSPACED = re.compile(
    "[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
    "\U00020000-\U0003ffff]"
)
"""Thai, Lao, Tibetan, Burmese, Khmer, Chinese and Japanese. Each character counts as a word."""
_WORD = re.compile(r"(?:(?<![ld])-)?d+(?:\.d+)*|l+(?:'l+)*|[us]")
"""Matches the string of `kind`s."""
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+")


@dataclass(frozen=True)
class WrittenWord:
    """A word and its place in the text. Words with the same `key` are the same word."""

    text: str
    key: str
    start: int
    end: int


@lru_cache(maxsize=8192)
def kind(character: str) -> str:
    """d: digit, l: letter, u: letter of an unspaced script, s: spoken symbol; else ' - . or a space."""
    if character in APOSTROPHES:
        return "'"
    if character in ".,":
        return "."
    if character in "-−":
        return "-"
    if character in SPOKEN_SYMBOLS:
        return "s"
    if character.isdecimal():
        return "d"
    if unicodedata.category(character)[0] not in "LMN":
        return " "
    return "u" if _UNSPACED.match(character) else "l"


@lru_cache(maxsize=8192)
def fold(character: str) -> str:
    """The letters that a character stands for: none for punctuation, two for ß."""
    if kind(character) == "d":
        return str(unicodedata.decimal(character))
    if kind(character) not in "lus":
        return ""
    turkish_i = character in "İı"  # casefold would keep them apart from I and i
    return "i" if turkish_i else unicodedata.normalize("NFKC", character).casefold()


def letters(text: str) -> str:
    """What is left of a text without case, punctuation and spaces."""
    return "".join(map(fold, text))


def compose(text: str) -> str:
    """Accents as single characters, however they were typed."""
    return unicodedata.normalize("NFC", text)


def find_words(text: str) -> list[WrittenWord]:
    """The words of a composed text."""
    spans = (match.span() for match in _WORD.finditer("".join(map(kind, text))))
    return [WrittenWord(text[start:end], _key(text[start:end]), start, end) for start, end in spans]


def keys(text: str) -> tuple[str, ...]:
    return tuple(word.key for word in find_words(compose(text)))


def split_words(text: str) -> list[str]:
    """A text's words in lower case, as transcripts and unknown words give them."""
    return [word.text.lower() for word in find_words(compose(text))]


def join_words(words: Iterable[str]) -> str:
    """Put spaces between words, except where the script has none."""
    text = ""
    for word in filter(None, words):
        text += word if not text or kind(text[-1]) == "u" == kind(word[0]) else f" {word}"
    return text


def _key(word: str) -> str:
    """A number keeps its sign and its decimal point, because 1.5 is not 15."""
    if kind(word[-1]) != "d":
        return letters(word)
    whole = word.replace(",", "") if _THOUSANDS.fullmatch(word) else word
    return "".join(fold(character) or kind(character) for character in whole)
