"""Home Assistant as a device."""

import dataclasses
from collections.abc import Mapping
from functools import partial
from typing import Any

from pydantic import TypeAdapter, ValidationError

from ownwords.devices.device import Device, Observed, Outcome
from ownwords.devices.homeassistant import relative
from ownwords.devices.homeassistant.actions import ACTIONS, STOP, TARGET, Call
from ownwords.devices.homeassistant.commands import Commands, frame_of, schema_of, value_of
from ownwords.devices.homeassistant.connection import Connection, Json, UnreachableError
from ownwords.devices.homeassistant.home import Entity, Home, State
from ownwords.devices.homeassistant.link import Link
from ownwords.devices.homeassistant.presses import Presses
from ownwords.devices.homeassistant.settings import Settings
from ownwords.devices.homeassistant.templates import grammar_of, template_language
from ownwords.devices.homeassistant.undo import restoring
from ownwords.frames import Frame, OwnwordsError
from ownwords.profile import Profile

LAST_HOME = "homeassistant.home"
"""The profile's key for the home as last seen, so that commands are still understood while it is down."""
NOT_ADMIN = (
    "This token is not an administrator's, so a press that changes nothing cannot teach, "
    "and entities without a unique ID are left out."
)

_HOME = TypeAdapter(Home)


class HomeAssistant(Device):
    """Everything but `perform` answers from memory, and may be called from any thread at any time."""

    def __init__(self, profile: Profile, settings: Settings) -> None:
        self._profile = profile
        self._rows: dict[str, tuple[State | None, Json]] = {}  # the view of each entity, and the state shown
        self._presses = Presses(lambda: self.commands, self._observed)
        self.link = Link(settings, self.update, self._presses.see, self.changed)
        try:
            self.home = _HOME.validate_python(profile.get(LAST_HOME, {}))
        except ValidationError:
            self.home = Home()
        self._adopt(self._with_gone(self.home))

    @property
    def commands(self) -> Commands:
        return Commands(self.home, self.link.states, self.link.settings.area)

    @property
    def language(self) -> str:
        return self.link.settings.language or self.home.language

    @property
    def message(self) -> str:
        """How things stand, in a few sentences for the user."""
        if self.link.problem:
            return self.link.problem
        count = len(self.home.entities)
        sentences = [
            f"Connected to {self.home.name}: {count} {'thing' if count == 1 else 'things'} to control."
        ]
        if not count:
            sentences.append("Expose some in Home Assistant under Settings, Voice assistants, Expose.")
        if not self.link.admin:
            sentences.append(NOT_ADMIN)
        if template_language(self.language) is None:
            sentences.append(f"There are no written sentences in {self.language!r}; taught words still work.")
        return " ".join(sentences)

    def perform(self, frame: Frame) -> Outcome:
        connection = self._ready()
        commands = self.commands
        if frame.name not in ACTIONS:
            raise OwnwordsError(f"Home Assistant has no action {frame.name!r}.")
        if not (meant := commands.resolve(frame)):
            raise OwnwordsError(commands.why_not(frame))
        if len(meant) > 1:
            raise OwnwordsError(f"That could mean {len(meant)} different things; say which.")
        action, target = ACTIONS[frame.name], commands.home.targets[meant[0].slots[TARGET]]
        states = {
            entity: state
            for entity in commands.able(action, target)
            if (state := commands.states.get(entity.entity_id)) and state["state"] != "unavailable"
        }
        if not states:
            raise OwnwordsError(f"Home Assistant cannot reach {target.name} at the moment.")
        self._call(connection, action.call({e.entity_id: s for e, s in states.items()}, value_of(meant[0])))
        back = {entity.key: call for entity, state in states.items() if (call := restoring(action, state))}
        was = {state["state"] for state in states.values()}
        how = f"to {was.pop().replace('_', ' ')}" if len(was) == 1 and not action.setting else "as before"
        return Outcome(
            f"{commands.describe(meant[0])}: done.",
            partial(self._undo, back) if back else None,
            undo_label=f"Put {target.name} back {how}",
        )

    def expect(self, frame: Frame) -> None:
        """Note that Home Assistant was handed this action to carry out, so it must not pass for a press."""
        self._presses.expect(frame)

    def resolve(self, frame: Frame) -> tuple[Frame, ...]:
        return self.commands.resolve(frame)

    def why_not(self, frame: Frame) -> str:
        return self.link.problem or self.commands.why_not(frame)

    def describe(self, frame: Frame) -> str:
        return self.commands.describe(frame)

    def name_of(self, kind: str, value: str) -> str:
        return self.home.name_of(value) if kind == TARGET else value

    def is_risky(self, frame: Frame) -> bool:
        return not self.is_stop(frame) and self.commands.is_risky(frame)

    def is_stop(self, frame: Frame) -> bool:
        return frame.name == STOP.name

    def moving(self) -> tuple[Frame, ...] | None:
        """Many covers never report that they are moving, so seeing none proves nothing."""
        states = self.link.states
        stops = tuple(
            frame_of(STOP, entity.key)
            for entity in self.home.entities
            if (state := states.get(entity.entity_id))
            and state["state"] in ("opening", "closing")
            and STOP.suits(entity.entity_id, state)
        )
        return stops or None

    def is_in_effect(self, frame: Frame) -> bool | None:
        return relative.is_in_effect(self.commands, frame)

    def adjusted(self, frame: Frame, up: bool) -> Frame | None:
        return relative.adjusted(self.commands, frame, up)

    def grammar(self) -> Mapping[str, Any] | None:
        return self._grammar

    def view(self) -> Mapping[str, Any]:
        rows, commands = self._rows, self.commands
        for entity in commands.home.entities:
            state = None if self.link.problem else commands.states.get(entity.entity_id)
            if entity.key not in rows or rows[entity.key][0] is not state:
                rows[entity.key] = (state, self._show(commands, entity, state))
        entities = [rows[entity.key][1] for entity in commands.home.entities]
        return {
            "address": self.link.settings.address,
            "connected": self.link.problem is None,
            "admin": self.link.admin,
            "language": self.language,
            "message": self.message,
            "entities": sorted(entities, key=lambda e: (e["area"] is None, e["area"], e["name"].casefold())),
        }

    def close(self) -> None:
        self.on_observed = self.on_changed = None
        self.link.close()

    def _show(self, commands: Commands, entity: Entity, state: State | None) -> Json:
        target, area = commands.home.targets[entity.key], commands.home.area_of(entity)
        offers = [
            self.offer(
                frame_of(action, entity.key, value), " ".join(action.words.format("", value=value).split())
            )
            for action in ACTIONS.values()
            if action.suits(entity.entity_id, commands.states.get(entity.entity_id))
            for value in commands.values(action, target)
        ]
        return {
            "id": entity.key,
            "name": entity.name,
            "area": area.names[0] if area else None,
            "domain": entity.domain,
            "state": state["state"] if state else "unknown",
            "risky": entity.risky,
            "actions": offers,
        }

    def _ready(self) -> Connection:
        try:
            return self.link.ready()
        except UnreachableError as error:
            raise OwnwordsError(f"{error} Nothing was done.") from None

    def _call(self, connection: Connection, call: Call) -> None:
        with self._presses.acting_on(call.entity_ids) as disown:
            try:
                result = connection.ask(
                    "call_service",
                    domain=call.domain,
                    service=call.service,
                    service_data=dict(call.data),
                    target={"entity_id": call.entity_ids},
                )
            except UnreachableError as error:
                raise OwnwordsError(
                    f"{error} It may not have been done, and will not be sent again."
                ) from None
            disown(result["context"]["id"])

    def _undo(self, calls: Mapping[str, Call]) -> None:
        connection = self._ready()
        for key, call in calls.items():
            if (target := self.home.targets.get(key)) is None:
                raise OwnwordsError("That cannot be undone: it is no longer in Home Assistant.")
            self._call(connection, dataclasses.replace(call, entity_ids=(target.entities[0].entity_id,)))

    def _observed(self, observed: Observed) -> None:
        if report := self.on_observed:
            report(observed)

    def update(self, home: Home) -> None:
        """Take the home as the link has just read it."""
        if (home := self._with_gone(home)) != self.home:
            self._adopt(home)
            self._profile.set(LAST_HOME, _HOME.dump_python(home, mode="json"))

    def _adopt(self, home: Home) -> None:
        self.schema = schema_of(home)
        self._grammar = grammar_of(home, self.link.settings.language or home.language)
        self.home, self._rows = home, {}

    def _with_gone(self, home: Home) -> Home:
        frames = (demonstration.frame for demonstration in self._profile.demonstrations())
        taught = {frame.slots[TARGET] for frame in frames if frame.name in ACTIONS and TARGET in frame.slots}
        missing = taught - set(schema_of(dataclasses.replace(home, gone={})).types[TARGET])
        return dataclasses.replace(home, gone={key: self.home.name_of(key) for key in sorted(missing)})
