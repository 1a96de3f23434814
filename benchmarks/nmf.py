"""Our sparse KL factorisation beside scikit-learn's, on GRID's matrix from the same start.

Needs the `benchmark` extra.
"""

import warnings
from functools import partial

import numpy as np

from benchmarks.harness import Row, timed
from ownwords.audio import read_audio
from ownwords.personal.nmf import NmfLearner
from ownwords.personal.nmf.factorise import divergence, factorise
from ownwords.personal.nmf.hac import cooccurrences, learn_codebook
from ownwords.personal.nmf.patterns import ITERATIONS, Problem
from ownwords.whisper import Whisper


def scikit_learn(v, w, h, iterations):
    from sklearn.decomposition import non_negative_factorization

    with warnings.catch_warnings(action="ignore"):  # It warns of stopping at `max_iter`.
        options = {"init": "custom", "solver": "mu", "beta_loss": "kullback-leibler", "tol": 0}
        return non_negative_factorization(v, w.copy(), h.copy(), len(h), max_iter=iterations, **options)[:2]


def run(bench):
    entries, rng = bench.entries("grid", "train"), np.random.default_rng(0)
    learner, whisper = NmfLearner(), Whisper()
    clips = [learner.features(whisper.hear(read_audio(entry.audio))).values for entry in entries]
    codebook = learn_codebook(clips, rng)
    problem = Problem.of([cooccurrences(clip, codebook) for clip in clips], [e.frame for e in entries])
    start = problem.start(rng)

    def measure(solver):
        solve, results = partial(solver, problem.v, *start), []
        solve(1)  # Compiling and importing are not timed.
        return timed(lambda: results.append(solve(ITERATIONS))), divergence(problem.v, *results[0])

    (ours, our_divergence), (theirs, their_divergence) = measure(factorise), measure(scikit_learn)
    shape = "{} x {}".format(*problem.v.shape)
    yield Row(f"{ITERATIONS} iterations on {shape} with {len(start[1])} patterns", ours, "s")
    yield Row("the same in scikit-learn", theirs, "s")
    yield Row("times as fast as scikit-learn", theirs / ours, "x", at_least=2)
    yield Row(
        "our divergence as a part of theirs", 100 * our_divergence / their_divergence, "%", at_most=100.5
    )
