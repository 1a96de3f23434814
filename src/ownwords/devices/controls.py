"""The session's own commands. They are taught like any other, and most work untrained in each language."""

from collections.abc import Mapping
from typing import Any

from ownwords.devices.device import Device, Outcome
from ownwords.frames import Frame, OwnwordsError, Schema
from ownwords.locale import ENGLISH, Language, language, msg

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
TEACH, SKIP, HELP = Frame("control_teach"), Frame("control_skip"), Frame("control_help")
CHOOSE, MOVE = Frame("control_choose"), Frame("control_move")
"""They stand for the page's switches. They can press anything, so no written sentence means them."""

REPEATS = {AGAIN: msg("Again"), MORE: msg("amount|More"), LESS: msg("Less")}
SCANNING = {CHOOSE: msg("Choose what is highlighted"), MOVE: msg("Move the highlight")}
_TITLES = {
    "house": msg("House"),
    "patience": msg("Patience"),
    "buttons": msg("My own buttons"),
    "home_assistant": msg("Home Assistant"),
    "teach": msg("view|Teach"),
    "words": msg("My words"),
    "settings": msg("Settings"),
}
VIEWS = {
    Frame("control_next_view"): msg("Change view"),
    **{Frame(f"control_show_{name}"): msg("Show “{view}”", view=title) for name, title in _TITLES.items()},
}
ON_SCREEN = frozenset({*VIEWS, *SCANNING})
CONTROLS = {
    YES: msg("Yes"),
    NO: msg("No"),
    ALWAYS: msg("Always do this without asking"),
    UNDO: msg("Undo"),
    SLEEP: msg("Go to sleep"),
    WAKE: msg("Wake up"),
    STOP: msg("Stop"),
    **REPEATS,
    TEACH: msg("Start teaching"),
    SKIP: msg("Skip"),
    HELP: msg("List what I can say"),
    **VIEWS,
    **SCANNING,
}


class Controls(Device):
    """Makes the controls known to the recognisers. The dialogue carries them out itself."""

    schema = Schema("controls", {}, {frame.name: {} for frame in CONTROLS})
    has_screen = False

    def perform(self, frame: Frame) -> Outcome:
        raise OwnwordsError(f"“{CONTROLS[frame]}” is not an action of a device.")

    def describe(self, frame: Frame) -> str:
        return CONTROLS[Frame(frame.name)]

    def is_stop(self, frame: Frame) -> bool:
        return frame == STOP

    def moving(self) -> tuple[Frame, ...]:
        return ()

    def grammar(self) -> Mapping[str, Any] | None:
        return self.grammar_in(language(ENGLISH))

    def grammar_in(self, language: Language) -> Mapping[str, Any] | None:
        intents = {
            frame.name: {"data": [{"sentences": sentences}]}
            for name, sentences in language.controls.items()
            if (frame := Frame(f"control_{name}")) not in ON_SCREEN or (self.has_screen and frame in VIEWS)
        }
        return {"language": language.code, "intents": intents} if intents else None
