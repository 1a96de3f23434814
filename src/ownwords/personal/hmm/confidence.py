"""Is this a command at all? Judged against how the user's own demonstrations match one another."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ownwords.personal.hmm.parser import NEW, Lattice, Parse, Parser


SHARPNESS = 6.0


class Match(NamedTuple):
    mean: float
    word: float
    worst: float
    deficit: float
    worstdef: float
    stray: float
    cover: float
    takes: float


def measure(parser: Parser, lattice: Lattice, parse: Parse) -> Match:
    hits = [hit for hit in parse.hits if hit.word != NEW]
    if not hits:
        return Match(0, 0, 0, 1, 1, 1, 0, 1)
    w = lattice.loudness + 0.05
    passes = [parser.pass_through(lattice, hit)[1] for hit in hits]
    inside = np.concatenate([np.arange(h.start, h.end) for h in hits])
    sc = np.concatenate(passes)
    out = np.ones(len(w), bool)
    for h in parse.hits:
        out[h.start : h.end] = False
    k = np.ones(min(4, len(sc)))
    d = lattice.known[inside] - sc
    return Match(
        float(np.average(sc, weights=w[inside])),
        min(float(np.average(p, weights=w[h.start : h.end])) for p, h in zip(passes, hits)),
        float((np.convolve(sc, k, "valid") / len(k)).min()),
        float(np.average(d, weights=w[inside])),
        float((np.convolve(d, k, "valid") / len(k)).max()),
        float((np.maximum(0, parser.level * 0.8 - np.maximum(lattice.fillers, lattice.known)) * lattice.loudness)[out].sum()),
        float(w[inside].sum() / w.sum()),
        min(parser.vocabulary.words[h.word].takes for h in hits),
    )


@dataclass(frozen=True)
class Calibration:
    usual: float = 0.6

    @staticmethod
    def of(genuine: Sequence[Match], impostors: Sequence[Match]) -> "Calibration":
        return Calibration(float(np.median([m.mean for m in genuine] + [0.6] * 2)))

    def belief(self, match: Match) -> float:
        x = (match.mean / self.usual - 0.65) * 25 - 2 * match.stray
        return float(1 / (1 + np.exp(-x)))
