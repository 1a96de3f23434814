"""Learning curves for a personal learner, with the speakers in parallel."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import joblib

from ownwords.assistant.choices import Choices
from ownwords.assistant.progress import Progress, quietly
from ownwords.decision.model import calibrated
from ownwords.evaluation.metrics import Outcome, score
from ownwords.evaluation.points import Point
from ownwords.evaluation.protocol import Speaker
from ownwords.evaluation.schemas import check_schema, infer_schema
from ownwords.evaluation.tagging import score_found_words
from ownwords.evaluation.truth import Truth
from ownwords.frames import DEFAULT_CAUTION, Candidates, Hearing, OwnwordsError, Schema
from ownwords.personal.interface import Example, Features, Learner, Model
from ownwords.whisper import Speech, Whisper

N_BEST = 5


@dataclass(frozen=True)
class Experiment:
    """What to learn with and how to score it.

    `oracle` learns from oracle action frames in place of action frames. With no `schema` each speaker's is
    inferred. `non_commands` are tried on every speaker. `tagger` also scores the tagger on the words found.
    """

    choices: Choices = Choices()  # noqa: RUF009 (frozen)
    schema: Schema | None = None
    oracle: bool = False
    non_commands: Sequence[Truth] = ()
    tagger: bool = False
    n_best: int = N_BEST
    caution: float = DEFAULT_CAUTION

    def run(
        self, speakers: Sequence[Speaker[Truth]], jobs: int = 1, progress: Progress = quietly
    ) -> list[Point]:
        schemas = [self._check(speaker) for speaker in speakers]
        for truth in self.non_commands:
            if truth.is_command:
                raise truth.place.error('a clip that is no command must have "frame": null')
        self.choices.make_learner()
        if self.choices.learner != "nmf":
            Whisper(self.choices.model).warm()  # so that the workers do not each download it
        shared = self._features(self.non_commands, {}, progress, "Listening to non-commands")
        work = list(zip(speakers, schemas, strict=True))
        if (jobs := min(jobs, len(speakers))) == 1:
            return [point for pair in work for point in self._curve(*pair, shared, progress)]
        threads = max(joblib.cpu_count() // jobs, 1)
        parallel = joblib.Parallel(jobs, return_as="generator_unordered", max_nbytes=None)
        finished = parallel(joblib.delayed(self._in_worker)(threads, *pair, shared) for pair in work)
        points = [point for _ in progress(speakers, "Speakers") for point in next(finished)]
        order = {speaker.name: position for position, speaker in enumerate(speakers)}
        return sorted(points, key=lambda point: order[str(point.speaker)])

    def _check(self, speaker: Speaker[Truth]) -> Schema:
        if self.oracle and all(t.notes.spoken is None and not t.notes.words for t in speaker.train):
            raise OwnwordsError(
                f'oracle frames need "spoken" or "words", which speaker {speaker.name!r} lacks'
            )
        truths = [*speaker.train, *speaker.test]
        return infer_schema(truths) if self.schema is None else check_schema(self.schema, truths)

    def _in_worker(
        self, threads: int, speaker: Speaker[Truth], schema: Schema, shared: Mapping[Path, Features]
    ) -> list[Point]:
        os.environ.setdefault("OWNWORDS_THREADS", str(threads))
        return self._curve(speaker, schema, shared, quietly)

    def _curve(
        self, speaker: Speaker[Truth], schema: Schema, shared: Mapping[Path, Features], progress: Progress
    ) -> list[Point]:
        shown = self._features(speaker.train, {}, progress, f"{speaker.name}: studying", taught=True)
        heard = self._features(speaker.test, shared, progress, f"{speaker.name}: listening")
        examples = [
            Example(key, shown[truth.entry.audio], frame, () if self.oracle else truth.entry.candidates or ())
            for key, truth in enumerate(speaker.train)
            if (frame := truth.oracle_action if self.oracle else truth.action)
        ]
        whisper, learner, points = Whisper(self.choices.model), self.choices.make_learner(), []
        tests = [(truth, whisper.hear(truth.samples())) for truth in (*speaker.test, *self.non_commands)]
        for size in progress(speaker.sizes, f"{speaker.name}: learning"):
            model = learner.fit(schema, examples[:size])
            outcomes = [_try(learner, model, t, speech, heard[t.entry.audio]) for t, speech in tests]
            scores = score(outcomes, self.n_best, self.caution)
            if self.tagger:
                scores |= score_found_words(schema, model.lexicon(), outcomes)
            points.append(Point(speaker.name, size, scores))
        return points

    def _features(
        self,
        truths: Sequence[Truth],
        known: Mapping[Path, Features],
        progress: Progress,
        description: str,
        taught: bool = False,
    ) -> dict[Path, Features]:
        """`known`, and each further clip's features, computed once however many slices use them."""
        whisper, learner, features = Whisper(self.choices.model), self.choices.make_learner(), dict(known)
        for truth in progress(truths, description):
            if truth.entry.audio not in features:
                features[truth.entry.audio] = learner.features(whisper.hear(truth.samples()), taught)
        return features


def _try(learner: Learner, model: Model, truth: Truth, speech: Speech, features: Features) -> Outcome:
    def hear(candidates: Candidates | None) -> Hearing:
        return calibrated(learner.recognize(model, speech, features, candidates), "personal")

    candidates = truth.entry.candidates
    return Outcome(truth, hear(None), None if candidates is None else hear(Candidates(candidates)))
