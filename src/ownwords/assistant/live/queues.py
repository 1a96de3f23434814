"""One device at work. Each has threads of its own, so a slow one delays no other."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Lock, RLock

from ownwords.assistant import Assistant
from ownwords.assistant.live.events import Events
from ownwords.assistant.live.sentences import Sentences
from ownwords.assistant.live.settings import LiveSettings
from ownwords.devices.controls import Controls
from ownwords.devices.device import Device
from ownwords.devices.qualified import Qualified
from ownwords.frames import Candidates, Frame, OwnwordsError, Schema, Seconds
from ownwords.frames.naming import with_intents_renamed
from ownwords.locale import msg

MAY_STILL_MOVE: Seconds = 30.0
"""How long after an action a device that cannot tell is taken to be moving. A bed takes about this long."""
URGENT_AT_ONCE = 8


class DeviceQueue:
    """`own` is the device, and `device` is the same under the profile's names for its frames."""

    def __init__(
        self,
        own: Device,
        assistant: Assistant,
        events: Events,
        clock: Callable[[], float],
        settings: Callable[[], LiveSettings],
    ) -> None:
        self.own, self.name = own, own.schema.name
        self.device = Qualified(own, {})
        self.candidates = Candidates()
        self.examples: Sequence[str] = ()
        """Some of its sentences that are listened for."""
        self._assistant, self._events, self._clock = assistant, events, clock
        self._settings = settings
        self._actions = ThreadPoolExecutor(1, f"ownwords {self.name}")
        self._urgent = ThreadPoolExecutor(URGENT_AT_ONCE, f"ownwords {self.name}, urgent")
        self._reports = ThreadPoolExecutor(1, f"ownwords {self.name}, reports")
        self._acting, self._announcing = RLock(), Lock()
        self._announced: tuple[Schema | None, Sentences] = (None, Sentences())
        self.interruptions = 0
        self._running = self._stale = self._closed = False
        self._last: tuple[Frame, float] | None = None
        self._stop_again: Frame | None = None

    def close(self) -> None:
        """What is under way is interrupted and waited for, and what is waiting is dropped."""
        self._closed = True
        self.own.on_observed = self.own.on_changed = None
        self.interrupt()
        for pool in (self._actions, self._urgent, self._reports):
            pool.shutdown()
        with self._events.reporting():
            self.own.halt()
        self.own.on_say = None
        self.own.close()

    # Acting

    def submit(self, work: Callable[[], None], urgent: bool) -> Future[None]:
        """Run `work` in its turn, or at once."""
        return (self._urgent if urgent else self._actions).submit(work)

    def interrupt(self) -> None:
        self.interruptions += 1
        if self._running:
            with self._events.reporting():
                self.own.interrupt()

    def halt(self) -> Future[None] | None:
        """End a lasting movement, once the action that may be starting it is over."""

        def end() -> None:
            with self._events.reporting(), self._acting:
                self.own.halt()

        if type(self.own).halt is not Device.halt and self.own.moving() != ():
            self.interrupt()
            with suppress(RuntimeError):  # it is being closed, which halts it
                return self._urgent.submit(end)
        return None

    @contextmanager
    def held(self) -> Iterator[Device]:
        """The device, up to date, while it does nothing else. Whatever changed is announced afterwards."""
        with self._acting:
            try:
                self.own.refresh()
                yield self.own
            finally:
                with self._events.reporting():
                    self.announce()

    @contextmanager
    def doing(self, action: Frame, urgent: bool, interruptions: int | None = None) -> Iterator[None]:
        """Around an action, which does not begin if `interruptions` has grown since it was asked for.

        One that was under way when a stop came may outlast it, so that is sent again.
        """
        if urgent:
            if self.device.is_stop(action):
                self._last, self._stop_again = None, action if self._running else None
            yield
            with self._events.reporting():
                self.announce()
            return
        with self.held():
            self._stop_again, self._running = None, True
            if interruptions not in (None, self.interruptions):
                self._running, label = False, self.device.describe(action)
                raise OwnwordsError(msg("“{label}” was interrupted before it began.", label=label))
            try:
                self._last = action, float("inf")
                yield
            finally:
                self._running = False
                self._last = self._last and (action, self._clock())
                if self._stop_again is not None:
                    with suppress(OwnwordsError):  # it has stopped already
                        self.device.perform(self._stop_again)

    def stops(self) -> tuple[Frame, ...]:
        """The actions that would stop what is moving, or may be."""
        device, last = self.device, self._last
        if (known := device.moving()) is not None:
            return known
        if last is None or self._clock() - last[1] > MAY_STILL_MOVE:
            return ()
        done, frames = last[0], device.schema.frames
        tried = [
            Frame(name, {s: v for s, v in done.slots.items() if s in slots}) for name, slots in frames.items()
        ]
        tried += [Frame(done.name, {**done.slots, slot: "stop"}) for slot in done.slots]
        stops = (stop for stop in tried if device.is_stop(stop) and not device.schema.fault(stop))
        return tuple(stop for stop in stops if stop in device.resolve(stop) and not device.is_risky(stop))

    # Keeping up with it

    def changed(self) -> Future[None] | None:
        """A device may report from a thread that its own methods wait for, so nothing is done on that one."""
        if self._stale:
            return None
        self._stale = True
        return self.after_changes(self.announce)

    def poll(self) -> None:
        """Between actions, look for changes that the device does not report or has not seen."""

        def look() -> None:
            if self._acting.acquire(blocking=False):
                try:
                    self.own.refresh()
                    self.candidates = self.device.candidates()
                finally:
                    self._acting.release()

        self.after_changes(look)

    def after_changes(self, work: Callable[[], None]) -> Future[None] | None:
        """Run something once the changes that the device has reported so far have been announced."""

        def reported() -> None:
            with self._events.reporting():
                if not self._closed:
                    work()

        with suppress(RuntimeError):  # it is being closed
            return self._reports.submit(reported)
        return None

    def announce(self) -> None:
        """Tell the recognisers and the interfaces how the device now is."""
        with self._announcing:
            self._stale = False
            schema, sentences = self.own.schema, Sentences.of(self.own, self._settings())
            if renew := schema != self._announced[0]:
                self._assistant.add_device(schema)
                self.device = Qualified(self.own, self._assistant.profile.frame_names(self.name))
            if renew or sentences != self._announced[1]:
                self._install(sentences)
            self._announced, self.candidates = (schema, sentences), self.device.candidates()
            view = dict(self.own.view())
            self.examples = sentences.examples(view.get("examples", ()))
            if "examples" in view:
                view["examples"] = self.examples
            if not isinstance(self.own, Controls):
                self._events.state("device", self.name, device=self.name, view=view)

    def withdraw(self) -> None:
        """Take its sentences out of the grammar."""
        self._install(Sentences())

    def _install(self, sentences: Sentences) -> None:
        names = self._assistant.profile.frame_names(self.name)
        for source, grammar, heard in (
            (self.name, sentences.usual, sentences.usual_heard),
            (f"{self.name}, translated", sentences.translated, True),
        ):
            self._assistant.set_grammar(source, grammar and with_intents_renamed(grammar, names), heard=heard)
