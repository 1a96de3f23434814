"""The grammar recogniser with its back-off: speech in, readings and unknown words out."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ownwords.frames import Candidates, Hearing
from ownwords.grammar.backoff import weigh
from ownwords.grammar.decoding import TRIGRAM_WEIGHT, Transcriber
from ownwords.grammar.evidence import Evidence, Thresholds
from ownwords.grammar.grammar import Grammar
from ownwords.grammar.speller import Speller
from ownwords.whisper.cores import one_blas_thread

if TYPE_CHECKING:
    from ownwords.whisper import Speech, Whisper


class GrammarRecognizer:
    """`texts` train the back-off's trigram model beside the grammar's own sentences. Threads may share it."""

    def __init__(
        self,
        whisper: Whisper,
        grammar: Grammar,
        texts: Iterable[str] = (),
        thresholds: Thresholds | None = None,
        trigram_weight: float = TRIGRAM_WEIGHT,
    ) -> None:
        self.grammar = grammar
        self.thresholds = thresholds or Thresholds()
        self._whisper, self._texts, self._trigram_weight = whisper, tuple(texts), trigram_weight
        self._transcriber: Transcriber | None = None
        self._opening = threading.Lock()

    def warm(self) -> None:
        """Open the decoder and train the trigram model now, so that the first command does not wait."""
        self._open()
        _ = self._whisper.upper

    def _open(self) -> Transcriber:
        with self._opening:
            if self._transcriber is None:
                speller = Speller.of(self._whisper)
                self._transcriber = Transcriber(speller, self.grammar, self._texts, self._trigram_weight)
            return self._transcriber

    def hear(self, speech: Speech, candidates: Candidates | None = None) -> Hearing:
        return self.analyse(speech, candidates).hearing(self.thresholds)

    @one_blas_thread()
    def analyse(self, speech: Speech, candidates: Candidates | None = None) -> Evidence:
        """Do all the decoding, and leave the thresholds to the caller."""
        return weigh(self._open().decode(speech), self.grammar, candidates)

    def read(self, text: str, candidates: Candidates | None = None) -> Hearing:
        """Understand a typed command."""
        return self.grammar.read(text, candidates)
