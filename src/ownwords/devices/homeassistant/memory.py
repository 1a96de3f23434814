"""What the profile keeps about a home, so that commands are still understood while it is down."""

import dataclasses
from collections.abc import Mapping
from contextlib import suppress

from pydantic import TypeAdapter, ValidationError

from ownwords.devices.homeassistant.actions import ACTIONS
from ownwords.devices.homeassistant.calls import CALL, EXACT, TARGET, Call, exact_frame
from ownwords.devices.homeassistant.commands import target_keys
from ownwords.devices.homeassistant.home import Home
from ownwords.frames import Frame
from ownwords.frames.naming import plain_frame
from ownwords.profile import Profile

LAST_HOME = "homeassistant.home"
SEEN_CALLS = "homeassistant.calls"
TRUSTED = "homeassistant.trusted"
MOST_SEEN = 32
"""How many of the latest service calls are kept, in case a word is taught for one. Taught ones all are."""

_HOME = TypeAdapter(Home)


class Memory:
    """`calls` are the exact service calls that can be repeated. `trusted` has the keys of entities."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        try:
            self.home = _HOME.validate_python(profile.get(LAST_HOME, {}))
        except ValidationError:
            self.home = Home()
        self.home = self._with_gone(self.home)
        self.calls, self.trusted = self._calls(), self._trusted()

    def keep_home(self, home: Home) -> bool:
        """Says whether anything is new, as the other methods do."""
        before = (self.home, self.calls)
        if (home := self._with_gone(home)) != self.home:
            self.home = home
            self._profile.update(LAST_HOME, _HOME.dump_python(home, mode="json"))
        self.calls = self._calls()
        return before != (self.home, self.calls)

    def keep_call(self, frame: Frame) -> bool:
        if new := frame not in self.calls:
            seen = [*self._seen(), [frame.slots[TARGET], frame.slots[CALL]]]
            self._profile.update(SEEN_CALLS, {"latest": seen[-MOST_SEEN:]})
            self.calls = self._calls()
        return new

    def keep_trust(self, changes: Mapping[str, bool]) -> bool:
        """It also takes up what other programs have changed."""
        if changes:
            self._profile.update(TRUSTED, changes)
        before, self.trusted = self.trusted, self._trusted()
        return before != self.trusted

    def _trusted(self) -> frozenset[str]:
        return frozenset(key for key, trusted in self._profile.get(TRUSTED, {}).items() if trusted)

    def _seen(self) -> list[list[str]]:
        return list(self._profile.get(SEEN_CALLS, {}).get("latest", ()))

    def _taught(self) -> list[Frame]:
        frames = (plain_frame(demonstration.frame) for demonstration in self._profile.demonstrations())
        return [frame for frame in frames if frame.name in (EXACT, *ACTIONS) and TARGET in frame.slots]

    def _calls(self) -> tuple[Frame, ...]:
        seen = [exact_frame(*pair) for pair in self._seen() if pair[0] in self.home.targets]
        calls = {}
        for frame in (*self._taught(), *seen):
            with suppress(ValueError):  # of another frame, or imported and damaged
                calls[frame] = Call.read(frame.slots.get(CALL, ""))
        return tuple(sorted(calls, key=str))

    def _with_gone(self, home: Home) -> Home:
        missing = {frame.slots[TARGET] for frame in self._taught()} - set(target_keys(home))
        return dataclasses.replace(home, gone={key: self.home.name_of(key) for key in sorted(missing)})
