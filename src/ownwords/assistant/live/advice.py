"""The answer to "what can I say?"."""

from collections.abc import Collection

from ownwords.assistant import Assistant
from ownwords.assistant.live import usage
from ownwords.assistant.live.devices import Devices
from ownwords.locale import msg, sentences

LISTED, EXAMPLES = 5, 3
"""It may be spoken, and a longer list cannot be kept in mind."""


def what_to_say(assistant: Assistant, devices: Devices, names: Collection[str], written: bool) -> str:
    """The taught commands of these devices, the most used first, and some `written` sentences."""
    taught = dict.fromkeys(demonstration.frame for demonstration in reversed(assistant.demonstrations()))
    ranked = dict.fromkeys([*(f for f in usage.most_done(assistant.profile) if f in taught), *taught])
    labels = [
        msg("“{text}”", text=device.describe(frame))
        for frame in ranked
        if (device := devices.owner(frame)) and device.schema.name in names and not device.schema.fault(frame)
    ][:LISTED]
    examples = [msg("“{text}”", text=text) for name in names for text in devices.named(name).examples]
    return sentences(
        msg("You have your own words for {labels}.", labels=labels) if labels else "",
        msg("You can say {examples:or}.", examples=examples[:EXAMPLES]) if examples else "",
        msg("To teach me your own words, say “start teaching”.")
        if written
        else msg("Say a command your own way, then do it by hand, and I will learn it."),
    )
