"""Doing and undoing actions on their devices' threads, and keeping what it takes to undo them."""

from collections.abc import Collection

from ownwords.assistant.live.devices import Devices
from ownwords.assistant.live.events import explained
from ownwords.assistant.live.queues import DeviceQueue
from ownwords.devices.device import Outcome
from ownwords.dialogue.effects import Perform, Reverse
from ownwords.dialogue.inputs import Finished
from ownwords.frames import Frame

type Work = Perform | Reverse


def is_urgent(work: Work) -> bool:
    return isinstance(work, Perform) and work.action.urgent


class Jobs:
    """The dialogue refers to a job by its id. A `Finished` has no time until the loop gives it one."""

    def __init__(self, devices: Devices) -> None:
        self._devices = devices
        self._done: dict[int, tuple[Outcome, tuple[Frame, ...]]] = {}

    def run(self, queue: DeviceQueue, work: Work, interruptions: int) -> Finished:
        try:
            with queue.doing(work.action.frame, is_urgent(work), interruptions):
                return self._perform(queue, work) if isinstance(work, Perform) else self._reverse(work)
        except Exception as error:
            return Finished(0, work.job, explained(error), failed=True)

    def candidates(self, job: int | None) -> tuple[Frame, ...]:
        """What else was possible when a job was done."""
        return self._done[job][1] if job in self._done else ()

    def keep_only(self, jobs: Collection[int]) -> None:
        for job in self._done.keys() - jobs:
            del self._done[job]

    def _perform(self, queue: DeviceQueue, work: Perform) -> Finished:
        frame, possible = work.action.frame, queue.candidates
        if self._devices.checked(work.action).risky and not work.action.risky:
            return Finished(0, work.job, now_risky=True)
        outcome = queue.device.perform(frame)
        self._done[work.job] = outcome, () if frame.name in possible.open else possible.actions
        return Finished(
            0,
            work.job,
            outcome.reply,
            failed=outcome.failed,
            speak=outcome.speak,
            spoken=outcome.spoken,
            changed=outcome.changed,
            reversible=outcome.undo is not None,
            undo_label=outcome.undo_label,
        )

    def _reverse(self, work: Reverse) -> Finished:
        if self._devices.action(work.action.frame).risky and not work.action.risky:
            return Finished(0, work.job, now_risky=True)
        outcome, _ = self._done[work.done]
        if outcome.undo:
            outcome.undo()
        return Finished(0, work.job, outcome.undo_caveat)
