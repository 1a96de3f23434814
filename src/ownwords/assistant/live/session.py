"""One user's live use of their devices. The page, Wyoming and `ownwords listen` are thin layers over this."""

import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from functools import partial
from itertools import count
from threading import Lock
from typing import Any, Self

from ownwords.assistant import Assistant
from ownwords.assistant.background import Worker
from ownwords.assistant.live.caller import Caller
from ownwords.assistant.live.dialogue import Dialogue
from ownwords.assistant.live.events import Events, Subscriber
from ownwords.assistant.live.guide import TAKES_OF_A_WORD, Prompt, plan
from ownwords.assistant.live.switchboard import Switchboard
from ownwords.assistant.live.teaching import Teacher
from ownwords.assistant.live.understanding import Heard
from ownwords.audio.files import check_samples
from ownwords.decision import decide
from ownwords.devices.controls import SLEEP, UNDO, Controls
from ownwords.devices.device import Device, Observed
from ownwords.frames import Frame, OwnwordsError, Samples, Seconds
from ownwords.listening import (
    DEFAULT_PATIENCE,
    AudioFormat,
    Failed,
    Level,
    Listener,
    Pressed,
    Report,
    State,
    Trouble,
    Utterance,
    hear_clip,
)

DEFAULTS: Mapping[str, Any] = {
    "speak_replies": False,
    "teach_by_doing": True,
    "hands_free": True,
    "pause": DEFAULT_PATIENCE,
}
SHORTEST_PAUSE, LONGEST_PAUSE = 1, 15
MOST_TAKES = 10
TIDY_EVERY: Seconds = 5.0


class Session:
    """Threads may share it. Bad arguments raise OwnwordsError; whatever fails later is an `error` event.

    Subscribers are called from any thread, and must not call back into the session.
    """

    def __init__(
        self,
        assistant: Assistant,
        devices: Iterable[Device] = (),
        *,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.assistant = assistant
        self._clock: Callable[[], float] = lambda: self._events.at if self._recorded else clock()
        self._events, self._recorded = Events(), False
        self._events.state("ready", ready=False)
        self._reports = ThreadPoolExecutor(1, "ownwords devices")
        self._board = Switchboard(assistant, self._events, self._later, self._observed)
        self._teacher = Teacher(assistant, self._board, self._events)
        self._dialogue = Dialogue(assistant, self._board, self._teacher, self._events, self._clock)
        self._tidier = Worker("tidying", self._tidy, TIDY_EVERY)
        self._lock = Lock()
        self._listeners: dict[Listener, bool] = {}  # and whether each follows the hands-free setting
        self._numbers = count(1)
        self._focus: str | None = None
        self._settings = {**DEFAULTS, **assistant.profile.get("live", {})}
        try:
            self._apply_settings()
            for device in devices:
                self._board.add(device)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the listeners and the devices, but not the assistant."""
        for listener in list(self._listeners):
            listener.close()
        self._reports.shutdown(cancel_futures=True)
        self._tidier.stop()
        self._teacher.close()
        self._board.close()

    def subscribe(self, subscriber: Subscriber) -> Callable[[], None]:
        """Send the present state and then every event, until the function returned is called."""
        return self._events.subscribe(subscriber)

    def warm(self) -> None:
        """Load the models now, so that the first command is as quick as any."""
        self.assistant.warm()
        self._events.state("ready", ready=True)

    def wait(self) -> None:
        """Until the devices' reports have been dealt with, and everything taught has been learnt."""
        self._reports.submit(lambda: None).result()
        self._teacher.wait()

    # Devices

    @property
    def devices(self) -> Mapping[str, Device]:
        return self._board.devices

    def add_device(self, device: Device) -> None:
        self._board.add(device)

    def remove_device(self, name: str) -> None:
        """Close a device. Its demonstrations stay in the profile."""
        self._check_device(name, self.devices)
        with self._dialogue.turn():
            self._dialogue.questions.close()
            self._dialogue.guide.stop()
            self._dialogue.history.forget(name)
            self._board.remove(name)

    def device(self, name: str) -> AbstractContextManager[Device]:
        """A device, for calling its own methods while nothing else does."""
        return self._board.using(name)

    def focus(self, device: str | None) -> None:
        """Say which device is in view. The guide asks about that one."""
        self._focus = device

    def describe(self, frame: Frame) -> str:
        return self._board.describe(frame)

    # Commands

    def listen(self, audio: AudioFormat, hands_free: bool | None = None, recorded: bool = False) -> Listener:
        """Start on a stream. Unless told whether it is `hands_free`, it follows the setting.

        A `recorded` stream may be fed at any speed: from now on, the session keeps time by it.
        """
        with self._lock:
            number = next(self._numbers)
            self._recorded |= recorded
            listener = Listener(
                self.assistant.hypothesize,
                self._dialogue.situation,
                partial(self._deliver, number),
                audio,
                number=number,
                hands_free=self._settings["hands_free"] if hands_free is None else hands_free,
                clock=None if recorded else self._clock,
            )
            still_open = {other: follows for other, follows in self._listeners.items() if not other.closed}
            self._listeners = still_open | {listener: hands_free is None}
        return listener

    def hear(self, samples: Samples) -> None:
        """Take a whole clip as if it had just been said."""
        situation = self._dialogue.situation()
        utterance = hear_clip(check_samples(samples), self.assistant.hypothesize, situation, self._clock())
        if utterance.shape.sound:
            self._events.state("ready", ready=True)
            self._dialogue.take(Heard.spoken(utterance))

    def type(self, text: str) -> None:
        if text.strip():
            context = self._dialogue.situation().context
            hypotheses = self.assistant.read(text, context)
            decision = decide(hypotheses, context, self.assistant.caution)
            self._dialogue.take(Heard(**vars(decision), hypotheses=hypotheses))

    def _deliver(self, listener: int, report: Report) -> None:
        events = self._events
        events.at = report.at
        with events.reporting():
            match report:
                case Utterance():
                    events.state("ready", ready=True)
                    self._dialogue.take(Heard.spoken(report))
                case Pressed():
                    self._dialogue.wake()
                case Level():
                    events.emit("level", listener=listener, level=round(report.level, 2), sound=report.sound)
                case State(state=None):
                    events.forget("state", str(listener))
                case State():
                    events.state("state", str(listener), listener=listener, state=report.state)
                case Trouble():
                    events.state("trouble", report.kind, kind=report.kind, text=report.text)
                    events.say(report.text or "")
                case Failed():
                    raise report.error

    def act(self, action: Frame, teach: bool = True) -> None:
        """Do an action by hand. With speech just before or after, it is a demonstration."""
        if self._board.takes_anything(action) and (fault := self._board.fault(action)):
            raise OwnwordsError(fault)
        with self._dialogue.turn():
            self._dialogue.by_hand(action, teach)

    def answer(self, question: int, choice: int | None) -> None:
        """Take one of a question's options, by its index, or refuse them all with None."""
        with self._dialogue.turn():
            self._dialogue.questions.answer(question, choice)

    def undo(self) -> None:
        with self._dialogue.turn():
            self._dialogue.control(UNDO)

    def sleep(self) -> None:
        """Ignore all speech but the wake sound."""
        with self._dialogue.turn():
            self._dialogue.control(SLEEP)

    def wake(self) -> None:
        self._dialogue.wake()

    def caller(self, device: str) -> Caller:
        """Understanding of one device's commands, for a program that carries them out itself."""
        return Caller(self.assistant, self._board, device, self._dialogue.situation)

    # Teaching

    def teach(self, action: Frame, takes: int = TAKES_OF_A_WORD) -> None:
        """Take the next utterances as demonstrations of `action`, which is not carried out."""
        if fault := self._board.fault(action):
            raise OwnwordsError(fault)
        if not 1 <= takes <= MOST_TAKES:
            raise OwnwordsError(f"takes must be between 1 and {MOST_TAKES}, not {takes}")
        with self._dialogue.turn():
            self._dialogue.start_guide([Prompt(action, "", takes)])

    def guide(self, device: str | None = None) -> None:
        """Ask for the most useful demonstrations: of `device`, or of the one in view and the controls."""
        if device is not None:
            self._check_device(device, [*self.devices, Controls.schema.name])
        in_view = self._focus if self._focus in self.devices else None
        prompts = plan(self.assistant, self._board, device or in_view, controls=device is None)
        with self._dialogue.turn():
            self._dialogue.start_guide(prompts)

    def skip_prompt(self) -> None:
        with self._dialogue.turn():
            if self._dialogue.guide.prompt is not None:
                self._dialogue.questions.close()
                self._dialogue.guide.next()

    def stop_guide(self) -> None:
        with self._dialogue.turn():
            self._dialogue.guide.stop()

    def unlearn(self, demonstration: int) -> None:
        """Delete a demonstration, with any word that was just learnt from it."""
        with self._dialogue.turn():
            if deed := self._dialogue.history.detach(demonstration):
                self._dialogue.guide.discount(deed.action)

    def unlearn_word(self, text: str) -> None:
        self._teacher.delete_word(text)

    # Settings

    def configure(
        self,
        *,
        caution: float | None = None,
        speak_replies: bool | None = None,
        teach_by_doing: bool | None = None,
        hands_free: bool | None = None,
        pause: Seconds | None = None,
    ) -> None:
        """Change and store settings. `pause` is the least wait inside an incomplete command."""
        if pause is not None and not SHORTEST_PAUSE <= pause <= LONGEST_PAUSE:
            raise OwnwordsError(f"pause must be between {SHORTEST_PAUSE} and {LONGEST_PAUSE} s, not {pause}")
        given = {
            "speak_replies": speak_replies,
            "teach_by_doing": teach_by_doing,
            "hands_free": hands_free,
            "pause": pause,
        }
        with self._lock:
            if caution is not None:
                self.assistant.caution = caution
            settings = self._settings | {name: value for name, value in given.items() if value is not None}
            self.assistant.profile.set("live", settings)
            self._settings = settings
            self._apply_settings()

    def _apply_settings(self) -> None:
        self._events.speak_replies = self._settings["speak_replies"]
        self._dialogue.teach_by_doing = self._settings["teach_by_doing"]
        self._dialogue.least_patience = self._settings["pause"]
        for listener, follows in self._listeners.items():
            if follows:
                listener.hands_free = self._settings["hands_free"]
        self._events.state("settings", caution=self.assistant.caution, **self._settings)

    # Work that nobody waits for

    def _later(self, work: Callable[[], None]) -> None:
        def reported() -> None:
            with self._events.reporting():
                work()

        with suppress(RuntimeError):  # a device may still report while the session closes
            self._reports.submit(reported)

    def _observed(self, observed: Observed) -> None:
        when = self._clock()

        def observe() -> None:
            with self._dialogue.turn():
                self._dialogue.observe(observed, when)

        self._later(observe)

    def _tidy(self) -> None:
        """Every turn begins by dropping the audio that can no longer become a demonstration."""
        with self._dialogue.turn():
            pass

    @staticmethod
    def _check_device(name: str, names: Iterable[str]) -> None:
        if name not in names:
            raise OwnwordsError(f"there is no device called {name!r}")
