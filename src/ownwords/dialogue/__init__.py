"""Questions, teaching, undo and sleep, as one pure function: `step(state, event) -> (state, effects)`.

It reads no clock and calls no device. Audio stays outside, and is referred to by the id of its `Heard`.
"""

from ownwords.dialogue.records import Action, Heard, Offer, Prompt
from ownwords.dialogue.state import DialogueState
from ownwords.dialogue.step import step

__all__ = ["Action", "DialogueState", "Heard", "Offer", "Prompt", "step"]
