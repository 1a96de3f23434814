"""Find the stretches of a stream that stand above the sound around them.

A burst needs no silence on either side. It is whatever lies within some depth of its own peak, and the busier
the room, the shallower that depth. All positions are counts of ticks since the stream began.
"""

from dataclasses import dataclass
from heapq import nlargest

import numpy as np
from numpy.typing import NDArray

from ownwords.audio.activity import TICK_SECONDS, Activity, ticks
from ownwords.audio.trim import widen
from ownwords.decision.hypotheses import CLEAR_DB, Surroundings

HOLD = ticks(0.22)
"""A pause longer than the closure of any consonant ends a burst."""
LONGEST = ticks(60)
"""The most audio that is held, and so the longest command."""
SUSTAINED = 3
"""A burst's peak is the level that this many of its ticks reach, so that a knock does not set it."""
SHALLOWEST_DB, DEEPEST_DB = 8.0, 20.0
"""Every syllable of a word comes within the first of its peak. Below the second lie only echo and breath."""
DEPTH_SHARE = 0.6
"""Between those limits, a burst reaches this share of the way down to the room's own sound."""
ONSET_DB = 4.0
"""A new burst must rise by this much, which a dying echo does not."""
ROOM, TALK_MEMORY = ticks(10), ticks(20)
WORD, SENTENCE = ticks(0.4), ticks(2.5)
FADING_DB = 20 * TICK_SECONDS
"""A neighbouring sound counts this much less for each tick between it and a command."""
SILENCE_DB = -120.0


@dataclass(frozen=True)
class Burst:
    """Ticks `start` to `end` - 1. What is below `threshold` is background to it. Levels are in dB."""

    start: int
    end: int
    peak: float
    threshold: float
    voiced: bool

    @property
    def length(self) -> int:
        return self.end - self.start


class Bursts:
    """Follows one stream's activity, and remembers its levels but not its sound."""

    def __init__(self) -> None:
        self.now = 0
        self._past = np.zeros(
            LONGEST + TALK_MEMORY, [("db", "f4"), ("sound", "?"), ("voice", "?"), ("spent", "?")]
        )
        self._opened: int | None = None
        self._loudest: list[tuple[float, int]] = []
        self._threshold = self._lowest = SILENCE_DB

    @property
    def open(self) -> Burst | None:
        """The burst that is under way, as it is so far."""
        if self._opened is None:
            return None
        first = max(self._opened, self.now - LONGEST)
        past = self._between(first, self.now)
        inside = first + np.flatnonzero(past["sound"] & (past["db"] >= self._threshold))
        if not len(inside):
            return None
        start = int(inside[np.flatnonzero(np.diff(inside, prepend=-LONGEST) > HOLD)[-1]])
        end = int(inside[-1]) + 1
        voiced = self._between(start, self.now)["voice"].sum() >= 2
        return Burst(start, end, self._loudest[-1][0], self._threshold, bool(voiced))

    @property
    def opened(self) -> int | None:
        """Where the sound began of which the open burst is part."""
        return self._opened

    def push(self, activity: Activity) -> Burst | None:
        """Take a tick, and give the burst that has been over for HOLD ticks, if one has."""
        self._past[self.now % len(self._past)] = activity.decibels, activity.sound, activity.voice, False
        self.now += 1
        self._lowest = min(self._lowest, activity.decibels)
        if self._opened is None:
            if not activity.sound or activity.decibels < self._lowest + ONSET_DB:
                return None
            self._opened, self._loudest = self.now - 1, []
        before = self._loudest
        if activity.sound:
            self._loudest = nlargest(SUSTAINED, [*before, (activity.decibels, self.now)])
        if self._loudest != before or (self.now - self._opened) % HOLD == 0:
            self._threshold = self._threshold_under(self._loudest[-1][0])
        last = self._between(max(self._opened, self.now - HOLD), self.now)
        if (last["sound"] & (last["db"] >= self._threshold)).any():
            return None
        return self.close()

    def close(self) -> Burst | None:
        """End the open burst now."""
        burst, self._opened, self._lowest = self.open, None, np.inf
        return burst

    def spend(self, start: int, end: int) -> None:
        """Sound that was meant for us, with its echo, is no evidence against the next command."""
        self._past["spent"][np.arange(start, min(end + HOLD, self.now)) % len(self._past)] = True

    def sounded(self, start: int) -> bool:
        return bool(self._between(start, self.now)["sound"].any())

    def levels(self, start: int, end: int) -> NDArray[np.float32]:
        return np.asarray(self._between(start, end)["db"])

    def surroundings(self, span: Burst, until: int) -> Surroundings:
        """How a span stands out from what came before it, and from what has followed up to `until`."""
        past = self._between(span.start - SENTENCE - ROOM, span.start - SENTENCE)
        room = np.where(past["spent"], SILENCE_DB, past["db"])
        earlier = self._between(span.start - TALK_MEMORY, span.start)
        talk = earlier["voice"] & ~earlier["spent"]
        if talk.any():
            talk &= widen(earlier["db"] > span.peak - SHALLOWEST_DB, HOLD // 2)

        def apart(nearest_first: NDArray[np.void]) -> float:
            """Only a voice can make a sentence with a voice."""
            counts = ~nearest_first["spent"] & (nearest_first["voice"] | (not span.voiced))
            faded = np.where(counts, nearest_first["db"], SILENCE_DB) - FADING_DB * np.arange(len(counts))
            return float(np.clip(span.peak - faded[HOLD // 2 :].max(initial=SILENCE_DB), 0, CLEAR_DB))

        return Surroundings(
            float(np.clip(span.peak - np.percentile(room, 90), 0, CLEAR_DB)) if len(room) else CLEAR_DB,
            apart(self._between(span.start - SENTENCE, span.start)[::-1]),
            apart(self._between(span.end, until)),
            float(talk.sum()) * TICK_SECONDS,
        )

    def _threshold_under(self, peak: float) -> float:
        """The room's sound is what lies away from everything about as loud as this burst."""
        levels = self.levels(self.now - ROOM, self.now)
        room = levels[~widen(levels > peak - SHALLOWEST_DB, WORD)]
        gap = peak - np.sort(room)[len(room) * 4 // 5] if len(room) > HOLD else np.inf
        return peak - min(max(DEPTH_SHARE * gap, SHALLOWEST_DB), DEEPEST_DB)

    def _between(self, start: int, end: int) -> NDArray[np.void]:
        return self._past.take(
            np.arange(max(start, 0, self.now - len(self._past)), min(end, self.now)), mode="wrap"
        )
