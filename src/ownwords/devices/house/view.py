"""The house as JSON for the page."""

from collections.abc import Callable, Iterable
from typing import Any

from ownwords.devices.house import nouns, wording
from ownwords.devices.house.frames import ASK, DO, STATE, WHAT, WHICH, Verb
from ownwords.devices.house.layout import EVERYTHING, EVERYWHERE, LIGHT, LIGHTS, Layout
from ownwords.devices.house.reference import Discourse
from ownwords.devices.house.things import ACTIONS, COLOURS, KINDS, Thing
from ownwords.frames import Frame
from ownwords.locale import msg

type MakeButton = Callable[[Frame, str | None], dict[str, Any]]


def view_of(discourse: Discourse, offer: MakeButton) -> dict[str, Any]:
    def offers(buttons: Iterable[tuple[str, str, str, str]], room: str) -> list[dict[str, Any]]:
        frames = ((label, Verb(frame, word).on(room, noun)) for label, frame, word, noun in buttons)
        return [offer(frame, label) for label, frame in frames if frame in discourse.actions]

    layout = discourse.layout
    each_room = [
        (msg("Lights on"), DO, "on", LIGHTS),
        (msg("Lights off"), DO, "off", LIGHTS),
        (msg("Everything on"), DO, "on", EVERYTHING),
        (msg("Everything off"), DO, "off", EVERYTHING),
        (msg("What is here?"), ASK, WHAT, EVERYTHING),
    ]
    whole_house = [
        (msg("All lights on"), DO, "on", LIGHTS),
        (msg("All lights off"), DO, "off", LIGHTS),
        (msg("Everything off"), DO, "off", EVERYTHING),
        (msg("Which lights are on?"), ASK, f"{WHICH}on", LIGHTS),
        (msg("What is on?"), ASK, f"{WHICH}on", EVERYTHING),
    ]
    return {
        "rooms": [
            {
                "name": layout.room_label(room),
                "actions": offers(each_room, room),
                "devices": [_thing(thing, discourse, offer) for thing in layout.things if thing.room == room],
            }
            for room in layout.rooms
        ],
        "actions": offers(whole_house, EVERYWHERE),
        "mentioned": [thing.id for thing in discourse.topic.things],
        "examples": _examples(layout),
    }


def _thing(thing: Thing, discourse: Discourse, offer: MakeButton) -> dict[str, Any]:
    state = discourse.states[thing]
    actions = [
        offer(Verb(DO, action).on(thing.room, thing.name), wording.button(action))
        | ({"rgb": COLOURS[action]} if action in COLOURS else {})
        for action in filter(thing.can, ACTIONS)
    ]
    toggle = Verb(DO, KINDS[thing.kind].actions[not state.active])
    return {
        "id": thing.id,
        "name": nouns.thing(thing.written),
        "label": thing.label,
        "kind": thing.kind,
        "icon": thing.icon,
        "state": thing.word_for(state),
        "active": state.active,
        "brightness": state.brightness if thing.dims else None,
        "colour": state.colour if thing.colours else None,
        "rgb": COLOURS[state.colour] if thing.colours else None,
        "summary": wording.summary(thing, state),
        "risky": thing.risky,
        "toggle": offer(toggle.on(thing.room, thing.name), None),
        "actions": [*actions, offer(Verb(ASK, STATE).on(thing.room, thing.name), msg("Check"))],
    }


def _examples(layout: Layout) -> list[str]:
    """Sentences to try, in an order that makes a conversation."""
    lights = [thing for thing in layout.things if thing.kind == LIGHT]
    appliances = [thing for thing in layout.things if thing.kind == "appliance"]
    room = layout.room_label(layout.things[0].room)
    return [
        *(f"Turn on the {thing.label}" for thing in lights[:1]),
        *(f"Now the {thing.label}" for thing in appliances[:1] if lights),
        *[f"Make the {thing.label} blue" for thing in lights if thing.colours][:1],
        *(["Which lights are on?", "Switch them off"] if lights else []),
        f"What is in the {room}?",
    ]
