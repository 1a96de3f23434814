"""The things in a house, and what each action does to one."""

import re
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Kind:
    """`states` and the `actions` that lead to them are pairs: at rest, then active."""

    states: tuple[str, str]
    actions: tuple[str, str]
    icon: str
    risky: bool = False


_POWER = ("off", "on")
KINDS = {
    "light": Kind(_POWER, _POWER, "💡"),
    "appliance": Kind(_POWER, _POWER, "🔌"),
    "heater": Kind(_POWER, _POWER, "🔥", risky=True),
    "cooker": Kind(_POWER, _POWER, "🍳", risky=True),
    "lock": Kind(("locked", "unlocked"), ("lock", "unlock"), "🚪", risky=True),
    "garage": Kind(("closed", "open"), ("close", "open"), "🚗", risky=True),
    "blind": Kind(("closed", "open"), ("close", "open"), "🪟"),
}
COLOURS = {
    "white": "#ffffff",
    "warm white": "#ffd9a0",
    "red": "#ff3b30",
    "orange": "#ff9500",
    "yellow": "#ffe01a",
    "green": "#34c759",
    "blue": "#2f7bff",
    "purple": "#a550f0",
    "pink": "#ff7ac8",
}
STEPS = {"dimmer": -25, "brighter": 25}
LEVELS = ("10%", "25%", "50%", "75%", "100%")
"""The levels that have buttons and can be taught. The grammar can set any, and change by any: "-20%"."""

DIMMEST = 10
"""Dimming stops here, so that it never leaves someone in the dark."""

SWITCHES = tuple(dict.fromkeys(action for kind in KINDS.values() for action in reversed(kind.actions)))
ACTIONS = (*SWITCHES, *STEPS, *LEVELS, *COLOURS)
STATES = tuple(dict.fromkeys(state for kind in KINDS.values() for state in reversed(kind.states)))


@dataclass(frozen=True)
class ThingState:
    """`active` is on, open or unlocked. A light keeps its brightness and colour while it is off."""

    active: bool = False
    brightness: int = 100
    colour: str = "white"


@dataclass(frozen=True)
class Thing:
    """`room` and `name` are slot values, in lower case. `words` are all the nouns that it answers to."""

    room: str
    name: str
    kind: str
    written: str
    label: str
    words: frozenset[str]
    icon: str
    dims: bool
    colours: bool
    risky: bool

    @property
    def id(self) -> str:
        return f"{self.room}/{self.name}"

    def can(self, action: str) -> bool:
        if action in COLOURS:
            return self.colours
        if step_of(action) is not None or level_of(action) is not None:
            return self.dims
        return action in KINDS[self.kind].actions

    def after(self, action: str, state: ThingState) -> ThingState:
        """The state that an action, which this thing `can` do, leads to."""
        if action in COLOURS:
            return replace(state, active=True, colour=action)
        if (step := step_of(action)) is not None:
            floor = min(DIMMEST, state.brightness)
            return replace(state, active=True, brightness=min(100, max(floor, state.brightness + step)))
        if (level := level_of(action)) is not None:
            return replace(state, active=level > 0, brightness=level or state.brightness)
        return replace(state, active=action == KINDS[self.kind].actions[True])

    def word_for(self, state: ThingState) -> str:
        return KINDS[self.kind].states[state.active]


def level_of(action: str) -> int | None:
    """The brightness that an action such as "40%" sets."""
    return int(action[:-1]) if re.fullmatch(r"(100|[0-9]{1,2})%", action) else None


def step_of(action: str) -> int | None:
    """The change in brightness that an action such as "dimmer" or "+20%" makes."""
    return int(action[:-1]) if re.fullmatch(r"[+-](100|[0-9]{1,2})%", action) else STEPS.get(action)
