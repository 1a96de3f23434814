"""The intents of a user's own custom sentences, as commands to a home."""

from collections.abc import Iterable, Mapping

from ownwords.devices.homeassistant.actions import ACTIONS, INTENTS
from ownwords.devices.homeassistant.calls import TARGET
from ownwords.devices.homeassistant.commands import NARROWING, OR
from ownwords.devices.homeassistant.device import HomeAssistant
from ownwords.devices.homeassistant.home import Home
from ownwords.devices.reported import Reported
from ownwords.frames import Frame, Schema
from ownwords.locale import msg


class CustomSentences(Reported):
    """A grammar file's intents. Those that the `home` has actions for stand for those actions."""

    def __init__(self, schema: Schema, home: HomeAssistant) -> None:
        super().__init__(schema)
        self._home = home

    def resolve(self, frame: Frame) -> tuple[Frame, ...]:
        if frame.name not in INTENTS:
            return (frame,)
        commands = _commands_for(self._home.home, frame)
        return tuple(action for command in commands for action in self._home.resolve(command))

    def why_not(self, frame: Frame) -> str:
        commands = _commands_for(self._home.home, frame)
        return self._home.why_not(commands[0]) if commands else msg("Nothing here can do that.")


def _commands_for(home: Home, intent: Frame) -> list[Frame]:
    """What it may mean, for `resolve`. None of them leaves out a slot, which would do something else."""
    slots = dict(intent.slots)
    if name := slots.pop("name", None):
        entities = (each for each in home.entities if slots.get("domain", each.domain) == each.domain)
        slots[TARGET] = _keys(
            name, {each.key: (each.entity_id, each.name, *each.aliases) for each in entities}
        )
    for scope in slots.keys() & {"area", "floor"}:
        places = {place.key: (place.id, *place.names) for place in home.places if place.scope == scope}
        slots[scope] = _keys(slots[scope], places)
    return [
        Frame(action.name, slots)
        for action in ACTIONS.values()
        if action.intent == intent.name
        and slots.keys() - NARROWING == ({action.setting.slot} if action.setting else set())
    ]


def _keys(written: str, names: Mapping[str, Iterable[str]]) -> str:
    """A file may fix a slot to a name or an id. What is neither stays as it is, as one of our keys does."""
    found = (key for key, known in names.items() if written.casefold() in map(str.casefold, known))
    return OR.join(found) or written
