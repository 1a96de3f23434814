"""Tell a person's presses from everything else that happens in a home.

Every event carries the context of whatever began it:

    a logged-in person, or our own token        a user and no parent
    an automation that a state set off          a parent
    a wall switch, a timed automation, Assist   neither

So events are gathered by context. Ours are known from our calls, and a timed automation's from the change
that it makes to its own state. What has no user may still be a hand on a switch: it is uncertain.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from ownwords.devices.device import Observed
from ownwords.devices.homeassistant.actions import ACTIONS, ACTIVATE, DOMAINS
from ownwords.devices.homeassistant.commands import Commands, frame_of
from ownwords.devices.homeassistant.connection import Json
from ownwords.devices.homeassistant.home import domain_of, members_of
from ownwords.devices.homeassistant.operations import Operation, operation_of_call, operation_of_change
from ownwords.frames import Frame, Seconds

GATHER: Seconds = 0.4
"""How long the events of one press are collected before they are judged together."""
AFTERMATH: Seconds = 10
"""Slow devices report a change after Home Assistant has forgotten its context. This covers them."""
REMEMBERED_CONTEXTS = 4096


@dataclass
class Cause:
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
        self._open: dict[str, Cause] = {}
        self._spent: OrderedDict[str, None] = OrderedDict()
        self._touched: dict[str, Seconds] = {}
        self._expected: dict[str, Seconds] = {}
        self._calls: list[Collection[str]] = []  # the entities of each call of ours that is under way

    @contextmanager
    def acting_on(self, entity_ids: Collection[str]) -> Iterator[Callable[[str], None]]:
        """Wrap a call of our own, and pass its context's id to what this yields.

        Its events come before its reply, so nothing is judged meanwhile. A call that fails gives no context:
        whatever reached its entities while it ran is taken to be ours.
        """

        def disown(context: str) -> None:
            with self._lock:
                self._spend(context)

        with self._lock:
            self._calls.append(entity_ids)
        try:
            yield disown
        finally:
            with self._lock:
                self._calls.remove(entity_ids)
                self._touch(entity_ids)
                self._lock.notify_all()

    def expect(self, frame: Frame) -> None:
        """Home Assistant is about to do this because we understood a command, perhaps in a user's name.

        It gives no context to know it by, so for a while nothing that reaches its entities is a press.
        """
        target = self._commands().home.targets.get(frame.slots["target"])
        entity_ids = [entity.entity_id for entity in target.entities] if target else []
        with self._lock:
            self._expected |= dict.fromkeys(entity_ids, time.monotonic())

    def see(self, event: Json) -> None:
        data, context = event["data"], event["context"]
        is_call = event["event_type"] == "call_service"
        if is_call:
            entity_ids = self._called_on(data["domain"], data["service_data"])
            operation = operation_of_call(data["domain"], data["service"], data["service_data"])
        else:
            entity_ids = {data["entity_id"]}
            operation = operation_of_change(data["old_state"], data["new_state"])
        automated = context["parent_id"] or domain_of(data.get("entity_id", "")) == "automation"
        with self._lock:
            if automated or any(entity_ids.intersection(ours) for ours in self._calls):
                self._spend(context["id"])
            if context["id"] in self._spent:
                self._touch(entity_ids)
                return
            explained = (
                not context["user_id"]
                and context["id"] not in self._open
                and _recent(self._touched, entity_ids)
            )
            if is_call or context["user_id"]:
                self._touch(entity_ids)
            if explained:
                self._spend(context["id"])
                return
            if (press := self._open.get(context["id"])) is None:
                if operation is None and not (is_call and entity_ids):
                    return
                press = self._open[context["id"]] = Cause(context["user_id"])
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
        with self._lock:
            if (press := self._open.pop(context, None)) is None:
                return
            if press.called or press.changes:
                self._spend(context)  # whatever a script goes on to do is not a new press
            if _recent(self._expected, press.entity_ids):
                return
        if frame := self._frame(press):
            self._report(Observed(frame, certain=self._is_person(press.user)))

    def _frame(self, press: Cause) -> Frame | None:
        commands = self._commands()
        if press.called:
            operation, entity_ids = press.called
        else:
            # A group's members change with it, and a scene or script changes what it likes.
            members = {m for each in press.changes if (s := commands.states.get(each)) for m in members_of(s)}
            changes = {each: operation for each, operation in press.changes.items() if each not in members}
            started = [each for each, operation in changes.items() if operation.name == ACTIVATE.name]
            entity_ids = set(started[:1] or changes)
            if len(operations := {changes[each] for each in entity_ids}) != 1:
                return None
            operation = operations.pop()
        target = commands.home.target_of(entity_ids)
        return frame_of(ACTIONS[operation.name], target.key, operation.value) if target else None

    def _called_on(self, domain: str, data: Mapping[str, Any]) -> set[str]:
        """The entities that a call names, directly or by their area or floor."""

        def listed(key: str) -> list[str]:
            value = data.get(key) or []
            return [
                str(each).strip() for each in (value if isinstance(value, list) else str(value).split(","))
            ]

        if domain not in DOMAINS:
            return set()
        home = self._commands().home
        named = set(listed("entity_id"))
        places = {f"{scope}:{each}" for scope in ("area", "floor") for each in listed(f"{scope}_id")}
        if places or "all" in named:
            named |= {
                entity.entity_id
                for entity in home.entities
                if "all" in named or any(place.key in places for place in home.places_of(entity))
            }
        return {each for each in named if domain_of(each) == domain and each in self._commands().states}

    def _is_person(self, user: str | None) -> bool:
        """Other programs log in too. Where a home lists its people, only they are taken on trust."""
        states = list(self._commands().states.items())
        people = {s["attributes"].get("user_id") for each, s in states if domain_of(each) == "person"} - {
            None
        }
        return user is not None and (not people or user in people)

    def _spend(self, context: str) -> None:
        if press := self._open.pop(context, None):
            self._touch(press.entity_ids)
        self._spent[context] = None
        self._spent.move_to_end(context)
        if len(self._spent) > REMEMBERED_CONTEXTS:
            self._spent.popitem(last=False)

    def _touch(self, entity_ids: Collection[str]) -> None:
        self._touched |= dict.fromkeys(entity_ids, time.monotonic())


def _recent(times: Mapping[str, Seconds], entity_ids: Collection[str]) -> bool:
    now = time.monotonic()
    return any(now - times[each] < AFTERMATH for each in entity_ids if each in times)
