"""What the house says: its actions in plain words, its replies and its answers."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce

from ownwords.devices.house import nouns
from ownwords.devices.house.frames import ASK, DO, STATE, WHAT, WHERE, WHICH, Verb
from ownwords.devices.house.layout import EVERYTHING, EVERYWHERE, Layout
from ownwords.devices.house.things import KINDS, STEPS, Thing, ThingState, level_of, step_of
from ownwords.frames import Frame
from ownwords.locale import msg, plural, sentences

LONG_LIST = 4
"""From this many things up, a reply sums them up where it can."""

_STATES = {
    **{"on": msg("on"), "off": msg("off"), "open": msg("open"), "closed": msg("closed")},
    **{"locked": msg("locked"), "unlocked": msg("unlocked")},
}
_COLOURS = {
    **{"white": msg("white"), "warm white": msg("warm white"), "red": msg("red"), "orange": msg("orange")},
    **{"yellow": msg("yellow"), "green": msg("green"), "blue": msg("blue"), "purple": msg("purple")},
    "pink": msg("pink"),
}
_BUTTONS = {
    **{"on": msg("On"), "off": msg("Off"), "dimmer": msg("Dimmer"), "brighter": msg("Brighter")},
    **{"open": msg("a door or blind|Open"), "close": msg("a door or blind|Close")},
    **{"lock": msg("verb|Lock"), "unlock": msg("Unlock")},
}
_ORDERS: Mapping[str, Callable[[str], str]] = {
    "on": lambda thing: msg("Turn on {thing}", thing=thing),
    "off": lambda thing: msg("Turn off {thing}", thing=thing),
    "open": lambda thing: msg("Open {thing}", thing=thing),
    "close": lambda thing: msg("Close {thing}", thing=thing),
    "lock": lambda thing: msg("Lock {thing}", thing=thing),
    "unlock": lambda thing: msg("Unlock {thing}", thing=thing),
    "dimmer": lambda thing: msg("Dim {thing}", thing=thing),
    "brighter": lambda thing: msg("Brighten {thing}", thing=thing),
}
_REFUSALS: Mapping[str, Callable[[str], str]] = {
    "on": lambda things: msg("{things:capital} cannot be turned on.", things=things),
    "off": lambda things: msg("{things:capital} cannot be turned off.", things=things),
    "open": lambda things: msg("{things:capital} cannot be opened.", things=things),
    "close": lambda things: msg("{things:capital} cannot be closed.", things=things),
    "lock": lambda things: msg("{things:capital} cannot be locked.", things=things),
    "unlock": lambda things: msg("{things:capital} cannot be unlocked.", things=things),
}
_OTHERS = {
    **{EVERYTHING: msg("everything"), EVERYWHERE: msg("everywhere"), STATE: msg("question|state")},
    **{WHERE: msg("question|where"), WHAT: msg("question|what"), "close": msg("verb|close")},
    **{"lock": msg("verb|lock"), "unlock": msg("verb|unlock")},
    **{"dimmer": msg("dimmer"), "brighter": msg("brighter")},
}
SLOTS = {"action": msg("action"), "question": msg("question"), "room": msg("room"), "device": msg("device")}
_LEADING_TO = {"closed": "close", "locked": "lock", "unlocked": "unlock"}


def name(layout: Layout, things: Sequence[Thing], scope: tuple[str, str] | None = None) -> str:
    """The things as a noun phrase: "the radio and the TV", or by their scope, "everything in the hall"."""
    scope = scope or _scope_of(layout, things)
    if scope is None or (len(things) == 1 and scope[1] != EVERYTHING):
        return _the(things)
    room, noun = scope
    if noun == EVERYTHING:
        everywhere = room == EVERYWHERE
        return msg("everything") if everywhere else msg("everything in the {room}", room=layout.within(room))
    if room == EVERYWHERE:
        return msg("all the {things}", things=nouns.thing(noun)) if layout.is_group(noun) else _the(things)
    return msg("the {room} {things}", room=layout.within(room), things=nouns.definite(noun))


def button(action: str) -> str:
    """An action's label on the tile of its thing."""
    return _BUTTONS.get(action) or msg("{setting:capital}", setting=_COLOURS.get(action, action))


def summary(thing: Thing, state: ThingState) -> str:
    """The state in words: "off", "locked", "on, 50%, red"."""
    parts: list[str] = [_STATES[thing.word_for(state)]]
    if state.active and thing.dims and state.brightness < 100:
        parts.append(msg("{percent}%", percent=state.brightness))
    if state.active and thing.colours and state.colour != ThingState.colour:
        parts.append(_COLOURS[state.colour])
    return _listed(parts)


def describe(layout: Layout, verb: Verb, things: Sequence[Thing], scope: tuple[str, str] | None) -> str:
    """The action or question as the user might put it. Risky things inside a group are spelt out."""
    what, word = name(layout, things, scope), verb.word
    if word == WHAT:
        return msg("Say what is in {rooms}", rooms=_rooms(layout, things))
    if word == WHERE:
        return msg("Say where to find {things}", things=what)
    if word.startswith(WHICH) and scope is not None and layout.is_group(scope[1]):
        state = _state_in(layout, word.removeprefix(WHICH), scope[0])
        if scope[1] == EVERYTHING:
            return msg("Say what is {state}", state=state)
        return msg("Say which {things} are {state}", things=nouns.thing(scope[1]), state=state)
    if verb.frame == ASK:
        return msg("Check {things}", things=what)
    if (risky := [thing for thing in things if thing.risky]) and what != _the(things):
        what = msg("{things}, including {some}", things=what, some=_the(risky))
    if word not in STEPS and (step := step_of(word)) is not None:
        if step > 0:
            return msg("Brighten {thing} by {percent}%", thing=what, percent=step)
        return msg("Dim {thing} by {percent}%", thing=what, percent=abs(step))
    if word in _ORDERS:
        return _ORDERS[word](what)
    return msg("Set {thing} to {value}", thing=what, value=_COLOURS.get(word, word))


def name_of(layout: Layout, slot: str, value: str) -> str:
    """What a slot's value is called by itself."""
    if slot.startswith(("room", "where")):
        return layout.room_label(value) if value in layout.rooms else _OTHERS.get(value, value)
    if slot.startswith("device"):
        named = (thing.written for thing in layout.things if thing.name == value)
        return _OTHERS.get(value) or nouns.thing(next(named, layout.spellings.get(value, value)))
    if value.startswith(WHICH):
        return msg("which {state}", state=_STATES[value.removeprefix(WHICH)])
    return {**_OTHERS, **_STATES, **_COLOURS}.get(value, value)


def describe_part(layout: Layout, frame: Frame) -> str:
    """A command that does not yet say enough: "Control the house: off, lamp"."""
    said = [name_of(layout, slot, value) for slot, value in frame.slots.items() if slot != "follow"]
    kind = msg("Ask about the house") if frame.name == ASK else msg("Control the house")
    return msg("{command}: {words}", command=kind, words=_listed(said)) if said else kind


def restoring(layout: Layout, before: Mapping[Thing, ThingState], now: Mapping[Thing, ThingState]) -> str:
    """What putting things back as they were would do: "Unlock the front door"."""

    def change(thing: Thing) -> str:
        was = before[thing]
        return KINDS[thing.kind].actions[was.active] if was.active != now[thing].active else ""

    changed = [thing for thing in before if before[thing] != now[thing]]
    if not changed:
        return msg("Leave {things} unchanged", things=name(layout, list(before)))
    parts = [
        describe(layout, Verb(DO, word), some, None)
        if word
        else msg("Put {thing} back as before", thing=name(layout, some))
        for word, some in _grouped(changed, change).items()
    ]
    return reduce(lambda first, second: msg("{first}. {second}", first=first, second=second), parts)


def report(
    layout: Layout, things: Sequence[Thing], states: Mapping[Thing, ThingState], scope: tuple[str, str] | None
) -> str:
    """How the things are now, with those that are alike in one sentence."""
    alike = _grouped(things, lambda thing: summary(thing, states[thing]))
    usual = max(alike, key=lambda state: len(alike[state]))
    rest = ""
    if scope and len(alike) > 1 and len(alike[usual]) >= LONG_LIST:
        del alike[usual]
        rest = msg("The rest are {state}.", state=usual)
    each = (
        _is(layout, some, scope if len(some) == len(things) else None, state) for state, some in alike.items()
    )
    return sentences(*each, rest)


def answer(
    layout: Layout,
    question: str,
    things: Sequence[Thing],
    states: Mapping[Thing, ThingState],
    scope: tuple[str, str] | None,
) -> tuple[str, Sequence[Thing]]:
    """The answer, and the things that it mentions, to which "them" refers next."""
    if question == STATE:
        return report(layout, things, states, scope), things
    if question == WHAT:
        said = [
            msg(
                "The {room} has {things}.",
                room=layout.within(room),
                things=_each(nouns.definite(t.written) for t in some),
            )
            for room, some in _grouped(things, lambda thing: thing.room).items()
        ]
        return sentences(*said), things
    if question == WHERE:
        said = [
            msg("The {thing} is in {room}.", thing=nouns.definite(noun), room=_rooms(layout, some))
            if len(some) == 1
            else msg(
                "There is one {thing} in each of {rooms}.",
                thing=nouns.thing(noun),
                rooms=_rooms(layout, some),
            )
            for noun, some in _grouped(things, lambda thing: thing.written).items()
        ]
        return sentences(*said), things
    wanted = question.removeprefix(WHICH)
    if found := [thing for thing in things if thing.word_for(states[thing]) == wanted]:
        return _is(layout, found, scope if len(found) == len(things) else None, _STATES[wanted]), found
    if scope is None:
        return report(layout, things, states, None), things
    noun, state = scope[1], _state_in(layout, wanted, scope[0])
    if noun == EVERYTHING:
        return msg("Nothing is {state}.", state=state), ()
    return msg("No {thing} is {state}.", thing=nouns.thing(layout.plurals.get(noun, noun)), state=state), ()


def cannot(verb: Verb, things: Sequence[Thing]) -> str:
    subject = _the(things) if len(things) < LONG_LIST else msg("those")
    word = verb.word.removeprefix(WHICH)
    if word in _COLOURS:
        return msg("{things:capital} cannot change colour.", things=subject)
    if step_of(word) is not None or level_of(word) is not None:
        return msg("{things:capital} cannot be dimmed or brightened.", things=subject)
    if refusal := _REFUSALS.get(_LEADING_TO.get(word, word)):
        return refusal(subject)
    return msg("{things:capital} cannot do that.", things=subject)


def no_such(layout: Layout, noun: str, room: str) -> str:
    place = layout.within(room)
    if noun == EVERYTHING:
        return msg("There is nothing in the {room}.", room=place)
    singular, elsewhere = layout.plurals.get(noun, noun), layout.find(noun)
    return sentences(
        msg(
            "There is no {thing} in the {room}.",
            thing=nouns.thing(layout.spellings.get(singular, singular)),
            room=place,
        ),
        msg("Try {room}.", room=_rooms(layout, elsewhere)) if len(elsewhere) == 1 else "",
    )


def _scope_of(layout: Layout, things: Sequence[Thing]) -> tuple[str, str] | None:
    """The plural that says a long list more briefly, if one does."""
    if len(things) < LONG_LIST:
        return None
    scopes = [(room, noun) for room in (EVERYWHERE, things[0].room) for noun in layout.plurals]
    return next((scope for scope in scopes if set(layout.find(scope[1], scope[0])) == set(things)), None)


def _is(layout: Layout, things: Sequence[Thing], scope: tuple[str, str] | None, state: str) -> str:
    several = len(things) > 1 or re.search("[^sui]s$", things[0].name)  # one thing may be "the curtains"
    count = 2 if several and not (scope and scope[1] == EVERYTHING) else 1
    subject = name(layout, things, scope)
    return plural(
        "{things:capital} is {state}.", "{things:capital} are {state}.", count, things=subject, state=state
    )


def _state_in(layout: Layout, state: str, room: str) -> str:
    if room == EVERYWHERE:
        return _STATES[state]
    return msg("{state} in the {room}", state=_STATES[state], room=layout.within(room))


def _listed(parts: Sequence[str]) -> str:
    return reduce(lambda first, second: msg("{first}, {second}", first=first, second=second), parts)


def _grouped(things: Iterable[Thing], key: Callable[[Thing], str]) -> dict[str, list[Thing]]:
    groups: dict[str, list[Thing]] = {}
    for thing in things:
        groups.setdefault(key(thing), []).append(thing)
    return groups


def _the(things: Iterable[Thing]) -> str:
    return _each(thing.label for thing in things)


def _rooms(layout: Layout, things: Iterable[Thing]) -> str:
    return _each(map(layout.within, dict.fromkeys(thing.room for thing in things)))


def _each(names: Iterable[str]) -> str:
    return msg("{things}", things=[msg("the {thing}", thing=each) for each in names])
