"""The session's other devices, as a button's steps reach them."""

from dataclasses import replace
from functools import partial

from ownwords.assistant import Assistant
from ownwords.assistant.live.devices import Devices
from ownwords.assistant.live.queues import DeviceQueue
from ownwords.decision import decide
from ownwords.devices.buttons.steps import DeviceAction
from ownwords.devices.controls import Controls
from ownwords.devices.device import Outcome
from ownwords.frames import Frame, OwnwordsError
from ownwords.frames.naming import plain
from ownwords.locale import msg


class SessionDevices:
    def __init__(self, assistant: Assistant, devices: Devices) -> None:
        self._assistant, self._devices = assistant, devices

    def understand(self, sentence: str) -> DeviceAction:
        context = self._devices.context()
        decision = decide(self._assistant.read(sentence, context), context, caution=0.5)
        if not (decision.clear and decision.best and (device := self._devices.owner(decision.best))):
            if len(decision.options) > 1 and not decision.hearing.unknown_words:
                raise OwnwordsError(msg("“{text}” could mean several things.", text=sentence))
            raise OwnwordsError(msg("“{text}” is no known action.", text=sentence))
        frame = decision.best
        return DeviceAction(
            device=device.schema.name, frame=plain(frame.name), slots=dict(frame.slots), written=sentence
        )

    def describe(self, target: DeviceAction) -> str:
        device = self._queue(target).own
        if (fault := device.schema.fault(target.action)) and (
            device.takes_anything or len(device.resolve(target.action)) != 1
        ):
            raise OwnwordsError(fault)
        return device.describe(target.action)

    def is_risky(self, target: DeviceAction) -> bool:
        return self._queue(target).own.is_risky(target.action)

    def is_in_effect(self, target: DeviceAction) -> bool | None:
        with self._queue(target).held() as device:
            return device.is_in_effect(target.action)

    def opposite(self, target: DeviceAction) -> DeviceAction:
        device = self._queue(target).own
        if (other := device.opposite(target.action)) is None:
            raise OwnwordsError(
                msg("“{label}” has no opposite to toggle with.", label=device.describe(target.action))
            )
        return DeviceAction(device=target.device, frame=other.name, slots=dict(other.slots))

    def perform(self, target: DeviceAction) -> Outcome:
        """It takes its turn with the device's other actions, and so does its undoing."""
        queue, frame = self._queue(target), target.action
        named = queue.device.named(frame)
        with queue.doing(named, queue.own.is_urgent(frame)):
            label = msg("Undo “{label}”", label=self._devices.possible(named).label)
            outcome = queue.own.perform(frame)
        undo = partial(_undo, queue, named, outcome) if outcome.undo else None
        return replace(outcome, undo=undo, undo_label=outcome.undo_label or label)

    def _queue(self, target: DeviceAction) -> DeviceQueue:
        queue = self._devices.named(target.device)
        if isinstance(queue.own, Controls):
            raise OwnwordsError(msg("A button cannot answer a question, or use the other controls."))
        if target.frame not in queue.own.schema.frames:
            raise OwnwordsError(
                msg("{device} has no action “{name}”.", device=target.device, name=target.frame)
            )
        return queue


def _undo(queue: DeviceQueue, action: Frame, outcome: Outcome) -> None:
    with queue.doing(action, urgent=False):
        if outcome.undo:
            outcome.undo()
