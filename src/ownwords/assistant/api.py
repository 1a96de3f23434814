"""The Python interface: teach by demonstration, and recognise."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ownwords.assistant import transfer
from ownwords.assistant.choices import Choices
from ownwords.assistant.grammars import Grammars
from ownwords.assistant.learning import Learning
from ownwords.assistant.progress import Progress, quietly
from ownwords.assistant.recognition import Recognition
from ownwords.assistant.result import Result
from ownwords.assistant.review import NameOf, Review, review
from ownwords.assistant.trainer import Trainer
from ownwords.audio.files import MAX_AUDIO_BYTES, check_samples, decode_audio, encode_audio, read_audio
from ownwords.decision import Context, Hypotheses, Unconfirmed, decide
from ownwords.decision.confidence import Resolve, alone
from ownwords.frames import DEFAULT_CAUTION, Candidates, Frame, Hearing, OwnwordsError, Samples, Schema
from ownwords.frames.documents import frame_from_data, frame_to_data, read_schema
from ownwords.frames.hearing import needed_to_act
from ownwords.frames.naming import find_frame
from ownwords.frames.text import read_bytes
from ownwords.personal.interface import Lexicon
from ownwords.profile import Demonstration, NewDemonstration, Profile, StoredWord
from ownwords.whisper import Speech, Whisper

if TYPE_CHECKING:
    from ownwords.grammar import Addition, Grammar, Thresholds

type Audio = Samples | Speech | Path | str | bytes
"""Mono samples at 16 kHz, a clip that was heard before, an audio file's path, or such a file's bytes."""
type Possible = Candidates | Sequence[Frame] | None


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
        self._unconfirmed: tuple[object, object, Unconfirmed] = (None, None, Unconfirmed())
        try:
            self.choices = Choices.of(self.profile).but(model, learner)
            self.whisper = whisper or Whisper(self.choices.model)
            self.read_caution()
            self._learning = Learning(self.profile, self.whisper, self.choices.make_learner(), self._progress)
            self._grammars = Grammars(self.profile, self.whisper, thresholds)
            self._recognition = Recognition(self.profile, self.whisper, self._learning.learner)
            if grammar is not None:
                self.set_grammar("grammar" if isinstance(grammar, Mapping) else str(grammar), grammar)
        except BaseException:
            self._close_profile()
            raise
        self._trainer = Trainer(self._learning, self._grammars, self._recognition, background)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop learning, and close the profile unless it was given already open."""
        self._trainer.close()
        self._close_profile()

    def _close_profile(self) -> None:
        if self._owns_profile:
            self.profile.close()

    def warm(self) -> None:
        """Download, load and learn everything now, so that the first command or lesson is as quick as any."""
        self.whisper.warm()
        self._trainer.warm()

    @property
    def caution(self) -> float:
        """From 0 to 1: higher asks more and acts less. Setting it stores it in the profile."""
        return self._caution

    @caution.setter
    def caution(self, caution: float) -> None:
        needed_to_act(caution)  # refuses a value out of range
        self.profile.set("caution", caution)
        self._caution = caution

    def read_caution(self) -> float:
        """Take up the profile's, which another program may have changed."""
        with self.profile.transaction(writing=False):
            self._caution = float(self.profile.get("caution", DEFAULT_CAUTION))
            return self._caution

    # Devices and grammars

    @property
    def schema(self) -> Schema:
        """The frames of all the profile's devices."""
        return Schema.merge(self.profile.devices())

    def add_device(self, device: Schema | Path | str) -> None:
        """Add a device, or replace its namesake. Demonstrations that no longer fit are kept, unused."""
        self.profile.add_device(_schema(device))
        self._trainer.nudge()

    def remove_device(self, name: str) -> None:
        self.profile.remove_device(name)
        self._trainer.nudge()

    @property
    def grammar(self) -> Grammar | None:
        return self._grammars.grammar

    def set_grammar(
        self, name: str, grammar: Mapping[str, Any] | Path | str | None, *, heard: bool = True
    ) -> None:
        """Add, replace or (with None) remove sentences in hassil's format. Unless `heard`, they are typed."""
        if isinstance(grammar, Path | str):
            from ownwords.grammar import read_grammar

            grammar = read_grammar(grammar)
        self._grammars.set(name, grammar, heard)

    def hear_sentences(self, hear: bool) -> None:
        """With False, only taught words are listened for. Written sentences can still be typed."""
        self._grammars.hear(hear)

    def changing_grammars(self) -> AbstractContextManager[None]:
        """Changes to the sentences inside this take effect together, when it ends."""
        return self._grammars.changing()

    @property
    def grammar_error(self) -> str | None:
        """Why, since `warm`, written sentences can be typed but not heard."""
        return self._grammars.error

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
        self._trainer.catch_up()
        grammar = self._grammars.recognizer if use_grammar else None
        return self._recognition.run(speech, self._learning.learnt, grammar, context)

    def read(self, text: str, context: Context) -> Hypotheses:
        """What the grammar makes of a typed command, with nothing decided."""
        if not self._trainer.background:
            self._grammars.update()
        grammar = self._grammars.grammar
        return Hypotheses(
            None, grammar.read(text, context.grammar_candidates) if grammar else Hearing(text=text)
        )

    def refuse(self, hypotheses: Hypotheses, frames: Sequence[Frame]) -> None:
        """Learn that some speech meant none of `frames`."""
        self._recognition.refusals.note(hypotheses, frames)

    def _result(self, found: Hypotheses, context: Context, caution: float | None) -> Result:
        context = replace(context, unconfirmed=self.unconfirmed)
        decision = decide(found, context, self._caution if caution is None else caution)
        hearing = decision.hearing
        device = self.profile.device_of(hearing.readings[0].frame) if hearing.readings else None
        personal, written = (
            found.personal and alone(found, "personal"),
            found.grammar and alone(found, "grammar"),
        )
        return Result(hearing, decision.status, decision.source, personal, written, found.speech, device)

    @property
    def unconfirmed(self) -> Unconfirmed:
        """What the recognisers now know, but must ask about before it acts."""
        members, words, known = self._learning.learnt.members, self._grammars.words, self._unconfirmed
        if known[0] is not members or known[1] is not words:
            known = self._unconfirmed = members, words, Unconfirmed.of(members, words)
        return known[2]

    def has_words_for(self, action: Frame) -> bool:
        return any(member.frame == action for member in self._learning.learnt.members)

    # Demonstrations

    def demonstrate(
        self, audio: Audio, frame: Frame, candidates: Iterable[Frame] = (), *, source: str = "shown"
    ) -> Demonstration:
        """Teach that `audio` means the action `frame`. It is safely on the disk when this returns."""
        schema, frame = self.schema, _spelt(frame)
        if frame.name not in schema.frames:
            frame = find_frame(self.profile.devices(), frame)
        if fault := schema.fault(frame):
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
            self._trainer.nudge()
        return demonstration

    def import_manifest(
        self, path: Path | str, device: Schema | Path | str | None = None
    ) -> transfer.Imported:
        """Add a manifest's demonstrations, and its device: all of them or, on any error, none."""
        devices = [] if device is None else [_schema(device)]
        imported = transfer.read_batch(path, devices, self.profile.devices(), self._progress).store(
            self.profile
        )
        self._trainer.nudge()
        return imported

    def import_export(self, path: Path | str) -> transfer.Imported:
        """Add all that `export` or `export_zip` wrote or, on any error, nothing."""
        from ownwords.assistant import archive

        with archive.opened(Path(path), self._progress) as export:
            imported = export.store(self.profile)
        self.read_caution()
        self._grammars.update()
        self._trainer.nudge()
        return imported

    def demonstrations(self) -> list[Demonstration]:
        return self.profile.demonstrations()

    def audio(self, id: int) -> Samples:
        return read_audio(self.profile.recording(id))

    def delete(self, *ids: int) -> None:
        """Wipe demonstrations from the profile, with all that came from them."""
        self.profile.delete(*ids)
        self._grammars.update(patient=True)
        self._trainer.nudge()

    def export(self, folder: Path | str) -> Path:
        """Write the recordings and all else that the user has made, and give the manifest's path."""
        return transfer.export(self.profile, folder, self._progress)

    def export_zip(self) -> bytes:
        return transfer.export_zip(self.profile)

    # Learning

    def learn(self) -> None:
        """Learn whatever is new, now."""
        self._trainer.learn()

    def relearn(self) -> None:
        """Learn from all the demonstrations afresh."""
        self._trainer.learn(afresh=True)

    def wait(self, timeout: float | None = None) -> bool:
        """Until everything stored so far is usable; False if the time ran out or learning failed."""
        return self._trainer.wait(timeout)

    @property
    def learning(self) -> bool:
        """Whether something is stored that recognition does not use yet."""
        return self._learning.behind

    @property
    def learning_error(self) -> str | None:
        """Why learning in the background last failed, until it succeeds."""
        return self._trainer.error

    def subscribe(self, callback: Callable[[], None]) -> Callable[[], None]:
        """Have `callback` called after each change of model, until the function returned is called."""
        return self._trainer.subscribe(callback)

    def lexicon(self) -> Lexicon:
        """The user's words and phrasings. Its keys are the ids of demonstrations."""
        self._trainer.catch_up()
        return self._learning.learnt.lexicon()

    def review(
        self, candidates: Possible = None, resolve: Resolve | None = None, name_of: NameOf | None = None
    ) -> Review:
        """How reliable each command is, and which of the `candidates` to demonstrate next."""
        possible = _context(candidates, resolve).candidates
        return review(self.schema, self.demonstrations(), self.lexicon().trials, possible, resolve, name_of)

    # The user's additions to the grammar

    def learn_words(self, text: str, frame: Frame) -> tuple[StoredWord, ...]:
        """Add to the grammar whatever it takes for `text`, a result's transcript, to mean `frame`."""
        if self.grammar is None:
            raise OwnwordsError("there is no grammar to add words to")
        return self.add_words(self.grammar.lessons(text, _spelt(frame)))

    def add_words(
        self, additions: Iterable[Addition], demonstration: int | None = None
    ) -> tuple[StoredWord, ...]:
        with self.profile.transaction():
            ids = {
                self.profile.add_word(addition.phrase, addition.to_json(), demonstration)
                for addition in additions
            }
        self._grammars.update()
        return tuple(word for word in self.words() if word.id in ids)

    def words(self) -> list[StoredWord]:
        return self.profile.words()

    def remove_word(self, id: int) -> None:
        self.profile.remove_word(id)
        self._grammars.update()

    def accept_text(self, text: str, demonstration: int | None = None) -> None:
        """Note an accepted command's transcript, which helps the back-off to spell this user's words."""
        self.profile.add_texts("accepted", [text], demonstration)

    def add_text(self, text: str) -> int:
        """Supply free-form text for the back-off, a sentence to a line. Gives the number of new lines."""
        with self.profile.transaction():
            known = {"", *self.profile.texts("supplied")}
            lines = [line for line in dict.fromkeys(map(str.strip, text.splitlines())) if line not in known]
            self.profile.add_texts("supplied", lines)
        self._grammars.update()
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
