"""The buttons in the profile, and the rules that hold between them."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain, count
from typing import Any, Self

from pydantic import ValidationError

from ownwords.devices.buttons.steps import NAME, Button, Definition, Step, name_words, without_secrets
from ownwords.frames import OwnwordsError
from ownwords.frames.errors import described
from ownwords.locale import msg

MAX_BUTTONS = 200
MAX_STEPS_RUN = 500
"""Counting those of the buttons that it presses, which could otherwise multiply without end."""


class ButtonError(OwnwordsError):
    """`keys` lead to the fault within the button called `name`, as they would in a buttons file."""

    def __init__(self, cause: object, name: str, *keys: object) -> None:
        super().__init__(cause)
        self.name, self.keys = name, keys


def definition_from(data: Mapping[str, Any]) -> Definition:
    try:
        return Definition.model_validate(data)
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        raise ButtonError(_cause(fault), str(data.get("name")), *fault["loc"]) from None


def _cause(fault: Mapping[str, Any]) -> object:
    key = next((each for each in reversed(fault["loc"]) if isinstance(each, str)), "")
    match fault["type"]:
        case "value_error":
            return fault["ctx"]["error"].args[0]
        case "extra_forbidden":
            return f"“{key}” is not known here."
        case "missing":
            return f"“{key}” is missing."
        case "tuple_type":
            return f"“{key}” must be a list, in [brackets] or with a dash before each entry."
    return f"{described({**fault, 'loc': [key]})}."


def simple_steps(phrase: str | None, url: str | None, method: str) -> list[dict[str, str]]:
    """The steps of a button that speaks a phrase, calls a webhook, or does both."""
    said = [{"say": phrase}] if phrase and phrase.strip() else []
    return said + ([{"webhook": url, "method": method}] if url and url.strip() else [])


@dataclass(frozen=True)
class ButtonSet:
    """An id is used again only on request. `removed` has the last name of each id that is not in use."""

    buttons: Mapping[str, Button]
    used_ids: frozenset[str]
    removed: Mapping[str, str]

    @classmethod
    def from_data(cls, saved: Mapping[str, Any]) -> Self:
        buttons = {}
        for entry in map(dict, saved.get("buttons", ())):
            if "steps" not in entry:  # as version 0.1.0 stored it
                entry["steps"] = simple_steps(entry.pop("phrase"), entry.pop("url"), entry.pop("method"))
            buttons[entry["id"]] = Button.model_validate(entry)
        return cls(buttons, frozenset(saved.get("used_ids", ())), saved.get("removed", {}))

    def to_data(self) -> dict[str, Any]:
        buttons = [button.model_dump(mode="json", exclude_defaults=True) for button in self.buttons.values()]
        return {"buttons": buttons, "used_ids": sorted(self.used_ids), "removed": dict(self.removed)}

    def named(self, name: str) -> Button | None:
        return next((b for b in self.buttons.values() if name_words(b.name) == name_words(name)), None)

    def former(self, name: str) -> str | None:
        """The id of the button of this name that was removed last."""
        return next(
            (i for i, old in reversed([*self.removed.items()]) if name_words(old) == name_words(name)), None
        )

    def put(self, definition: Definition, id: str | None) -> Self:
        """With no `id`, it is a new button."""
        if id is None:
            stem = "button_" + re.sub(r"[\s'-]+", "_", name_words(definition.name))
            ids = chain([stem], (f"{stem}_{number}" for number in count(2)))
            id = next(each for each in ids if each not in self.used_ids)
        if (other := self.named(definition.name)) and other.id != id:
            raise ButtonError(
                msg("There is already a button called “{name}”.", name=other.name), definition.name, "name"
            )
        if id not in self.buttons and len(self.buttons) >= MAX_BUTTONS:
            raise ButtonError(
                msg("There can be at most {limit} buttons.", limit=MAX_BUTTONS), definition.name
            )
        button = Button.model_construct(**{**dict(definition), "id": id})
        removed = {old: name for old, name in self.removed.items() if old != id}
        return replace(
            self, buttons={**self.buttons, id: button}, used_ids=self.used_ids | {id}, removed=removed
        )

    def without(self, gone: Button) -> Self:
        for button in self.buttons.values():
            if any(id == gone.id for *_, id in _presses(button)):
                raise OwnwordsError(
                    msg(
                        "“{name}” presses “{other}”. Change that button first.",
                        name=button.name,
                        other=gone.name,
                    )
                )
        kept = {id: button for id, button in self.buttons.items() if id != gone.id}
        return replace(self, buttons=kept, removed={**self.removed, gone.id: gone.name})

    def shareable(self) -> Self:
        """Of a button that may hold a password or runs a program, and any that presses it, only the name."""
        kept = {
            id: b for id, b in self.buttons.items() if not any(_is_private(s) for *_, s in b.placed_steps())
        }
        kept = _self_contained(kept)
        withheld = {id: button.name for id, button in self.buttons.items() if id not in kept}
        return replace(self, buttons=kept, removed={**self.removed, **withheld})

    def joined(self, other: Self) -> Self:
        """With those of the `other` buttons whose ids and names are free."""
        new = {id: b for id, b in other.buttons.items() if id not in self.buttons and not self.named(b.name)}
        joined = self
        for id, button in _self_contained({**self.buttons, **new}).items():
            joined = joined.put(button, id)
        joined.check_presses(())
        names = {
            **other.removed,
            **{id: button.name for id, button in other.buttons.items()},
            **joined.removed,
        }
        removed = {id: name for id, name in names.items() if id not in joined.buttons}
        return replace(joined, used_ids=joined.used_ids | other.used_ids | set(removed), removed=removed)

    def check_presses(self, first: Collection[str]) -> None:
        """Buttons may press one another, but not in a circle. Faults are sought from `first` ones first."""
        sizes: dict[str, int] = {}

        def size(button: Button, path: Sequence[str]) -> int:
            if button.id not in sizes:
                total = len([*button.placed_steps()])
                for key, index, id in _presses(button):
                    if id in (*path, button.id):
                        cause = _circle([self.buttons[i].name for i in (*path, button.id, id)])
                        raise ButtonError(cause, button.name, key, index)
                    if key == "stop" or self.buttons[id].stop:
                        cause = msg("A movement cannot press another button to stop, or be pressed by one.")
                        raise ButtonError(cause, button.name, key, index)
                    total += size(self.buttons[id], [*path, button.id])
                if total > MAX_STEPS_RUN:
                    raise ButtonError(
                        msg("“{name}” would take over {limit} steps.", name=button.name, limit=MAX_STEPS_RUN),
                        button.name,
                    )
                sizes[button.id] = total
            return sizes[button.id]

        for id in (*first, *self.buttons):
            size(self.buttons[id], [])


def _is_private(step: Step) -> bool:
    hidden = step.address is not None and without_secrets(step.address) != step.address
    return hidden or step.run is not None or step.type is not None


def _self_contained(buttons: dict[str, Button]) -> dict[str, Button]:
    """Without those that press a button which is not among them."""
    kept = {id: b for id, b in buttons.items() if all(other in buttons for *_, other in _presses(b))}
    return kept if len(kept) == len(buttons) else _self_contained(kept)


def _circle(names: Sequence[str]) -> str:
    quoted = (msg("“{text}”", text=name) for name in names)
    chained = reduce(
        lambda first, second: msg("{first} presses {second}", first=first, second=second), quoted
    )
    return msg("A button cannot press itself: {names}.", names=chained)


def _presses(button: Button) -> list[tuple[str, int, str]]:
    """Where a button presses others, and their ids."""
    placed = button.placed_steps()
    return [(key, index, step.do.frame) for key, index, step in placed if step.do and step.do.device == NAME]
