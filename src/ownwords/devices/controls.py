"""The session's own commands. They are taught like any other, and work untrained in English."""

from collections.abc import Mapping
from typing import Any

from ownwords.devices.device import Device, Outcome
from ownwords.frames import Frame, OwnwordsError, Schema

YES = Frame("control_yes")
NO = Frame("control_no")
ALWAYS = Frame("control_always")
"""Yes, and never ask about this unfamiliar thing again."""
UNDO = Frame("control_undo")
SLEEP = Frame("control_sleep")
WAKE = Frame("control_wake")
STOP = Frame("control_stop")
"""Stop whatever is going on: a movement, an action under way, a question or guided teaching."""
AGAIN, MORE, LESS = Frame("control_again"), Frame("control_more"), Frame("control_less")

REPEATS = {AGAIN: "Again", MORE: "More", LESS: "Less"}
CONTROLS = {
    YES: "Yes",
    NO: "No",
    ALWAYS: "Always do this without asking",
    UNDO: "Undo",
    SLEEP: "Go to sleep",
    WAKE: "Wake up",
    STOP: "Stop",
    **REPEATS,
}

_SENTENCES = {
    YES: ["(yes|yeah) [please]", "that's right", "confirm"],
    NO: ["no [thanks|thank you]", "nope", "cancel", "never mind"],
    ALWAYS: ["[yes] always [do (it|this|that)] [without asking]"],
    UNDO: ["undo [that|it]", "take that back"],
    SLEEP: ["go to sleep"],
    WAKE: ["wake up"],
    STOP: ["stop", "halt"],
    AGAIN: ["[do (it|that)] again"],
    MORE: ["[a bit] more"],
    LESS: ["[a bit] less"],
}
_GRAMMAR = {
    "language": "en",
    "intents": {frame.name: {"data": [{"sentences": said}]} for frame, said in _SENTENCES.items()},
}


class Controls(Device):
    """Makes the controls known to the recognisers. The dialogue carries them out itself."""

    schema = Schema("controls", {}, {frame.name: {} for frame in CONTROLS})

    def perform(self, frame: Frame) -> Outcome:
        raise OwnwordsError(f"“{CONTROLS[frame]}” is not an action of a device.")

    def describe(self, frame: Frame) -> str:
        return CONTROLS[Frame(frame.name)]

    def is_stop(self, frame: Frame) -> bool:
        return frame == STOP

    def moving(self) -> tuple[Frame, ...]:
        return ()

    def grammar(self) -> Mapping[str, Any]:
        return _GRAMMAR
