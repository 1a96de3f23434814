"""What the NMF learner has learnt about one user, and recognition with it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import TypeAdapter
from scipy import ndimage, sparse

from ownwords.audio.mfcc import STEP
from ownwords.frames import Candidates, Frame, Hearing, Word
from ownwords.personal.interface import Arrays, Features, Lexicon
from ownwords.personal.nmf.confidence import Calibration
from ownwords.personal.nmf.decoding import Path, decode
from ownwords.personal.nmf.hac import Floats, cooccurrences
from ownwords.personal.nmf.patterns import BIN, WHOLE, Patterns, SlotValue
from ownwords.personal.nmf.rules import Rule

WORD_EDGE = 0.25
"""A word extends from its activation's peak until that falls to this part of it."""
SMOOTHED_BINS = 5

_RECORDS = TypeAdapter(tuple[tuple[SlotValue, ...], tuple[Rule, ...], Calibration, Lexicon])


@dataclass(frozen=True)
class NmfModel:
    """`patterns` is None until there is a demonstration to learn from."""

    codebook: Floats
    patterns: Patterns | None = None
    rules: tuple[Rule, ...] = ()
    calibration: Calibration = Calibration()  # noqa: RUF009 (frozen)
    learnt: Lexicon = Lexicon()  # noqa: RUF009 (frozen)

    def recognize(self, features: Features, candidates: Candidates | None = None) -> Hearing:
        if self.patterns is None or not len(features.values):
            return Hearing()
        heard = self.patterns.activations(cooccurrences(features.values, self.codebook))
        paths = list(decode(heard.curves, self.patterns, self.rules))
        if not (readings := self.calibration.rank(paths, heard.familiarity, candidates)):
            return Hearing()
        frame = readings[0].frame
        words = place_words(frame, paths, heard.curves, self.patterns, features)
        said = tuple(word.slot for word in words if word.slot)
        longer = (r.slots for r in self.rules if r.frame == frame.name and len(r.slots) > len(said))
        return Hearing(readings, words, finished=all(slots[: len(said)] != said for slots in longer))

    def lexicon(self) -> Lexicon:
        return self.learnt

    def arrays(self) -> Arrays:
        if (patterns := self.patterns) is None:
            return {"codebook": self.codebook}
        records = _RECORDS.dump_json((patterns.labels, self.rules, self.calibration, self.learnt))
        return {
            "codebook": self.codebook,
            "w0": patterns.w0,
            "w1_values": patterns.w1.data,
            "w1_columns": patterns.w1.indices,
            "w1_starts": patterns.w1.indptr,
            "heard": patterns.heard,
            "records": np.frombuffer(records, np.uint8),
        }

    @staticmethod
    def from_arrays(arrays: Arrays) -> NmfModel:
        if "records" not in arrays:
            return NmfModel(arrays["codebook"])
        labels, rules, calibration, lexicon = _RECORDS.validate_json(arrays["records"].tobytes())
        w0, heard = arrays["w0"], arrays["heard"]
        entries = arrays["w1_values"], arrays["w1_columns"], arrays["w1_starts"]
        patterns = Patterns(labels, w0, sparse.csr_array(entries, (len(heard), w0.shape[1])), heard)
        return NmfModel(arrays["codebook"], patterns, rules, calibration, lexicon)


def place_words(
    frame: Frame, paths: Sequence[Path], curves: Floats, patterns: Patterns, features: Features
) -> tuple[Word, ...]:
    """Where each of the frame's values is said, along the path that suits the frame best."""
    scored = [(path.score(frame.slots), path) for path in paths if path.frame == frame.name]
    if not (suited := [(score, path) for score, path in scored if score is not None]):
        return ()
    # A reading with no more slots than some path is that path's own; a whole action may suit any of them.
    exact = [pair for pair in suited if len(pair[1].turns) == len(frame.slots)]
    words = []
    for turn in max(exact or suited, key=lambda pair: pair[0])[1].turns:
        value = frame.slots.get(turn.slot, WHOLE)
        first, stop = turn.first, turn.stop
        if (column := patterns.column(SlotValue(frame.name, turn.slot, value))) is not None:
            curve = ndimage.uniform_filter1d(curves[first:stop, column], SMOOTHED_BINS, mode="constant")
            runs, _ = ndimage.label(curve >= WORD_EDGE * curve.max())
            inside = first + np.flatnonzero(runs == runs[curve.argmax()])
            first, stop = inside[0], inside[-1] + 1
        start, end = features.times.take([BIN * first, BIN * stop - 1], mode="clip").tolist()
        words.append(Word(start, end + STEP, turn.slot or None, value if turn.slot else None))
    return tuple(words)
