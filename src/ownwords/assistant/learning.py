"""Keeping the personal model up to date with the profile, through the caches."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ownwords.assistant.progress import Progress
from ownwords.audio import read_audio
from ownwords.decision.model import fitted, probability
from ownwords.frames import SAMPLE_RATE, Frame, OwnwordsError, Schema
from ownwords.personal.interface import Example, Features, Learner, Lexicon, Model, Trial
from ownwords.profile import Demonstration, NoSuchDemonstration, Profile
from ownwords.profile.cache import CachedModel
from ownwords.whisper import Speech, Whisper

UNSETTLED_SHARE = 0.1
"""A model is learnt afresh once it has grown by this share through quick additions."""
FEW = 20
"""Learning this many demonstrations afresh is about as quick as adding to a model."""
RECENT = 3
"""How many earlier models are held to go back to."""
FEATURES_PER_WRITE = 50


@dataclass(frozen=True)
class Learnt:
    """A model of `members`, of which the first `settled` were there when it was last learnt afresh."""

    schema: Schema
    members: tuple[Demonstration, ...] = ()
    model: Model | None = None
    settled: int = 0

    @property
    def ids(self) -> tuple[int, ...]:
        return tuple(member.id for member in self.members)

    @property
    def unsettled(self) -> bool:
        return len(self.members) > self.settled * (1 + UNSETTLED_SHARE)

    def lexicon(self) -> Lexicon:
        """With a probability for each trial's confidence."""
        lexicon = self.model.lexicon() if self.model else Lexicon()
        return replace(lexicon, trials=tuple(map(_calibrated, lexicon.trials)))

    def leads_to(self, goal: Learnt) -> bool:
        """Whether `goal` is this with, if anything, more demonstrations and more to control."""
        return (
            self.model is not None
            and _grows_into(self.schema, goal.schema)
            and set(self.ids) <= set(goal.ids)
        )


class Learning:
    """`learnt` is replaced whole and never changed, so recognition reads it without waiting for anything."""

    def __init__(self, profile: Profile, whisper: Whisper, learner: Learner, progress: Progress) -> None:
        self.learner = learner
        self.learnt = Learnt(Schema.merge([]))
        self.revision = -1
        self.abandoned = False
        self._profile, self._whisper, self._progress = profile, whisper, progress
        self._examples: dict[int, Example] = {}
        self._offered: dict[int, Speech] = {}
        self._recent: list[Learnt] = []
        self._cached: Model | None = None
        self._updating = threading.RLock()

    @cached_property
    def _key(self) -> str:
        return f"{self.learner.cache_key}/{self._whisper.key}/{self._whisper.adapter_key}"

    @property
    def behind(self) -> bool:
        return self._profile.revision("demonstrations") != self.revision

    def offer(self, id: int, speech: Speech) -> None:
        """Spare a new demonstration a second pass through the encoder. Only the latest few are held."""
        self._offered = dict([*self._offered.items(), (id, speech)][-FEW:])

    def update(self, hurry: bool = False, afresh: bool = False) -> bool:
        """Catch up with the profile, and say whether it had changed.

        In a `hurry`, a few demonstrations are added to the model even if it is due to be learnt afresh.
        """
        with self._updating:
            if not self.behind and not afresh:
                return False
            with self._profile.transaction(writing=False):
                revision = self._profile.revision("demonstrations")
                schema = Schema.merge(self._profile.devices())
                stored = self._profile.demonstrations()
            goal = Learnt(schema, tuple(d for d in stored if schema.fault(d.frame) is None))
            self._examples = {id: self._examples[id] for id in goal.ids if id in self._examples}
            self.learnt = self._fit(goal, None) if afresh else self._reach(goal, hurry)
            self.revision = revision
            return True

    def settle(self) -> bool:
        """Learn afresh if that is due, without holding up `update`. Says whether the model was replaced."""
        if not (start := self.learnt).unsettled:
            return False
        fresh = self._fit(start, None)
        with self._updating:
            if not fresh.leads_to(self.learnt):
                return False
            self.learnt = self._extend(fresh, self.learnt)
            return True

    def rehearse(self) -> None:
        """Load what learning and recognition will need: the features, and the learner's compiled code."""
        glide = np.sin(np.linspace(0, 30, SAMPLE_RATE // 2) ** 2) * np.hanning(SAMPLE_RATE // 2)
        sounds = {"up": glide, "down": glide[::-1]}
        schema = Schema("rehearsal", {"way": tuple(sounds)}, {"go": {"way": "way"}})
        examples = []
        for key, (way, sound) in enumerate(2 * list(sounds.items())):
            speech = self._whisper.hear(np.pad(sound, 4000 + 100 * key).astype(np.float32))
            examples.append(
                Example(key, self.learner.features(speech, taught=True), Frame("go", {"way": way}))
            )
        self.learner.fit(schema, examples).recognize(examples[0].features)
        self._gather(self.learnt.members)

    def cache(self) -> None:
        """Store the model, so that the next start need not learn it."""
        learnt = self.learnt
        if learnt.model is not None and learnt.model is not self._cached:
            entry = CachedModel(learnt.schema, learnt.ids, learnt.settled, learnt.model.arrays())
            self._profile.cache.keep_model(self._key, entry)
            self._cached = learnt.model

    def _reach(self, goal: Learnt, hurry: bool) -> Learnt:
        # Models that heard a deleted recording go. An earlier one makes undoing a demonstration immediate.
        self._recent = [learnt for learnt in (*self._recent, self.learnt) if learnt.leads_to(goal)][-RECENT:]
        base = self._recent[-1] if self._recent else None
        # Another process may have done the work. One more demonstration is too little to go and look.
        if base is None or len(goal.members) > len(base.members) + 1:
            base = self._restore(goal, beyond=len(base.members) if base else 0) or base
        if base is None:
            return self._fit(goal, None)
        due = replace(goal, settled=base.settled).unsettled and base.ids != goal.ids
        worth_hurrying = hurry and len(goal.members) > FEW >= len(goal.members) - len(base.members)
        return self._extend(base, goal) if worth_hurrying or not due else self._fit(goal, None)

    def _restore(self, goal: Learnt, beyond: int) -> Learnt | None:
        cached = self._profile.cache.model(self._key) if goal.members else None
        if cached is None or not _grows_into(cached.schema, goal.schema):
            return None
        ids = set(cached.members)
        if len(ids) <= beyond or not ids <= set(goal.ids):
            return None
        try:
            self._cached = self.learner.restore(goal.schema, cached.arrays)
        except LookupError, TypeError, ValueError:  # arrays that this learner did not write
            return None
        return Learnt(
            goal.schema, tuple(d for d in goal.members if d.id in ids), self._cached, cached.settled
        )

    def _extend(self, base: Learnt, goal: Learnt) -> Learnt:
        if base.model is not None and base.schema != goal.schema:
            # A new button or lamp need not cost a relearning of everything else.
            base = replace(
                base, schema=goal.schema, model=self.learner.restore(goal.schema, base.model.arrays())
            )
        return base if base.ids == goal.ids else self._fit(goal, base)

    def _fit(self, goal: Learnt, base: Learnt | None) -> Learnt:
        examples, model = self._gather(goal.members), None
        for batch in self._progress([examples] if examples else [], "Learning"):
            fitting = [
                replace(
                    example, candidates=tuple(c for c in example.candidates if goal.schema.fault(c) is None)
                )
                for example in batch
            ]
            model = self.learner.fit(goal.schema, fitting, base.model if base else None)
        return replace(goal, model=model, settled=base.settled if base else len(goal.members))

    def _gather(self, members: Sequence[Demonstration]) -> list[Example]:
        known, missing = dict(self._examples), []
        for member in members:
            if member.id in known:
                continue
            arrays = self._profile.cache.features(self._key, member.id)
            if arrays is None:
                missing.append(member)
            else:
                known[member.id] = Example(member.id, Features(**arrays), member.frame, member.candidates)
        fresh = {}
        for member in self._progress(missing, "Listening to demonstrations"):
            if self.abandoned:
                raise OwnwordsError("learning was stopped")
            if (speech := self._speech(member.id)) is not None:
                features = self.learner.features(speech, taught=True)
                known[member.id] = Example(member.id, features, member.frame, member.candidates)
                fresh[member.id] = vars(features)
            if fresh and (len(fresh) == FEATURES_PER_WRITE or member is missing[-1]):
                self._profile.cache.keep_features(self._key, fresh)
                fresh = {}
        self._examples |= known
        return [known[member.id] for member in members if member.id in known]

    def _speech(self, id: int) -> Speech | None:
        """None if the recording has just been deleted, or is damaged: the others are still worth learning."""
        if speech := self._offered.pop(id, None):
            return speech
        try:
            recording = self._profile.recording(id)
        except NoSuchDemonstration:
            return None
        try:
            return self._whisper.hear(read_audio(recording))
        except OwnwordsError:
            return None


def _calibrated(trial: Trial) -> Trial:
    belief = probability(fitted("personal").log_odds(trial.evidence)) if trial.evidence else 1
    return replace(trial, confidence=trial.confidence * belief, evidence={})


def _grows_into(old: Schema, new: Schema) -> bool:
    """Whether `new` only adds frames, types and values."""
    return all(new.frames.get(frame) == slots for frame, slots in old.frames.items()) and all(
        set(values) <= set(new.types.get(kind, ())) for kind, values in old.types.items()
    )
