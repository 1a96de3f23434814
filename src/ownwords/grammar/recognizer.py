"""The grammar recogniser with its back-off: speech in, readings and unknown words out."""

import threading
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from ownwords.frames import Candidates, Hearing
from ownwords.grammar.backoff import weigh
from ownwords.grammar.calibration import fitted
from ownwords.grammar.decoding import TRIGRAM_WEIGHT, Decoding, Transcriber
from ownwords.grammar.evidence import Evidence, Thresholds
from ownwords.grammar.grammar import Grammar
from ownwords.grammar.measures import measure
from ownwords.grammar.speller import Speller
from ownwords.whisper.cores import one_blas_thread

if TYPE_CHECKING:
    from ownwords.whisper import Speech, Whisper

FOCUS_WORDS, FOCUS_SHARE = 4, 0.6
"""Both free transcripts must have about this many of the grammar's words, and this share of them."""
SETTLED = 0.99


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

    def analyse(self, speech: Speech, candidates: Candidates | None = None) -> Evidence:
        """Do all the decoding, and leave the thresholds to the caller."""
        decoding = self.decode(speech, candidates)
        found = weigh(decoding, self.grammar, candidates, fitted())
        return replace(found, measures=measure(decoding, speech))

    @one_blas_thread()
    def decode(self, speech: Speech, candidates: Candidates | None = None) -> Decoding:
        """One prompt cannot show the words of several devices. So what is nearly a long command is decoded
        again, with the prompt given wholly to the frame that it resembles."""
        decoding, grammar = self._open().decode(speech), self.grammar
        said = [word.key for free in (decoding.plain, decoding.prompted) if free for word in free.words]
        known = [key for key in said if grammar.knows_key(key)]
        diluted = grammar.is_mixed and len(known) >= max(2 * FOCUS_WORDS, FOCUS_SHARE * len(said))
        if diluted and weigh(decoding, grammar, candidates, fitted()).confidence < SETTLED:
            return self._open().decode(speech, grammar.frame_for(known))
        return decoding

    def read(self, text: str, candidates: Candidates | None = None) -> Hearing:
        """Understand a typed command."""
        return self.grammar.read(text, candidates)
