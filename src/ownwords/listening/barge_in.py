"""Hearing an urgent command while ownwords itself is speaking.

The endpointer is given silence then, so that our voice is neither a command nor talk that counts against the
answer. Here the loudest stretches of the real sound are recognised. One counts if it is urgent and no echo.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from ownwords.audio.activity import TICK_SECONDS, Activity, ticks
from ownwords.decision.decide import LIKELY
from ownwords.frames import Frame, Samples, Seconds
from ownwords.listening.bursts import HOLD, SHALLOWEST_DB, Burst, Bursts
from ownwords.listening.judging import Hypothesize, Judge
from ownwords.listening.pacing import Situation
from ownwords.listening.tape import MARGIN, Tape
from ownwords.listening.utterance import CLICK, Utterance
from ownwords.locale import language, translate

HELD = ticks(4)
LONGEST_CALL: Seconds = 1.6
"""Unless the user's own commands are longer, more sound than this is our own sentence, and is not tried."""
ANSWERED_WITHIN: Seconds = 10.0
"""What we say this soon after a call for help may be its phrase, which must not call again."""
ALIKE = 0.75
"""The share of letters that "stop" has in common with "step" or "shop"."""


class BargeIn:
    """It follows the whole stream, so that it knows the room, and a word that began before we spoke.

    Positions are counts of ticks since the stream began.
    """

    def __init__(self, hypothesize: Hypothesize, situation: Callable[[], Situation]) -> None:
        self._situation, self._judge = situation, Judge(hypothesize, situation)
        self._bursts, self._tape = Bursts(), Tape()
        self._said: set[str] = set()
        self._began, self._spoke = 0.0, -HELD
        self._first = self._tried = 0
        self._called: tuple[Frame | None, float] = (None, 0.0)

    def push(self, samples: Samples, activity: Activity, time: float, saying: str | None) -> list[Utterance]:
        self._bursts.push(activity)
        self._tape.add(samples, activity, time)
        self._judge.pass_time(TICK_SECONDS)
        now = self._bursts.now
        self._first = max(self._first, now - HELD)
        self._tape.drop_before(self._first - MARGIN)
        if saying is not None:
            if self._spoke < self._first:
                self._said, self._began, self._tried = set(), time, now - HOLD
            self._said.update(_words(saying))
            self._spoke = now
        if self._spoke <= self._first:
            return []
        return next(([heard] for heard in map(self._understand, self._ended()) if self._counts(heard)), [])

    def note(self, delivered: Utterance) -> None:
        """Wherever it was found, it is not to be found again."""
        if delivered.decision.plausible:
            self.clear()
        if delivered.decision.urgent:
            self._called = (delivered.decision.best, delivered.end)

    def clear(self) -> None:
        self._first = self._bursts.now

    def _ended(self) -> Iterator[Burst]:
        """The loudest sound since the last try, once it is over: alone, and then with its like before it."""
        now, since = self._bursts.now, max(self._first, self._tried)
        if since >= now or not self._bursts.sounded(since):
            return
        peak = float(self._bursts.levels(since, now).max())
        loud = self._first + np.flatnonzero(self._bursts.levels(self._first, now) >= peak - SHALLOWEST_DB)
        if now - (end := int(loud[-1]) + 1) < HOLD:
            return
        self._tried, gaps = now, np.diff(loud, prepend=-2 * HELD)
        habits = self._judge.habits
        pauses = (HOLD, min(ticks(habits.usual_pause), HELD))
        for start in dict.fromkeys(int(loud[gaps > pause][-1]) for pause in pauses):
            length = (end - start) * TICK_SECONDS
            if start <= self._spoke and CLICK <= length <= max(LONGEST_CALL, habits.longest + habits.pause):
                yield Burst(start, end, peak, peak - SHALLOWEST_DB, voiced=True)

    def _understand(self, span: Burst) -> Utterance:
        segment = self._tape.segment([span], 0, span.end + HOLD)
        around = self._bursts.surroundings(span, until=span.end)
        return self._judge.understand(replace(segment, surroundings=around))

    def _counts(self, heard: Utterance) -> bool:
        decision, (called, when) = heard.decision, self._called
        if (action := decision.best) is None or not (decision.urgent or decision.confidence >= LIKELY):
            return False
        device = (self._situation().context.devices or {}).get(action.name)
        if device is None or not device.is_urgent(action):
            return False
        label = _words(translate(device.describe(action), language(self._situation().language)))
        stops = device.is_stop(action)
        if action == called and not stops and self._began - when < ANSWERED_WITHIN:
            return False
        names = (label[:1] if stops else label, _words(decision.hearing.text or ""))
        return not any(map(self._have_said, names))

    def _have_said(self, words: list[str]) -> bool:
        return bool(words) and all(
            any(word in said for said in self._said) or get_close_matches(word, self._said, 1, ALIKE)
            for word in words
        )


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
