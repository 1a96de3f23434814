"""Learning curves for a personal learner, with the speakers in parallel."""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import joblib

from ownwords.assistant.choices import Choices
from ownwords.assistant.progress import Progress, quietly
from ownwords.assistant.recognition import KNOWN
from ownwords.decision import Context, Hypotheses, decide
from ownwords.decision.model import calibrated, whose_voice
from ownwords.evaluation.findings import Run
from ownwords.evaluation.metrics import ClipResult
from ownwords.evaluation.protocol import Speaker
from ownwords.evaluation.schemas import check_schema, infer_schema
from ownwords.evaluation.splits import Plan, never_taught, warnings
from ownwords.evaluation.tagging import score_found_words
from ownwords.evaluation.truth import Truth
from ownwords.frames import DEFAULT_CAUTION, Candidates, OwnwordsError, Schema
from ownwords.personal.interface import Example, Features, Learner, Model
from ownwords.whisper import Speech, Whisper

type _ByClip = Mapping[Hashable, Features]


@dataclass(frozen=True)
class Experiment:
    """What to learn with.

    `oracle` learns from oracle action frames in place of action frames. With no `schema` each speaker's is
    inferred. `non_commands` are tried on every speaker. `tagger` also scores the tagger on the words found.
    """

    choices: Choices = Choices()  # noqa: RUF009 (frozen)
    schema: Schema | None = None
    oracle: bool = False
    non_commands: Sequence[Truth] = ()
    tagger: bool = False
    caution: float = DEFAULT_CAUTION

    def run(
        self,
        plans: Sequence[Plan],
        jobs: int = 1,
        progress: Progress = quietly,
        warn: Callable[[str], None] = lambda _: None,
    ) -> list[Run]:
        """Whatever is wrong with the plans is refused, or passed to `warn`, before the work begins."""
        work = [(plan, self._check(plan.speaker)) for plan in plans]
        for truth in self.non_commands:
            if truth.is_command:
                raise truth.place.error('a clip that is no command must have "frame": null')
        self.choices.make_learner()
        for plan, schema in work:
            for warning in warnings(plan, schema):
                warn(warning)
        if self.choices.learner != "nmf":
            Whisper(self.choices.model).warm()  # so that the workers do not each download it
        shared = self._features(self.non_commands, {}, progress, "Listening to non-commands")
        if (jobs := min(jobs, len(plans))) == 1:
            return [run for pair in work for run in self._runs(*pair, shared, progress)]
        threads = max(joblib.cpu_count() // jobs, 1)
        parallel = joblib.Parallel(jobs, return_as="generator_unordered", max_nbytes=None)
        finished = parallel(joblib.delayed(self._in_worker)(threads, *pair, shared) for pair in work)
        runs = [run for _ in progress(plans, "Speakers") for run in next(finished)]
        order = {plan.speaker.name: position for position, plan in enumerate(plans)}
        return sorted(runs, key=lambda run: order[run.speaker])

    def _check(self, speaker: Speaker[Truth]) -> Schema:
        if self.oracle and all(t.notes.spoken is None and not t.notes.words for t in speaker.train):
            raise OwnwordsError(
                f'oracle frames need "spoken" or "words", which speaker {speaker.name!r} lacks'
            )
        truths = [*speaker.train, *speaker.test]
        return infer_schema(truths) if self.schema is None else check_schema(self.schema, truths)

    def _in_worker(self, threads: int, plan: Plan, schema: Schema, shared: _ByClip) -> list[Run]:
        os.environ.setdefault("OWNWORDS_THREADS", str(threads))
        return self._runs(plan, schema, shared, quietly)

    def _runs(self, plan: Plan, schema: Schema, shared: _ByClip, progress: Progress) -> list[Run]:
        name = plan.speaker.name
        taught = _distinct(truth for split in plan.splits for truth in split.teach)
        tested = _distinct(truth for split in plan.splits for truth in split.test)
        shown = self._features(taught, {}, progress, f"{name}: studying", taught=True)
        heard = self._features(tested, shared, progress, f"{name}: listening")
        whisper, learner, runs = Whisper(self.choices.model), self.choices.make_learner(), []
        speech = {truth.clip: whisper.hear(truth.samples()) for truth in (*tested, *self.non_commands)}
        for split in progress(plan.splits, f"{name}: learning"):
            examples = [
                Example(key, shown[truth.clip], frame, () if self.oracle else truth.entry.candidates or ())
                for key, truth in enumerate(split.teach)
                if (frame := truth.oracle_action if self.oracle else truth.action)
            ]
            model = learner.fit(schema, examples)
            split = replace(split, test=[*split.test, *self.non_commands])
            results = [
                self._try(learner, model, truth, speech[truth.clip], heard[truth.clip], taught=not lacking)
                for truth, lacking in zip(split.test, never_taught(split, schema), strict=True)
            ]
            scores = score_found_words(schema, model.lexicon(), results) if self.tagger else {}
            runs.append(Run(name, split.size, split.seed, results, scores, plan.speaker.notes))
        return runs

    def _try(
        self, learner: Learner, model: Model, truth: Truth, speech: Speech, features: Features, taught: bool
    ) -> ClipResult:
        """As `ownwords recognize` would, with a profile of the model's demonstrations."""

        def heard(candidates: Candidates | None) -> Hypotheses:
            if speech.silent:
                return Hypotheses()
            own = learner.recognize(model, speech, features, candidates)
            known = sum(reading.confidence for reading in calibrated(own, "personal").readings) > KNOWN
            return Hypotheses(own, voice=whose_voice(own, known))

        free = decide(found := heard(None), Context(), self.caution)
        if truth.entry.candidates is None:
            return ClipResult(truth, free, None, taught, found.voice)
        found = heard(candidates := Candidates(truth.entry.candidates))
        return ClipResult(truth, free, decide(found, Context(candidates), self.caution), taught, found.voice)

    def _features(
        self,
        truths: Sequence[Truth],
        known: _ByClip,
        progress: Progress,
        description: str,
        taught: bool = False,
    ) -> _ByClip:
        """`known`, and each further clip's features, computed once however many models use them."""
        whisper, learner, features = Whisper(self.choices.model), self.choices.make_learner(), dict(known)
        for truth in progress(truths, description):
            if truth.clip not in features:
                features[truth.clip] = learner.features(whisper.hear(truth.samples()), taught)
        return features


def _distinct(truths: Iterable[Truth]) -> list[Truth]:
    return list({truth.clip: truth for truth in truths}.values())
