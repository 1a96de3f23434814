"""The last of a stream's audio, in memory only, and the segments that are cut from it."""

from collections import deque
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from ownwords.audio.activity import Activity, ticks
from ownwords.frames import Samples
from ownwords.listening.bursts import Burst
from ownwords.listening.utterance import Segment, Shape

MARGIN = ticks(0.26)
"""Kept before a burst, for weak consonants."""
TAIL = ticks(0.5)
"""Kept after a burst, before a longer pause is silenced."""


class _Tick(NamedTuple):
    samples: Samples
    activity: Activity
    time: float


class Tape:
    """Positions are counts of ticks since the stream began."""

    def __init__(self) -> None:
        self._held: deque[_Tick] = deque()
        self._first = 0

    def __len__(self) -> int:
        return len(self._held)

    def add(self, samples: Samples, activity: Activity, time: float) -> None:
        self._held.append(_Tick(samples, activity, time))

    def drop_before(self, tick: int) -> None:
        while self._first < tick:
            self._held.popleft()
            self._first += 1

    def segment(self, bursts: Sequence[Burst], earliest: int, latest: int) -> Segment:
        """The bursts with their margins, as far as those limits allow.

        Long pauses keep their length but lose their sound, which is the room's and not the user's.
        """
        start, end = max(bursts[0].start, self._first), bursts[-1].end
        first = max(start - MARGIN, earliest, self._first)
        held = list(islice(self._held, first - self._first, latest - self._first))
        samples = np.stack([tick.samples for tick in held])
        activity = [tick.activity for tick in held]
        for before, after in pairwise(bursts):
            for tick in range(max(before.end, first), after.start):
                activity[tick - first] = Activity()
            samples[max(0, before.end + TAIL - first) : max(0, after.start - MARGIN - first)] = 0
        shape = Shape.of(activity[start - first : end - first])
        return Segment(samples.ravel(), shape, held[start - first].time, held[end - 1 - first].time)
