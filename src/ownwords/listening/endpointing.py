"""Find where commands start and end in a stream.

Loudness only proposes: each burst is a possible end, and the start of any burst of like level before it is a
possible start. The recognisers are tried as soon as a burst is over, and what they make of the words so far
sets how long the pause must last. All positions are counts of ticks since the stream began.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from ownwords.audio.activity import TICK, TICK_SECONDS, Activity, ticks
from ownwords.decision.decide import LIKELY
from ownwords.decision.hypotheses import CLEAR_DB, Surroundings
from ownwords.frames import Samples, Seconds
from ownwords.listening.bursts import DEEPEST_DB, HOLD, LONGEST, SILENCE_DB, Burst, Bursts
from ownwords.listening.repeats import DIP_DB, repeats
from ownwords.listening.tape import MARGIN, Tape
from ownwords.listening.utterance import CLICK, Habits, Segment, Utterance

SECOND_LOOK = ticks(0.5)
"""A weak ending may lie under the room's sound. By now it is over, and the recognisers try again."""
APART = ticks(0.4)
"""A pause that sets a command off from the talk before it."""
SAME_SPEAKER_DB = 9.0
"""The parts of one halting command peak within this of each other."""
BREATH: Seconds = 0.5
LONGEST_CRY = ticks(1.6)
MOST_STARTS = 3
MOST_OF_A_TAKE = 0.7
"""Words that fill more of a run of sound than this were said once."""


class Recognizers(Protocol):
    """What the endpointer asks of whoever wants the commands."""

    @property
    def habits(self) -> Habits: ...

    @property
    def moving(self) -> bool:
        """Whether something is under way that a stop would stop."""

    def understand(self, segment: Segment) -> Utterance: ...

    def reconsider(self, utterance: Utterance, surroundings: Surroundings) -> Utterance:
        """The same words, now that more is known of the sound around them."""

    def are_two_voices(self, first: Segment, second: Segment) -> bool: ...

    def pause_needed(self, utterance: Utterance) -> Seconds:
        """How long a pause ends this command."""


class _Attempt(NamedTuple):
    bursts: tuple[Burst, ...]
    heard: Utterance

    @property
    def span(self) -> Burst:
        return _joined(self.bursts)


class Endpointer:
    """Takes one stream a tick at a time, and gives each utterance once, when it has ended."""

    def __init__(self, judge: Recognizers) -> None:
        self._judge = judge
        self._bursts, self._tape = Bursts(), Tape()
        self._pending: list[Burst] = []
        self._best: _Attempt | None = None
        self._command: Burst | None = None
        """The last one that was clear."""
        self.pressed = False

    @property
    def pause(self) -> int | None:
        """Ticks since the last sound that is more than a click, or None if there is none to deal with."""
        solid = [burst for burst in (*self._pending, *self._growing()) if not _is_click(burst)]
        return self._bursts.now - solid[-1].end if solid else None

    def push(self, samples: Samples, activity: Activity, time: float) -> list[Utterance]:
        self._tape.add(samples, activity, time)
        ended = self._bursts.push(activity)
        if self.pressed and len(self._tape) >= LONGEST:
            return self.finish()
        found = self._add(ended) if ended else []
        found += self._interrupt()
        if self._best is not None:
            found += self._consider(self._best)
        if not self.pressed:
            self._let_go()
        return found

    def finish(self) -> list[Utterance]:
        """Nothing more will be said."""
        found = self._add(last) if (last := self._bursts.close()) else []
        if self._best is None and self.pressed and not found and len(self._tape) > 2 * MARGIN:
            now = self._bursts.now  # a steady sound from the start
            self._best = self._try([Burst(now - len(self._tape), now, 0.0, 0.0, voiced=False)])
        found += self._take(self._best) if self._best else []
        self.clear()
        return found

    def clear(self) -> None:
        self._bursts.close()
        self._pending, self._best = [], None
        self._let_go()

    def _let_go(self) -> None:
        """Keep only the audio that may yet be part of a command."""
        now = self._bursts.now
        self._pending = [burst for burst in self._pending if burst.start > now - LONGEST]
        wanted = (*self._pending[:1], *(self._best.bursts[:1] if self._best else ()))
        first = min([now if self._bursts.opened is None else self._bursts.opened, *(b.start for b in wanted)])
        self._tape.drop_before(max(first, now - LONGEST) - MARGIN)

    def _growing(self) -> list[Burst]:
        """The burst under way, unless it is only background to those that are pending."""
        burst = self._bursts.open
        return [burst] if burst and not self._is_background(burst, self._pending) else []

    def _is_background(self, burst: Burst, others: Sequence[Burst]) -> bool:
        """Whether `others` are far louder, or are a voice or a longer sound where this is a knock."""
        voiced = self._judge.habits.voiced
        return any(
            burst.peak < _least_with(other, burst)
            or (_is_click(burst) and not _is_click(other))
            or (voiced and other.voiced and not burst.voiced)
            for other in others
            if burst.voiced <= other.voiced or not voiced
        )

    def _add(self, burst: Burst) -> list[Utterance]:
        best = self._best if self._best and self._best.heard.decision.plausible else None
        trailed = [self._command] if self._command and burst.start - self._command.end <= SECOND_LOOK else []
        if self._is_background(burst, [*self._pending, *trailed]):
            # What is pending may itself be a noise, louder than the command that follows it.
            if not best and (alone := self._search([burst])) and alone.heard.decision.plausible:
                self._pending, self._best = [burst], alone
            return []
        if self._best and not best and self._is_abandoned(self._best, burst):
            self._pending = []
        self._pending = [*(old for old in self._pending if not self._is_background(old, [burst])), burst]
        while not self.pressed and _seconds(self._pending) > self._judge.habits.most_sound:
            del self._pending[0]
        new = self._search(self._pending)
        if new and (takes := self._repeated(new)):
            self._best = None
            return self._emit(new, takes)
        self._best = new if best is None or _supersedes(new, best) else best
        if self._best is None:
            self._pending = []
        followed = new and new.heard.decision.clear and best and new.span.start >= best.span.end
        return self._emit(best) if best and followed and best.heard.decision.clear else []

    def _is_abandoned(self, attempt: _Attempt, following: Burst) -> bool:
        """After a long pause, what meant nothing goes on only in a quiet room, and in the same voice."""
        if (following.start - attempt.span.end) * TICK_SECONDS <= self._judge.habits.usual_pause + BREATH:
            return False
        later = self._tape.segment([following], 0, following.end + HOLD)
        return _is_busy(attempt.heard) or self._judge.are_two_voices(attempt.heard, later)

    def _interrupt(self) -> list[Utterance]:
        """Someone who is crying "stop" may never pause, so their sound is tried while it goes on.

        With nothing moving, a cry may be the start of a sentence until it is heard a second time.
        """
        if (burst := self._bursts.open) is None:
            return []
        cries = self._one_cry(burst) if self._judge.moving else self._repeated_cry(burst)
        if not (cries and cries[0].decision.urgent):
            return []
        self.clear()
        self._tape.drop_before(self._bursts.now)
        return self._emit(_Attempt((burst,), cries[0]), cries)

    def _one_cry(self, burst: Burst) -> list[Utterance]:
        due = (self._bursts.now - burst.start) % HOLD == 0 and HOLD < burst.length <= LONGEST_CRY
        return [self._try([burst]).heard] if due else []

    def _repeated_cry(self, burst: Burst) -> list[Utterance]:
        """It is looked for at each dip in the sound."""
        *_, before, latest = SILENCE_DB, *self._bursts.levels(self._bursts.now - 2, self._bursts.now)
        if self._pending or burst.length > 2 * LONGEST_CRY or not latest < burst.peak - DIP_DB <= before:
            return []
        around = self._bursts.surroundings(burst, until=burst.end)
        takes = self._takes(burst, around) if around.prominent else []
        urgent = takes and takes[0].decision.urgent  # hearing the whole is dear, and needless otherwise
        return takes if urgent and not _is_said_once(self._try([burst]).heard) else []

    def _consider(self, best: _Attempt) -> list[Utterance]:
        span, decision = best.span, best.heard.decision
        pause = self._bursts.now - span.end
        if pause < SECOND_LOOK and pause * TICK_SECONDS < self._judge.pause_needed(best.heard):
            return []
        if pause > HOLD and self._growing():
            return []
        hopeful = decision.plausible or best.heard.surroundings.prominent
        if pause == SECOND_LOOK and hopeful and self._bursts.sounded(span.end + HOLD):
            again = self._try(best.bursts)
            # A written sentence may have gone on. An own word can only have come out clearer.
            written = again.heard.decision.plausible and again.heard.decision.source != "personal"
            if written or again.heard.decision.confidence >= decision.confidence:
                self._best = best = again
        return self._take(best) if pause * TICK_SECONDS >= self._judge.pause_needed(best.heard) else []

    def _search(self, bursts: Sequence[Burst]) -> _Attempt | None:
        """The longest run of last bursts that means something, or else the longest."""
        attempts: list[_Attempt] = []
        for first in self._starts(bursts):
            attempts.append(self._try(bursts[first:], bursts[first - 1] if first else None))
            if attempts[-1].heard.decision.clear:
                break
        plausible = [attempt for attempt in attempts if attempt.heard.decision.plausible]
        if not plausible:
            return next(iter(attempts), None)
        longest, last = plausible[0], attempts[-1]
        whole, end = longest.heard.decision, last.heard.decision
        if last is longest or end.best != whole.best:
            return longest  # the last words may be clear alone, and mean something else with the rest
        if whole.vetoes and whole.source != "personal" and last.heard.surroundings.before < CLEAR_DB:
            return longest  # as after "never"
        if end.clear:
            return last
        # It all points to what the last words say alone, so what came before them was a false start.
        alone = self._judge.reconsider(last.heard, longest.heard.surroundings)
        return _Attempt(longest.bursts, alone) if alone.decision.clear else longest

    def _starts(self, bursts: Sequence[Burst]) -> list[int]:
        """Which bursts may begin a command: the first, the last, and those after the longest pauses."""
        if not bursts:
            return []
        habits, now = self._judge.habits, self._bursts.now
        alone = self.pressed or not self._bursts.surroundings(_joined(bursts), now).amid_talk
        gaps = [LONGEST, *(after.start - before.end for before, after in pairwise(bursts))]
        gaps[-1] = max(gaps[-1], LONGEST - 1)
        possible = [
            first
            for first, gap in enumerate(gaps)
            if gap >= APART and ((alone and not first) or _seconds(bursts[first:]) <= habits.most_after_talk)
        ]
        return sorted(sorted(possible, key=lambda first: -gaps[first])[:MOST_STARTS])

    def _try(self, bursts: Sequence[Burst], before: Burst | None = None) -> _Attempt:
        """`before` is the burst that precedes these in their run, if they are only the end of one."""
        span = _joined(bursts)
        around = self._bursts.surroundings(span, until=span.end)
        segment = self._tape.segment(bursts, before.end if before else 0, span.end + SECOND_LOOK)
        segment = replace(segment, cut=before is not None, pressed=self.pressed)
        return _Attempt(
            tuple(bursts),
            self._judge.understand(segment if self.pressed else replace(segment, surroundings=around)),
        )

    def _take(self, attempt: _Attempt) -> list[Utterance]:
        span = attempt.span
        if self._pending and self._pending[-1].end > span.end and not self.pressed:
            around = self._bursts.surroundings(span, until=self._bursts.now)
            attempt = attempt._replace(heard=self._judge.reconsider(attempt.heard, around))
        self._best = None
        return self._emit(attempt)

    def _emit(self, attempt: _Attempt, takes: Sequence[Utterance] = ()) -> list[Utterance]:
        """A command, or a short try at one in a quiet room, does not count as talk against the next."""
        heard, span = attempt.heard, attempt.span
        found = list(takes) or [heard]
        brief = heard.shape.voice < self._judge.habits.most_after_talk and not (heard.amid_talk or heard.cut)
        self._command = span if found[0].decision.clear else None
        if self._command or brief:
            self._bursts.spend(span.start, span.end)
        self._pending = [burst for burst in self._pending if self._best and burst.start >= span.end]
        return found

    def _repeated(self, attempt: _Attempt) -> list[Utterance]:
        """Each take, if the sound is one command said several times with hardly a pause."""
        heard = attempt.heard
        if (
            _is_said_once(heard)
            or not heard.surroundings.prominent
            or heard.shape.pause > APART * TICK_SECONDS
        ):
            return []
        return self._takes(attempt.span, heard.surroundings)

    def _takes(self, span: Burst, around: Surroundings) -> list[Utterance]:
        """The takes bear each other out, so it is enough that one is clear and the rest are likely."""
        for parts in repeats(self._bursts.levels(span.start, span.end)):
            takes: list[Utterance] = []
            for first, last in parts:
                takes.append(take := self._take_of(span, around, span.start + first, span.start + last))
                if take.decision.confidence < LIKELY or take.decision.best != takes[0].decision.best:
                    break
            else:
                best = max(takes, key=lambda take: take.decision.confidence)
                if best.decision.clear:
                    return [replace(best, start=take.start, end=take.end) for take in takes]
        return []

    def _take_of(self, span: Burst, around: Surroundings, start: int, end: int) -> Utterance:
        """Part of a span, with silence where it was cut from the rest."""
        earliest, latest = (0 if start == span.start else start), (end + HOLD if end == span.end else end)
        segment = self._tape.segment([replace(span, start=start, end=end)], earliest, latest)
        samples = np.pad(
            segment.samples,
            (MARGIN * TICK * (start > span.start), TICK * max(0, end + HOLD - min(latest, self._bursts.now))),
        )
        return self._judge.understand(
            replace(segment, samples=samples, surroundings=around, pressed=self.pressed)
        )


def _supersedes(new: _Attempt | None, old: _Attempt) -> bool:
    """Whether later sound puts an end to a plausible reading of what came before it."""
    if not _is_busy(old.heard) or (new and new.heard.decision.clear):
        return True  # in a quiet room, whatever follows is more of the same utterance
    if new is None:
        return False
    longer, shorter = new.heard.decision, old.heard.decision
    goes_on = longer.plausible and new.span.start <= old.span.start and longer.best != shorter.best
    return goes_on or longer.confidence > shorter.confidence


def _is_said_once(heard: Utterance) -> bool:
    """The syllables of one word can pass for takes of it, so the whole is heard first."""
    said = sum(word.end - word.start for word in heard.decision.hearing.words)
    return heard.decision.clear and said > heard.shape.sound * MOST_OF_A_TAKE


def _joined(bursts: Sequence[Burst]) -> Burst:
    return replace(max(bursts, key=lambda burst: burst.peak), start=bursts[0].start, end=bursts[-1].end)


def _seconds(bursts: Sequence[Burst]) -> Seconds:
    return sum(burst.length for burst in bursts) * TICK_SECONDS


def _least_with(loud: Burst, other: Burst) -> float:
    """The level that `other` must reach to be more of the same speaker, who breathes anew after a pause."""
    apart = max(other.start - loud.end, loud.start - other.end) > SECOND_LOOK
    return max(loud.threshold, loud.peak - SAME_SPEAKER_DB) if apart else loud.threshold


def _is_click(burst: Burst) -> bool:
    return burst.length < ticks(CLICK) and not burst.voiced


def _is_busy(heard: Utterance) -> bool:
    """Whether the room's own sound comes near enough to the voice to pass for more of it."""
    return heard.surroundings.salience < DEEPEST_DB
