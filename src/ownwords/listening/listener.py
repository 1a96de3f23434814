"""One audio stream: takes PCM from any thread, and finds its commands on a thread of its own."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from threading import Condition, Thread, current_thread
from typing import NamedTuple

import numpy as np

from ownwords.audio import MAX_CLIP_SECONDS, Resampler
from ownwords.audio.activity import TICK, TICK_SECONDS, Activity, ActivityDetector, ticks
from ownwords.frames import SAMPLE_RATE, OwnwordsError, Samples, Seconds
from ownwords.listening.barge_in import BargeIn
from ownwords.listening.bursts import HOLD
from ownwords.listening.endpointing import Endpointer
from ownwords.listening.health import TEXTS, Health
from ownwords.listening.judging import Hypothesize, Judge
from ownwords.listening.pacing import Situation
from ownwords.listening.reports import Failed, Level, ListenerState, NothingHeard, Pressed, Report, Trouble
from ownwords.listening.utterance import Utterance

LEVEL_EVERY = ticks(0.1)
ECHO = ticks(0.3)
"""After a reply has been played, the loudspeaker's delay and the room's echo."""
LONGEST_PLAYING = ticks(30)
"""A page that never says that it has stopped playing must not leave its user unheard."""
SECOND_PRESS = ticks(1)
"""A press that comes sooner than this after another is a tremor."""
STALE: Seconds = 10.0
"""Audio that has waited this long is dropped: nobody wants a command carried out so late."""
STALL: Seconds = 3.0
"""No audio for this long is a gap in the stream, and what was said before it is dropped."""

LOUDEST = 16.0
"""Floats may overshoot full scale. Damaged ones go far beyond, and would drown what follows."""

_FORMATS = {"u8": ("u8", 1), "s16": ("s16", 2), "s32": ("s32", 4), "f32": ("flt", 4)}


@dataclass(frozen=True)
class AudioFormat:
    """Raw PCM, little-endian and interleaved. `encoding` is u8, s16, s32 or f32."""

    rate: int = SAMPLE_RATE
    channels: int = 1
    encoding: str = "s16"

    def __post_init__(self) -> None:
        if self.encoding not in _FORMATS:
            raise OwnwordsError(f"the encoding must be one of {', '.join(_FORMATS)}, not {self.encoding!r}")

    @property
    def bytes_a_second(self) -> int:
        return self.rate * self.channels * _FORMATS[self.encoding][1]


class _Job(NamedTuple):
    run: Callable[[], None]
    size: int = 0


class Listener:
    """After a press, it waits for `press_lasts` seconds for speech to begin.

    `deliver` is called on the listener's thread, and `situation` is up to date when it returns. Utterances
    are timed by `clock`. With none, the stream is a recording: it keeps its own time and is never stale,
    though it may stall.
    """

    def __init__(
        self,
        hypothesize: Hypothesize,
        situation: Callable[[], Situation],
        deliver: Callable[[Report], None],
        audio: AudioFormat,
        *,
        number: int = 0,
        hands_free: bool = True,
        press_lasts: Seconds = 20.0,
        clock: Callable[[], float] | None = time.monotonic,
    ) -> None:
        self._resampler = Resampler(audio.rate, audio.channels, _FORMATS[audio.encoding][0])
        self._situation, self._deliver = situation, deliver
        self._recorded, self._clock = clock is None, clock or time.monotonic
        self._most_bytes = MAX_CLIP_SECONDS * audio.bytes_a_second
        self._press_lasts = ticks(press_lasts)
        self.hands_free = hands_free
        self.closed = False

        self._judge, self._health = Judge(hypothesize, situation), Health()
        self._detector, self._endpointer = ActivityDetector(), Endpointer(self._judge)
        self._barge_in = BargeIn(hypothesize, situation)
        self._saying: str | None = None
        self._troubles: set[str] = set()
        self._idle_since: float | None = None
        self._rest: Samples = np.zeros(0, np.float32)
        self._now = self._pressed_at = self._muted_until = 0
        self._loudest = Activity()
        self._announced: str | None = None

        self._jobs: deque[_Job] = deque()
        self._queued_bytes = 0
        self._busy = False
        self._changed = Condition()
        self._thread = Thread(target=self._work, name=f"listener-{number}", daemon=True)
        self._thread.start()
        self._queue(self._announce)

    def feed(self, pcm: bytes) -> None:
        """Take audio, cut anywhere. It never blocks: a backlog of minutes is dropped instead."""
        if len(pcm) > self._most_bytes:
            raise OwnwordsError(f"more than the limit of {MAX_CLIP_SECONDS} s of audio at once")
        if pcm:
            self._queue(partial(self._hear, bytes(pcm), self._clock()), len(pcm))

    def press(self) -> None:
        """Take the next command, even when asleep or not hands-free. A second press ends it."""
        self._queue(self._press)

    def playing(self, playing: bool, text: str | None = None) -> None:
        """Ignore the audio while our own sound is being played, but for urgent commands if it is this `text`.

        Any other sound may be a recording of the urgent command itself.
        """
        self._queue(partial(self._mute, playing, text))

    def flush(self) -> None:
        """The stream has ended: deal with whatever was being said, and wait until that is done."""
        self._queue(self._flush)
        self.wait()

    def wait(self) -> None:
        """Wait until everything fed so far has been dealt with."""
        with self._changed:
            self._changed.wait_for(lambda: not (self._jobs or self._busy))

    def close(self) -> None:
        """Stop, and drop whatever was being said."""
        with self._changed:
            self.closed = True
            self._jobs.clear()
            self._changed.notify_all()
        if current_thread() is not self._thread:
            self._thread.join()

    def _queue(self, run: Callable[[], None], size: int = 0) -> None:
        with self._changed:
            if self.closed:
                return
            if self._queued_bytes + size > self._most_bytes:
                self._jobs = deque([*(job for job in self._jobs if not job.size), _Job(self._skip)])
                self._queued_bytes = 0
            self._jobs.append(_Job(run, size))
            self._queued_bytes += size
            self._changed.notify_all()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._busy = False
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._jobs or self.closed, STALL / 2)
                if self.closed:
                    break
                job, self._busy = self._jobs.popleft() if self._jobs else _Job(self._watch), True
                self._queued_bytes -= job.size
            try:
                job.run()
            except Exception as error:
                self._deliver(Failed(self._at, error))
                self._drop()
                self._release([])
            self._announce()
        self._drop()
        self._tell(set())
        self._deliver(ListenerState(self._at, None))

    @property
    def _at(self) -> Seconds:
        return self._now * TICK_SECONDS

    def _skip(self) -> None:
        """Audio was lost, so what came before must not be carried out, nor joined to what comes after."""
        self._drop()
        self._health.lose()

    def _drop(self) -> None:
        self._endpointer.clear()
        self._barge_in.clear()

    def _watch(self) -> None:
        if self._stalled(self._clock()):
            self._skip()

    def _stalled(self, until: float) -> bool:
        return self._idle_since is not None and until - self._idle_since > STALL

    def _hear(self, pcm: bytes, arrived: float) -> None:
        samples = self._resampler.feed(pcm)
        if self._stalled(arrived - len(samples) / SAMPLE_RATE):
            self._skip()
        if self._clock() - arrived > STALE and not self._recorded:
            self._skip()
        else:
            self._take_in(samples, arrived)
        self._idle_since = self._clock()

    def _take_in(self, samples: Samples, arrived: float) -> None:
        samples = np.concatenate([self._rest, np.clip(samples, -LOUDEST, LOUDEST)])
        whole = len(samples) // TICK * TICK
        self._rest = samples[whole:].copy()
        for tick in samples[:whole].reshape(-1, TICK):
            if not self.closed:
                self._tick(tick.copy(), arrived)

    def _tick(self, samples: Samples, arrived: float) -> None:
        self._now += 1
        muted, endpointer = self._now <= self._muted_until, self._endpointer
        saying = self._saying if muted else None
        deaf, time = muted and saying is None, self._at if self._recorded else arrived
        activity = Activity() if deaf else self._detector.judge(samples)
        self._show_level(Activity() if muted else activity)
        self._judge.pass_time(TICK_SECONDS)
        if not muted:
            self._health.push(samples, activity.decibels)
        if not (self.hands_free or endpointer.pressed):
            activity = Activity(decibels=activity.decibels)
            if endpointer.pause is not None:
                self._drop()
        if urgent := self._barge_in.push(0 * samples if deaf else samples, activity, time, saying):
            endpointer.clear()
        heard = urgent + endpointer.push(*((0 * samples, Activity()) if muted else (samples, activity)), time)
        if endpointer.pressed:  # the switch itself may click
            heard = [each for each in heard if each.decision.plausible or not each.click]
        waited_in_vain = endpointer.pressed and self._now - self._pressed_at > self._press_lasts
        if heard or (waited_in_vain and endpointer.pause is None):
            self._release(heard)
        self._announce()

    def _press(self) -> None:
        if not self._endpointer.pressed:
            self._deliver(Pressed(self._at))
            self._endpointer.clear()
            self._endpointer.pressed, self._pressed_at = True, self._now
        elif self._now - self._pressed_at >= SECOND_PRESS:
            self._release([] if self._endpointer.pause is None else self._endpointer.finish())

    def _mute(self, playing: bool, text: str | None) -> None:
        self._muted_until = self._now + (LONGEST_PLAYING if playing else ECHO)
        if playing:
            self._saying = text

    def _flush(self) -> None:
        self._take_in(self._resampler.flush(), self._clock())
        self._release(self._endpointer.finish())
        self._idle_since = None

    def _release(self, heard: list[Utterance]) -> None:
        self._endpointer.pressed = False
        if not heard:
            self._deliver(NothingHeard(self._at))
        for utterance in heard:
            self._barge_in.note(utterance)
            if utterance.decision.clear:
                self._health.voice_db = utterance.shape.peak
            if not self.closed:
                self._deliver(replace(utterance, at=self._at))

    def _show_level(self, activity: Activity) -> None:
        self._loudest = max(self._loudest, activity, key=lambda tick: (tick.sound, tick.level))
        if self._now % LEVEL_EVERY == 0:
            level, self._loudest = self._loudest, Activity()
            self._deliver(Level(self._at, level.level, level.sound))

    def _tell(self, troubles: set[str]) -> None:
        for kind in sorted(troubles ^ self._troubles):
            self._deliver(Trouble(self._at, kind, TEXTS[kind] if kind in troubles else None))
        self._troubles = set(troubles)

    def _announce(self) -> None:
        self._tell(self._health.troubles)
        if (state := self._state()) != self._announced:
            self._announced = state
            self._deliver(ListenerState(self._at, state))

    def _state(self) -> str:
        if self._now < self._muted_until:
            return "muted"
        if self._situation().asleep:
            return "asleep"
        if not (self.hands_free or self._endpointer.pressed):
            return "idle"
        if (pause := self._endpointer.pause) is None:
            return "listening"
        return "hearing" if pause <= 2 * HOLD else "waiting"
