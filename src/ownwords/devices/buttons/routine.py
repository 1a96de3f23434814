"""Carrying out a button's steps."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import reduce
from threading import Event
from typing import Protocol

from ownwords.devices import mqtt
from ownwords.devices.buttons import program, webhook
from ownwords.devices.buttons.steps import DeviceAction, Step
from ownwords.devices.computer.desktop import DESKTOP
from ownwords.devices.device import Outcome
from ownwords.frames import OwnwordsError, Seconds
from ownwords.locale import msg, sentences


class OtherDevices(Protocol):
    """The rest of a session. Each method raises OwnwordsError if there is no such device or action."""

    def understand(self, sentence: str) -> DeviceAction: ...
    def describe(self, target: DeviceAction) -> str: ...
    def is_risky(self, target: DeviceAction) -> bool: ...
    def is_in_effect(self, target: DeviceAction) -> bool | None: ...
    def opposite(self, target: DeviceAction) -> DeviceAction: ...
    def perform(self, target: DeviceAction) -> Outcome: ...


@dataclass
class Routine:
    """One press of the button `name`. A `persistent` one tries every step, whatever fails.

    `act` does a step that is about a device's action, and `say` speaks at once.
    """

    name: str
    act: Callable[[Step], Outcome]
    say: Callable[[str], None] | None
    interrupted: Event = field(default_factory=Event)
    persistent: bool = False
    phrases: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    undoable: list[Outcome] = field(default_factory=list)
    unconfirmed: list[str] = field(default_factory=list)
    """The replies of the steps that are not known to be done."""
    irreversible: bool = False

    def run(self, steps: Iterable[Step]) -> None:
        for step in steps:
            try:
                self._wait(0)
                self._take(step)
            except OwnwordsError as error:
                self.failures.append(str(error))
                if not self.persistent:
                    return

    def outcome(self, reply: str) -> Outcome:
        """`reply` is for when nothing was said, and every step is known to be done."""
        said, failure = " ".join(self.phrases), sentences(*self.failures)
        if reply and self.unconfirmed:
            reply = sentences(*self.unconfirmed)
        if failure and not (said or self.undoable):
            raise OwnwordsError(failure)
        return Outcome(
            sentences(f"{said.rstrip('.')}.", failure) if said and failure else said or failure or reply,
            self._undo if self.undoable else None,
            speak=bool(said) and (self.say is None or bool(failure)),
            undo_label=self._undo_label() if self.undoable else None,
            undo_caveat=sentences(*(done.undo_caveat for done in self.undoable)),
            failed=bool(failure),
            spoken=bool(said) and self.say is not None,
            confirmed=not self.unconfirmed,
        )

    def _undo_label(self) -> str:
        ways = [
            done.undo_label or msg("Undo “{label}”", label=done.reply) for done in reversed(self.undoable)
        ]
        listed = reduce(lambda first, second: msg("{first}; {second}", first=first, second=second), ways)
        return msg("{label} (the rest cannot be taken back)", label=listed) if self.irreversible else listed

    def _undo(self) -> None:
        """What has been undone is dropped, so after a failure a retry goes on from there."""
        while self.undoable:
            if undo := self.undoable[-1].undo:
                undo()
            self.undoable.pop()

    def _wait(self, seconds: Seconds) -> None:
        if self.interrupted.wait(seconds):
            raise OwnwordsError(msg("“{name}” was stopped before its end.", name=self.name))

    def _take(self, step: Step) -> None:
        if step.say:
            self.phrases.append(step.say)
            if self.say:
                self.say(step.say)  # a call for help does not wait for the network
        elif step.wait is not None:
            self._wait(step.wait)
        elif step.target:
            done = self.act(step)
            if done.undo:
                self.undoable.append(done)
            self.irreversible |= done.changed and not done.undo
            if done.failed:
                raise OwnwordsError(done.reply)
            if not done.confirmed:
                self.unconfirmed.append(done.reply)
            if (done.speak or not done.changed) and self.say:
                self.say(done.reply)
        else:
            self._send(step)
            self.irreversible = True

    def _send(self, step: Step) -> None:
        try:
            if step.webhook:
                webhook.call(step.webhook, step.method, self.name)
            elif sent := step.mqtt:
                mqtt.publish(sent.broker, sent.topic, sent.payload or "", sent.retain)
            elif step.run:
                program.run(step.run, self.interrupted)
            elif step.keys:
                DESKTOP.press(step.keys)
            elif step.type:
                DESKTOP.type(step.type)
            elif step.click:
                DESKTOP.click(step.click)
        except OwnwordsError as error:
            name, cause = self.name, str(error)
            failures = {
                "webhook": msg("The webhook for “{name}” failed: {cause}.", name=name, cause=cause),
                "mqtt": msg("The broker for “{name}” failed: {cause}.", name=name, cause=cause),
                "run": msg("The program for “{name}” failed: {cause}.", name=name, cause=cause),
            }
            raise OwnwordsError(failures.get(step.kind, cause)) from None
