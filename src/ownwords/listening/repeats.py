"""Where a run of sound would be cut if it were one word said several times over."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ownwords.audio.activity import ticks

MOST_REPEATS = 6
SHORTEST_WORD = ticks(0.25)
DIP_DB = 10.0
"""Between two words, the level falls at least this far below the quieter."""
ALIKE = 0.6
"""The least correlation between the loudness contours of two takes of a word."""
POINTS = 16
RANGE_DB = 30.0


def repeats(levels: NDArray[np.float32]) -> list[list[tuple[int, int]]]:
    """Each way to cut `levels` (ticks,) at dips into parts of like shape, the one with most parts first."""
    floored = np.maximum(levels - levels.max(), -RANGE_DB)
    counts = range(min(MOST_REPEATS, len(levels) // SHORTEST_WORD), 1, -1)
    return [parts for count in counts if (parts := _cut(floored, count))]


def _cut(levels: NDArray[np.float32], count: int) -> list[tuple[int, int]]:
    size = len(levels) / count
    around = (np.arange(round((n - 0.3) * size), round((n + 0.3) * size)) for n in range(1, count))
    cuts = [int(np.median(near[levels[near] == levels[near].min()])) for near in around]
    parts = list(pairwise([0, *cuts, len(levels)]))
    if levels[cuts].max() > min(levels[start:end].max() for start, end in parts) - DIP_DB:
        return []
    contours = []
    for start, end in parts:
        first, last = start + np.flatnonzero(levels[start:end] > levels[start:end].max() - DIP_DB)[[0, -1]]
        contours.append(
            np.interp(
                np.linspace(first - 2, last + 2, POINTS),
                np.arange(-2, len(levels) + 2),
                np.pad(levels, 2, constant_values=-RANGE_DB),
            )
        )
    return parts if np.corrcoef(contours).min() >= ALIKE else []
