"""The house as a device."""

import time
from collections.abc import Hashable, Mapping
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path
from typing import Any

from ownwords.devices.device import Device, Outcome
from ownwords.devices.house import wording
from ownwords.devices.house.file import BUILT_IN_HOUSE, read_house
from ownwords.devices.house.frames import ASK, DO, schema_of, whole_actions
from ownwords.devices.house.grammar import grammar_of, translated_grammar_of
from ownwords.devices.house.layout import LIGHT
from ownwords.devices.house.reference import Discourse, Meaning, Topic, verb_of
from ownwords.devices.house.things import SWITCHES, Thing, ThingState, step_of
from ownwords.devices.house.view import view_of
from ownwords.devices.recent import Clock, Recent
from ownwords.frames import Candidates, Frame, OwnwordsError
from ownwords.locale import Language, msg
from ownwords.profile import Profile

STATE_KEY = "house.states"


class House(Device):
    """The rooms and devices of a house file. What is on and off is kept in the profile."""

    def __init__(self, profile: Profile, path: Path | str | None = None, clock: Clock = time.time) -> None:
        self._profile = profile
        self.layout = read_house(path or BUILT_IN_HOUSE)
        self._actions = whole_actions(self.layout)
        self.schema = schema_of(list(self._actions))
        self._grammar = grammar_of(self.layout)
        self._translated = cache(partial(translated_grammar_of, self.layout))
        self._topic: Recent[Topic] = Recent(clock)
        self._states: Mapping[Thing, ThingState] = {}
        self.refresh()

    def refresh(self) -> None:
        saved = self._profile.get(STATE_KEY, {})
        states = {thing: ThingState(**saved.get(thing.id, {})) for thing in self.layout.things}
        if states != self._states:
            self._states = states
            self.changed()

    def candidates(self) -> Candidates:
        # Turning on what is already on stays a candidate. Otherwise those words would be forced onto
        # some other light.
        return Candidates(tuple(self._actions))

    def resolve(self, frame: Frame) -> tuple[Frame, ...]:
        return tuple(self._meanings(frame))

    def why_not(self, frame: Frame) -> str:
        try:
            self._discourse().meanings(frame)
        except OwnwordsError as error:
            if verb_of(frame):
                self._topic.set(None)  # The user has moved on, so "it" is no longer the last thing switched.
            return str(error)
        return super().why_not(frame)

    def effect(self, frame: Frame) -> Hashable:
        return frozenset(
            (meaning.verb, frozenset(meaning.things)) for meaning in self._meanings(frame).values()
        )

    def asking(self, frame: Frame) -> None:
        meanings = list(self._meanings(frame).values())
        verbs = {meaning.verb for meaning in meanings}
        things = [thing for meaning in meanings for thing in meaning.things]
        # An answer such as "the kitchen one" chooses a thing. It cannot confirm an action, choose between
        # actions or stand for a conjunction, and after those questions the older topic no longer holds.
        if len(meanings) > 1 and len(verbs) == 1 and frame.slots.keys().isdisjoint(("device3", "room3")):
            noun = frame.slots.get("device") or _noun_for(things)
            self._topic.set(Topic(verbs.pop(), noun=noun, offered=frozenset(things)))
        else:
            self._topic.set(None)

    def is_risky(self, frame: Frame) -> bool:
        meanings = self._meanings(frame).values()
        return any(
            thing.risky for meaning in meanings if meaning.verb.frame == DO for thing in meaning.things
        )

    def is_in_effect(self, frame: Frame) -> bool:
        reached = [(m.verb.word, thing) for m in self._meanings(frame).values() for thing in m.things]
        return all(thing.after(word, self._states[thing]) == self._states[thing] for word, thing in reached)

    def adjusted(self, frame: Frame, up: bool) -> Frame | None:
        stepped = Frame(DO, {**frame.slots, "action": "brighter" if up else "dimmer"})
        return stepped if frame.name == DO and len(self.resolve(stepped)) == 1 else None

    def describe(self, frame: Frame) -> str:
        meanings = list(self._meanings(frame).values())
        if len(meanings) != 1:
            return wording.describe_part(self.layout, frame)
        return wording.describe(self.layout, meanings[0].verb, meanings[0].things, meanings[0].scope)

    def name_of(self, kind: str, value: str) -> str:
        return wording.name_of(self.layout, kind, value)

    def name_of_slot(self, slot: str) -> str:
        return wording.SLOTS[slot]

    def is_everyday(self, frame: Frame) -> bool:
        switches = frame.name == DO and frame.slots.get("action") in SWITCHES
        return switches and not any(thing.risky for thing in self._actions.get(frame, ()))

    def perform(self, frame: Frame) -> Outcome:
        meaning, *others = self._discourse().meanings(frame).values()
        if others:
            raise OwnwordsError(msg("That could mean more than one thing. Please say which."))
        if meaning.verb.frame == ASK:
            reply, mentioned = wording.answer(
                self.layout, meaning.verb.word, meaning.things, self._states, meaning.scope
            )
            self._remember(meaning, tuple(mentioned))
            self.changed()
            return Outcome(reply, changed=False)
        things = self._affected(meaning)
        before = {thing: self._states[thing] for thing in things}
        self._store({thing: thing.after(meaning.verb.word, state) for thing, state in before.items()})
        self._remember(meaning, things)
        self.changed()
        scope = meaning.scope if things == meaning.things else None
        return Outcome(
            wording.report(self.layout, things, self._states, scope),
            lambda: self._undo(before),
            undo_label=wording.restoring(self.layout, before, self._states),
        )

    def grammar(self) -> Mapping[str, Any]:
        return self._grammar

    def grammar_in(self, language: Language) -> Mapping[str, Any] | None:
        return self._translated(language)

    def view(self) -> Mapping[str, Any]:
        return view_of(self._discourse(), self.offer)

    def _discourse(self) -> Discourse:
        return Discourse(self.layout, self._actions, self._states, self._topic.get() or Topic())

    def _meanings(self, frame: Frame) -> dict[Frame, Meaning]:
        try:
            return self._discourse().meanings(frame)
        except OwnwordsError:
            return {}

    def _affected(self, meaning: Meaning) -> tuple[Thing, ...]:
        """Dimming a group of lights leaves alone those that are off, unless they all are."""
        lit = tuple(thing for thing in meaning.things if self._states[thing].active)
        return lit if lit and step_of(meaning.verb.word) is not None else meaning.things

    def _remember(self, meaning: Meaning, mentioned: tuple[Thing, ...]) -> None:
        noun = meaning.scope[1] if meaning.scope else _noun_for(list(meaning.things))
        self._topic.set(Topic(meaning.verb, mentioned, noun))

    def _store(self, states: Mapping[Thing, ThingState]) -> None:
        # Things that the file no longer lists keep their entries, in case they come back.
        changes = {thing.id: asdict(state) for thing, state in states.items()}
        self._profile.update(STATE_KEY, changes)
        self._states = {**self._states, **states}

    def _undo(self, before: Mapping[Thing, ThingState]) -> None:
        self._store(before)
        self._topic.set(Topic(things=tuple(before)))
        self.changed()


def _noun_for(things: list[Thing]) -> str | None:
    """The noun that these things have in common, for "and the kitchen" to use."""
    names = {thing.name for thing in things}
    if len(names) == 1:
        return names.pop()
    return LIGHT if all(thing.kind == LIGHT for thing in things) else None
