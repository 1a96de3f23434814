"""Home Assistant as a device."""

import threading
from collections.abc import Mapping
from typing import Any

from ownwords.devices.device import Device, Observed, Outcome
from ownwords.devices.homeassistant import acting, assist, relative, wording
from ownwords.devices.homeassistant.actions import STOP
from ownwords.devices.homeassistant.calls import CALL, EXACT, TARGET, Call
from ownwords.devices.homeassistant.commands import Commands, frame_of, schema_of
from ownwords.devices.homeassistant.connection import Json
from ownwords.devices.homeassistant.home import Home, Risk
from ownwords.devices.homeassistant.link import Link
from ownwords.devices.homeassistant.memory import Memory
from ownwords.devices.homeassistant.outcomes import Follower
from ownwords.devices.homeassistant.presses import Presses, entities_called
from ownwords.devices.homeassistant.settings import Settings, write_settings
from ownwords.devices.homeassistant.templates import grammar_of
from ownwords.devices.homeassistant.view import Rows
from ownwords.frames import Frame, OwnwordsError
from ownwords.grammar.builtin import template_language
from ownwords.locale import msg, plural, sentences
from ownwords.profile import Profile


class HomeAssistant(Device):
    """Everything but `perform` answers from memory, and may be called from any thread at any time."""

    def __init__(self, profile: Profile, settings: Settings) -> None:
        self._profile, self._memory = profile, Memory(profile)
        self._changing = threading.RLock()
        self._presses = Presses(lambda: self.commands, self._observed)
        self.link = Link(settings, self.update, self._see, self.changed)
        self.follower = Follower(self.link, self._presses, self._arrived, self.failed)
        self._adopt(new_names=True)

    @property
    def commands(self) -> Commands:
        memory, link = self._memory, self.link
        return Commands(self.home, link.states, link.settings.area, memory.calls, memory.trusted)

    @property
    def language(self) -> str:
        return self.link.settings.language or self.home.language

    @property
    def message(self) -> str:
        """How things stand, in a few sentences for the user."""
        if self.link.problem:
            return self.link.problem
        count = len(self.home.entities)
        said = [
            plural(
                "Connected to {home}: {count} thing to control.",
                "Connected to {home}: {count} things to control.",
                count,
                home=self.home.name,
            )
        ]
        if room := self.home.area(self.link.settings.area):
            said.append(msg("The microphone is in {room}.", room=room.names[0]))
        if not count:
            said.append(msg("Expose some in Home Assistant under Settings, Voice assistants, Expose."))
        if not self.link.admin:
            said.append(
                msg(
                    "This token is not an administrator's, so satellites cannot teach, only presses that "
                    "change something can, and entities without a unique ID are left out."
                )
            )
        if template_language(self.language) is None:
            said.append(
                msg(
                    "There are no written sentences in “{code}”; taught words still work.", code=self.language
                )
            )
        return sentences(*said)

    def perform(self, frame: Frame) -> Outcome:
        self.link.ready()
        commands = self.commands
        if not (meant := commands.resolve(frame)):
            raise OwnwordsError(commands.why_not(frame))
        if len(meant) > 1:
            raise OwnwordsError(msg("That could mean more than one thing. Please say which."))
        return acting.perform(meant[0], commands, self.link, self.follower)

    def interrupt(self) -> None:
        self.follower.interrupt()

    def expect(self, frame: Frame) -> None:
        """Note that Home Assistant was handed this action to carry out, so it must not pass for a press."""
        self._presses.expect(frame)

    def resolve(self, frame: Frame) -> tuple[Frame, ...]:
        return self.commands.resolve(frame)

    def why_not(self, frame: Frame) -> str:
        return self.link.problem or self.commands.why_not(frame)

    def out_of_reach(self, text: str) -> str | None:
        name = assist.unexposed_in(self.home, text, self.language)
        return name and wording.not_exposed(name)

    def describe(self, frame: Frame) -> str:
        return self.commands.describe(frame)

    def name_of(self, kind: str, value: str) -> str:
        if kind == CALL:
            return wording.exact(Call.read(value), "…")
        return self.home.name_of(value) if kind == TARGET else value

    def is_risky(self, frame: Frame) -> bool:
        return self.commands.risk(frame) is not Risk.NONE

    def is_unfamiliar(self, frame: Frame) -> bool:
        return self.commands.risk(frame) is Risk.UNFAMILIAR

    def trust(self, frame: Frame) -> None:
        if target := self.home.targets.get(frame.slots[TARGET]):
            self.configure(trusted={entity.key: True for entity in target.entities})

    def is_stop(self, frame: Frame) -> bool:
        return frame.name == STOP.name

    def moving(self) -> tuple[Frame, ...] | None:
        """Many covers never report that they are moving, so seeing none proves nothing."""
        states = self.link.states
        stops = tuple(
            frame_of(STOP, entity.key)
            for domain in STOP.services
            for entity in self.home.by_domain.get(domain, ())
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
        link, rows = self.link, self._rows
        areas = sorted(self.home.areas, key=lambda area: area.names[0].casefold())
        return {
            "address": link.settings.address,
            "connected": link.problem is None,
            "admin": link.admin,
            "language": self.language,
            "area": link.settings.area,
            "areas": [{"id": area.id, "name": area.names[0]} for area in areas],
            "message": self.message,
            "entities": rows.of(self.commands, link.problem is None),
        }

    def configure(self, area: str | None = None, trusted: Mapping[str, bool] | None = None) -> None:
        """Set the microphone's `area`, which "" clears, or say which unfamiliar entities need not ask."""
        with self._changing:
            if area is not None:
                settings = self.link.settings.model_copy(update={"area": self.home.area_id(area)})
                write_settings(self._profile, settings)
                self.link.settings = settings
            if retrusted := self._memory.keep_trust(trusted or {}):
                self._adopt()
        if retrusted or area is not None:
            self.changed()

    def refresh(self) -> None:
        self.configure()

    def close(self) -> None:
        self.on_observed = self.on_changed = None
        self.link.close()

    def update(self, home: Home) -> None:
        """Take the home as the link has just read it."""
        with self._changing:
            if self._memory.keep_home(home):
                self._adopt(new_names=True)

    def _adopt(self, new_names: bool = False) -> None:
        """Follow the memory. The home comes last, so that whoever sees it finds the rest ready."""
        home = self._memory.home
        if new_names:
            self._grammar = grammar_of(home, self.link.settings.language or home.language)
        self.schema = schema_of(home, self._memory.calls)
        self.home: Home = home
        self._rows = Rows(self.offer)

    def _see(self, event: Json) -> None:
        if event["event_type"] == "call_service":
            self.follower.release(entities_called(self.commands, event["data"]))
        self._presses.see(event)

    def _observed(self, observed: Observed) -> None:
        if (report := self.on_observed) is None:
            return
        if observed.frame and observed.frame.name == EXACT:
            with self._changing:
                if self._memory.keep_call(observed.frame):
                    self._adopt()
                    self.changed()
        report(observed)

    def _arrived(self, news: str) -> None:
        if self.on_notice:
            self.on_notice(news)
