"""Tell a person's presses from everything else that happens in a home.

Every event carries the context of whatever began it:

    a logged-in person, or our own token        a user and no parent
    an automation that a state set off          a parent
    a wall switch, a timed automation, Assist   neither

So events are gathered by context. Ours are known from our calls, and a timed automation's from the change
that it makes to its own state. What has no user may still be a hand on a switch: it is uncertain.
"""

import math
import threading
from collections.abc import Callable, Collection, Iterator, MutableMapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from cachetools import LRUCache, TTLCache

from ownwords.devices.device import Observed
from ownwords.devices.homeassistant import wording
from ownwords.devices.homeassistant.actions import ACTIONS, ACTIVATE, DOMAINS, TURN_ON
from ownwords.devices.homeassistant.calls import (
    EXACT,
    TARGET,
    Call,
    exact_frame,
    untargeted,
    why_unrepeatable,
)
from ownwords.devices.homeassistant.commands import Commands, frame_of
from ownwords.devices.homeassistant.connection import Json
from ownwords.devices.homeassistant.home import domain_of, members_of, name_in
from ownwords.devices.homeassistant.operations import Operation, operation_of_call, operation_of_change
from ownwords.frames import Frame, Seconds
from ownwords.locale import msg

GATHER: Seconds = 0.4
"""How long the events of one press are collected before they are judged together."""
AFTERMATH: Seconds = 10
"""Slow devices report a change after Home Assistant has forgotten its context. This covers them."""
REMEMBERED_CONTEXTS = 4096


@dataclass
class Press:
    """One context's events: its first service call, if that says what was done, and its changes."""

    user: str | None
    called: tuple[Operation, set[str]] | None = None
    changes: dict[str, Operation] = field(default_factory=dict)

    @property
    def entity_ids(self) -> set[str]:
        return {*self.changes, *(self.called[1] if self.called else ())}


class Presses:
    """`commands` gives the home as it is now. `report` is called on a timer's thread."""

    def __init__(self, commands: Callable[[], Commands], report: Callable[[Observed], None]) -> None:
        self._commands, self._report = commands, report
        self._lock = threading.Condition()
        self._open: dict[str, Press] = {}
        self._ignored = LRUCache[str, None](REMEMBERED_CONTEXTS)  # contexts that can be no new press
        self._explained = _lately()  # entities whose next change has a cause
        self._expected = _lately()  # entities that Assist is acting on for us
        self._calls: list[Collection[str]] = []  # the entities of each call of ours that is under way

    @contextmanager
    def acting_on(self, entity_ids: Collection[str]) -> Iterator[Callable[[str], None]]:
        """Wrap a call of our own, and pass its context's id to what this yields.

        Its events come before its reply, so nothing is judged meanwhile. A call that fails gives no context:
        whatever reached its entities while it ran is taken to be ours.
        """

        def mark_ours(context: str) -> None:
            with self._lock:
                self._ignore(context)

        with self._lock:
            self._calls.append(entity_ids)
            for entity_id in entity_ids:  # we are doing it ourselves after all
                self._expected.pop(entity_id, None)
        try:
            yield mark_ours
        finally:
            with self._lock:
                self._calls.remove(entity_ids)
                self._explain(entity_ids)
                self._lock.notify_all()

    def expect(self, frame: Frame) -> None:
        """Home Assistant is about to do this because we understood a command, perhaps in a user's name.

        It gives no context to know it by, so for a while nothing that reaches its entities is a press.
        """
        target = self._commands().home.targets.get(frame.slots[TARGET])
        entity_ids = [entity.entity_id for entity in target.entities] if target else []
        with self._lock:
            self._expected.update(dict.fromkeys(entity_ids))

    def see(self, event: Json) -> None:
        data, context = event["data"], event["context"]
        is_call = event["event_type"] == "call_service"
        if is_call:
            entity_ids = entities_called(self._commands(), data)
            operation = operation_of_call(_call_in(data, entity_ids))
        else:
            entity_ids = {data["entity_id"]}
            operation = operation_of_change(data["old_state"], data["new_state"])
        timed = domain_of(data.get("entity_id", "")) == "automation" and not context["user_id"]
        automated = context["parent_id"] or timed
        with self._lock:
            if automated or any(entity_ids.intersection(ours) for ours in self._calls):
                self._ignore(context["id"])
            if context["id"] in self._ignored:
                self._explain(entity_ids)
                return
            is_late_report = (
                not context["user_id"]
                and context["id"] not in self._open
                and any(each in self._explained for each in entity_ids)
            )
            if is_call or context["user_id"]:
                self._explain(entity_ids)
            if is_late_report:
                self._ignore(context["id"])
                return
            if (press := self._open.get(context["id"])) is None:
                if operation is None and not (is_call and entity_ids):
                    return
                press = self._open[context["id"]] = Press(context["user_id"])
                if is_call and operation and entity_ids:
                    press.called = (operation, entity_ids)
                timer = threading.Timer(GATHER, self.judge, [context["id"]])
                timer.daemon = True
                timer.start()
            if operation and not is_call:
                press.changes.setdefault(data["entity_id"], operation)

    def judge(self, context: str) -> None:
        """Report the press with this context, after any older ones whose timers are running late."""
        with self._lock:
            self._lock.wait_for(lambda: not self._calls)
            waiting = list(self._open)
            for each in waiting[: waiting.index(context) + 1] if context in waiting else ():
                self._judge(each)

    def _judge(self, context: str) -> None:
        """Report a press if it was one action that a frame can stand for."""
        press = self._open.pop(context)
        if press.called or press.changes:
            self._ignore(context)  # whatever a script goes on to do is not a new press
        is_expected = any(each in self._expected for each in press.entity_ids)
        if not is_expected and (observed := self._observed(press)):
            self._report(observed)

    def _observed(self, press: Press) -> Observed | None:
        """Only of a person's press is it worth saying that it cannot be learnt."""
        commands, certain = self._commands(), self._is_person(press.user)
        if (done := press.called or _changed(commands, press.changes)) is None:
            return None
        operation, entity_ids = done
        states = [state for each in sorted(entity_ids) if (state := commands.states.get(each))]
        if (target := commands.home.target_of(entity_ids)) is None or not states:
            several = msg(
                "I cannot learn that, because it changed several things. Make a scene or a script of it."
            )
            why_not = wording.not_exposed(name_in(states[0])) if len(states) == 1 else several
        elif operation.name != EXACT:
            # Choosing a source or something to play also turns a player on, and only the call would show it.
            guessed = not press.called and (operation.name, target.domain) == (TURN_ON.name, "media_player")
            return Observed(
                frame_of(ACTIONS[operation.name], target.key, operation.value), certain and not guessed
            )
        elif not (why_not := why_unrepeatable(Call.read(written := operation.value or ""), states[0])):
            return Observed(exact_frame(target.key, written), certain)
        return Observed(None, why_not=why_not) if certain else None

    def _is_person(self, user: str | None) -> bool:
        """Other programs log in too. Where a home lists its people, only they are taken on trust."""
        states = list(self._commands().states.items())
        people = {state["attributes"].get("user_id") for each, state in states if domain_of(each) == "person"}
        people.discard(None)
        return user is not None and (not people or user in people)

    def _ignore(self, context: str) -> None:
        if press := self._open.pop(context, None):
            self._explain(press.entity_ids)
        self._ignored[context] = None

    def _explain(self, entity_ids: Collection[str]) -> None:
        self._explained.update(dict.fromkeys(entity_ids))


def _lately() -> MutableMapping[str, None]:
    return TTLCache(math.inf, AFTERMATH)


def entities_called(commands: Commands, event: Json) -> set[str]:
    """The entities that a call acts on, named directly or by their device, area or floor."""
    domain, service, data = event["domain"], event["service"], event["service_data"]

    def listed(key: str) -> list[str]:
        value = data.get(key) or []
        return [str(each).strip() for each in (value if isinstance(value, list) else str(value).split(","))]

    # Home Assistant's own services pass the call on to each domain, and the others only read.
    if domain == "homeassistant" or service.startswith(("get_", "browse_", "search_")):
        return set()
    if domain == "script" and f"script.{service}" in commands.states:
        return {f"script.{service}"}
    named, devices = set(listed("entity_id")), listed("device_id")
    places = {f"{scope}:{each}" for scope in ("area", "floor") for each in listed(f"{scope}_id")}
    if places or devices or "all" in named:
        named |= {
            entity.entity_id
            for entity in commands.home.by_domain.get(domain, ())
            if "all" in named
            or entity.device in devices
            or any(place.key in places for place in commands.home.places_of(entity))
        }
    # An integration's own services, such as a television's keys, act on entities of another domain.
    return {e for e in named if e in commands.states and (domain_of(e) == domain or domain not in DOMAINS)}


def _call_in(event: Json, entity_ids: set[str]) -> Call:
    domain, service, data = event["domain"], event["service"], event["service_data"]
    if entity_ids == {f"script.{service}"} and domain == "script":  # a script is also a service of its own
        service, data = "turn_on", {"variables": data} if data else {}
    return Call(domain, service, tuple(entity_ids), untargeted(data))


def _changed(commands: Commands, changes: dict[str, Operation]) -> tuple[Operation, set[str]] | None:
    """The one thing that was done. A group's members change with it, and a scene changes what it likes."""
    members = {m for each in changes if (state := commands.states.get(each)) for m in members_of(state)}
    changes = {each: operation for each, operation in changes.items() if each not in members}
    started = [each for each, operation in changes.items() if operation.name == ACTIVATE.name]
    entity_ids = set(started[:1] or changes)
    operations = {changes[each] for each in entity_ids}
    return (operations.pop(), entity_ids) if len(operations) == 1 else None
