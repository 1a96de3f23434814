"""The dynamic programs: Viterbi search through words and gaps, and alignment of one word."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ownwords.personal.hmm.space import Floats

NEVER = -1e30
SKIP = 0.12
STAY = 0.02
"""What skipping a state and lingering in one cost, in cosines: slow speech is commoner than hurried."""


@njit(cache=True, nogil=True)
def best_path(
    scores: Floats, gaps: Floats, entries: NDArray[np.int32], bonuses: Floats, transitions: Floats
) -> tuple[float, NDArray[np.int32]]:
    """The best way to hear a clip as words with gaps around them, each slot at most once.

    `scores` (steps, states) and `gaps` (steps,) say how well a state, or no word, explains a step.
    `entries` (n, 3) lists the words on offer as (slot from 1, first state, number of states), and each
    costs its `bonuses` (n,). `transitions` (slots + 1, slots + 1) scores one slot after another, with 0
    for both ends. Returns the score above that of gaps alone,
    and (entry, first step, last step + 1) for each word.

    Each slot keeps only its best history at each step, so the work is linear in the entries and quadratic
    in the slots, never exponential.
    """
    steps, nodes = len(gaps), len(transitions)
    offsets = np.zeros(len(entries) + 1, np.int64)
    offsets[1:] = np.cumsum(entries[:, 2])
    inside = np.full(offsets[-1], NEVER, np.float32)
    began = np.zeros(offsets[-1], np.int32)
    # A history is the step and slot of its last word, as step * nodes + slot; 0 is the empty history.
    resting = np.full(nodes, NEVER, np.float32)
    resting[0] = 0
    history = np.zeros(nodes, np.int64)
    entered_from = np.zeros((steps, nodes), np.int64)
    used = np.zeros(steps * nodes + 1, np.int64)
    ended = np.zeros((steps * nodes + 1, 2), np.int32)
    entering = np.empty(nodes, np.float32)
    for t in range(steps):
        for node in range(1, nodes):
            entering[node] = NEVER
            for before in range(nodes):
                score = resting[before] + transitions[before, node]
                if score > entering[node] and not used[history[before]] >> (node & 63) & 1:
                    entering[node] = score
                    entered_from[t, node] = history[before]
        resting += gaps[t]
        for e in range(len(entries)):
            if bonuses[e] <= NEVER:
                continue
            node, first, count = entries[e]
            at = offsets[e]
            for s in range(count - 1, -1, -1):
                best, start = inside[at + s] - STAY, began[at + s]
                if s == 0:
                    if entering[node] + bonuses[e] > best:
                        best, start = entering[node] + bonuses[e], t
                elif inside[at + s - 1] > best:
                    best, start = inside[at + s - 1], began[at + s - 1]
                if s > 1 and inside[at + s - 2] - SKIP > best:
                    best, start = inside[at + s - 2] - SKIP, began[at + s - 2]
                inside[at + s], began[at + s] = best + scores[t, first + s], start
            if inside[at + count - 1] > resting[node]:
                start = began[at + count - 1]
                resting[node], history[node] = inside[at + count - 1], t * nodes + node
                used[history[node]] = used[entered_from[start, node]] | 1 << (node & 63)
                ended[history[node], 0], ended[history[node], 1] = e, start
    totals = resting + transitions[:, 0]
    last = history[totals.argmax()]
    words = np.empty((nodes, 3), np.int32)
    found = 0
    while last > 0:
        words[found, :2] = ended[last]
        words[found, 2] = last // nodes + 1
        last = entered_from[ended[last, 1], last % nodes]
        found += 1
    return float(totals.max() - gaps.sum()), words[:found][::-1].copy()


@njit(cache=True, nogil=True)
def align(scores: Floats) -> tuple[float, NDArray[np.int32], Floats]:
    """Pass through one word's states, `scores` (steps, states): the total, each step's state and score."""
    steps, count = scores.shape
    total = np.full((steps, count), NEVER, np.float32)
    moves = np.zeros((steps, count), np.int32)
    total[0, 0] = scores[0, 0]
    for t in range(1, steps):
        for s in range(count):
            best = total[t - 1, s] - STAY
            if s > 0 and total[t - 1, s - 1] > best:
                best, moves[t, s] = total[t - 1, s - 1], 1
            if s > 1 and total[t - 1, s - 2] - SKIP > best:
                best, moves[t, s] = total[t - 1, s - 2] - SKIP, 2
            total[t, s] = best + scores[t, s]
    states = np.empty(steps, np.int32)
    along = np.empty(steps, np.float32)
    state = count - 1
    for t in range(steps - 1, -1, -1):
        states[t], along[t] = state, scores[t, state]
        state -= moves[t, state]
    return float(total[-1, -1]), states, along


@njit(cache=True, nogil=True)
def likeness(cosines: Floats, bounds: NDArray[np.int64]) -> Floats:
    """The mean cosine between each two stretches of speech, once warped in time to match.

    `cosines` compares all their steps; stretch i is `bounds[i]` to `bounds[i + 1]`.
    """
    count = len(bounds) - 1
    alike = np.ones((count, count), np.float32)
    for a in range(count):
        for b in range(a):
            block = cosines[bounds[a] : bounds[a + 1], bounds[b] : bounds[b + 1]]
            rows, columns = block.shape
            total = np.full((rows + 1, columns + 1), NEVER, np.float32)
            total[0, 0] = 0
            for i in range(rows):
                for j in range(columns):
                    aside = max(total[i, j + 1], total[i + 1, j]) - STAY
                    total[i + 1, j + 1] = max(total[i, j] + block[i, j], aside) + block[i, j]
            alike[a, b] = alike[b, a] = total[rows, columns] / (rows + columns)
    return alike


@njit(cache=True, nogil=True, fastmath=True)
def block_maxima(rows: Floats, bounds: NDArray[np.int64]) -> Floats:
    """Each column's maximum in each block of rows. `np.maximum.reduceat` is ten times slower."""
    maxima = np.full((len(bounds) - 1, rows.shape[1]), NEVER, np.float32)
    for block in range(len(maxima)):
        for row in range(bounds[block], bounds[block + 1]):
            for column in range(rows.shape[1]):
                maxima[block, column] = max(maxima[block, column], rows[row, column])
    return maxima
