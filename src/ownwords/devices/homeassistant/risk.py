"""Which entities are asked about first. Where it cannot be told, they are."""

from collections.abc import Collection, Mapping

from ownwords.devices.homeassistant.home import EntityState, Risk, domain_of, with_members
from ownwords.devices.risk_words import sounds_harmless, sounds_risky

ASK_LABEL = "ownwords_ask"
SAFE_LABEL = "ownwords_safe"

ALWAYS_RISKY_DOMAINS = ("lock", "alarm_control_panel")
ENTRANCES = ("garage", "gate", "door")
# What a script will do cannot be known beforehand, and a valve may carry gas or water.
DOUBTFUL_DOMAINS = ("script", "automation", "valve", "siren", "water_heater", "lawn_mower", "update")
# Their kind says what they do, whatever they are called: "Garage light" is a light.
PLAIN_DOMAINS = ("light", "fan", "climate", "humidifier", "media_player", "vacuum", "todo")
# Garage doors, door strikes and heaters are often plain relays, which only their names give away.
RELAY_DOMAINS = ("switch", "input_boolean", "button", "input_button", "cover")


def risk_of(entity_id: str, states: Mapping[str, EntityState], labels: Mapping[str, Collection[str]]) -> Risk:
    """The worst of the entity and of all that it reaches as a group or scene.

    The safe label lifts a guess made from a name or a domain. Nothing lifts a lock, an entrance or an alarm.
    """
    risk = Risk.NONE
    for current in with_members([entity_id], states):
        state = states.get(current, {"attributes": {}})
        own_labels = labels.get(current, ())
        if ASK_LABEL in own_labels or _guards_the_home(current, state):
            return Risk.ALWAYS
        if SAFE_LABEL not in (*own_labels, *labels.get(entity_id, ())):
            risk = max(risk, _guess(current, state))
    return risk


def _guards_the_home(entity_id: str, state: EntityState) -> bool:
    domain = domain_of(entity_id)
    return domain in ALWAYS_RISKY_DOMAINS or (
        domain == "cover" and state["attributes"].get("device_class") in ENTRANCES
    )


def _guess(entity_id: str, state: EntityState) -> Risk:
    domain, attributes = domain_of(entity_id), state["attributes"]
    if domain in PLAIN_DOMAINS or (domain == "cover" and attributes.get("device_class")):
        return Risk.NONE
    name = str(attributes.get("friendly_name", ""))
    names = f"{entity_id.partition('.')[2]} {name}"
    if domain in DOUBTFUL_DOMAINS or sounds_risky(names):
        return Risk.ALWAYS
    # An entity ID outlives a new name, so "lamp" in it does not say what is plugged in now.
    return Risk.UNFAMILIAR if domain in RELAY_DOMAINS and not sounds_harmless(name) else Risk.NONE
