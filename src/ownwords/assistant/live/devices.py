"""A session's devices as one: which a frame belongs to, and what each says about it."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from threading import Lock

from ownwords.assistant import Assistant
from ownwords.assistant.live.events import Events
from ownwords.assistant.live.queues import DeviceQueue
from ownwords.assistant.live.settings import LiveSettings
from ownwords.decision import Context
from ownwords.devices.buttons import Buttons
from ownwords.devices.controls import AGAIN, CONTROLS, MORE, STOP, Controls
from ownwords.devices.device import Device
from ownwords.dialogue import Action
from ownwords.frames import Candidates, Frame, OwnwordsError
from ownwords.frames.naming import find_frame, plain, qualified
from ownwords.locale import msg


class Devices:
    def __init__(self, assistant: Assistant, events: Events, clock: Callable[[], float]) -> None:
        self._assistant, self._events, self._clock = assistant, events, clock
        self.queues: Mapping[str, DeviceQueue] = {}  # replaced, never changed, so that reading needs no lock
        self._changing, self._settings = Lock(), LiveSettings()

    def follow(self, settings: LiveSettings) -> None:
        """They decide which sentences the devices have, and which of those are listened for."""
        before, self._settings = self._settings, settings
        if (before.spoken, before.sentences) != (settings.spoken, settings.sentences):
            with self._assistant.changing_grammars():
                self._assistant.hear_sentences(settings.sentences != "none")
                for queue in self.queues.values():
                    queue.announce()

    def add(self, device: Device) -> DeviceQueue:
        queue = DeviceQueue(device, self._assistant, self._events, self._clock, lambda: self._settings)
        with self._changing:
            if queue.name in self.queues:
                raise OwnwordsError(f"there is already a device called {queue.name!r}")
            queue.announce()
            if isinstance(device, Controls) and queue.device.schema != device.schema:
                raise OwnwordsError(f"no device may have these frames: {', '.join(device.schema.frames)}")
            self.queues = {**self.queues, queue.name: queue}
        return queue

    def remove(self, name: str) -> None:
        """Its demonstrations stay in the profile."""
        with self._changing:
            queue = self.named(name)
            self.queues = {other: kept for other, kept in self.queues.items() if kept is not queue}
        queue.close()
        queue.withdraw()
        self._assistant.remove_device(name)
        self._events.forget("device", name)
        self._events.emit("device", device=name, view=None)

    def close(self) -> None:
        # Buttons go first, because stopping a movement of theirs may take another device.
        for queue in sorted(self.queues.values(), key=lambda each: not isinstance(each.own, Buttons)):
            with self._events.reporting():
                queue.close()
        self.queues = {}

    def named(self, name: str) -> DeviceQueue:
        if (queue := self.queues.get(name)) is None:
            raise OwnwordsError(msg("there is no device called “{name}”", name=name))
        return queue

    def owner(self, frame: Frame) -> Device | None:
        return next((q.device for q in self.queues.values() if frame.name in q.device.schema.frames), None)

    def find(self, frame: Frame, device: str | None = None) -> Frame:
        """A frame as an interface gives it, by the profile's name for it."""
        if device is not None:
            frame = Frame(qualified(device, plain(frame.name)), frame.slots)
        elif self.owner(frame) is not None:
            return frame
        return find_frame([queue.device.schema for queue in self.queues.values()], frame)

    def action(self, frame: Frame) -> Action:
        if (device := self.owner(frame)) is None:
            raise OwnwordsError(f"no device here can do {frame.name!r}")
        return Action(
            frame,
            device.schema.name,
            device.describe(frame),
            risky=device.is_risky(frame),
            urgent=device.is_urgent(frame),
            teachable=device.schema.fault(frame) is None,
            taught=self._assistant.has_words_for(frame),
            takes_turns=device.takes_turns,
            opposite=device.opposite(frame),
            unfamiliar=device.is_unfamiliar(frame),
        )

    def possible(self, frame: Frame) -> Action:
        """Raises its device's reason if the action cannot be done now."""
        if (device := self.owner(frame)) is None:
            raise OwnwordsError(msg("Nothing here can do that."))
        if not device.resolve(frame):
            raise OwnwordsError(device.why_not(frame))
        return self.action(frame)

    def checked(self, action: Action) -> Action:
        """An action as it is now. It may have been asked for hours ago, and counts only as it was shown."""
        if (now := self.possible(action.frame)).label != action.label:
            raise OwnwordsError(msg("Things have changed since I asked. Please say it again."))
        return now

    def name_of(self, kind: str, value: str) -> str:
        """What people call a value of one of the merged schema's types."""
        owner, _, own = kind.rpartition("/")
        return queue.own.name_of(own, value) if (queue := self.queues.get(owner)) else value

    def out_of_reach(self, text: str) -> str | None:
        return next(filter(None, (queue.device.out_of_reach(text) for queue in self.queues.values())), None)

    def derived(self, control: Frame, last: Frame) -> Action | None:
        """Again, more or less of an action."""
        device = self.owner(last)
        frame = last if control == AGAIN else device.adjusted(last, control == MORE) if device else None
        return self.action(frame) if frame else None

    def resolve(self, frame: Frame) -> tuple[Frame, ...]:
        return device.resolve(frame) if (device := self.owner(frame)) else ()

    def context(
        self, only: Collection[str] | None = None, done: Collection[Frame] = (), busy: bool = False
    ) -> Context:
        """For all the devices, or `only` some. If the dialogue is `busy`, a bare stop may be meant for it."""
        queues = [
            q for name, q in self.queues.items() if only is None or name in (*only, Controls.schema.name)
        ]
        devices: dict[str, Device] = {name: q.device for q in queues for name in q.device.schema.frames}
        possible = Candidates(open=frozenset(control.name for control in CONTROLS))
        for queue in queues:
            possible |= queue.candidates
        done = tuple(action for action in dict.fromkeys(done) if action.name in devices)
        gone = tuple(a for a in done if a.name not in possible.open and a not in possible.actions)
        stops = tuple(stop for queue in queues for stop in queue.stops())
        bare = (Frame(name) for name, device in devices.items() if not device.schema.frames[name])
        idle = tuple(frame for frame in bare if frame != STOP and devices[frame.name].is_stop(frame))
        idle = tuple(filter(self.resolve, idle))
        stopping = stops or (() if busy and len(idle) > 1 else idle)
        return Context(
            possible | Candidates(gone),
            partial(self._resolve_with, stopping or (STOP,)),
            devices,
            done,
            pointless=frozenset() if stopping or busy else frozenset({STOP}),
            stops=stops,
            unconfirmed=self._assistant.unconfirmed,
        )

    def _resolve_with(self, stopping: tuple[Frame, ...], frame: Frame) -> tuple[Frame, ...]:
        return stopping if frame == STOP else self.resolve(frame)
