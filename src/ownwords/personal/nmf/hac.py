"""Histograms of acoustic co-occurrence: a command as the counts of which sound follows which."""

import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.cluster import vq

type Floats = NDArray[np.float32]
type Pairs = NDArray[np.int64]
"""A clip's co-occurrences, (steps, lags): each a number below HAC_SIZE, or NO_PAIR off the clip's ends."""

CODEWORDS = 200
CODEBOOK_STEPS = 50_000
KMEANS_ROUNDS = 20
LAGS = (2, 5, 9)
HAC_SIZE = len(LAGS) * CODEWORDS**2
NO_PAIR = -1


def learn_codebook(clips: Sequence[Floats], rng: np.random.Generator) -> Floats:
    """Cluster a random sample of the speaker's steps into (codewords, dimensions)."""
    steps = np.concatenate(clips)
    steps = steps[rng.permutation(len(steps))[:CODEBOOK_STEPS]]
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # An unused codeword does no harm.
        codebook, _ = vq.kmeans2(steps, steps[:CODEWORDS], KMEANS_ROUNDS, minit="matrix")
    return np.asarray(codebook, np.float32)


def cooccurrences(clip: Floats, codebook: Floats) -> Pairs:
    """Number each pair of codewords that lie a lag apart, and place it at the step halfway between them."""
    pairs = np.full((len(clip), len(LAGS)), NO_PAIR, np.int64)
    if len(clip):
        codes = vq.vq(clip, codebook)[0].astype(np.int64)
        for index, lag in enumerate(LAGS):
            numbers = (index * CODEWORDS + codes[:-lag]) * CODEWORDS + codes[lag:]
            pairs[lag // 2 : lag // 2 + len(numbers), index] = numbers
    return pairs


def histograms(clips: Sequence[Pairs]) -> sparse.csr_array:
    """The paper's V1, (HAC_SIZE, clips). A clip of 3 s fills under 1% of its column."""
    rows = [pairs[pairs != NO_PAIR] for pairs in clips]
    columns = np.repeat(np.arange(len(clips)), [len(numbers) for numbers in rows])
    counts = np.ones(len(columns), np.float32)
    return sparse.csr_array((counts, (np.concatenate(rows), columns)), shape=(HAC_SIZE, len(clips)))
