"""Non-negative factorisation of a sparse matrix, V ≈ W H, by Lee and Seung's updates for KL divergence.

The updates need W H only where V is not zero, so the dense product is never formed. H is held transposed,
which makes every inner loop a run over the patterns in contiguous memory.
"""

import numba
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ownwords.personal.nmf.hac import Floats

FLOOR = np.float32(1e-15)
"""Unused weights shrink without end. This keeps a product of two clear of slow subnormal numbers."""


def factorise(v: sparse.csr_array, w: Floats, h: Floats, iterations: int) -> tuple[Floats, Floats]:
    """Improve `w` (rows, patterns) and `h` (patterns, columns), updating W and then H in each iteration."""
    w, ht = np.array(w, np.float32, order="C"), np.array(h.T, np.float32, order="C")
    entries = v.indptr.astype(np.int64), v.indices.astype(np.int64), v.data.astype(np.float32)
    for _ in range(iterations):
        _update(*entries, w, ht)
    return w, ht.T


def explain(counts: Floats, w: Floats, iterations: int) -> Floats:
    """The h for which W h is nearest to one column of V, with W fixed.

    W's columns each sum to 1; `w` holds only its rows where the column has `counts` above zero.
    """
    h = np.ones(w.shape[1], np.float32)
    for _ in range(iterations):
        h = np.maximum(h * ((counts / (w @ h)) @ w), FLOOR)
    return h


def divergence(v: sparse.csr_array, w: Floats, h: Floats) -> float:
    """The generalised Kullback-Leibler divergence, the sum of V log(V / WH) - V + WH."""
    v = v.tocsc()
    rows = np.split(v.indices, v.indptr[1:-1])
    model = np.concatenate([w[filled] @ h[:, column] for column, filled in enumerate(rows)])
    return float(v.data @ np.log(v.data / model, dtype=float) - v.sum() + w.sum(0, float) @ h.sum(1, float))


@numba.njit(cache=True, fastmath=True, nogil=True, error_model="numpy")
def _update(
    starts: NDArray[np.int64], columns: NDArray[np.int64], values: Floats, w: Floats, ht: Floats
) -> None:
    """W *= (V / WH) H' / 1 H', then H *= W' (V / WH) / W' 1, both in one pass over the rows of V."""
    patterns = w.shape[1]
    per_h = np.float32(1) / ht.sum(axis=0)
    w_total = np.zeros(patterns, np.float64)
    w_gain = np.empty(patterns, np.float32)
    h_gain = np.zeros_like(ht)
    for row in range(len(w)):
        w_gain[:] = 0
        for entry in range(starts[row], starts[row + 1]):
            column = columns[entry]
            ratio = values[entry] / _product(w, row, ht, column)
            for r in range(patterns):
                w_gain[r] += ratio * ht[column, r]
        for r in range(patterns):
            w[row, r] = max(w[row, r] * w_gain[r] * per_h[r], FLOOR)
            w_total[r] += w[row, r]
        for entry in range(starts[row], starts[row + 1]):
            column = columns[entry]
            ratio = values[entry] / _product(w, row, ht, column)
            for r in range(patterns):
                h_gain[column, r] += ratio * w[row, r]
    for column in range(len(ht)):
        for r in range(patterns):
            ht[column, r] = max(ht[column, r] * h_gain[column, r] / w_total[r], FLOOR)


@numba.njit(cache=True, fastmath=True, inline="always")
def _product(w: Floats, row: int, ht: Floats, column: int) -> np.float32:
    total = np.float32(0)
    for r in range(w.shape[1]):
        total += w[row, r] * ht[column, r]
    return total
