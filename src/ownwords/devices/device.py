"""What every device offers."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from ownwords.frames import Candidates, Frame, Schema
from ownwords.locale import Language, msg

_PAIRS = {"on": "off", "up": "down", "open": "close", "lock": "unlock", "mute": "unmute", "play": "pause"}
_OPPOSITES = _PAIRS | {second: first for first, second in _PAIRS.items()}


@dataclass(frozen=True)
class Outcome:
    """What came of an action: a reply for the user, and the way to take the action back, if there is one."""

    reply: str
    undo: Callable[[], None] | None = None
    speak: bool = False
    """Say the reply aloud even when spoken replies are off, because saying it is the action."""
    undo_label: str | None = None
    """What `undo` will do, in plain words: "Unlock the front door"."""
    undo_caveat: str = ""
    """What `undo` cannot put back. It is said after the undoing."""
    changed: bool = True
    """False for an answer to a question, which leaves nothing to take back."""
    failed: bool = False
    """Some of it failed, and `reply` says what. When all of it does, raise OwnwordsError."""
    spoken: bool = False
    """The reply has been said already, through `on_say`."""
    confirmed: bool = True
    """False if the action is not known to be wholly done, and `reply` says how far it has got."""


@dataclass(frozen=True)
class Observed:
    """An action done outside ownwords. `certain` is false when it may not have been a person who did it.

    With no `frame`, it is nothing that a word could repeat, and `why_not` says so.
    """

    frame: Frame | None
    certain: bool = True
    why_not: str = ""


class Device(ABC):
    """Something to control. A new device needs only `schema` and `perform`.

    Actions and their undoing run on a worker thread, one at a time, except that an urgent one does not wait
    its turn. The other methods may be called from any thread at any time, so they must answer from memory.
    """

    schema: Schema

    takes_turns = False
    """Whether actions follow one another closely, as in a game, so that words go with the next one only."""

    on_say: Callable[[str], None] | None = None
    """Set by the session. The device calls it to have something said aloud before its action has ended."""

    on_notice: Callable[[str], None] | None = None
    """Set by the session. The device calls it with news of an action that has ended."""

    on_failed: Callable[[str], None] | None = None
    """Set by the session. The device calls it when something goes wrong after its action has ended."""

    on_observed: Callable[[Observed], None] | None = None
    """Set by the session. The device calls it, from any thread, when it sees someone act by other means."""

    on_changed: Callable[[], None] | None = None
    """Set by the session. The device calls it, from any thread, when its view, schema or grammar changes."""

    @abstractmethod
    def perform(self, frame: Frame) -> Outcome:
        """Do the action, or raise OwnwordsError to say why it cannot be done."""

    def candidates(self) -> Candidates:
        """What can be done now."""
        return Candidates(open=frozenset(self.schema.frames))

    def resolve(self, frame: Frame) -> tuple[Frame, ...]:
        """The whole actions that a partial command may mean now: several call for a question.

        It changes nothing, so it may be tried on every reading. A command from the device's grammar may have
        slots that the schema lacks ("the red queen"), and so may an action ("switch them on"). Such an
        action can be performed, but is never a demonstration.
        """
        return (frame,)

    def why_not(self, frame: Frame) -> str:
        """What to tell the user when `resolve` finds no action. Call it only to tell them."""
        return msg("That cannot be done now.")

    def out_of_reach(self, text: str) -> str | None:
        """Why a sentence that was not understood cannot be done, if it names something that is withheld."""
        return None

    def effect(self, frame: Frame) -> Hashable:
        """Actions with equal effects are interchangeable, so nobody is asked to choose between them."""
        return frame

    def asking(self, frame: Frame) -> None:  # noqa: B027 (most devices keep no dialogue)
        """Note that the command `frame` has led to a question, so that the next words can answer it."""

    def describe(self, frame: Frame) -> str:
        """The action in plain words, as a question would offer it."""
        return " ".join([frame.name.replace("_", " "), *frame.slots.values()])

    def name_of(self, kind: str, value: str) -> str:
        """What people call a value of one of the schema's types: "queen" for the card value 12."""
        return value

    def name_of_frame(self, name: str) -> str:
        return name.replace("_", " ")

    def name_of_slot(self, slot: str) -> str:
        return slot.replace("_", " ")

    def is_everyday(self, frame: Frame) -> bool:
        """Whether most users would want words for the action, so that guided teaching asks for it early."""
        return True

    def is_risky(self, frame: Frame) -> bool:
        """Whether the action must always be confirmed first."""
        return False

    def is_unfamiliar(self, frame: Frame) -> bool:
        """Whether the action is risky only because its purpose is not known, which `trust` can settle."""
        return False

    def trust(self, frame: Frame) -> None:  # noqa: B027 (most devices know what their actions do)
        """The user says that this unfamiliar action is always to be done without asking."""

    def is_stop(self, frame: Frame) -> bool:
        """Whether the action only halts a movement, so that it is safer done by mistake than missed."""
        return _words(frame.name)[0] == "stop" or "stop" in frame.slots.values()

    def is_urgent(self, frame: Frame) -> bool:
        """Whether the action is done at once, whatever else is going on."""
        return self.is_stop(frame)

    def moving(self) -> tuple[Frame, ...] | None:
        """The actions that would stop what is moving now. With None, anything done lately may be moving."""
        return None

    def interrupt(self) -> None:  # noqa: B027 (most actions are over at once)
        """Make a `perform` that is under way on another thread end soon. An urgent action follows."""

    def halt(self) -> None:  # noqa: B027 (most actions end by themselves)
        """End whatever would go on until a stop, because the microphone is lost or the program is ending."""

    def is_in_effect(self, frame: Frame) -> bool | None:
        """Whether things already are as the action would make them, for a toggle. None if it cannot tell."""
        return None

    def adjusted(self, frame: Frame, up: bool) -> Frame | None:
        """The action that gives more, or less, of what this one was about."""
        words = {*_words(frame.name), *frame.slots.values()}
        if words.isdisjoint(("up", "down")):
            return None
        return frame if ("up" in words) == up else self.opposite(frame)

    def opposite(self, frame: Frame) -> Frame | None:
        """The action with which someone would put this one right by hand: off for on."""
        slots = {slot: _OPPOSITES.get(value, value) for slot, value in frame.slots.items()}
        if slots != frame.slots:
            return Frame(frame.name, slots)
        wanted = [_OPPOSITES.get(word, word) for word in _words(frame.name)]
        names = (name for name in self.schema.frames if name != frame.name and _words(name) == wanted)
        return next((Frame(name, slots) for name in names), None)

    def refresh(self) -> None:  # noqa: B027 (most devices keep nothing in the profile)
        """Take up what another program has changed in the profile. It is called between actions."""

    @property
    def takes_anything(self) -> bool:
        """Whether the device has no notion of its own of what makes a whole, valid action."""
        return type(self).resolve is Device.resolve

    def grammar(self) -> Mapping[str, Any] | None:
        """Written sentences for this device in hassil's format, so that it works untrained."""
        return None

    def grammar_in(self, language: Language) -> Mapping[str, Any] | None:
        """Its sentences in the user's language, if `grammar` is in another. They may list `examples`."""
        return None

    def view(self) -> Mapping[str, Any]:
        """The device's state, as JSON for the page."""
        return {}

    def close(self) -> None:  # noqa: B027 (most devices hold nothing open)
        """Release connections and threads."""

    def changed(self) -> None:
        """Tell the session, if there is one, that the view, schema or grammar is different."""
        if self.on_changed is not None:
            self.on_changed()

    def failed(self, cause: object) -> None:
        """Tell the user, if there is a session, of a failure between actions."""
        if self.on_failed is not None:
            self.on_failed(cause if isinstance(cause, str) else str(cause))

    def offer(self, frame: Frame, label: str | None = None) -> dict[str, Any]:
        """An action as a view lists it, for the page to show as a button."""
        label = label or self.describe(frame)
        return {"device": self.schema.name, "frame": frame.name, "slots": dict(frame.slots), "label": label}


def _words(name: str) -> list[str]:
    """The words of `turn_on`, `turn-on` or `TurnOn`."""
    return re.split(r"[\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower())
