"""A session's devices: which one a frame belongs to, and one call at a time to each."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from threading import Lock, RLock
from typing import Any

from ownwords.assistant import Assistant
from ownwords.assistant.live.events import Event, Events
from ownwords.decision import Context
from ownwords.devices.controls import Controls
from ownwords.devices.device import Device, Observed
from ownwords.frames import Candidates, Frame, OwnwordsError, Schema
from ownwords.frames.documents import frame_to_data


@dataclass
class _Line:
    """A device, and what the assistant was last told about it."""

    device: Device
    lock: RLock = field(default_factory=RLock)
    schema: Schema | None = None
    grammar: Mapping[str, Any] | None = None
    candidates: Candidates = field(default_factory=Candidates)
    stale: bool = False


class Switchboard:
    """`later` runs work on another thread: a device may report from one that its own methods wait for."""

    def __init__(
        self,
        assistant: Assistant,
        events: Events,
        later: Callable[[Callable[[], None]], None],
        on_observed: Callable[[Observed], None],
    ) -> None:
        self._assistant, self._events, self._later, self._on_observed = assistant, events, later, on_observed
        self._lines: dict[str, _Line] = {}  # replaced, never changed, so that reading needs no lock
        self._changing = Lock()
        self.add(Controls())

    @property
    def devices(self) -> dict[str, Device]:
        return {name: line.device for name, line in self._lines.items() if name != Controls.schema.name}

    def add(self, device: Device) -> None:
        name, line = device.schema.name, _Line(device)
        with self._changing, line.lock:
            if name in self._lines:
                raise OwnwordsError(f"there is already a device called {name!r}")
            self._register(line)
            self._lines = self._lines | {name: line}
            device.on_observed = self._on_observed
            device.on_changed = partial(self._changed, line)
            self._refresh(line)

    def remove(self, name: str) -> None:
        """Its demonstrations stay in the profile."""
        with self._changing:
            line = self._line(name)
            self._lines = {other: kept for other, kept in self._lines.items() if kept is not line}
            _hang_up(line)
            self._assistant.set_grammar(name, None)
            self._assistant.remove_device(name)
            self._events.forget("device", name)
            self._events.emit("device", device=name, view=None)

    def close(self) -> None:
        with self._changing:
            lines, self._lines = self._lines, {}
        for line in lines.values():
            with self._events.reporting():
                _hang_up(line)

    def owner(self, frame: Frame) -> str | None:
        """The name of the device that has this frame."""
        return next((n for n, line in self._lines.items() if frame.name in line.device.schema.frames), None)

    @contextmanager
    def asked_about(self, frame: Frame) -> Iterator[Device]:
        """The frame's device, for calls that change nothing in its view."""
        if (name := self.owner(frame)) is None:
            raise OwnwordsError(f"no device here can do {frame.name!r}")
        line = self._line(name)
        with line.lock:
            yield line.device

    @contextmanager
    def using(self, name: str) -> Iterator[Device]:
        """A device, for calls that may change it. Whatever changed is announced afterwards."""
        line = self._line(name)
        with line.lock:
            try:
                yield line.device
            finally:
                with self._events.reporting():
                    self._refresh(line)

    def candidates(self, only: str | None = None) -> Candidates:
        """What all the devices can do now, or `only` one of them."""
        found = Candidates()
        for name, line in self._lines.items():
            if only in (None, name):
                found |= line.candidates
        return found

    def context(self, only: str | None = None, done: Sequence[Frame] = ()) -> Context:
        possible = self.candidates(only)
        extra = tuple(
            a for a in dict.fromkeys(done) if a.name not in possible.open and a not in possible.actions
        )
        possible |= Candidates(extra, frozenset(Controls.schema.frames))
        devices = {name: line.device for line in self._lines.values() for name in line.device.schema.frames}
        return Context(possible, self.resolve, devices, tuple(done))

    def why_not(self, said: Frame) -> str:
        with self.asked_about(said) as device:
            return device.why_not(said)

    def resolve(self, frame: Frame) -> tuple[Frame, ...]:
        if self.owner(frame) is None:
            return ()
        with self.asked_about(frame) as device:
            return device.resolve(frame)

    def asking(self, said: Frame) -> None:
        with self.asked_about(said) as device:
            device.asking(said)

    def is_risky(self, frame: Frame) -> bool:
        with self.asked_about(frame) as device:
            return device.is_risky(frame)

    def fault(self, frame: Frame) -> str | None:
        """Why `frame` cannot be a demonstration, or None if it can."""
        if (name := self.owner(frame)) is None:
            return f"no device here can do {frame.name!r}"
        return self._line(name).device.schema.fault(frame)

    def takes_anything(self, frame: Frame) -> bool:
        """Whether the frame's device has no notion of its own of what makes a whole, valid action."""
        with self.asked_about(frame) as device:
            return type(device).resolve is Device.resolve

    def describe(self, frame: Frame) -> str:
        if self.owner(frame) is None:
            return str(frame)
        with self.asked_about(frame) as device:
            return device.describe(frame)

    def present(self, frame: Frame) -> Event:
        """An action as events carry it."""
        return {"device": self.owner(frame), **frame_to_data(frame), "label": self.describe(frame)}

    def _line(self, name: str) -> _Line:
        if (line := self._lines.get(name)) is None:
            raise OwnwordsError(f"there is no device called {name!r}")
        return line

    def _changed(self, line: _Line) -> None:
        if not line.stale:
            line.stale = True
            self._later(partial(self._refresh, line, only_if_stale=True))

    def _refresh(self, line: _Line, only_if_stale: bool = False) -> None:
        with line.lock:
            name = line.device.schema.name
            if self._lines.get(name) is not line or (only_if_stale and not line.stale):
                return
            line.stale, line.candidates = False, line.device.candidates()
            if name != Controls.schema.name:
                self._events.state("device", name, device=name, view=line.device.view())
            self._register(line)

    def _register(self, line: _Line) -> None:
        schema, grammar = line.device.schema, line.device.grammar()
        if schema != line.schema:
            self._assistant.add_device(schema)
            line.schema = schema
        if grammar != line.grammar:
            self._assistant.set_grammar(schema.name, grammar)
            line.grammar = grammar


def _hang_up(line: _Line) -> None:
    with line.lock:
        line.device.on_observed = line.device.on_changed = None
        line.device.close()
