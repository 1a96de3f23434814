"""Which entities must always be asked about first."""

import re
from collections.abc import Collection, Mapping

from ownwords.devices.homeassistant.home import State, domain_of, members_of

ASK_LABEL = "ownwords_ask"
SAFE_LABEL = "ownwords_safe"

ALWAYS_RISKY_DOMAINS = ("lock", "alarm_control_panel")
ENTRANCES = ("garage", "gate", "door")
# What a script will do cannot be known beforehand, and a valve may carry gas or water.
DOUBTFUL_DOMAINS = ("script", "valve")
# Garage doors, door strikes and heaters are often plain relays, which only their names give away.
RELAY_DOMAINS = ("switch", "input_boolean", "button", "input_button", "cover", "scene")
RISKY_NAME = re.compile(
    r"\b(garage|gate|door|(un)?lock|alarm|siren|heater|cooker|oven|stove|hob)s?\b", re.IGNORECASE
)


def is_risky(entity_id: str, states: Mapping[str, State], labels: Mapping[str, Collection[str]]) -> bool:
    """Whether the entity, or anything that it reaches as a group or scene, is risky.

    The safe label lifts a guess made from a name or a domain. Nothing lifts a lock, an entrance or an alarm.
    """
    reached, pending = {entity_id}, [entity_id]
    while pending:
        current = pending.pop()
        state = states.get(current, {"attributes": {}})
        own_labels = labels.get(current, ())
        if ASK_LABEL in own_labels or _guards_the_home(current, state):
            return True
        if SAFE_LABEL not in (*own_labels, *labels.get(entity_id, ())) and _is_doubtful(current, state):
            return True
        members = set(members_of(state)) - reached
        reached |= members
        pending += members
    return False


def _guards_the_home(entity_id: str, state: State) -> bool:
    domain = domain_of(entity_id)
    return domain in ALWAYS_RISKY_DOMAINS or (
        domain == "cover" and state["attributes"].get("device_class") in ENTRANCES
    )


def _is_doubtful(entity_id: str, state: State) -> bool:
    domain, attributes = domain_of(entity_id), state["attributes"]
    if domain == "cover" and attributes.get("device_class"):
        return False  # "Patio door blind" is a blind
    names = f"{entity_id.partition('.')[2].replace('_', ' ')} {attributes.get('friendly_name', '')}"
    return domain in DOUBTFUL_DOMAINS or (domain in RELAY_DOMAINS and bool(RISKY_NAME.search(names)))
