"""The prompts and phrases that the page offers a helper to record."""

from typing import Any

from ownwords.assistant import voices
from ownwords.assistant.live import Session
from ownwords.devices.buttons import Buttons
from ownwords.devices.controls import CONTROLS, NO, STOP, UNDO, YES
from ownwords.dialogue import wording
from ownwords.frames import OwnwordsError
from ownwords.locale import from_data, msg

_PROMPTS = (
    *(around(voices.BLANK) for around in (wording.guess, wording.sure, wording.prompt)),
    wording.prompt(voices.BLANK, again=True),
    *(around(voices.BLANK) for around in (wording.learn, wording.learnt)),
    wording.NOT_UNDERSTOOD,
    wording.YES_OR_NO,
)


def listed(session: Session) -> dict[str, Any]:
    recorded = session.assistant.profile.voices()
    return {
        group: [{"key": key, "text": text, "recorded": key in recorded} for key, text in texts.items()]
        for group, texts in _groups(session).items()
    }


def text_of(session: Session, key: str) -> str:
    for texts in _groups(session).values():
        if key in texts:
            return texts[key]
    raise OwnwordsError(msg("That sentence is no longer in the list."))


def _groups(session: Session) -> dict[str, dict[str, str]]:
    """Each text by its key, in the first group that has it."""
    assistant = session.assistant
    buttons = (
        button for device in session.devices.values() if isinstance(device, Buttons) for button in device
    )
    taught = dict.fromkeys(demonstration.frame for demonstration in assistant.demonstrations())
    groups = {
        "phrases": [step.say for button in buttons for *_, step in button.placed_steps() if step.say],
        "prompts": _PROMPTS,
        "commands": [*(CONTROLS[each] for each in (YES, NO, STOP, UNDO)), *map(session.describe, taught)],
        "others": [*map(from_data, assistant.profile.voices().values()), *session.lately_said],
    }
    found: dict[str, dict[str, str]] = {}
    for group, texts in groups.items():
        keyed = {voices.key_of(text): text for text in texts}
        found[group] = {
            key: text for key, text in keyed.items() if not any(key in each for each in found.values())
        }
    return found
