"""The one thread that owns the dialogue's state. It never waits for a device or the disk."""

import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TextIO, assert_never

from ownwords.assistant import Assistant
from ownwords.assistant.live import usage
from ownwords.assistant.live.advice import what_to_say
from ownwords.assistant.live.commands import Command, decided
from ownwords.assistant.live.devices import Devices
from ownwords.assistant.live.events import Events
from ownwords.assistant.live.jobs import Jobs, Work, is_urgent
from ownwords.assistant.live.lessons import Lessons
from ownwords.assistant.live.planning import plan
from ownwords.assistant.live.queues import DeviceQueue
from ownwords.assistant.live.settings import LiveSettings
from ownwords.decision import Hypotheses
from ownwords.devices.controls import ON_SCREEN, Controls
from ownwords.devices.device import Observed
from ownwords.dialogue import Action, DialogueState, effects, inputs, log, step
from ownwords.dialogue.commands import pointless
from ownwords.frames import Frame, OwnwordsError, Seconds
from ownwords.listening import Situation
from ownwords.locale import msg
from ownwords.profile.database import StorageError

QUICK_DEVICE: Seconds = 2.0
"""Whoever waits for the outcome of a command does so for this long. After that it comes as an event."""
_LASTING = {"question", "prompt", "asleep", "undoable"}


class Loop:
    """`situation` is replaced whole after every step, for the listeners to read."""

    def __init__(
        self,
        assistant: Assistant,
        devices: Devices,
        lessons: Lessons,
        events: Events,
        clock: Callable[[], float],
        journal: TextIO | None,
    ) -> None:
        self._assistant, self._devices, self._lessons = assistant, devices, lessons
        self._events, self._clock, self._journal = events, clock, journal
        self._thread = ThreadPoolExecutor(1, "ownwords dialogue")
        self._disk = ThreadPoolExecutor(1, "ownwords profile")
        self._state = DialogueState()
        self._commands: dict[int, Hypotheses] = {}
        self._jobs = Jobs(devices)
        self._work: dict[Future[Any], float] = {}  # and until when each is waited for
        self.settings = LiveSettings()
        self.situation = Situation()
        self.has_screen = False
        self.focus: str | None = None
        """The device that is in view."""
        events.state("asleep", asleep=False)
        events.state("undoable", label=None, final=None)
        self.record(None)

    def close(self) -> None:
        self._disk.shutdown()
        self._thread.shutdown()

    # From any other thread

    @property
    def state(self) -> DialogueState:
        return self._state

    def call[T](self, work: Callable[[], T]) -> T:
        """Run something on the loop."""
        return self._thread.submit(work).result()

    def send(self, event: inputs.Input, at: Seconds | None = None) -> None:
        """Returns once the dialogue has taken the event."""
        self.call(partial(self._step, event, self._events.at if at is None else at))

    def take(self, command: Command) -> None:
        if command.utterance is not None:
            self._events.state("ready", ready=True)
        self.call(partial(self._take, command, self._events.at))

    def later(self, work: Callable[[], None]) -> None:
        """Run something on the loop, without waiting."""
        with suppress(RuntimeError):  # a device may still report while the session closes
            self._thread.submit(self._reported, work)

    def observe(self, queue: DeviceQueue, seen: Observed) -> None:
        """What was seen may have just joined the device's schema, so the announcing of that comes first."""
        now, at = self._clock(), self._events.at

        def notice() -> None:
            if seen.frame is None:
                self._step(inputs.Unrepeatable(now, seen.why_not), at)
            else:
                action = self._devices.action(queue.device.named(seen.frame))
                self._step(inputs.Noticed(now, action, seen.certain), at)
                if seen.certain:
                    self._count(action)

        self.expect(queue.after_changes(lambda: self.call(notice)))

    def expect(self, work: Future[Any] | None) -> None:
        """Have `settle` wait for some work, after which things may stand differently."""
        if work is not None:
            self.later(partial(self._track, work, QUICK_DEVICE))
            work.add_done_callback(lambda _: self.later(self._publish))

    def guide(self, device: str | None, at: Seconds | None = None) -> None:
        """Start guided teaching, of `device` or else of what is in view."""
        prompts = plan(
            self._assistant, self._devices, [device] if device else self._in_view(), device is None
        )
        self.send(inputs.Guided(self._clock(), prompts), at)

    def halt(self) -> None:
        """End every lasting movement."""
        for queue in self._devices.queues.values():
            self.expect(queue.halt())

    def on_disk[T](self, work: Callable[[], T]) -> T:
        """Change the profile after the lessons that are on their way to it."""
        return self._disk.submit(work).result()

    def settle(self, patient: bool = False) -> None:
        """Wait for what the events so far have set off. Unless `patient`, slow devices are left to it."""
        while work := self.call(partial(self._awaited, patient)):
            left = min(work.values()) - time.monotonic()
            wait(work, None if patient or left == float("inf") else left, FIRST_COMPLETED)

    def situation_for(
        self, state: DialogueState, only: str | None = None, since: float = -float("inf")
    ) -> Situation:
        busy = bool(state.question or state.prompt or state.jobs)
        context = self._devices.context(None if only is None else [only], state.done_by_hand(since), busy)
        unseen = frozenset() if self.has_screen and only is None else ON_SCREEN
        return Situation(
            replace(
                context,
                pointless=context.pointless | pointless(state) | unseen,
                only_my_voice=self.settings.only_my_voice,
            ),
            self._assistant.caution,
            state.asleep,
            state.prompt.action.frame if state.prompt else None,
            state.hand_moved,
            self.settings.pause,
            self._lessons.habits,
            self.settings.spoken.code,
        )

    def _in_view(self) -> list[str]:
        names = [name for name in self._devices.queues if name != Controls.schema.name]
        return [self.focus] if self.focus in names and self.focus else names

    # On the loop

    def record(self, event: inputs.Input | None, satellite: str | None = None) -> None:
        """Log an event of the page's dialogue or of a satellite's or, with None, that it starts afresh."""
        if self._journal and not isinstance(event, inputs.Tick):
            self._to_disk(self._write, log.to_line(event, satellite))

    def _reported(self, work: Callable[[], None]) -> None:
        with self._events.reporting():
            work()

    def _awaited(self, patient: bool) -> dict[Future[Any], float]:
        now = time.monotonic()
        return {
            work: until for work, until in self._work.items() if not work.done() and (patient or until > now)
        }

    def _track(self, work: Future[Any], seconds: Seconds = float("inf")) -> None:
        self._work = self._awaited(patient=True) | {work: time.monotonic() + seconds}

    def _publish(self) -> None:
        self.situation = self.situation_for(self._state)

    def _take(self, command: Command, at: Seconds) -> None:
        with self._events.reporting():
            now, utterance = self._clock(), command.utterance
            state, start = self._state, utterance.start if utterance else now
            if state.question and start < state.question.asked:
                state = replace(state, question=None)  # it cannot be the answer
            origin = command.origin
            situation = origin.situation(state, start) if origin else self.situation_for(state, since=start)
            if utterance is None and origin is None:  # nothing is typed by accident
                situation = replace(situation, context=replace(situation.context, pointless=frozenset()))
            heard = decided(command, situation, self._devices, now)
            self._commands[heard.id] = command.hypotheses
            self._step(inputs.Said(now, heard), at)

    def _step(self, event: inputs.Input, at: Seconds) -> None:
        with self._events.reporting():
            self._state, caused = step(before := self._state, event)
            if self._state.jobs != before.jobs:
                self._events.state("acting", at=at, actions=self._under_way())
            self._events.hush(any(queue.stops() for queue in self._devices.queues.values()))
            for effect in caused:
                with self._events.reporting():
                    self._carry_out(effect, at)
            self._commands = {id: self._commands[id] for id in self._state.commands()}
            self._jobs.keep_only(self._state.known_jobs())
            self._publish()
        self.record(event)

    def _under_way(self) -> list[dict[str, Any]]:
        return [job.action.shown | {"undoing": job.undoes is not None} for job in self._state.jobs]

    def _carry_out(self, effect: effects.Effect, at: Seconds) -> None:
        match effect:
            case effects.Tell():
                self._tell(effect, at)
            case effects.Say():
                self._events.say(effect.text, effect.always, at)
            case effects.Perform() | effects.Reverse():
                self._start(effect, at)
            case effects.Interrupt():
                for queue in self._devices.queues.values():
                    if effect.device in (None, queue.name):
                        queue.interrupt()
            case effects.Derive():
                action = self._devices.derived(effect.control, effect.action.frame)
                self.later(partial(self._step, inputs.Derived(self._clock(), action, effect.source), at))
            case effects.Asking():
                if device := self._devices.owner(effect.said):
                    device.asking(effect.said)
            case effects.Trust():
                self._to_disk(self._devices.named(effect.action.device).device.trust, effect.action.frame)
            case effects.Store():
                candidates = self._jobs.candidates(effect.job)
                self._to_disk(self._store, effect, self._commands[effect.heard], candidates, at)
            case effects.Forget():
                self._to_disk(self._lessons.forget, effect.lesson)
            case effects.Refuse():
                self._to_disk(
                    _if_possible, self._assistant.refuse, self._commands[effect.heard], effect.frames
                )
            case effects.KeepText():
                self._to_disk(_if_possible, self._assistant.accept_text, effect.text)
            case effects.PlanGuide():
                self._to_disk(self.guide, None, at)
            case effects.Advise():
                self._to_disk(self._advise, at)
            case _:
                assert_never(effect)

    def _tell(self, told: effects.Tell, at: Seconds) -> None:
        kind, fields = told.kind, told.fields
        if ends := kind == "question_closed" or (kind == "prompt" and fields["action"] is None):
            self._events.forget(kind.removesuffix("_closed"))
        tell = self._events.state if kind in _LASTING and not ends else self._events.emit
        tell(kind, at=at, **fields)

    def _to_disk(self, work: Callable[..., None], *arguments: object) -> None:
        self._track(self._disk.submit(self._reported, partial(work, *arguments)))

    def _count(self, action: Action) -> None:
        self._to_disk(_if_possible, usage.note, self._assistant.profile, action)

    def _start(self, job: Work, at: Seconds) -> None:
        try:
            queue = self._devices.named(job.action.device)
            run = partial(self._run, queue, job, at, queue.interruptions)
            self._track(queue.submit(run, is_urgent(job)), QUICK_DEVICE)
        except OwnwordsError, RuntimeError:
            gone = inputs.Finished(self._clock(), job.job, msg("That device has been removed."), failed=True)
            self.later(partial(self._step, gone, at))

    # On the threads of the profile and the devices

    def _store(
        self, lesson: effects.Store, heard: Hypotheses, candidates: tuple[Frame, ...], at: Seconds
    ) -> None:
        succeeded = False
        try:
            succeeded = self._lessons.store(lesson, heard, candidates, at)
        finally:
            self.send(inputs.Stored(self._clock(), lesson.lesson, succeeded), at)

    def _advise(self, at: Seconds) -> None:
        written = self.settings.hears(self.settings.spoken.code)
        self._events.emit(
            "notice", at=at, text=what_to_say(self._assistant, self._devices, self._in_view(), written)
        )

    def _write(self, line: str) -> None:
        try:
            if self._journal:
                print(line, file=self._journal, flush=True)
        except OSError as error:
            self._journal = None  # a log with a gap could not be replayed
            self._events.trouble("log", msg("The log has ended: {cause}.", cause=str(error.strerror)))

    def _run(self, queue: DeviceQueue, job: Work, at: Seconds, interruptions: int) -> None:
        finished = self._jobs.run(queue, job, interruptions)
        self.send(replace(finished, time=self._clock()), at)
        if isinstance(job, effects.Perform) and not (finished.failed or finished.now_risky):
            self.call(partial(self._count, job.action))


def _if_possible(store: Callable[..., None], *what: object) -> None:
    """For what only improves recognition a little, and is not worth an error beside a command that worked."""
    with suppress(StorageError):
        store(*what)
