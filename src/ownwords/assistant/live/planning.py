"""What guided teaching asks for, the most useful first."""

from collections.abc import Iterable

from ownwords.assistant import Assistant
from ownwords.assistant.live.devices import Devices
from ownwords.devices.controls import ALWAYS, REPEATS, SLEEP, STOP, WAKE, Controls
from ownwords.dialogue import Prompt
from ownwords.frames import Candidates, Frame

TAKES_OF_A_WORD = 2
"""The second take shows how much this user's word varies. Sentences share words, so one of each will do."""
BEFORE_CONTROLS = 2
"""A couple of commands come first, as a reward; then yes, no and undo, on which all the rest depends."""


def prompt_for(devices: Devices, frame: Frame, takes: int, reason: str = "") -> Prompt:
    """A missed call for help has no second chance. A missed stop has: an unsure one stops what is moving."""
    action, device = devices.action(frame), devices.owner(frame)
    calls = action.urgent and device is not None and not device.is_stop(frame)
    return Prompt(action, reason, takes, until_recognised=calls)


def plan(assistant: Assistant, devices: Devices, names: Iterable[str], controls: bool) -> tuple[Prompt, ...]:
    """One sitting's worth of prompts. Again, more, less and always are taught only on request."""

    def suggested(names: Iterable[str]) -> list[Prompt]:
        candidates = Candidates()
        for name in names:
            candidates |= devices.named(name).candidates
        candidates = Candidates(
            candidates.actions, candidates.open - {frame.name for frame in (*REPEATS, ALWAYS)}
        )
        return [
            prompt_for(devices, each.frame, 1 if each.frame.slots else TAKES_OF_A_WORD, each.reason)
            for each in assistant.review(candidates, devices.resolve).suggestions
        ]

    commands = suggested(names)
    own = suggested([Controls.schema.name]) if controls else []
    optional = [prompt for prompt in own if prompt.action.frame in (STOP, SLEEP, WAKE)]
    needed = [prompt for prompt in own if prompt not in optional]
    return (*commands[:BEFORE_CONTROLS], *needed, *commands[BEFORE_CONTROLS:], *optional)
