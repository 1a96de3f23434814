"""A session's audio streams: what their listeners report becomes commands, states and trouble."""

from collections.abc import Callable
from functools import partial
from itertools import count

from ownwords.assistant import Assistant
from ownwords.assistant.live.commands import Command
from ownwords.assistant.live.events import Events, explained
from ownwords.assistant.live.loop import Loop
from ownwords.listening import (
    AudioFormat,
    Failed,
    Level,
    Listener,
    ListenerState,
    Pressed,
    Report,
    Trouble,
    Utterance,
)


class _SessionListener(Listener):
    """Waiting for it includes waiting for what its commands have set off."""

    settle: Callable[[], None] | None
    follows_setting: bool

    def wait(self) -> None:
        super().wait()
        if self.settle:
            self.settle()


class Streams:
    """`wake` is called on a press of the switch, and `learn` waits until what was taught is in use."""

    def __init__(
        self,
        assistant: Assistant,
        loop: Loop,
        events: Events,
        wake: Callable[[], None],
        learn: Callable[[], None],
    ) -> None:
        self._assistant, self._loop, self._events = assistant, loop, events
        self._wake, self._learn = wake, learn
        self._listeners: list[_SessionListener] = []
        self._numbers = count(1)

    def open(
        self, audio: AudioFormat, hands_free: bool | None, clock: Callable[[], float] | None, piped: bool
    ) -> Listener:
        """With no `clock`, the stream is a recording."""
        listener = _SessionListener(
            self._assistant.hypothesize,
            lambda: self._loop.situation,
            partial(self._deliver, number := next(self._numbers), clock is None and not piped),
            audio,
            number=number,
            hands_free=self._loop.settings.hands_free if hands_free is None else hands_free,
            clock=clock,
        )
        listener.settle = None if piped else self._loop.settle
        listener.follows_setting = hands_free is None
        self._listeners = [*(other for other in self._listeners if not other.closed), listener]
        return listener

    def follow_settings(self) -> None:
        for listener in self._listeners:
            if listener.follows_setting:
                listener.hands_free = self._loop.settings.hands_free

    def close(self) -> None:
        for listener in self._listeners:
            listener.close()

    def trouble(self, kind: str, text: str | None) -> None:
        """With the sound, so that a stop might not be heard."""
        self._events.trouble(kind, text)
        if text is not None:
            self._loop.halt()

    def _deliver(self, listener: int, waits: bool, report: Report) -> None:
        """A recording `waits` for quick devices and learning, which would be done before its next word."""
        events = self._events
        events.at = report.at
        match report:
            case Utterance():
                self._loop.take(Command(report.hypotheses, report))
                if waits:
                    self._loop.settle()
                    if self._assistant.learning:
                        self._learn()
            case Pressed():
                self._wake()
            case Level():
                events.emit("level", listener=listener, level=round(report.level, 2), sound=report.sound)
            case ListenerState(state=None):
                events.forget("state", str(listener))
                self._loop.halt()
            case ListenerState():
                events.state("state", str(listener), listener=listener, state=report.state)
            case Trouble():
                self.trouble(report.kind, report.text)
            case Failed():
                events.emit("error", text=explained(report.error))
