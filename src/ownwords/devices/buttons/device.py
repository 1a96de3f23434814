"""The user's own buttons as a device."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from threading import Event
from typing import Any

from ownwords.devices.buttons.routine import OtherDevices, Routine
from ownwords.devices.buttons.steps import LISTS, NAME, Button, Definition, DeviceAction, Step
from ownwords.devices.buttons.store import ButtonError, Shelf, definition_from, simple_steps
from ownwords.devices.buttons.view import step_view
from ownwords.devices.device import Device, Outcome
from ownwords.devices.motion import Motion
from ownwords.devices.recent import Clock
from ownwords.devices.templates import spoken
from ownwords.frames import Frame, OwnwordsError, Schema
from ownwords.profile import Profile

STATE_KEY, TURNED_KEY = "my-buttons.buttons", "my-buttons.turned"
STOP = Frame("stop_movement")


class Buttons(Device):
    """Buttons that are added, changed and removed while the app runs, and kept in the profile."""

    others: OtherDevices | None = None
    """Set by the session."""
    left_behind: Mapping[str, int]
    """The names of removed buttons that have recordings, and how many."""

    def __init__(self, profile: Profile, clock: Clock = time.monotonic) -> None:
        self._profile, self._clock = profile, clock
        self._interrupted = Event()
        self._moving: tuple[Button, Motion] | None = None
        self._saved: object = None
        self.refresh()

    def __iter__(self) -> Iterator[Button]:
        return iter(self._shelf.buttons.values())

    def refresh(self) -> None:
        with self._profile.transaction(writing=False):
            if (saved := self._profile.get(STATE_KEY, {})) == self._saved:
                return
            self._shelf, self._saved = Shelf.from_data(saved), saved
            shelf = self._shelf
            takes = self._takes() if shelf.removed else Counter()
            self.left_behind = {
                n: takes[id] for id, n in shelf.removed.items() if takes[id] and shelf.former(n) == id
            }
            self.schema = Schema(NAME, {}, {frame.name: {} for frame in self._frames()})
        self.changed()

    # Editing

    def add(
        self,
        name: str,
        phrase: str | None = None,
        url: str | None = None,
        method: str = "POST",
        ask_first: bool = False,
        urgent: bool = False,
    ) -> Button:
        """Make a button that speaks `phrase`, calls `url`, or does both."""
        steps = simple_steps(phrase, url, method)
        return self.save(
            definition_from({"name": name, "steps": steps, "ask_first": ask_first, "urgent": urgent})
        )

    def edit(self, id: str, **changes: object) -> Button:
        """Change some of a Definition's fields."""
        with self._editing():
            old = self.button(id).model_dump(exclude={"id"}, exclude_defaults=True)
            return self.save(definition_from(old | changes), id)

    def save(self, definition: Definition, id: str | None = None, restore: bool = False) -> Button:
        """Replace the button `id`, or add one. It may `restore` a removed namesake's recordings."""
        with self._editing():
            return self._store([(definition, id and self.button(id).id)], restore)[0]

    def replace_by_name(self, definitions: Sequence[Definition], restore: bool = False) -> list[Button]:
        """Add or replace them all, or none. They may press one another."""
        with self._editing():
            found = [(each, self.named(each.name)) for each in definitions]
            return self._store([(new, old.id if old else None) for new, old in found], restore)

    def remove(self, id: str) -> None:
        with self._editing():
            self._profile.set(STATE_KEY, self._shelf.without(self.button(id)).to_data())

    def button(self, id: str) -> Button:
        if (button := self._shelf.buttons.get(id)) is None:
            raise OwnwordsError("There is no such button. It may have been removed.")
        return button

    def named(self, name: str) -> Button | None:
        return self._shelf.named(name)

    def _takes(self) -> Counter[str]:
        return Counter(demonstration.frame.name for demonstration in self._profile.demonstrations())

    @contextmanager
    def _editing(self) -> Iterator[None]:
        """An edit starts from what the profile holds, which another program may have changed."""
        try:
            with self._profile.transaction():
                self.refresh()
                yield
        finally:
            self.refresh()

    def _store(self, entries: Sequence[tuple[Definition, str | None]], restore: bool) -> list[Button]:
        shelf = self._shelf
        for definition, id in entries:
            former = shelf.former(definition.name) if restore else None
            if former and self._takes()[former] and not (id and self._takes()[id]):
                shelf, id = shelf.without(shelf.buttons[id]) if id else shelf, former
            shelf = shelf.put(definition, id)
        linked = [self._linked(button, shelf) for new, _ in entries if (button := shelf.named(new.name))]
        shelf = replace(shelf, buttons={**shelf.buttons, **{button.id: button for button in linked}})
        shelf.check_presses([button.id for button in linked])
        self._profile.set(STATE_KEY, shelf.to_data())
        return linked

    def _linked(self, button: Button, shelf: Shelf) -> Button:
        """The button with each sentence in its steps made an action that is known to exist."""

        def link(key: str, index: int, step: Step) -> Step:
            try:
                if step.target:
                    step = step.model_copy(update={step.kind: self._found(step.target, shelf)})
                    if key == "stop" and self._step_is_risky(step, {}):
                        raise OwnwordsError("A stop cannot do something that asks first.")
                if step.toggle:
                    self._others().opposite(step.toggle)
            except OwnwordsError as error:
                raise ButtonError(error, button.name, key, index) from None
            return step

        return button.with_steps(link)

    def _found(self, target: DeviceAction, shelf: Shelf) -> DeviceAction:
        if not target.device:
            with suppress(OwnwordsError):  # it is too long for a name
                if own := shelf.named(target.written or ""):
                    return DeviceAction(device=NAME, frame=own.id)
            target = self._others().understand(target.written or "")
        if target.device != NAME:
            self._others().describe(target)
        elif target.frame not in shelf.buttons:
            raise OwnwordsError(f"There is no button “{target.written or target.frame}”.")
        return target

    def _others(self) -> OtherDevices:
        if self.others is None:
            raise OwnwordsError("There are no other devices here.")
        return self.others

    # Acting

    def perform(self, frame: Frame) -> Outcome:
        if frame == STOP:
            self._stop()
            return Outcome("Stopped.")
        button = self.button(frame.name)
        interrupted = Event()
        if not button.urgent:
            self._interrupted = interrupted
        if not button.stop:
            return self._press(button, self.is_risky(frame), interrupted)
        self.halt()
        self._moving = (button, motion := Motion(button.limit, self._expire, clock=self._clock))
        try:
            return self._press(button, self.is_risky(frame), interrupted)
        finally:
            if motion.elapsed >= button.limit:  # its stop may have overtaken a slow start
                self._moving = (button, motion)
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
            if (moving := self._moving) and moving[1] is motion:
                self.interrupt()
                self.halt()
        except OwnwordsError as error:
            self.failed(error)

    def _stop(self) -> None:
        """With nothing known to move, every movement is stopped. One that fails to stop is still moving."""
        moving, failures = self._moving, []
        movers = [moving[0]] if moving else list(self)
        for button in (b for i, b in enumerate(movers) if all(b.stop != other.stop for other in movers[:i])):
            routine = Routine(
                button.name, partial(self._act, False, False, Event()), self.on_say, Event(), True
            )
            routine.run(button.stop)
            failures += routine.failures
        if failures:
            raise OwnwordsError(" ".join(["It may still be moving.", *failures]))
        if moving and self._moving is moving:
            moving[1].cancel()
            self._moving = None

    def _press(self, button: Button, confirmed: bool, interrupted: Event) -> Outcome:
        two_ways = bool(button.alternate) or any(step.toggle for step in button.steps)
        turned = two_ways and self._profile.get(TURNED_KEY, {}).get(button.id, False)
        steps = (turned and button.alternate) or button.steps
        act = partial(self._act, confirmed, turned, interrupted)
        routine = Routine(button.name, act, self.on_say, interrupted, button.urgent)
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

    def _act(self, confirmed: bool, turned: bool, interrupted: Event, step: Step) -> Outcome:
        """A toggle of something that cannot tell its state goes by whether the button is `turned`."""
        if (target := step.target) is None or (
            not confirmed and self._step_is_risky(step, self._shelf.buttons)
        ):
            raise OwnwordsError("A step now has to be confirmed. Please press the button again.")
        if target.device == NAME:
            return self._press(self.button(target.frame), confirmed, interrupted)
        others = self._others()
        if step.toggle and (turned if (known := others.is_in_effect(target)) is None else known):
            target = others.opposite(target)
        return others.perform(target)

    # Describing

    def resolve(self, frame: Frame) -> tuple[Frame, ...]:
        return (frame,) if frame.name in self.schema.frames else ()

    def why_not(self, frame: Frame) -> str:
        return "That button has been removed."

    def describe(self, frame: Frame) -> str:
        button = self._shelf.buttons.get(frame.name)
        return button.name if button else super().describe(frame).capitalize()

    def is_risky(self, frame: Frame) -> bool:
        buttons = self._shelf.buttons
        return (button := buttons.get(frame.name)) is not None and self._asks(button, buttons)

    def is_urgent(self, frame: Frame) -> bool:
        return button.urgent if (button := self._shelf.buttons.get(frame.name)) else self.is_stop(frame)

    def grammar(self) -> Mapping[str, Any] | None:
        intents = {b.id: {"data": [{"sentences": [f"[please] {spoken(b.name)} [please]"]}]} for b in self}
        return {"language": "en", "intents": intents} if intents else None

    def view(self) -> Mapping[str, Any]:
        return {"buttons": [*map(self._view_of, self)], "left_behind": self.left_behind}

    def _frames(self) -> list[Frame]:
        moves = self._moving or any(button.stop for button in self)
        return [button.frame for button in self] + ([STOP] if moves else [])

    def _asks(self, button: Button, buttons: Mapping[str, Button]) -> bool:
        return button.ask_first or any(self._step_is_risky(s, buttons) for *_, s in button.placed_steps())

    def _step_is_risky(self, step: Step, buttons: Mapping[str, Button]) -> bool:
        if (target := step.target) is None:
            return False
        if target.device == NAME:
            return target.frame in buttons and self._asks(buttons[target.frame], buttons)
        with suppress(OwnwordsError):  # the step will fail
            others = self._others()
            return others.is_risky(target) or bool(step.toggle and others.is_risky(others.opposite(target)))
        return False

    def _label(self, target: DeviceAction) -> str:
        with suppress(OwnwordsError):
            return (
                self.button(target.frame).name if target.device == NAME else self._others().describe(target)
            )
        return target.written or super().describe(target.action)

    def _view_of(self, button: Button) -> dict[str, Any]:
        steps = {key: [step_view(step, self._label) for step in getattr(button, key)] for key in LISTS}
        return button.model_dump(exclude=set(LISTS)) | steps | {"action": self.offer(button.frame)}


def _reply(button: Button, steps: Sequence[Step]) -> str:
    """None is given where the user sees what happens, or where speaking it could drown their "stop"."""
    if button.stop or all(step.keys or step.type or step.click for step in steps):
        return ""
    return f"{'Sent' if all(step.address for step in steps) else 'Done:'} “{button.name}”."
