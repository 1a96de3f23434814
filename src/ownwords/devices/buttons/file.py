"""The buttons file."""

from pathlib import Path
from typing import Any

import yaml

from ownwords.devices.buttons.device import Buttons
from ownwords.devices.buttons.steps import (
    HIDDEN,
    LISTS,
    NAME,
    Button,
    Definition,
    Step,
    name_words,
    without_secrets,
)
from ownwords.devices.buttons.store import ButtonError, definition_from
from ownwords.frames.yaml_files import read_yaml


class ButtonsFile:
    """Reading it checks all that can be checked without a profile."""

    def __init__(self, path: Path | str) -> None:
        self._document = document = read_yaml(path)
        data = document.data if isinstance(document.data, dict) else {}
        if unknown := [key for key in data if key != "buttons"]:
            raise document.error(f"there is no key {unknown[0]!r}; the file has only `buttons`", unknown[0])
        if not isinstance(entries := data.get("buttons"), list):
            raise document.error("a buttons file needs a list under `buttons`", "buttons")
        self.definitions: list[Definition] = []
        self._indices: dict[str, int] = {}
        for index, entry in enumerate(entries):
            if not isinstance(entry, dict):
                raise document.error(
                    "a button looks like {name: Next, steps: [{keys: right}]}", "buttons", index
                )
            try:
                self.definitions.append(definition := definition_from(entry))
                if self._indices.setdefault(name_words(definition.name), index) != index:
                    raise ButtonError("That name is given twice.", definition.name)
                if "limit" in entry and not definition.stop:
                    raise ButtonError("A limit ends nothing without `stop` steps.", definition.name, "limit")
            except ButtonError as error:
                where = f"button “{error.name}”: " if entry.get("name") else ""
                raise document.error(f"{where}{error}", "buttons", index, *error.keys) from None

    def import_into(self, buttons: Buttons, restore: bool = False) -> list[Button]:
        try:
            whole = [_with_secrets(each, buttons.named(each.name)) for each in self.definitions]
            return buttons.replace_by_name(whole, restore)
        except ButtonError as error:
            keys = ("buttons", self._indices.get(name_words(error.name)), *error.keys)
            raise self._document.error(f"button “{error.name}”: {error}", *keys) from None


def export(buttons: Buttons, with_secrets: bool = False) -> str:
    def written(step: Step) -> dict[str, Any]:
        if step.address and not with_secrets:
            step = step.at(without_secrets(step.address))
        if (target := step.target) and (target.device == NAME or target.written):
            return {step.kind: buttons.button(target.frame).name if target.device == NAME else target.written}
        return step.model_dump(mode="json", exclude_defaults=True)

    entries = [
        button.model_dump(exclude={"id", *LISTS, *([] if button.stop else ["limit"])}, exclude_defaults=True)
        | {key: [*map(written, steps)] for key in LISTS if (steps := getattr(button, key))}
        for button in buttons
    ]
    return yaml.safe_dump({"buttons": entries}, allow_unicode=True, sort_keys=False, default_flow_style=None)


def _with_secrets(new: Definition, old: Button | None) -> Definition:
    """An address that export hid is taken from the same step of the button that is being replaced."""
    before = {(key, index): step.address for key, index, step in old.placed_steps()} if old else {}

    def restored(key: str, index: int, step: Step) -> Step:
        if step.address and step.address.endswith(f"/{HIDDEN}"):
            if not (whole := before.get((key, index))) or without_secrets(whole) != step.address:
                raise ButtonError(
                    f"Write the whole address in place of the one with {HIDDEN}.", new.name, key, index
                )
            return step.at(whole)
        return step

    return new.with_steps(restored)
