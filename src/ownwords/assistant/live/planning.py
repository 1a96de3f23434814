"""What guided teaching asks for, the most useful first."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ownwords.assistant import Assistant
from ownwords.assistant.live import usage
from ownwords.assistant.live.devices import Devices
from ownwords.assistant.review import SUGGESTIONS, shortfall
from ownwords.devices.controls import NO, SLEEP, STOP, UNDO, WAKE, YES
from ownwords.dialogue import Prompt
from ownwords.frames import Candidates, Frame
from ownwords.locale import msg

TAKES_OF_A_WORD = 2
"""The second take shows how much this user's word varies. Sentences share words, so one of each will do."""
FIRST = (YES, NO, STOP, UNDO)
"""All the rest depends on these: with them, the user can answer, skip, leave and put right by voice."""


def prompt_for(devices: Devices, frame: Frame, takes: int, reason: str = "") -> Prompt:
    """A missed call for help has no second chance. A missed stop has: an unsure one stops what is moving."""
    action, device = devices.action(frame), devices.owner(frame)
    calls = action.urgent and device is not None and not device.is_stop(frame)
    return Prompt(action, reason, takes, until_recognised=calls)


def plan(assistant: Assistant, devices: Devices, names: Iterable[str], sleep: bool) -> tuple[Prompt, ...]:
    """One sitting's worth of prompts for these devices, which may end with the words for `sleep` and wake."""
    taught = Counter(demonstration.frame for demonstration in assistant.demonstrations())
    possible = Candidates()
    for name in names:
        possible |= devices.named(name).candidates

    def lacking(frames: Iterable[Frame], reason: str = "") -> Iterator[Prompt]:
        for frame in frames:
            if (takes := TAKES_OF_A_WORD - taught[frame]) > 0:
                yield prompt_for(devices, frame, takes, reason or shortfall(taught[frame]))

    used = (
        frame
        for frame in usage.most_done(assistant.profile)
        if (frame.name in possible.open or frame in possible.actions) and devices.action(frame).teachable
    )
    commands: dict[Frame, Prompt] = {}
    for prompt in (*lacking(used, msg("you use this")), *_suggested(assistant, devices, possible)):
        commands.setdefault(prompt.action.frame, prompt)
    return (*lacking(FIRST), *list(commands.values())[:SUGGESTIONS], *lacking((SLEEP, WAKE) if sleep else ()))


def _suggested(assistant: Assistant, devices: Devices, possible: Candidates) -> list[Prompt]:
    """Other actions are asked for only once the everyday ones need nothing more."""
    everyday = (a for a in possible.actions if (device := devices.owner(a)) and device.is_everyday(a))
    pools = (Candidates(tuple(everyday), possible.open), possible)
    reviews = (assistant.review(pool, devices.resolve, devices.name_of).suggestions for pool in pools)
    return [
        prompt_for(devices, each.frame, 1 if each.frame.slots else TAKES_OF_A_WORD, each.reason)
        for each in next(filter(None, reviews), ())
    ]
