"""A home's entities as JSON for the page."""

from collections.abc import Callable

from ownwords.devices.homeassistant import wording
from ownwords.devices.homeassistant.actions import ACTIONS
from ownwords.devices.homeassistant.calls import TARGET
from ownwords.devices.homeassistant.commands import Commands, frame_of
from ownwords.devices.homeassistant.connection import Json
from ownwords.devices.homeassistant.home import Entity, EntityState, Risk
from ownwords.frames import Frame

type MakeButton = Callable[[Frame, str | None], Json]


class Rows:
    """An entity's row is made again only when its state is new. Anything else calls for new `Rows`."""

    def __init__(self, offer: MakeButton) -> None:
        self._offer = offer
        self._rows: dict[str, tuple[EntityState | None, Json]] = {}

    def of(self, commands: Commands, connected: bool) -> list[Json]:
        rows = self._rows
        for entity in commands.home.entities:
            state = commands.states.get(entity.entity_id) if connected else None
            if entity.key not in rows or rows[entity.key][0] is not state:
                rows[entity.key] = (state, self._row(commands, entity, state))
        shown = [rows[entity.key][1] for entity in commands.home.entities]
        return sorted(shown, key=lambda row: (row["area"] is None, row["area"], row["name"].casefold()))

    def _row(self, commands: Commands, entity: Entity, state: EntityState | None) -> Json:
        target, area = commands.home.targets[entity.key], commands.home.area_of(entity)
        offers = [
            self._offer(frame_of(action, entity.key, value), wording.button(action.name, value))
            for action in ACTIONS.values()
            if commands.able(action, target)
            for value in commands.values(action, target)
        ]
        offers += [self._offer(call, None) for call in commands.calls if call.slots[TARGET] == entity.key]
        shown = state if state and state["attributes"].get("mode") != "password" else {"state": "unknown"}
        return {
            "id": entity.key,
            "name": entity.name,
            "area": area.names[0] if area else None,
            "domain": entity.domain,
            "state": shown["state"],
            "summary": wording.state(state) if state else "",
            "risky": commands.risk_of(entity) is not Risk.NONE,
            "unfamiliar": entity.risk is Risk.UNFAMILIAR,
            "needs_code": commands.needs_code(entity),
            "actions": offers,
        }
