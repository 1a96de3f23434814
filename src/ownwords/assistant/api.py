"""The Python interface: teach by demonstration, and recognise."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np

from ownwords.assistant import transfer
from ownwords.assistant.background import Worker
from ownwords.assistant.choices import Choices
from ownwords.assistant.learning import Learning
from ownwords.assistant.progress import Progress, quietly
from ownwords.assistant.recognition import Recognition
from ownwords.assistant.result import Result
from ownwords.assistant.review import Review, review
from ownwords.assistant.written import Written
from ownwords.audio.files import MAX_AUDIO_BYTES, check_samples, decode_audio, encode_audio, read_audio
from ownwords.decision import Context, Hypotheses, decide
from ownwords.decision.confidence import Resolve
from ownwords.frames import DEFAULT_CAUTION, Candidates, Frame, Hearing, OwnwordsError, Samples, Schema
from ownwords.frames.documents import frame_from_data, frame_to_data, read_schema
from ownwords.frames.text import read_bytes, read_yaml
from ownwords.personal.interface import Lexicon
from ownwords.profile import Demonstration, NewDemonstration, Profile, StoredWord
from ownwords.whisper import Speech, Whisper

if TYPE_CHECKING:
    from ownwords.grammar import Addition, Grammar, Thresholds

Audio: TypeAlias = Samples | Speech | Path | str | bytes
"""Mono samples at 16 kHz, a clip that was heard before, an audio file's path, or such a file's bytes."""
Possible: TypeAlias = Candidates | Sequence[Frame] | None

WATCH_SECONDS = 1.0
"""How often a background assistant looks for what other processes have stored."""


class Assistant:
    """One user's profile and both recognisers. Threads may share it.

    With no `profile`, one is kept in memory. `model` and `learner` default to those that the profile
    remembers. Ordinarily `recognize` first learns whatever is new. With `background`, threads do the
    learning, and `recognize` uses the latest model without waiting.
    """

    def __init__(
        self,
        profile: Profile | Path | str | None = None,
        *,
        grammar: Mapping[str, Any] | Path | str | None = None,
        model: Path | str | None = None,
        learner: str | None = None,
        background: bool = False,
        whisper: Whisper | None = None,
        progress: Progress | None = None,
        thresholds: Thresholds | None = None,
    ) -> None:
        self.profile = profile if isinstance(profile, Profile) else Profile(profile)
        self._owns_profile = self.profile is not profile
        self._progress = progress or quietly
        self._subscribers: list[Callable[[], None]] = []
        self._workers: tuple[Worker, ...] = ()
        self._to_rehearse = False
        self._consulted: Grammar | None = None
        try:
            self.choices = Choices.of(self.profile).but(model, learner)
            self.whisper = whisper or Whisper(self.choices.model)
            self._caution = float(self.profile.get("caution", DEFAULT_CAUTION))
            self._learning = Learning(self.profile, self.whisper, self.choices.make_learner(), self._progress)
            self._written = Written(self.profile, self.whisper, thresholds)
            self._recognition = Recognition(self.profile, self.whisper, self._learning.learner)
            if grammar is not None:
                self.set_grammar("grammar" if isinstance(grammar, Mapping) else str(grammar), grammar)
        except BaseException:
            self._close_profile()
            raise
        if background:
            self._workers = (
                Worker("learning", self.learn, WATCH_SECONDS),
                Worker("relearning", self._settle),
            )
            self._nudge()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop learning, and close the profile unless it was given already open."""
        self._learning.abandoned = True
        for worker in self._workers:
            worker.stop()
        self._close_profile()

    def _close_profile(self) -> None:
        if self._owns_profile:
            self.profile.close()

    def warm(self) -> None:
        """Download, load and learn everything now, so that the first command or lesson is as quick as any."""
        self.whisper.warm()
        self.learn()
        self._written.warm()
        self._to_rehearse = True
        if self._workers:
            self._workers[1].nudge()  # the very first rehearsal compiles code, and the grammar need not wait
        else:
            self._rehearse()

    @property
    def caution(self) -> float:
        """From 0 to 1: higher asks more and acts less. Setting it stores it in the profile."""
        return self._caution

    @caution.setter
    def caution(self, caution: float) -> None:
        Hearing().status(caution)  # refuses a value out of range
        self.profile.set("caution", caution)
        self._caution = caution

    # Devices and grammars

    @property
    def schema(self) -> Schema:
        """The frames of all the profile's devices."""
        return Schema.merge(self.profile.devices())

    def add_device(self, device: Schema | Path | str) -> None:
        """Add a device, or replace its namesake. Demonstrations that no longer fit are kept, unused."""
        self.profile.add_device(_schema(device))
        self._nudge()

    def remove_device(self, name: str) -> None:
        self.profile.remove_device(name)
        self._nudge()

    @property
    def grammar(self) -> Grammar | None:
        return self._written.grammar

    def set_grammar(self, name: str, grammar: Mapping[str, Any] | Path | str | None) -> None:
        """Add, replace or (with None) remove written sentences in hassil's format."""
        if isinstance(grammar, Path | str):
            document = read_yaml(grammar)
            if not isinstance(grammar := document.data, Mapping):
                raise document.error("a grammar must have `language` and `intents`")
        self._written.set(name, grammar)

    # Recognising

    def hear(self, audio: Audio) -> Speech:
        """A clip that goes through the encoder once, however often it is recognised or demonstrated."""
        if isinstance(audio, Speech):
            return audio
        return self.whisper.hear(check_samples(audio) if isinstance(audio, np.ndarray) else read_audio(audio))

    def recognize(
        self,
        audio: Audio,
        candidates: Possible = None,
        *,
        caution: float | None = None,
        resolve: Resolve | None = None,
        use_grammar: bool = True,
    ) -> Result:
        """What was said or, given `candidates`, which of them was meant.

        With `resolve`, the grammar's readings are left as they were said, for the caller to resolve.
        """
        context = _context(candidates, resolve)
        return self._result(self.hypothesize(audio, context, use_grammar=use_grammar), context, caution)

    def recognize_text(
        self,
        text: str,
        candidates: Possible = None,
        *,
        caution: float | None = None,
        resolve: Resolve | None = None,
    ) -> Result:
        """A typed command, read by the grammar."""
        context = _context(candidates, resolve)
        return self._result(self.read(text, context), context, caution)

    def hypothesize(self, audio: Audio, context: Context, *, use_grammar: bool = True) -> Hypotheses:
        """What each recogniser makes of a clip, with nothing decided."""
        speech = self.hear(audio)
        if not self._workers:
            self.learn()
        grammar = self._written.recognizer if use_grammar else None
        return self._recognition.run(speech, self._learning.learnt, grammar, context)

    def read(self, text: str, context: Context) -> Hypotheses:
        """What the grammar makes of a typed command, with nothing decided."""
        if not self._workers:
            self._written.update()
        grammar = self._written.grammar
        return Hypotheses(
            None, grammar.read(text, context.grammar_candidates) if grammar else Hearing(text=text)
        )

    def refuse(self, hypotheses: Hypotheses, frames: Sequence[Frame]) -> None:
        """Learn that some speech meant none of `frames`."""
        self._recognition.refuse(hypotheses, frames)

    def _result(self, found: Hypotheses, context: Context, caution: float | None) -> Result:
        decision = decide(found, context, self._caution if caution is None else caution)
        return Result(
            decision.hearing, decision.status, decision.source, found.personal, found.grammar, found.speech
        )

    # Demonstrations

    def demonstrate(
        self, audio: Audio, frame: Frame, candidates: Iterable[Frame] = (), *, source: str = "shown"
    ) -> Demonstration:
        """Teach that `audio` means the action `frame`. It is safely on the disk when this returns."""
        if fault := self.schema.fault(frame := _spelt(frame)):
            raise OwnwordsError(fault)
        origin = None
        if isinstance(audio, Path | str):
            recording, origin = read_bytes(audio, MAX_AUDIO_BYTES), Path(audio).name
            speech = self.hear(decode_audio(recording, str(audio)))
        else:
            speech = self.hear(audio)
            recording = audio if isinstance(audio, bytes) else encode_audio(speech.samples)
        transfer.check_sound(speech.samples)
        new = NewDemonstration(
            recording, speech.seconds, frame, tuple(map(_spelt, candidates)), source, origin
        )
        demonstration, added = self.profile.add(new)
        if added:
            self._learning.offer(demonstration.id, speech)
            self._nudge()
        return demonstration

    def import_manifest(
        self, path: Path | str, device: Schema | Path | str | None = None
    ) -> transfer.Imported:
        """Add a manifest's demonstrations, and its device: all of them or, on any error, none."""
        devices = [] if device is None else [_schema(device)]
        imported = transfer.read_batch(path, devices, self.profile.devices(), self._progress).store(
            self.profile
        )
        self._nudge()
        return imported

    def demonstrations(self) -> list[Demonstration]:
        return self.profile.demonstrations()

    def audio(self, id: int) -> Samples:
        return read_audio(self.profile.recording(id))

    def delete(self, *ids: int) -> None:
        """Wipe demonstrations from the profile, with all that was computed from them."""
        self.profile.delete(*ids)
        self._nudge()

    def export(self, folder: Path | str) -> Path:
        """Write the recordings, a manifest and the device files, and give the manifest's path."""
        return transfer.export(self.profile, folder, self._progress)

    def export_zip(self) -> bytes:
        return transfer.export_zip(self.profile)

    # Learning

    def learn(self) -> None:
        """Learn whatever is new, now."""
        self._learn()

    def relearn(self) -> None:
        """Learn from all the demonstrations afresh."""
        self._learn(afresh=True)

    def wait(self, timeout: float | None = None) -> bool:
        """Until everything stored so far is usable; False if the time ran out or learning failed."""
        if not self._workers:
            self.learn()
            return True
        return self._workers[0].wait(timeout) and self._workers[0].error is None

    @property
    def learning(self) -> bool:
        """Whether something is stored that recognition does not use yet."""
        return self._learning.behind

    @property
    def learning_error(self) -> str | None:
        """Why learning in the background last failed, until it succeeds."""
        return next((worker.error for worker in self._workers if worker.error), None)

    def subscribe(self, callback: Callable[[], None]) -> Callable[[], None]:
        """Have `callback` called after each change of model, until the function returned is called."""
        self._subscribers.append(callback)
        return lambda: self._subscribers.remove(callback) if callback in self._subscribers else None

    def lexicon(self) -> Lexicon:
        """The user's words and phrasings. Its keys are the ids of demonstrations."""
        if not self._workers:
            self.learn()
        model = self._learning.learnt.model
        return model.lexicon() if model else Lexicon()

    def review(self, candidates: Possible = None, resolve: Resolve | None = None) -> Review:
        """How reliable each command is, and which of the `candidates` to demonstrate next."""
        possible = _context(candidates, resolve).candidates
        return review(self.schema, self.demonstrations(), self.lexicon().trials, possible, resolve)

    def _nudge(self) -> None:
        if self._workers:
            self._workers[0].nudge()

    def _learn(self, afresh: bool = False) -> None:
        self._written.update(patient=bool(self._workers))
        if self._learning.update(hurry=bool(self._workers), afresh=afresh):
            self._announce()
            if self._workers:
                self._workers[1].nudge()
            else:
                self._learning.cache()
        elif self._workers and self._consulted not in (None, self.grammar):
            self._workers[1].nudge()  # a changed grammar has to hear the demonstrations again

    def _rehearse(self) -> None:
        if self._to_rehearse:
            self._to_rehearse = False
            self._learning.rehearse()

    def _settle(self) -> None:
        self._learning.cache()
        self._rehearse()
        if self._learning.settle():
            self._announce()
            self._learning.cache()
        learning, self._consulted = self._learning, self.grammar
        while not learning.abandoned and self._recognition.look_ahead(
            learning.learnt, self._written.recognizer
        ):
            pass

    def _announce(self) -> None:
        for callback in tuple(self._subscribers):
            callback()

    # The user's additions to the grammar

    def learn_words(self, text: str, frame: Frame) -> tuple[StoredWord, ...]:
        """Add to the grammar whatever it takes for `text`, a result's transcript, to mean `frame`."""
        if self.grammar is None:
            raise OwnwordsError("there is no grammar to add words to")
        return self.add_words(self.grammar.lessons(text, _spelt(frame)))

    def add_words(self, additions: Iterable[Addition]) -> tuple[StoredWord, ...]:
        with self.profile.transaction():
            ids = {self.profile.add_word(addition.phrase, addition.to_json()) for addition in additions}
        self._written.update()
        return tuple(word for word in self.words() if word.id in ids)

    def words(self) -> list[StoredWord]:
        return self.profile.words()

    def remove_word(self, id: int) -> None:
        self.profile.remove_word(id)
        self._written.update()

    def accept_text(self, text: str) -> None:
        """Note an accepted command's transcript, which helps the back-off to spell this user's words."""
        self.profile.add_texts("accepted", [text])

    def add_text(self, text: str) -> int:
        """Supply free-form text for the back-off, a sentence to a line. Gives the number of new lines."""
        with self.profile.transaction():
            known = {"", *self.profile.texts("supplied")}
            lines = [line for line in dict.fromkeys(map(str.strip, text.splitlines())) if line not in known]
            self.profile.add_texts("supplied", lines)
        self._written.update()
        return len(lines)


def _context(candidates: Possible, resolve: Resolve | None) -> Context:
    if not isinstance(candidates, Candidates | None):
        candidates = Candidates(tuple(map(_spelt, candidates)))
    return Context(candidates, resolve)


def _schema(device: Schema | Path | str) -> Schema:
    return device if isinstance(device, Schema) else read_schema(device)


def _spelt(frame: Frame) -> Frame:
    """The frame as a manifest would give it, so that 3 means "3" here too."""
    return frame_from_data(frame_to_data(frame))
