"""One user's live use of their devices. The page, Wyoming and `ownwords listen` are thin layers over this."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import Any, Self, TextIO

from ownwords.assistant import Assistant
from ownwords.assistant.background import Worker
from ownwords.assistant.live.commands import Command
from ownwords.assistant.live.devices import Devices
from ownwords.assistant.live.events import Events, Subscriber, explained
from ownwords.assistant.live.lessons import Lessons
from ownwords.assistant.live.loop import Loop
from ownwords.assistant.live.others import SessionDevices
from ownwords.assistant.live.planning import TAKES_OF_A_WORD, plan, prompt_for
from ownwords.assistant.live.satellites import Satellites
from ownwords.audio.files import check_samples
from ownwords.devices.buttons import Buttons
from ownwords.devices.controls import SLEEP, STOP, UNDO, WAKE, Controls
from ownwords.devices.device import Device
from ownwords.dialogue import inputs
from ownwords.dialogue.guide import MOST_TAKES
from ownwords.frames import Frame, OwnwordsError, Samples, Seconds
from ownwords.listening import (
    DEFAULT_PATIENCE,
    AudioFormat,
    Failed,
    Level,
    Listener,
    ListenerState,
    Pressed,
    Report,
    Trouble,
    Utterance,
    hear_clip,
)

SETTINGS_KEY = "live"
DEFAULTS: Mapping[str, Any] = {
    "teach_by_doing": True,
    "hands_free": True,
    "only_my_voice": False,
    "pause": DEFAULT_PATIENCE,
}
SHORTEST_PAUSE, LONGEST_PAUSE = 1, 15
TICK_EVERY: Seconds = 2.0


class _SessionListener(Listener):
    """Waiting for it includes waiting for what its commands have set off."""

    settle: Callable[[], None] | None
    follows_setting: bool

    def wait(self) -> None:
        super().wait()
        if self.settle:
            self.settle()


class Session:
    """Threads may share it. Bad arguments raise OwnwordsError; whatever fails later is an `error` event.

    A call that starts an action returns once a quick device has done it, or at once if told not to `wait`.
    Subscribers are called from any thread, and must not call back into the session. Whatever happens to the
    dialogue is written to `log`, for `ownwords.dialogue.log.replay`. With no screen to read, replies are
    spoken `aloud` unless the user has turned that off.
    """

    def __init__(
        self,
        assistant: Assistant,
        devices: Iterable[Device] = (),
        *,
        clock: Callable[[], float] = time.monotonic,
        log: TextIO | None = None,
        aloud: bool = False,
    ) -> None:
        self.assistant, self._wall_clock, self._recorded = assistant, clock, False
        self._events, self._defaults = Events(), {**DEFAULTS, "speak_replies": aloud}
        self._events.state("ready", ready=False)
        self._devices = Devices(assistant, self._events, self._clock)
        self._lessons = Lessons(assistant, self._events)
        self._loop = Loop(assistant, self._devices, self._lessons, self._events, self._clock, log)
        self._ticker = Worker("ticking", self._tick, TICK_EVERY)
        self._listeners: list[_SessionListener] = []
        self._numbers = count(1)
        self._troubles: dict[str, int] = {}  # each kind, and the listener that has it
        self._focus: str | None = None
        self._closed = False
        try:
            for device in (Controls(), *devices):
                self.add_device(device)
            self._apply(assistant.profile.get(SETTINGS_KEY, {}))
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the listeners and the devices, but not the assistant."""
        if self._closed:
            return
        self._closed = True
        for listener in self._listeners:
            listener.close()
        self._ticker.stop()
        self._devices.close()
        self._loop.settle()
        self._loop.close()
        self._lessons.close()

    def subscribe(self, subscriber: Subscriber) -> Callable[[], None]:
        """Send the present state and then every event, until the function returned is called."""
        return self._events.subscribe(subscriber)

    def warm(self) -> None:
        """Load the models now, so that the first command is as quick as any."""
        self.assistant.warm()
        self._lessons.wait()
        self._send(inputs.Tick(self._clock()), wait=False)
        self._events.state("ready", ready=True)

    def settle(self, patient: bool = False) -> None:
        """Until quick devices have finished, or all if `patient`, and lessons are stored."""
        self._loop.settle(patient)

    def wait(self) -> None:
        """Until the devices have finished, and everything taught has been learnt."""
        self._loop.settle(patient=True)
        self._lessons.wait()
        self._send(inputs.Tick(self._clock()))

    # Devices

    @property
    def devices(self) -> Mapping[str, Device]:
        queues = self._devices.queues
        return {name: queue.own for name, queue in queues.items() if name != Controls.schema.name}

    def add_device(self, device: Device) -> None:
        if isinstance(device, Buttons):
            device.others = SessionDevices(self.assistant, self._devices)
        queue, loop = self._devices.add(device), self._loop
        device.on_observed = partial(loop.observe, queue)
        device.on_changed = lambda: loop.expect(queue.changed())
        device.on_say = partial(self._events.say, always=True)
        device.on_failed = lambda cause: self._events.emit("error", text=cause, spoken=True)
        device.changed()  # it may have, before it could tell us
        loop.settle()

    def remove_device(self, name: str) -> None:
        """Close a device. Its demonstrations stay in the profile."""
        if name not in self.devices:
            raise OwnwordsError(f"there is no device called {name!r}")
        self._devices.remove(name)
        self._send(inputs.Removed(self._clock(), name))

    @contextmanager
    def device(self, name: str) -> Iterator[Device]:
        """A device, for calling its own methods between its actions."""
        with self._devices.named(name).held() as device:
            yield device
        self._send(inputs.Tick(self._clock()), wait=False)

    def focus(self, device: str | None) -> None:
        """Say which device is in view. The guide asks about that one."""
        self._focus = device

    def describe(self, frame: Frame) -> str:
        return device.describe(frame) if (device := self._devices.owner(frame)) else str(frame)

    # Commands

    def listen(
        self, audio: AudioFormat, hands_free: bool | None = None, recorded: bool = False, piped: bool = False
    ) -> Listener:
        """Start on a stream. Unless told whether it is `hands_free`, it follows the setting.

        A `recorded` stream may be fed at any speed: from now on, the session keeps time by it. If it is
        `piped`, it may also be live, so nothing waits for a device or for learning.
        """
        self._recorded |= recorded
        listener = _SessionListener(
            self.assistant.hypothesize,
            lambda: self._loop.situation,
            partial(self._deliver, number := next(self._numbers), recorded and not piped),
            audio,
            number=number,
            hands_free=self._settings["hands_free"] if hands_free is None else hands_free,
            clock=None if recorded else self._clock,
        )
        listener.settle = None if piped else self._loop.settle
        listener.follows_setting = hands_free is None
        self._listeners = [*(other for other in self._listeners if not other.closed), listener]
        return listener

    def report_microphone(self, fault: str | None) -> None:
        """Say why a microphone cannot be opened or, with None, that it now can."""
        self._trouble(0, "microphone", fault and f"I cannot hear you: {fault}.")

    def report_loudspeaker(self, fault: str | None) -> None:
        """Say why something could not be spoken or, with None, that it could."""
        self._trouble(0, "loudspeaker", fault)

    def hear(self, samples: Samples) -> None:
        """Take a whole clip as if it had just been said."""
        self._send(inputs.Tick(now := self._clock()), wait=False)
        utterance = hear_clip(check_samples(samples), self.assistant.hypothesize, self._loop.situation, now)
        if utterance.shape.sound:
            self._take(Command(utterance.hypotheses, utterance), wait=True)

    def type(self, text: str, *, wait: bool = True) -> None:
        if text.strip():
            self._take(Command(self.assistant.read(text, self._loop.situation.context)), wait)

    def act(self, action: Frame, teach: bool = True, *, device: str | None = None, wait: bool = True) -> None:
        """Do an action by hand, which may teach the words just said. `device` tells namesakes apart."""
        owner = self._devices.owner(action := self._devices.find(action, device))
        if owner and owner.takes_anything and (fault := owner.schema.fault(action)):
            raise OwnwordsError(fault)
        stops = tuple(map(self._devices.action, self._devices.context().stops)) if action == STOP else ()
        self._send(inputs.Requested(self._clock(), self._devices.action(action), teach, stops), wait)

    def answer(self, question: int, choice: int | None, *, wait: bool = True) -> None:
        """Take one of a question's options, by its index, or refuse them all with None."""
        self._send(inputs.Answered(self._clock(), question, choice), wait)

    def undo(self, *, wait: bool = True) -> None:
        self.act(UNDO, wait=wait)

    def sleep(self) -> None:
        """Ignore all speech but the wake sound and urgent commands."""
        self.act(SLEEP, wait=False)

    def wake(self) -> None:
        self.act(WAKE, wait=False)

    def satellites(self, device: str, clock: Callable[[], float] | None = None) -> Satellites:
        """The way in for voice satellites, which command one device."""
        return Satellites(
            self.assistant, self._devices, self._loop, self._events, device, clock or self._clock
        )

    # Teaching

    def teach(self, action: Frame, takes: int = TAKES_OF_A_WORD, *, device: str | None = None) -> None:
        """Take the next utterances as demonstrations of `action`, which is not carried out."""
        owner = self._devices.owner(action := self._devices.find(action, device))
        if owner and (fault := owner.schema.fault(action)):
            raise OwnwordsError(fault)
        if not 1 <= takes <= MOST_TAKES:
            raise OwnwordsError(f"takes must be between 1 and {MOST_TAKES}, not {takes}")
        self._send(inputs.Guided(self._clock(), (prompt_for(self._devices, action, takes),)), wait=False)

    def guide(self, device: str | None = None) -> None:
        """Ask for the most useful demonstrations: of `device`, or of the one in view and the controls."""
        chosen = device or (self._focus if self._focus in self.devices else None)
        prompts = plan(self.assistant, self._devices, [chosen] if chosen else self.devices, device is None)
        self._send(inputs.Guided(self._clock(), prompts), wait=False)

    def skip_prompt(self) -> None:
        self._send(inputs.Skipped(self._clock()), wait=False)

    def stop_guide(self) -> None:
        self._send(inputs.Guided(self._clock(), None), wait=False)

    def unlearn(self, demonstration: int) -> None:
        """Delete a demonstration, with all that came from it."""
        if (lesson := self._loop.on_disk(partial(self._lessons.delete, demonstration))) is not None:
            self._send(inputs.Forgotten(self._clock(), lesson), wait=False)

    def unlearn_word(self, text: str) -> None:
        self._loop.on_disk(partial(self._lessons.delete_word, text))

    # Settings

    def configure(
        self,
        *,
        caution: float | None = None,
        speak_replies: bool | None = None,
        teach_by_doing: bool | None = None,
        hands_free: bool | None = None,
        only_my_voice: bool | None = None,
        pause: Seconds | None = None,
    ) -> None:
        """Change and store settings. `pause` is the least wait inside an incomplete command.

        With `only_my_voice`, even a written sentence in another voice is at most a question.
        """
        if pause is not None and not SHORTEST_PAUSE <= pause <= LONGEST_PAUSE:
            raise OwnwordsError(f"pause must be between {SHORTEST_PAUSE} and {LONGEST_PAUSE} s, not {pause}")
        given = {
            "speak_replies": speak_replies,
            "teach_by_doing": teach_by_doing,
            "hands_free": hands_free,
            "only_my_voice": only_my_voice,
            "pause": pause,
        }
        if caution is not None:
            self.assistant.caution = caution
        changes = {name: value for name, value in given.items() if value is not None}
        self._apply(self.assistant.profile.update(SETTINGS_KEY, changes))

    def _apply(self, stored: Mapping[str, Any]) -> None:
        self._settings = settings = {**self._defaults, **stored}
        self._events.speak_replies = settings["speak_replies"]
        self._loop.least_patience, self._loop.only_my_voice = settings["pause"], settings["only_my_voice"]
        for listener in self._listeners:
            if listener.follows_setting:
                listener.hands_free = settings["hands_free"]
        self._send(inputs.Configured(self._clock(), settings["teach_by_doing"]), wait=False)
        self._events.state("settings", caution=self.assistant.caution, **settings)

    # To the loop

    def _clock(self) -> float:
        return self._events.at if self._recorded else self._wall_clock()

    def _send(self, event: inputs.Input, wait: bool = True) -> None:
        self._loop.send(event)
        if wait:
            self._loop.settle()

    def _take(self, command: Command, wait: bool) -> None:
        if command.utterance is not None:
            self._events.state("ready", ready=True)
        self._loop.take(command)
        if wait:
            self._loop.settle()

    def _deliver(self, listener: int, recorded: bool, report: Report) -> None:
        """A recording waits for quick devices and learning, which would be done before its next word."""
        events = self._events
        events.at = report.at
        match report:
            case Utterance():
                self._take(Command(report.hypotheses, report), wait=recorded)
                if recorded and self.assistant.learning:
                    self._lessons.wait()
                    self._send(inputs.Tick(self._clock()))
            case Pressed():
                self.wake()
            case Level():
                events.emit("level", listener=listener, level=round(report.level, 2), sound=report.sound)
            case ListenerState(state=None):
                events.forget("state", str(listener))
                self._end_troubles(listener)
                self._halt()
            case ListenerState():
                events.state("state", str(listener), listener=listener, state=report.state)
            case Trouble():
                self._trouble(listener, report.kind, report.text)
            case Failed():
                events.emit("error", text=explained(report.error))

    def _trouble(self, listener: int, kind: str, text: str | None) -> None:
        if text is not None:
            self._troubles[kind] = listener
            self._events.state("trouble", kind, kind=kind, text=text)
            self._halt()
        elif self._troubles.pop(kind, None) is not None:
            self._events.forget("trouble", kind)
            self._events.emit("trouble", kind=kind, text=None)

    def _halt(self) -> None:
        """A stop might not be heard now."""
        for queue in self._devices.queues.values():
            self._loop.expect(queue.halt())

    def _end_troubles(self, listener: int) -> None:
        for kind in [kind for kind, whose in tuple(self._troubles.items()) if whose == listener]:
            self._trouble(listener, kind, None)

    def _tick(self) -> None:
        """Audio that can no longer become a demonstration is dropped; other programs' changes are seen."""
        for queue in self._devices.queues.values():
            queue.poll()
        self._loop.send(inputs.Tick(self._clock()))
