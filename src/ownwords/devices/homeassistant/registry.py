"""Read a home from Home Assistant's registries."""

from collections.abc import Mapping

from ownwords.devices.homeassistant.actions import DOMAINS
from ownwords.devices.homeassistant.connection import Connection, Json
from ownwords.devices.homeassistant.home import Entity, Home, Place, State, domain_of
from ownwords.devices.homeassistant.risk import is_risky

ASSIST = "conversation"
EXPOSED_BY_DEFAULT = ("climate", "cover", "fan", "light", "media_player", "scene", "switch")
"""Home Assistant's rule for an entity that nobody, Assist included, has decided about yet."""


def read_exposed(connection: Connection) -> frozenset[str]:
    """The entities known to be exposed to Assist. Only an administrator may ask."""
    listed = connection.ask("homeassistant/expose_entity/list")["exposed_entities"]
    return frozenset(entity_id for entity_id, assistants in listed.items() if assistants.get(ASSIST))


def read_home(
    connection: Connection, config: Json, states: Mapping[str, State], exposed: frozenset[str] | None
) -> Home:
    """`exposed` is None for a token that may not list them: it finds only those with a registry entry."""
    entity_ids = sorted(entity_id for entity_id in states if domain_of(entity_id) in DOMAINS)
    entries = connection.ask("config/entity_registry/get_entries", entity_ids=entity_ids)
    devices = {device["id"]: device for device in connection.ask("config/device_registry/list")}
    expose_new = (
        exposed is None
        or connection.ask("homeassistant/expose_new_entities/get", assistant=ASSIST)["expose_new"]
    )
    labels = {entity_id: entry.get("labels", ()) for entity_id, entry in entries.items() if entry}
    entities = [
        _entity(states[entity_id], entry, devices, is_risky(entity_id, states, labels))
        for entity_id, entry in entries.items()
        if (_is_exposed(entry, expose_new) if entry else entity_id in (exposed or ()))
    ]
    places = [
        Place(
            scope,
            entry[f"{scope}_id"],
            (entry["name"], *sorted(entry["aliases"])),
            entry.get("floor_id") if scope == "area" else None,
        )
        for scope in ("area", "floor")
        for entry in connection.ask(f"config/{scope}_registry/list")
    ]
    entities.sort(key=lambda entity: entity.key)
    return Home(config["location_name"], config["language"], tuple(entities), tuple(places))


def _is_exposed(entry: Json, expose_new: bool) -> bool:
    if (chosen := entry["options"].get(ASSIST, {}).get("should_expose")) is not None:
        return bool(chosen)
    ordinary = not entry["entity_category"] and not entry["hidden_by"]
    return expose_new and ordinary and domain_of(entry["entity_id"]) in EXPOSED_BY_DEFAULT


def _entity(state: State, entry: Json | None, devices: Mapping[str, Json], risky: bool) -> Entity:
    entity_id, attributes = state["entity_id"], state["attributes"]
    name = str(attributes.get("friendly_name") or entity_id.partition(".")[2].replace("_", " "))
    device_class = attributes.get("device_class")
    if entry is None:
        return Entity(entity_id, entity_id, name, (name,), None, device_class, risky)
    device = devices.get(entry["device_id"], {})
    parent = devices.get(device.get("parent_device_id", ""), {})
    area = entry["area_id"] or device.get("area_id") or parent.get("area_id")
    if "next_name_part" in entry:
        aliases = tuple(alias or _assist_name(entry, device, parent) for alias in entry["aliases"])
    else:  # older versions, where Assist knows the name that is shown
        aliases = tuple(alias or name for alias in entry["aliases"] or [name])
    return Entity(
        f"{domain_of(entity_id)}:{entry['id']}", entity_id, name, aliases, area, device_class, risky
    )


def _assist_name(entry: Json, device: Json, parent: Json) -> str:
    """What a null alias stands for. It differs from the name shown when the entity has an area of its own."""
    owners = []
    if entry["next_name_part"] == "device":
        owners = [parent, device] if device.get("next_name_part") == "parent_device" else [device]
    parts = [owner.get("name_by_user") or owner.get("name") for owner in owners]
    parts.append(entry["original_name"] if entry["name"] is None else entry["name"])
    return " ".join(filter(None, parts))
