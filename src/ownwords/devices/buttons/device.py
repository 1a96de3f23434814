"""The user's own buttons as a device: pressing them, and stopping what they set moving."""

import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from threading import Event
from typing import Any

from ownwords.devices import controls
from ownwords.devices.buttons.editing import ButtonEditor
from ownwords.devices.buttons.routine import Routine
from ownwords.devices.buttons.steps import NAME, Button, DeviceAction, Step, name_words
from ownwords.devices.buttons.view import view_of
from ownwords.devices.controls import CONTROLS, NO, UNDO, YES
from ownwords.devices.device import Device, Outcome
from ownwords.devices.motion import Motion
from ownwords.devices.names import spoken
from ownwords.devices.recent import Clock
from ownwords.frames import Frame, OwnwordsError, Schema
from ownwords.locale import Language, languages, msg, sentences, translate
from ownwords.profile import Profile

TURNED_KEY = "my-buttons.turned"
STOP = Frame("stop_movement")


@dataclass(frozen=True)
class _Press:
    asked: bool = False
    """The user has been asked first, and has said yes."""
    turned: bool = False
    """It is a second press. That decides a toggle of something that cannot tell its state."""
    interrupted: Event = field(default_factory=Event)


@dataclass(frozen=True)
class _Movement:
    button: Button
    motion: Motion


class Buttons(ButtonEditor, Device):
    """Buttons that are added, changed and removed while the app runs, and kept in the profile."""

    def __init__(self, profile: Profile, clock: Clock = time.monotonic) -> None:
        self._clock = clock
        self._interrupted = Event()
        self._moving: _Movement | None = None
        super().__init__(profile)

    def _on_edited(self) -> None:
        self.schema = Schema(NAME, {}, {frame.name: {} for frame in self._frames()})
        self.changed()

    # Acting

    def perform(self, frame: Frame) -> Outcome:
        if frame == STOP:
            self._stop()
            return Outcome(msg("Stopped."))
        button = self.button(frame.name)
        press = _Press(asked=self.is_risky(frame))
        if not button.urgent:
            self._interrupted = press.interrupted
        if not button.stop:
            return self._press(button, press)
        self.halt()
        self._moving = movement = _Movement(button, Motion(button.limit, self._expire, clock=self._clock))
        try:
            return self._press(button, press)
        finally:
            if movement.motion.elapsed >= button.limit:  # its stop may have overtaken a slow start
                self._moving = movement
                self._stop()

    def interrupt(self) -> None:
        self._interrupted.set()

    def moving(self) -> tuple[Frame, ...]:
        return (STOP,) if self._moving else ()

    def halt(self) -> None:
        if self._moving:
            self._stop()

    def _expire(self, motion: Motion) -> None:
        try:
            if (moving := self._moving) and moving.motion is motion:
                self.interrupt()
                self.halt()
        except OwnwordsError as error:
            self.failed(error)

    def _stop(self) -> None:
        """With nothing known to move, every movement is stopped. One that fails to stop is still moving."""
        moving, failures = self._moving, []
        sent: list[Sequence[Step]] = []
        for button in [moving.button] if moving else self:
            if button.stop not in sent:  # up and down often share their stop
                sent.append(button.stop)
                routine = Routine(button.name, partial(self._act, _Press()), self.on_say, persistent=True)
                routine.run(button.stop)
                failures += routine.failures
        if failures:
            raise OwnwordsError(sentences(msg("It may still be moving."), *failures))
        if moving and self._moving is moving:
            moving.motion.cancel()
            self._moving = None

    def _press(self, button: Button, press: _Press) -> Outcome:
        two_ways = bool(button.alternate) or any(step.toggle for step in button.steps)
        turned = two_ways and self._profile.get(TURNED_KEY, {}).get(button.id, False)
        steps = (turned and button.alternate) or button.steps
        act = partial(self._act, replace(press, turned=turned))
        routine = Routine(button.name, act, self.on_say, press.interrupted, persistent=button.urgent)
        routine.run(steps)
        outcome = routine.outcome(_reply(button, steps))
        if outcome.failed or not two_ways:
            return outcome
        self._profile.update(TURNED_KEY, {button.id: not turned})

        def undo() -> None:
            if outcome.undo:
                outcome.undo()
            self._profile.update(TURNED_KEY, {button.id: turned})

        return replace(outcome, undo=undo) if outcome.undo else outcome

    def _act(self, press: _Press, step: Step) -> Outcome:
        target = step.target
        if target is None or (not press.asked and self._step_is_risky(step, self._stored.buttons)):
            raise OwnwordsError(msg("A step now has to be confirmed. Please press the button again."))
        if target.device == NAME:
            return self._press(self.button(target.frame), press)
        others = self._others()
        if step.toggle and (press.turned if (known := others.is_in_effect(target)) is None else known):
            target = others.opposite(target)
        return others.perform(target)

    # Describing

    def resolve(self, frame: Frame) -> tuple[Frame, ...]:
        return (frame,) if frame.name in self.schema.frames else ()

    def why_not(self, frame: Frame) -> str:
        return msg("That button has been removed.")

    def describe(self, frame: Frame) -> str:
        if frame == STOP:
            return msg("Stop movement")
        button = self._stored.buttons.get(frame.name)
        return button.name if button else super().describe(frame).capitalize()

    def is_risky(self, frame: Frame) -> bool:
        buttons = self._stored.buttons
        return (button := buttons.get(frame.name)) is not None and self._asks(button, buttons)

    def is_stop(self, frame: Frame) -> bool:
        """A button that is called “Stop” is one, or that word would be split between it and the control."""
        button = self._stored.buttons.get(frame.name)
        return name_words(button.name) in _words_for_stop() if button else super().is_stop(frame)

    def is_urgent(self, frame: Frame) -> bool:
        return self.is_stop(frame) or bool((button := self._stored.buttons.get(frame.name)) and button.urgent)

    def grammar(self) -> Mapping[str, Any] | None:
        return _named(self, "en", "[please] {} [please]")

    def grammar_in(self, language: Language) -> Mapping[str, Any] | None:
        """Names are in the user's language. None may get in the way of its yes, no and undo."""
        reserved = {name_words(translate(CONTROLS[control], language)) for control in (YES, NO, UNDO)}
        return _named((b for b in self if name_words(b.name) not in reserved), language.code, "{}")

    def view(self) -> Mapping[str, Any]:
        shown = [view_of(button, self._label) | {"action": self.offer(button.frame)} for button in self]
        return {"buttons": shown, "left_behind": self.left_behind}

    def _frames(self) -> list[Frame]:
        moves = self._moving or any(button.stop for button in self)
        return [button.frame for button in self] + ([STOP] if moves else [])

    def _label(self, target: DeviceAction) -> str:
        with suppress(OwnwordsError):
            return (
                self.button(target.frame).name if target.device == NAME else self._others().describe(target)
            )
        return target.written or super().describe(target.action)


@cache
def _words_for_stop() -> frozenset[str]:
    return frozenset(name_words(translate(CONTROLS[controls.STOP], each)) for each in languages().values())


def _named(buttons: Iterable[Button], language: str, sentence: str) -> Mapping[str, Any] | None:
    intents = {b.id: {"data": [{"sentences": [sentence.format(spoken(b.name))]}]} for b in buttons}
    return {"language": language, "intents": intents} if intents else None


def _reply(button: Button, steps: Sequence[Step]) -> str:
    """None is given where the user sees what happens, or where speaking it could drown their "stop"."""
    if button.stop or all(step.keys or step.type or step.click for step in steps):
        return ""
    if all(step.address for step in steps):
        return msg("Sent “{name}”.", name=button.name)
    return msg("Done: “{name}”.", name=button.name)
