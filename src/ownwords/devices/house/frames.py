"""The house's whole actions as frames.

Every action that can be taught fills three slots: what to do or ask, the room, and the device. So a word
learnt in one action works in all the others. Any other set of things is listed in the slot `things`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from ownwords.devices.house.layout import EVERYTHING, EVERYWHERE, Layout
from ownwords.devices.house.things import ACTIONS, KINDS, STATES, SWITCHES, Thing
from ownwords.frames import Frame, Schema

DO, ASK = "house_do", "house_ask"
VERB_SLOTS = {DO: "action", ASK: "question"}
STATE, WHERE, WHAT, WHICH = "state", "where", "what", "which "
QUESTIONS = (STATE, WHERE, WHAT, *(WHICH + state for state in STATES))


@dataclass(frozen=True)
class Verb:
    """An action or a question, without the things that it is about."""

    frame: str
    word: str

    @staticmethod
    def of(frame: Frame) -> Verb | None:
        word = frame.slots.get(VERB_SLOTS.get(frame.name, ""))
        return Verb(frame.name, word) if word else None

    def suits(self, thing: Thing) -> bool:
        if self.frame == DO:
            return thing.can(self.word)
        if self.word.startswith(WHICH):
            return self.word.removeprefix(WHICH) in KINDS[thing.kind].states
        return self.word in QUESTIONS

    def on(self, room: str, device: str) -> Frame:
        return Frame(self.frame, {VERB_SLOTS[self.frame]: self.word, "room": room, "device": device})

    def on_things(self, things: Sequence[Thing]) -> Frame:
        listed = ", ".join(thing.id for thing in things)
        return Frame(self.frame, {VERB_SLOTS[self.frame]: self.word, "things": listed})


def whole_actions(layout: Layout) -> dict[Frame, tuple[Thing, ...]]:
    """Every action that can be taught, with the things that it reaches."""
    verbs = [Verb(DO, action) for action in ACTIONS] + [Verb(ASK, question) for question in QUESTIONS]
    actions: dict[Frame, tuple[Thing, ...]] = {
        verb.on(thing.room, thing.name): (thing,)
        for thing in layout.things
        for verb in verbs
        if verb.suits(thing) and (verb.frame == DO or verb.word in (STATE, WHERE))
    }
    for room in (*layout.rooms, EVERYWHERE):
        for noun in (*layout.plurals, EVERYTHING):
            found = layout.find(noun, room)
            for verb in verbs:
                things = tuple(filter(verb.suits, found))
                if len(things) > (verb.word != WHAT) and _is_natural(verb, room, noun):
                    actions.setdefault(verb.on(room, noun), things)
    return actions


def schema_of(actions: Sequence[Frame]) -> Schema:
    def values(slot: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(action.slots[slot] for action in actions if slot in action.slots))

    return Schema(
        "house",
        types={slot: values(slot) for slot in ("action", "question", "room", "device")},
        frames={name: {verb: verb, "room": "room", "device": "device"} for name, verb in VERB_SLOTS.items()},
    )


def _is_natural(verb: Verb, room: str, noun: str) -> bool:
    """Nobody dims everything, or asks where the kitchen lights are."""
    if verb.word == WHERE:
        return room == EVERYWHERE and noun != EVERYTHING
    if verb.word == WHAT:
        return noun == EVERYTHING
    return noun != EVERYTHING or verb.frame == ASK or verb.word in SWITCHES
