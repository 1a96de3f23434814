"""A simulated first week: real takes of a user's own words, a careless helper, and talk in the room.

Nothing is taught on purpose. Each day the user says each word once, in a take not heard before, and the
helper presses whatever was not done. The helper talks around presses, presses the wrong thing and puts it
right, and presses things for reasons of their own. The user answers every question truthfully, by switch. The
helper's remarks and the talk are read speech from `chatter`.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy.signal import correlate

from benchmarks.harness import Bench, Row
from ownwords.assistant import Assistant
from ownwords.assistant.live import AudioFormat, Event, Session
from ownwords.audio import read_audio
from ownwords.cli.devices import built_in_devices
from ownwords.decision import PAIRED
from ownwords.devices import Device, Outcome
from ownwords.frames import SAMPLE_RATE, Frame, Samples, Schema, Seconds

TASKS = ("words-arabic-1", "words-mandarin-1")
DAYS, WORDS, CHORES_A_DAY = 7, 10, 3
WRONG_PRESS, REMARK, TALK = 0.15, 0.4, 0.2
"""How often the helper presses the wrong thing, or speaks after a press, and how often others are talking."""
LEVEL, HISS = 0.05, 3e-4
BLOCK = SAMPLE_RATE // 4
OUTCOME: Seconds = 7
SAME_SOUND = 0.7
"""The correlation above which a recording is taken to hold a given take."""


class Panel(Device):
    """A button for each word."""

    def __init__(self, frames: Sequence[Frame]) -> None:
        self.schema = Schema("panel", {}, {frame.name: {} for frame in frames})

    def perform(self, frame: Frame) -> Outcome:
        return Outcome("Done.", undo=lambda: None)


class Home:
    def __init__(self, session: Session, clock: list[float], talk: Sequence[Samples]) -> None:
        self.session, self._clock, self._talk = session, clock, talk
        self.random = np.random.default_rng(0)
        self.events: list[Event] = []
        self.wrong_lessons = self.confirmed_wrong_lessons = 0
        self._judged: set[int] = set()
        self._question: Event | None = None
        session.subscribe(self._note)
        self._listener = session.listen(AudioFormat(encoding="f32"))

    def command(self, action: Frame, take: Samples, others: Sequence[Frame]) -> bool:
        """Says whether the word alone did it."""
        if self.random.random() < TALK:
            self._play(self._some_talk(8), then=3)
        before = len(self.events)
        self._play(take, then=OUTCOME)
        done = [event["action"]["frame"] for event in self.events[before:] if event["type"] == "acted"]
        if done and done != [action.name]:
            self.session.undo()
        if done != [action.name] and not self._answer(action):
            self._help(action, others)
        self._end(action, take)
        return done == [action.name]

    def chore(self, action: Frame) -> None:
        """The helper does something that nobody asked for, and talks before or after."""
        first = self.random.random() < 0.5
        if first:
            self._play(self._remark(), then=1)
        self.session.act(action)
        self._play(np.zeros(1, np.float32) if first else self._remark(), then=OUTCOME)
        self._answer(None)
        self._end(None, None)

    def _help(self, action: Frame, others: Sequence[Frame]) -> None:
        if self.random.random() < WRONG_PRESS:
            self.session.act(others[self.random.integers(len(others))])
            self._pause(2)
            self.session.undo()
            self._pause(2)
        self.session.act(action)
        self._answer(action)
        if self.random.random() < REMARK:
            self._play(self._remark(), then=OUTCOME)

    def _answer(self, meant: Frame | None) -> bool:
        if (question := self._question) is None:
            return False
        offered = [Frame(option["frame"], option["slots"]) for option in question["options"]]
        self.session.answer(question["id"], offered.index(meant) if meant in offered else None)
        return meant in offered

    def _end(self, meant: Frame | None, take: Samples | None) -> None:
        """Count what has been stored that is not this take for this action, and let some minutes pass."""
        self._answer(None)
        self.session.wait()
        for stored in self.session.assistant.demonstrations():
            if stored.id not in self._judged:
                self._judged.add(stored.id)
                if stored.frame != meant or not _holds(self.session.assistant.audio(stored.id), take):
                    self.wrong_lessons += 1
                    self.confirmed_wrong_lessons += stored.source != PAIRED
        self._pause(21)  # until the listener has forgotten the talk
        self._clock[0] += 600

    def _note(self, event: Event) -> None:
        self.events.append(event)
        if event["type"].startswith("question"):
            self._question = event if event["type"] == "question" else None

    def _remark(self) -> Samples:
        return self._some_talk(self.random.uniform(1.2, 3))

    def _some_talk(self, seconds: Seconds) -> Samples:
        return self._talk[self.random.integers(len(self._talk))][: round(seconds * SAMPLE_RATE)]

    def _play(self, clip: Samples, then: Seconds) -> None:
        self._pause(0.5)
        self._feed(clip * (LEVEL / max(float(clip.std()), 1e-4)))
        self._pause(then)

    def _pause(self, seconds: Seconds) -> None:
        self._feed(np.zeros(round(seconds * SAMPLE_RATE), np.float32))

    def _feed(self, samples: Samples) -> None:
        samples = (samples + HISS * self.random.standard_normal(len(samples))).astype("<f4")
        for start in range(0, len(samples), BLOCK):
            self._clock[0] += len(block := samples[start : start + BLOCK]) / SAMPLE_RATE
            self._listener.feed(block.tobytes())
            self._listener.wait()


def _holds(recording: Samples, take: Samples | None) -> bool:
    if take is None:
        return False
    return correlate(recording, take).max() > SAME_SOUND * np.linalg.norm(recording) * np.linalg.norm(take)


def week(bench: Bench, task: str, talk: Sequence[Samples]) -> Iterator[Row]:
    takes = defaultdict(list)
    for entry in (*bench.entries(task, "train"), *bench.entries(task, "test")):
        takes[entry.frame].append(entry.audio)
    actions, clock = [frame for frame in takes if frame is not None][:WORDS], [0.0]
    with Assistant(background=True) as assistant:
        devices = [Panel(actions), *built_in_devices(assistant.profile, None)]
        with Session(assistant, devices, clock=lambda: clock[0]) as session:
            session.warm()
            home, questions, wrongly = Home(session, clock, talk), [], 0
            for day in range(DAYS):
                before, unaided = len(home.events), 0
                for turn in home.random.permutation(WORDS + CHORES_A_DAY):
                    if turn >= WORDS:
                        home.chore(actions[home.random.integers(WORDS)])
                        continue
                    action, others = actions[turn], actions[:turn] + actions[turn + 1 :]
                    unaided += home.command(action, read_audio(takes[action][day]), others)
                today = home.events[before:]
                questions.append(sum(event["type"] == "question" for event in today))
                wrongly += sum(e["type"] == "acted" and e["source"] == "voice" for e in today) - unaided
                yield Row(f"{task}, day {day + 1}: questions", questions[-1])
                yield Row(f"{task}, day {day + 1}: of {WORDS} words, done with no help or question", unaided)
    rises = sum(later > earlier for earlier, later in pairwise(questions))
    yield Row(f"{task}: days with more questions than the day before", rises)
    yield Row(f"{task}: trend in questions", np.polyfit(range(DAYS), questions, 1)[0], "a day", at_most=-0.5)
    yield Row(f"{task}: wrong actions by voice", wrongly)
    yield Row(f"{task}: wrong lessons", home.wrong_lessons, at_most=0)
    yield Row(f"{task}: wrong lessons that would act unasked", home.confirmed_wrong_lessons, at_most=0)


def run(bench: Bench) -> Iterator[Row]:
    talk = [read_audio(entry.audio) for entry in bench.entries("chatter", "test")[:40]]
    for task in TASKS:
        yield from week(bench, task, talk)
