"""Adding, changing and removing the buttons in a profile."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from ownwords.devices.buttons.routine import OtherDevices
from ownwords.devices.buttons.steps import NAME, Button, Definition, DeviceAction, Step
from ownwords.devices.buttons.store import ButtonError, ButtonSet, definition_from, simple_steps
from ownwords.frames import OwnwordsError
from ownwords.locale import msg
from ownwords.profile import Profile

STATE_KEY = "my-buttons.buttons"


class ButtonEditor:
    """A step that names another device's action is checked against that device."""

    others: OtherDevices | None = None
    """Set by the session."""
    left_behind: Mapping[str, int]
    """The names of removed buttons that have recordings, and how many."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._saved: object = None
        self.refresh()

    def __iter__(self) -> Iterator[Button]:
        return iter(self._stored.buttons.values())

    def refresh(self) -> None:
        with self._profile.transaction(writing=False):
            if (saved := self._profile.get(STATE_KEY, {})) == self._saved:
                return
            self._stored, self._saved = ButtonSet.from_data(saved), saved
            stored = self._stored
            takes = self._takes() if stored.removed else Counter()
            self.left_behind = {
                n: takes[id] for id, n in stored.removed.items() if takes[id] and stored.former(n) == id
            }
        self._on_edited()

    def _on_edited(self) -> None:
        """For a subclass: the buttons have changed, here or in another program."""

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
            self._profile.set(STATE_KEY, self._stored.without(self.button(id)).to_data())

    def button(self, id: str) -> Button:
        if (button := self._stored.buttons.get(id)) is None:
            raise OwnwordsError(msg("There is no such button. It may have been removed."))
        return button

    def named(self, name: str) -> Button | None:
        return self._stored.named(name)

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
        stored = self._stored
        for definition, id in entries:
            former = stored.former(definition.name) if restore else None
            if former and self._takes()[former] and not (id and self._takes()[id]):
                stored, id = stored.without(stored.buttons[id]) if id else stored, former
            stored = stored.put(definition, id)
        linked = [self._linked(button, stored) for new, _ in entries if (button := stored.named(new.name))]
        stored = replace(stored, buttons={**stored.buttons, **{button.id: button for button in linked}})
        stored.check_presses([button.id for button in linked])
        self._profile.set(STATE_KEY, stored.to_data())
        return linked

    def _linked(self, button: Button, stored: ButtonSet) -> Button:
        """The button with each sentence in its steps made an action that is known to exist."""

        def link(key: str, index: int, step: Step) -> Step:
            try:
                if step.target:
                    step = step.model_copy(update={step.kind: self._found(step.target, stored)})
                    if key == "stop" and self._step_is_risky(step, {}):
                        raise OwnwordsError(msg("A stop cannot do something that asks first."))
                if step.toggle:
                    self._others().opposite(step.toggle)
            except OwnwordsError as error:
                raise ButtonError(error, button.name, key, index) from None
            return step

        return button.with_steps(link)

    def _found(self, target: DeviceAction, stored: ButtonSet) -> DeviceAction:
        if not target.device:
            with suppress(OwnwordsError):  # it is too long for a name
                if own := stored.named(target.written or ""):
                    return DeviceAction(device=NAME, frame=own.id)
            target = self._others().understand(target.written or "")
        if target.device != NAME:
            self._others().describe(target)
        elif target.frame not in stored.buttons:
            raise OwnwordsError(msg("There is no button “{name}”.", name=target.written or target.frame))
        return target

    def _others(self) -> OtherDevices:
        if self.others is None:
            raise OwnwordsError(msg("There are no other devices here."))
        return self.others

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
