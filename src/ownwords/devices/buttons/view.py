"""A button as the page is told of it, with nothing that may be a password."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from ownwords.devices.buttons.steps import LISTS, Button, DeviceAction, Step
from ownwords.devices.computer.wording import CLICKS
from ownwords.locale import msg, plural


def view_of(button: Button, label: Callable[[DeviceAction], str]) -> dict[str, object]:
    steps = {key: [_step(step, label) for step in getattr(button, key)] for key in LISTS}
    return button.model_dump(exclude=set(LISTS)) | steps


def _step(step: Step, label: Callable[[DeviceAction], str]) -> dict[str, object]:
    host = urlsplit(step.address or "").hostname or ""
    texts = {
        "say": step.say and msg("Says “{text}”", text=step.say),
        "webhook": msg("Calls {host}", host=host),
        "keys": step.keys and msg("Presses {keys}", keys=step.keys),
        "type": step.type and plural("Types {count} character", "Types {count} characters", len(step.type)),
        "click": step.click and CLICKS[step.click],
        "mqtt": step.mqtt and msg("Publishes to {topic} on {host}", topic=step.mqtt.topic, host=host),
        "run": step.run and msg("Runs {name}", name=Path(step.run[0]).name),
        "wait": msg("Waits {seconds} s", seconds=step.wait or 0),
        "do": step.do and label(step.do),
        "toggle": step.toggle and msg("{label}, or the opposite", label=label(step.toggle)),
    }
    return {"kind": step.kind, "text": texts[step.kind], "value": step.say or step.keys or step.wait}
