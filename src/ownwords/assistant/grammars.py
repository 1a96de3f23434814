"""Keeping the grammar recogniser up to date with the devices' sentences and the profile's words and texts."""

import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from ownwords.frames import OwnwordsError
from ownwords.frames.naming import namesakes, with_intents_renamed
from ownwords.profile import Profile, StoredWord
from ownwords.whisper import Whisper

if TYPE_CHECKING:
    from ownwords.grammar import Grammar, GrammarRecognizer, Thresholds

TEXT_PATIENCE_SECONDS = 60
"""Every accepted command adds a text, and one changes little, so a running program takes them in lots."""


class Grammars:
    """`recognizer` is replaced whole and never changed, so recognition reads it without waiting for anything.

    The grammar package is imported only once there is a grammar: personal use starts faster without it.
    """

    def __init__(self, profile: Profile, whisper: Whisper, thresholds: Thresholds | None) -> None:
        self.grammar: Grammar | None = None
        """All the sentences, which reads typed commands."""
        self.recognizer: GrammarRecognizer | None = None
        """For those of them that are listened for."""
        self.error: str | None = None
        """Why there is no `recognizer` for the grammar, which then reads only typed commands."""
        self.words: tuple[StoredWord, ...] = ()
        self._profile, self._whisper, self._thresholds = profile, whisper, thresholds
        self._documents: dict[str, Mapping[str, Any]] = {}
        self._unheard: frozenset[str] = frozenset()
        self._audible: Grammar | None = None
        self._hears, self._deferred = True, False
        self._words = self._texts = -1
        self._built = 0.0
        self._warm = False
        self._building = threading.RLock()

    def set(self, name: str, document: Mapping[str, Any] | None, heard: bool = True) -> None:
        """Add, replace or remove one source of sentences. A faulty one changes nothing."""
        document = document and self._with_frame_names(document)
        with self._building:
            unheard = self._unheard - {name} if heard or document is None else self._unheard | {name}
            if (self._documents.get(name), self._unheard) != (document, unheard):
                documents = {n: d for n, d in (self._documents | {name: document}).items() if d is not None}
                self._compile(documents, unheard)

    def hear(self, hears: bool) -> None:
        with self._building:
            if hears != self._hears:
                self._hears = hears
                self._compile(self._documents, self._unheard)

    @contextmanager
    def changing(self) -> Iterator[None]:
        self._deferred = True
        try:
            yield
        finally:
            with self._building:
                self._deferred = False
                self._compile(self._documents, self._unheard)

    def _compile(self, documents: dict[str, Mapping[str, Any]], unheard: frozenset[str]) -> None:
        if not documents:
            self.grammar = self._audible = self.recognizer = self.error = None
        elif not self._deferred:
            from ownwords.grammar import Grammar

            whole = Grammar(documents)
            heard = {name: each for name, each in documents.items() if self._hears and name not in unheard}
            self._install(whole, whole if len(heard) == len(documents) else Grammar(heard) if heard else None)
        self._documents, self._unheard = documents, unheard

    def _with_frame_names(self, document: Mapping[str, Any]) -> Mapping[str, Any]:
        """An intent is the frame of that name, even if the profile has had to qualify it."""
        devices, intents = self._profile.devices(), document.get("intents")
        written = intents if isinstance(intents, Mapping) else ()
        found = {name: list(namesakes(devices, name).values()) for name in written}
        return with_intents_renamed(document, {name: own[0] for name, own in found.items() if len(own) == 1})

    def update(self, patient: bool = False) -> None:
        with self._building:
            if self.grammar is None:
                return
            due = not patient or time.monotonic() - self._built > TEXT_PATIENCE_SECONDS
            if self._words != self._profile.revision("words") or (
                due and (self.error or self._texts != self._profile.revision("texts"))
            ):
                self._install(self.grammar, self._audible)

    def warm(self) -> None:
        """Load the decoder now, and from now on prepare each new recogniser before it takes over."""
        with self._building:
            self._warm = True
            self.recognizer = self.recognizer and self._prepared(self.recognizer)

    def _prepared(self, recognizer: GrammarRecognizer) -> GrammarRecognizer | None:
        """Taught words need neither the decoder nor the tokenizer, so they outlast damage to those."""
        try:
            if self._warm:
                recognizer.warm()
        except OwnwordsError as error:
            self.error = str(error)
            return None
        self.error = None
        return recognizer

    def _install(self, grammar: Grammar, audible: Grammar | None) -> None:
        from ownwords.grammar import Addition, GrammarRecognizer, Thresholds

        profile = self._profile
        with profile.transaction(writing=False):
            revisions = profile.revision("words"), profile.revision("texts")
            words, texts = profile.words(), profile.texts("accepted") + profile.texts("supplied")
        additions = tuple(Addition.from_json(dict(word.meaning)) for word in words)
        if additions != tuple(grammar.additions):
            whole = grammar.with_additions(additions)
            audible = whole if audible is grammar else audible and audible.with_additions(additions)
            grammar = whole
        thresholds = self._thresholds or Thresholds()
        if audible is None:
            recognizer = self.error = None
        else:
            recognizer = self._prepared(GrammarRecognizer(self._whisper, audible, texts, thresholds))
        self.words, self.grammar, self._audible, self.recognizer = tuple(words), grammar, audible, recognizer
        (self._words, self._texts), self._built = revisions, time.monotonic()
