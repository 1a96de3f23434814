"""A step as the page is told of it, with nothing that may be a password."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from ownwords.devices.buttons.steps import DeviceAction, Step


def step_view(step: Step, label: Callable[[DeviceAction], str]) -> dict[str, object]:
    host = urlsplit(step.address).hostname if step.address else None
    texts = {
        "say": f"Says “{step.say}”",
        "webhook": f"Calls {host}",
        "keys": f"Presses {step.keys}",
        "type": f"Types {len(step.type or '')} characters",
        "click": f"{(step.click or '').capitalize()} click",
        "mqtt": f"Publishes to {step.mqtt and step.mqtt.topic} on {host}",
        "run": f"Runs {step.run and Path(step.run[0]).name}",
        "wait": f"Waits {step.wait or 0:g} s",
        "do": step.do and label(step.do),
        "toggle": step.toggle and f"{label(step.toggle)}, or the opposite",
    }
    return {"kind": step.kind, "text": texts[step.kind], "value": step.say or step.keys or step.wait}
