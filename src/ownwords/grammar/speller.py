"""Whisper's decoder and tokens, seen as the letters that the automaton reads."""

import codecs
import threading
from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ownwords.grammar.automaton import ANY
from ownwords.grammar.prompt import PROMPT_TOKENS
from ownwords.grammar.spelling import fold, kind
from ownwords.whisper import Whisper
from ownwords.whisper.decoder import Decoder
from ownwords.whisper.decoder_tokens import Tokens

START_TOKENS = 6
"""Room for the special tokens around a prompt."""
NOT_SPEECH = frozenset('()[]{}<>*♪♫#_\\|~^=@"\n「」『』（）【】')
"""Whisper puts remarks such as (wind blowing) in these. None of them is ever said."""
SPLIT_PUNCTUATION = "，。、？！"
"""Punctuation that Whisper may spell byte by byte."""

_NO_LETTER, _BANNED, _PART = range(3)
_spellers: WeakKeyDictionary[Whisper, Speller] = WeakKeyDictionary()
_opening = threading.Lock()


class Speller:
    def __init__(self, whisper: Whisper) -> None:
        self.tokens = Tokens(whisper.folder)
        self.decoder = Decoder(whisper, self.tokens.alignment_heads)
        self.longest_transcript = self.decoder.positions - PROMPT_TOKENS - START_TOKENS
        self.endings = [self.tokens.end, *(self.tokens.encode(mark)[0] for mark in ".?!。")]
        """The tokens that end a sentence."""
        self._groups: dict[str, int] = {}
        groups = [self._group(spelling) for spelling in self.tokens.spellings]
        self._group_of = np.array([*groups, _NO_LETTER], np.intp)  # the last is the end of the text

    @staticmethod
    def of(whisper: Whisper) -> Speller:
        """Opening takes a moment, so recognisers of one model share it."""
        with _opening:
            if whisper not in _spellers:
                _spellers[whisper] = Speller(whisper)
            return _spellers[whisper]

    def _group(self, spelling: bytes) -> int:
        """Tokens are grouped by their first letter."""
        text = spelling.decode(errors="replace")
        if not NOT_SPEECH.isdisjoint(text):
            return _BANNED
        for character in text:
            if character == "\ufffd":
                return _PART
            if folded := fold(character):
                return self._groups.setdefault(folded[0], len(self._groups) + _PART + 1)
        return _NO_LETTER

    def likeliest(
        self, following: NDArray[np.float32], floor: float, count: int, initials: set[str] | None
    ) -> NDArray[np.intp]:
        """Up to `count` tokens above `floor` that start with no letter or with one of `initials`."""
        allowed = np.full(len(self._groups) + _PART + 1, initials is None or ANY in initials)
        allowed[[self._groups[letter] for letter in initials or () if letter in self._groups]] = True
        allowed[: _PART + 1] = True, False, True
        tokens = np.flatnonzero(following[: len(self._group_of)] > floor)
        tokens = tokens[allowed[self._group_of[tokens]]]
        if len(tokens) > count:
            tokens = tokens[np.argpartition(-following[tokens], count)[:count]]
        return np.asarray(tokens, np.intp)

    def spell(self, unfinished: bytes, token: int) -> tuple[str, bytes] | None:
        """The characters that a token completes, and the bytes left over. None if they are not UTF-8."""
        data = unfinished + self.tokens.spellings[token]
        try:
            text, used = codecs.utf_8_decode(data, "strict", False)
        except UnicodeDecodeError:
            return None
        return text, data[used:]


def as_letters(text: str) -> str:
    """Letters, with a space wherever a word ends."""
    return "".join(fold(character) or " " * (kind(character) != "'") for character in text)


def may_begin(unfinished: bytes, initials: Iterable[str]) -> bool:
    """Whether these bytes start one of the letters, in either case."""
    return any(
        letter == ANY
        or letter.encode().startswith(unfinished)
        or letter.upper().encode().startswith(unfinished)
        for letter in (*initials, *SPLIT_PUNCTUATION)
    )
