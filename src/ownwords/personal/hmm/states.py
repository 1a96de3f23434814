"""From a word's takes to the sound of each of its states."""

import numpy as np
from numba import njit

from ownwords.personal.hmm.space import Floats

BLUR = 1.5
"""A step counts towards the states this near to it, so that a skipped state still has a sound."""
NOISE = 0.5
"""A mean of n takes matches a new take less well than the word's true sound would, by about
sqrt(1 + NOISE / n). Making that up stops well-practised words from crowding out new ones."""
PRACTISED = 12
"""A word with this many takes needs no help from others."""


@njit(cache=True, nogil=True, fastmath=True)
def gather(steps: Floats, progress: Floats, states: int, weight: float) -> Floats:
    """Share one take's `steps` among `states` by their `progress` through the word: (states, dimensions)."""
    sums = np.zeros((states, steps.shape[1]), np.float32)
    for t in range(len(steps)):
        for state in range(states):
            nearness = np.float32(weight * (BLUR - abs(state + 0.5 - progress[t] * states)))
            if nearness > 0:
                for d in range(steps.shape[1]):
                    sums[state, d] += nearness * steps[t, d]
    return sums


def state_means(sums: Floats, lent: Floats, takes: int) -> Floats:
    """The vectors whose products with a step score the states (states, dimensions)."""
    own = sums / np.sqrt(np.vecdot(sums, sums) + 1e-4)[:, None]
    if takes >= PRACTISED:
        return np.asarray(own * (1 + NOISE / takes) ** 0.5)
    both = takes * own + lent
    support = takes + np.sqrt(np.vecdot(lent, lent))
    return np.asarray(both * np.sqrt((1 + NOISE / support) / (np.vecdot(both, both) + 1e-4))[:, None])
