"""Whisper's tokens: the bytes that each one spells, and the special ones that begin a transcript."""

import json
from pathlib import Path

from tokenizers import Tokenizer

from ownwords.frames import OwnwordsError

_OTHER_CODES = {"nb": "no", "jv": "jw", "fil": "tl", "iw": "he"}


class Tokens:
    """Ids below `end` are text; `spellings[id]` is its UTF-8, which may start or stop inside a character."""

    def __init__(self, folder: Path) -> None:
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
            generation = json.loads((folder / "generation_config.json").read_bytes())
        except Exception as error:  # the tokenizers library raises no narrower type
            raise OwnwordsError(
                f"the tokenizer or generation_config.json in {folder} is damaged: {error}"
            ) from error
        self.alignment_heads: list[list[int]] = generation.get("alignment_heads") or []
        self.languages = {name.strip("<|>"): id_ for name, id_ in generation.get("lang_to_id", {}).items()}
        """Empty for an English-only model."""
        self.end = self._special("endoftext")
        self.start = self._special("startoftranscript")
        self.earlier = self._special("startofprev")
        self._transcribe, self._untimed = self._special("transcribe"), self._special("notimestamps")
        self.no_speech = self._untimed - 1  # named nospeech or nocaptions, depending on the checkpoint
        table = _byte_table()
        pieces = map(self._tokenizer.id_to_token, range(self.end))
        self.spellings = [(piece or "").translate(table).encode("latin-1") for piece in pieces]

    def _special(self, name: str) -> int:
        if (token := self._tokenizer.token_to_id(f"<|{name}|>")) is None:
            raise OwnwordsError(f"the model's tokenizer.json has no <|{name}|>, so it is not Whisper's")
        return int(token)

    def encode(self, text: str) -> list[int]:
        """Text only: the name of a special token in it is dropped, not obeyed."""
        return [id_ for id_ in self._tokenizer.encode(text, add_special_tokens=False).ids if id_ < self.end]

    def code(self, language: str) -> str | None:
        """Whisper's name for a language family, if this model has it."""
        code = _OTHER_CODES.get(language, language)
        return code if code in (self.languages or ("en",)) else None

    def task(self, code: str) -> list[int]:
        """What follows `start` to ask for a transcript without timestamps."""
        return [self.languages[code], self._transcribe, self._untimed] if self.languages else [self._untimed]


def _byte_table() -> dict[int, int]:
    """Byte-level BPE writes each unprintable byte as a character from U+0100 up, in order."""
    unprintable = [*range(0x21), *range(0x7F, 0xA1), 0xAD]
    return {0x100 + index: byte for index, byte in enumerate(unprintable)}
