"""Find where commands start and end in a stream.

Loudness only proposes: each pause is a possible end, and each burst of sound a possible start. The recogniser
is tried during the pause, and what it makes of the words so far sets how long the pause must last.

Bursts are followed twice. The *sound* track has everything that stands out, so it serves speech that is not
word-like. The *voice* track has typical speech only, so it finds a pause while the dishes clatter on.
All positions are counts of ticks since the stream began.
"""

from collections import deque
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from ownwords.audio.activity import TICK_SECONDS, Activity, ticks
from ownwords.frames import Samples, Seconds
from ownwords.listening.judging import Judge
from ownwords.listening.utterance import CLICK, Segment, Shape, Utterance

PROBE = ticks(0.25)
"""A pause longer than the closure of any consonant. The recogniser starts on what has been said."""
SEARCH = ticks(0.8)
"""A pause that running talk seldom makes. If all of the sound is no command, its last parts are tried."""
MARGIN = ticks(0.3)
"""Kept on each side of the sound, for weak consonants."""
MOST_STARTS = 3
LONG_TALK: Seconds = 5.0
"""This much sound that has meant nothing so far is unlikely to be rescued by its next word."""
TALK_MEMORY = ticks(20)
LONGEST = ticks(60)
"""The most audio that is held, and so the longest command."""
STRAY_NOISES = 2
"""With more voiceless bursts than this around a voice, they are the room's and not the user's."""


class Burst(NamedTuple):
    start: int
    end: int

    @property
    def length(self) -> int:
        return self.end - self.start


class _Tick(NamedTuple):
    samples: Samples
    activity: Activity
    time: float


class _Attempt(NamedTuple):
    span: Burst
    heard: Utterance


@dataclass
class _Track:
    """Bursts that have not been dealt with, and the best that could be made of them in the present pause."""

    bursts: list[Burst] = field(default_factory=list)
    best: _Attempt | None = None
    searched: bool = False
    hopeless: bool = False

    def extend(self, now: int) -> None:
        joins = self.bursts and now - self.bursts[-1].end <= PROBE
        self.bursts.append(Burst(self.bursts.pop().start if joins else now - 1, now))
        self.best, self.searched = None, False

    def drop_before(self, tick: int) -> None:
        if self.bursts and self.bursts[0].start < tick:
            self.bursts = [Burst(max(b.start, tick), b.end) for b in self.bursts if b.end > tick]


class Endpointer:
    """Takes one stream a tick at a time, and gives each utterance once, when it has ended."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._now = 0
        self._held: deque[_Tick] = deque()
        self._sound, self._voice = _Track(), _Track()
        self._attempts: deque[_Attempt] = deque(maxlen=2 * MOST_STARTS)
        self._talk: deque[int] = deque()
        self.pressed = False

    @property
    def pause(self) -> int | None:
        """Ticks since the last sound, or None if there is nothing to deal with."""
        return self._now - self._sound.bursts[-1].end if self._sound.bursts else None

    @property
    def begun(self) -> bool:
        """Whether more than a click is waiting to be dealt with."""
        return any(burst.length >= ticks(CLICK) for burst in self._sound.bursts)

    def push(self, samples: Samples, activity: Activity, time: float) -> Utterance | None:
        self._now += 1
        self._held.append(_Tick(samples, activity, time))
        if activity.sound:
            self._sound.extend(self._now)
        if activity.voice:
            self._voice.extend(self._now)
            self._talk.append(self._now - 1)
        if self.pressed and len(self._held) >= LONGEST:
            return self.finish()
        self._let_go()
        ended = self._consider(self._sound)
        if ended is None and self._judge.habits.voiced:
            ended = self._consider(self._voice)
        return None if ended is None else self._take(ended)

    def finish(self) -> Utterance | None:
        """Nothing more will be said."""
        found = [self._search(bursts) for t in (self._sound, self._voice) if (bursts := self._relevant(t))]
        if not found and self.pressed and len(self._held) > MARGIN:
            found = [
                self._try(Burst(self._now - len(self._held), self._now))
            ]  # a steady sound from the start
        if not found:
            self.clear()
            return None
        return self._take(
            max(found, key=lambda a: (a.heard.decision.plausible, a.heard.decision.clear, a.span.length))
        )

    def clear(self) -> None:
        self._sound, self._voice = _Track(), _Track()
        self._attempts.clear()
        while len(self._held) > MARGIN:
            self._held.popleft()

    def _let_go(self) -> None:
        """Keep only the audio that may yet be part of a command."""
        for track in (self._sound, self._voice):
            track.drop_before(self._now - LONGEST)
        first = self._sound.bursts[0].start if self._sound.bursts else self._now
        while len(self._held) > self._now - first + MARGIN and not self.pressed:
            self._held.popleft()
        while self._talk and self._talk[0] < self._now - TALK_MEMORY - LONGEST:
            self._talk.popleft()

    def _consider(self, track: _Track) -> _Attempt | None:
        if not track.bursts or (pause := self._now - track.bursts[-1].end) < PROBE:
            return None
        if pause == PROBE and (bursts := self._relevant(track)):
            track.best = self._probe(track, bursts)
        if pause >= SEARCH and not track.searched:
            track.searched = True
            if not (track.best and track.best.heard.decision.clear) and (bursts := self._relevant(track)):
                track.best = self._search(bursts)
        if track.best is None or pause * TICK_SECONDS < self._judge.pause_needed(track.best.heard):
            return None
        if (
            track is self._sound
            and not track.best.heard.decision.plausible
            and self._voice_outside(track.best.span)
        ):
            return None  # a noise that meant nothing: the voice before it has its own clock
        return track.best

    def _probe(self, track: _Track, bursts: list[Burst]) -> _Attempt | None:
        """Try all of the sound, unless it is too much to be one command."""
        if track.hopeless and not self._voice.bursts:
            # Clatter may not pause for long after a command that is no word, and it is cheap to try.
            last = self._try(bursts[-1], cut=len(bursts) > 1)
            if last.heard.decision.clear:
                return self._search(bursts)
        most = LONG_TALK if track.hopeless else self._judge.habits.most_sound
        if _seconds(bursts) > most and not self.pressed:
            return None
        attempt = self._try(Burst(bursts[0].start, bursts[-1].end))
        track.hopeless = not attempt.heard.decision.plausible
        return attempt

    def _search(self, bursts: list[Burst]) -> _Attempt:
        """The longest run of last bursts that means something, or else the longest."""
        attempts: list[_Attempt] = []
        for first in self._starts(bursts):
            attempts.append(self._try(Burst(bursts[first].start, bursts[-1].end), cut=first > 0))
            if attempts[-1].heard.decision.clear:
                break
        longest = next((attempt for attempt in attempts if attempt.heard.decision.plausible), attempts[0])
        last = attempts[-1]
        if (
            not last.heard.decision.clear
            or longest is last
            or longest.heard.decision.best == last.heard.decision.best
        ):
            return last if last.heard.decision.clear else longest
        # The last words are clear alone, but with those before them they may mean something else.
        return _Attempt(longest.span, self._judge.torn(longest.heard, last.heard))

    def _starts(self, bursts: list[Burst]) -> list[int]:
        """Which bursts may begin a command: the first, the last, and those after the longest pauses."""
        habits = self._judge.habits
        last = len(bursts) - 1
        gaps = [LONGEST, *(after.start - before.end for before, after in pairwise(bursts))]
        possible = [
            first
            for first in range(last)
            if self.pressed
            or _seconds(bursts[first:]) <= (habits.most_after_talk if first else habits.most_sound)
        ]
        return [*sorted(sorted(possible, key=lambda first: -gaps[first])[: MOST_STARTS - 1]), last]

    def _relevant(self, track: _Track) -> list[Burst]:
        """A track's bursts, without the clicks at either end or the noises that surround a voice."""
        voices = [burst for burst in self._voice.bursts if burst.length >= ticks(CLICK / 2)]
        if track is self._voice:
            return voices
        bursts = track.bursts
        if voices and self._judge.habits.voiced:
            before = [burst for burst in bursts if burst.end <= voices[0].start]
            after = [burst for burst in bursts if burst.start >= voices[-1].end]
            if len(before) + len(after) > STRAY_NOISES:
                bursts = after
        solid = [index for index, burst in enumerate(bursts) if burst.length >= ticks(CLICK)]
        return bursts[solid[0] : solid[-1] + 1] if solid else bursts[-1:]

    def _voice_outside(self, span: Burst) -> bool:
        voices = self._relevant(self._voice) if self._judge.habits.voiced else []
        return bool(voices) and voices[-1].end <= span.start

    def _try(self, span: Burst, cut: bool = False) -> _Attempt:
        for attempt in self._attempts:  # in a quiet room both tracks propose nearly the same
            if max(abs(attempt.span.start - span.start), abs(attempt.span.end - span.end)) < PROBE:
                return attempt
        attempt = _Attempt(span, self._judge.understand(self._segment(span, cut)))
        self._attempts.append(attempt)
        return attempt

    def _segment(self, span: Burst, cut: bool) -> Segment:
        oldest = self._now - len(self._held)
        previous = [burst.end for burst in self._voice.bursts if burst.end <= span.start - PROBE]
        first = max(span.start - MARGIN, oldest, *previous)
        held = list(islice(self._held, first - oldest, span.end + MARGIN - oldest))
        inside = held[span.start - first : span.end - first]
        talk = 0 if self.pressed else sum(span.start - TALK_MEMORY <= tick < first for tick in self._talk)
        return Segment(
            np.concatenate([tick.samples for tick in held]),
            Shape.of([tick.activity for tick in inside]),
            inside[0].time,
            inside[-1].time,
            talk * TICK_SECONDS,
            cut,
            self.pressed,
        )

    def _take(self, attempt: _Attempt) -> Utterance:
        """A command, or a short try at one in a quiet room, does not count as talk against the next."""
        heard = attempt.heard
        brief = not heard.amid_talk and heard.shape.voice < LONG_TALK
        if heard.decision.clear or (brief and not heard.cut):
            while self._talk and self._talk[-1] >= attempt.span.start - MARGIN:
                self._talk.pop()
        self.clear()
        return heard


def _seconds(bursts: list[Burst]) -> Seconds:
    return sum(burst.length for burst in bursts) * TICK_SECONDS
