"""Send service calls, and follow each until its entities arrive, fail or run out of time."""

import threading
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from ownwords.devices.homeassistant import wording
from ownwords.devices.homeassistant.calls import Call, reading
from ownwords.devices.homeassistant.connection import Json, UnreachableError
from ownwords.devices.homeassistant.goals import Goal, is_met
from ownwords.devices.homeassistant.home import EntityState, domain_of, name_in
from ownwords.devices.homeassistant.link import Link
from ownwords.devices.homeassistant.presses import Presses
from ownwords.frames import OwnwordsError, Seconds
from ownwords.locale import msg, sentences

ARRIVAL: Seconds = 15
"""A television can take ten seconds to report that it is on."""
JOURNEY: Seconds = 300
"""For what has been seen to set off: an awning, an alarm's exit delay, a vacuum on its way home."""
UNSEEN_JOURNEY: Seconds = 90
"""For a cover that reports nothing until it is there, as many garage doors do."""
SETTLING: Seconds = 3
"""How long a cover is given to report that it has set off, or where it has stopped."""
FAULTS = ("jammed", "error", "unavailable")
TRAVELLING = {
    "cover": ("opening", "closing"),
    "valve": ("opening", "closing"),
    "alarm_control_panel": ("arming",),
    "vacuum": ("returning",),
    "lawn_mower": ("returning",),
}


@dataclass(frozen=True)
class CallResult:
    """Why entities have not arrived, in `faults`, and whether some are `travelling`.

    It is `confirmed` if Home Assistant can tell how they are, and has.
    """

    faults: tuple[str, ...] = ()
    travelling: bool = False
    confirmed: bool = True


class Follower:
    """`arrived` and `failed` are told, on another thread, how a journey has ended."""

    def __init__(
        self, link: Link, presses: Presses, arrived: Callable[[str], None], failed: Callable[[str], None]
    ) -> None:
        self._link, self._presses, self._arrived, self._failed = link, presses, arrived, failed
        self._journeys: dict[str, Goal] = {}
        self._interruptions = 0

    @property
    def following(self) -> bool:
        """Whether the end of some journey has yet to be told."""
        return bool(self._journeys)

    def run(self, call: Call, goals: Mapping[str, Goal]) -> CallResult:
        """Returns once each entity has arrived, failed or set off, so that a slow blind delays no light."""
        link, interruptions = self._link, self._interruptions
        before = {entity_id: self._state(entity_id) for entity_id in goals}
        self.release(goals)
        self._send(call, goals)
        travels = not call.service.startswith("stop")
        slow = [each for each in goals if travels and domain_of(each) in ("cover", "valve")]

        def is_moving(entity_id: str) -> bool:
            now, was = self._state(entity_id), before[entity_id]
            positions = (name for name in goals[entity_id] if "position" in name)
            shifted = any(reading(now, name) != reading(was, name) for name in positions)
            return travels and (_is_travelling(now) or shifted)

        def silent() -> list[str]:
            return [e for e in self._missing(goals) if not (is_moving(e) or self._has_failed(e, before[e]))]

        patience = SETTLING if len(slow) == len(goals) else ARRIVAL
        link.wait_for(lambda: not silent() or interruptions != self._interruptions, patience)
        missing, waited_for = self._missing(goals), silent()
        if missing and link.problem:
            raise OwnwordsError(sentences(link.problem, msg("It may not have been done.")))
        if interruptions != self._interruptions and waited_for:
            return CallResult(confirmed=False)
        moving, unseen = list(filter(is_moving, missing)), [each for each in waited_for if each in slow]
        if followed := {entity_id: goals[entity_id] for entity_id in (*moving, *unseen)}:
            self._follow(followed, JOURNEY if moving else UNSEEN_JOURNEY)
        assumed = any(state["attributes"].get("assumed_state") for state in before.values())
        faults = tuple(self._fault(each) for each in missing if each not in followed)
        return CallResult(faults, bool(moving), confirmed=all(goals.values()) and not (assumed or unseen))

    def interrupt(self) -> None:
        self._interruptions += 1
        self._link.notify()

    def release(self, entity_ids: Collection[str]) -> None:
        """They have been told something else, so it is no fault if they do not arrive."""
        for entity_id in entity_ids:
            self._journeys.pop(entity_id, None)
        self._link.notify()

    def _send(self, call: Call, reached: Collection[str]) -> None:
        target: Json = {"target": {"entity_id": call.entity_ids}} if call.entity_ids else {}
        connection = self._link.ready()
        with self._presses.acting_on({*call.entity_ids, *reached}) as mark_ours:
            try:
                result = connection.ask(
                    "call_service", domain=call.domain, service=call.service, service_data=call.data, **target
                )
            except UnreachableError as error:
                doubt = msg("It may not have been done, and will not be sent again.")
                raise OwnwordsError(sentences(error.args[0], doubt)) from None
            mark_ours(result["context"]["id"])

    def _follow(self, goals: Mapping[str, Goal], limit: Seconds) -> None:
        def ours() -> dict[str, Goal]:
            return {each: goal for each, goal in goals.items() if self._journeys.get(each) is goal}

        def follow() -> None:
            reported = [each for each in goals if _is_travelling(self._state(each))]

            def have_stopped() -> bool:
                return all(
                    e in reported and not _is_travelling(self._state(e)) for e in self._missing(ours())
                )

            self._link.wait_for(have_stopped, limit)
            self._link.wait_for(lambda: not self._missing(ours()), SETTLING)
            if (ended := ours()) and not self._link.closed:
                self._report(ended)
            self.release(ours())

        self._journeys |= goals
        threading.Thread(target=follow, name="home-assistant-journey", daemon=True).start()

    def _report(self, goals: Mapping[str, Goal]) -> None:
        if not (missing := self._missing(goals)):
            self._arrived(wording.few([wording.how_it_is(self._state(each)) for each in goals]))
        elif self._link.problem:
            self._failed(sentences(self._link.problem, msg("It may not have been done.")))
        else:
            self._failed(wording.few([self._fault(each) for each in missing]))

    def _state(self, entity_id: str) -> EntityState:
        gone = {"entity_id": entity_id, "state": "unavailable", "attributes": {}}
        return self._link.states.get(entity_id, gone)

    def _missing(self, goals: Mapping[str, Goal]) -> list[str]:
        return [each for each, goal in goals.items() if not is_met(goal, self._state(each))]

    def _has_failed(self, entity_id: str, before: EntityState) -> bool:
        """A lock that was jammed before is given its time."""
        now = self._state(entity_id)
        return now["state"] in FAULTS and now is not before

    def _fault(self, entity_id: str) -> str:
        if (state := self._state(entity_id))["state"] in FAULTS:
            return wording.how_it_is(state)
        late = msg("{thing} did not get there in time.", thing=name_in(state))
        return sentences(late, wording.how_it_is(state))


def _is_travelling(state: EntityState) -> bool:
    return state["state"] in TRAVELLING.get(domain_of(state["entity_id"]), ())
