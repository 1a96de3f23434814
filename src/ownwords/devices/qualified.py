"""A device under the names that a profile gives its frames."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace

from ownwords.devices.device import Device, Outcome
from ownwords.frames import Candidates, Frame
from ownwords.frames.naming import plain_frame, renamed


class Qualified(Device):
    """`names` maps the device's own frame names to the profile's. The device never sees the latter."""

    def __init__(self, device: Device, names: Mapping[str, str]) -> None:
        self._device, self._names = device, names
        self.schema = renamed(device.schema, names)
        self.takes_turns = device.takes_turns

    def named(self, frame: Frame) -> Frame:
        name = self._names.get(frame.name, frame.name)
        return frame if name == frame.name else replace(frame, name=name)

    def _all_named(self, frames: Iterable[Frame]) -> tuple[Frame, ...]:
        return tuple(map(self.named, frames))

    @property
    def takes_anything(self) -> bool:
        return self._device.takes_anything

    def perform(self, frame: Frame) -> Outcome:
        return self._device.perform(plain_frame(frame))

    def candidates(self) -> Candidates:
        own = self._device.candidates()
        return Candidates(self._all_named(own.actions), frozenset(self._names.get(n, n) for n in own.open))

    def resolve(self, frame: Frame) -> tuple[Frame, ...]:
        return self._all_named(self._device.resolve(plain_frame(frame)))

    def why_not(self, frame: Frame) -> str:
        return self._device.why_not(plain_frame(frame))

    def effect(self, frame: Frame) -> Hashable:
        return self._device.effect(plain_frame(frame))

    def asking(self, frame: Frame) -> None:
        self._device.asking(plain_frame(frame))

    def describe(self, frame: Frame) -> str:
        return self._device.describe(plain_frame(frame))

    def is_everyday(self, frame: Frame) -> bool:
        return self._device.is_everyday(plain_frame(frame))

    def is_risky(self, frame: Frame) -> bool:
        return self._device.is_risky(plain_frame(frame))

    def is_unfamiliar(self, frame: Frame) -> bool:
        return self._device.is_unfamiliar(plain_frame(frame))

    def trust(self, frame: Frame) -> None:
        self._device.trust(plain_frame(frame))

    def out_of_reach(self, text: str) -> str | None:
        return self._device.out_of_reach(text)

    def is_stop(self, frame: Frame) -> bool:
        return self._device.is_stop(plain_frame(frame))

    def is_urgent(self, frame: Frame) -> bool:
        return self._device.is_urgent(plain_frame(frame))

    def moving(self) -> tuple[Frame, ...] | None:
        return None if (stops := self._device.moving()) is None else self._all_named(stops)

    def opposite(self, frame: Frame) -> Frame | None:
        return self.named(other) if (other := self._device.opposite(plain_frame(frame))) else None

    def adjusted(self, frame: Frame, up: bool) -> Frame | None:
        return self.named(other) if (other := self._device.adjusted(plain_frame(frame), up)) else None
