"""The ALADIN paper's learner, from demonstrations to a calibrated model."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ownwords.audio import mfcc, trim
from ownwords.frames import Candidates, Frame, Hearing, OwnwordsError, Schema, Word
from ownwords.personal.interface import (
    Arrays,
    Example,
    Features,
    LearntWord,
    Lexicon,
    Model,
    Phrasing,
    Take,
    Trial,
)
from ownwords.personal.nmf.confidence import Calibration, calibrate
from ownwords.personal.nmf.decoding import Path, decode
from ownwords.personal.nmf.hac import LAGS, Floats, Pairs, cooccurrences, learn_codebook
from ownwords.personal.nmf.induction import Observation, induce_rules
from ownwords.personal.nmf.model import NmfModel, place_words
from ownwords.personal.nmf.patterns import Activations, Patterns, Problem, labels_of
from ownwords.personal.nmf.rules import parse_rules, rules_for
from ownwords.whisper import Speech

VERSION = 2
"""Raise this when features or models change, so that cached ones are remade."""
MAX_RESTARTS = 100
FOLDS = 4
SEED = 0


@dataclass(frozen=True)
class HeldOut:
    """A demonstration as heard by `patterns` learnt without it. `backwards` is its familiarity reversed."""

    example: Example
    patterns: Patterns
    heard: Activations
    backwards: float

    @property
    def known(self) -> bool:
        """Whether any of its words were in the other demonstrations."""
        return any(self.patterns.column(label) is not None for label in labels_of(self.example.frame))


class NmfLearner:
    """`rules` is the text of a rules file. Frames that it does not mention get induced rules."""

    def __init__(self, rules: str | None = None, restarts: int = 1) -> None:
        if not 1 <= restarts <= MAX_RESTARTS:
            raise OwnwordsError(f"restarts must be between 1 and {MAX_RESTARTS}, not {restarts}")
        self._rules = () if rules is None else parse_rules(rules)
        self._restarts = restarts

    @property
    def cache_key(self) -> str:
        return f"nmf.{VERSION}.{self._restarts}.{hashlib.sha256(repr(self._rules).encode()).hexdigest()[:12]}"

    def features(self, speech: Speech, taught: bool = False) -> Features:
        """Cepstra are normalised over the whole clip, so it must always bring the same margin of silence."""
        kept = trim.widen(speech.trimmed.sounding, trim.MARGIN_STEPS)
        values = mfcc.mfcc(speech.trimmed.samples.reshape(-1, trim.STEP)[kept].ravel())
        within = np.arange(trim.STEP // mfcc.HOP, dtype=np.float32) * mfcc.STEP
        return Features(values, (speech.times[kept, None] + within).ravel()[: len(values)])

    def recognize(
        self, model: Model, speech: Speech, features: Features, candidates: Candidates | None = None
    ) -> Hearing:
        return model.recognize(features, candidates)

    def fit(self, schema: Schema, examples: Sequence[Example], previous: Model | None = None) -> NmfModel:
        """Always learns afresh, as the paper does."""
        examples = [example for example in examples if len(example.features.values) > max(LAGS)]
        if not examples:
            return NmfModel(np.zeros((0, mfcc.DIMENSIONS), np.float32))
        written = rules_for(schema, self._rules)
        rng = np.random.default_rng(SEED)
        codebook = learn_codebook([example.features.values for example in examples], rng)
        clips = [cooccurrences(example.features.values, codebook) for example in examples]
        held_out = sorted(_hold_out(examples, clips, codebook, rng), key=lambda held: held.example.key)
        patterns = Problem.of(clips, [example.frame for example in examples]).solve(rng, self._restarts)

        covered = {rule.frame for rule in written}
        evidence = [Observation.of(held.example.frame, held.heard.curves, held.patterns) for held in held_out]
        evidence = evidence or [Observation(example.frame, {}, {}) for example in examples]
        rules = (*written, *induce_rules([e for e in evidence if e.action.name not in covered]))

        tried = [
            (held, list(decode(held.heard.curves, held.patterns, rules))) for held in held_out if held.known
        ]
        calibration = calibrate(
            [(paths, held.example.frame) for held, paths in tried],
            [held.heard.familiarity for held, _ in tried],
            [held.backwards if held.known else held.heard.familiarity for held in held_out],
        )
        words = {}
        for example, clip in zip(examples, clips, strict=True):
            curves = patterns.activations(clip).curves
            paths = list(decode(curves, patterns, [r for r in rules if r.frame == example.frame.name]))
            words[example.key] = place_words(example.frame, paths, curves, patterns, example.features)
        trials = tuple(_trial(held, paths, calibration, words[held.example.key]) for held, paths in tried)
        return NmfModel(codebook, patterns, rules, calibration, _lexicon(schema, examples, words, trials))

    def restore(self, schema: Schema, arrays: Arrays) -> NmfModel:
        return NmfModel.from_arrays(arrays)


def _hold_out(
    examples: Sequence[Example], clips: Sequence[Pairs], codebook: Floats, rng: np.random.Generator
) -> Iterator[HeldOut]:
    """Cross-validate, dealing each action's demonstrations to different folds.

    Played backwards, a demonstration has the user's voice and room but is no command, so it shows what
    to refuse.
    """
    dealt = sorted(range(len(examples)), key=lambda index: labels_of(examples[index].frame))
    backwards = np.repeat(np.array([1, -1, 1], np.float32), mfcc.CEPSTRA)  # Only the slopes change sign.
    for fold in range(min(FOLDS, len(examples)) if examples[1:] else 0):
        rest = sorted(set(dealt) - set(left_out := dealt[fold::FOLDS]))
        patterns = Problem.of([clips[i] for i in rest], [examples[i].frame for i in rest]).solve(rng)
        for index in left_out:
            reverse = cooccurrences(examples[index].features.values[::-1] * backwards, codebook)
            heard = patterns.activations(clips[index])
            yield HeldOut(examples[index], patterns, heard, patterns.activations(reverse).familiarity)


def _trial(held: HeldOut, paths: Sequence[Path], calibration: Calibration, words: Sequence[Word]) -> Trial:
    action = held.example.frame
    said = Frame(action.name, {word.slot: action.slots[word.slot] for word in words if word.slot})
    if not (readings := calibration.rank(paths, held.heard.familiarity)):
        return Trial(held.example.key, said, None, False, 0.0, None)
    rival = next((reading.frame for reading in readings if not reading.frame.fits(action)), None)
    best = readings[0]
    return Trial(held.example.key, said, best.frame, best.frame.fits(action), best.confidence, rival)


def _lexicon(
    schema: Schema, examples: Sequence[Example], words: dict[int, tuple[Word, ...]], trials: tuple[Trial, ...]
) -> Lexicon:
    takes: defaultdict[tuple[str | None, str | None, tuple[str, ...]], list[Take]] = defaultdict(list)
    orders: Counter[tuple[str, tuple[str, ...]]] = Counter()
    for example in examples:
        name, placed = example.frame.name, words[example.key]
        if placed:
            orders[name, tuple(word.slot for word in placed if word.slot)] += 1
        for word in placed:
            if word.slot is None:
                takes[name, None, ()].append(Take(example.key, word))
            else:
                meaning = None, schema.frames[name][word.slot], (example.frame.slots[word.slot],)
                takes[meaning].append(Take(example.key, word))
    return Lexicon(
        tuple(LearntWord(*meaning, tuple(found)) for meaning, found in takes.items()),
        tuple(Phrasing(*order, count) for order, count in orders.most_common()),
        trials,
    )
