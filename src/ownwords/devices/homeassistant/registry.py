"""Read a home from Home Assistant's registries."""

import re
from collections.abc import Mapping

from ownwords.devices.homeassistant.actions import DOMAINS, SPOKEN_DOMAINS
from ownwords.devices.homeassistant.connection import Connection, Json
from ownwords.devices.homeassistant.home import Entity, EntityState, Home, Region, Risk, domain_of, name_in
from ownwords.devices.homeassistant.risk import ASK_LABEL, SAFE_LABEL, risk_of

ASSIST = "conversation"
SATELLITE = "assist_satellite"
EXPOSED_BY_DEFAULT = (
    *("climate", "cover", "fan", "humidifier", "light", "media_player"),
    *("scene", "switch", "todo", "vacuum", "water_heater"),
)
"""Home Assistant's rule for an entity that nobody, Assist included, has decided about yet."""


def read_exposed(connection: Connection) -> frozenset[str]:
    """The entities known to be exposed to Assist. Only an administrator may ask."""
    listed = connection.ask("homeassistant/expose_entity/list")["exposed_entities"]
    return frozenset(entity_id for entity_id, assistants in listed.items() if assistants.get(ASSIST))


def read_home(
    connection: Connection, config: Json, states: Mapping[str, EntityState], exposed: frozenset[str] | None
) -> Home:
    """`exposed` is None for a token that may not list them: it finds only those with a registry entry."""
    entity_ids = sorted(entity_id for entity_id in states if domain_of(entity_id) in (SATELLITE, *DOMAINS))
    entries = connection.ask("config/entity_registry/get_entries", entity_ids=entity_ids)
    devices = {device["id"]: device for device in connection.ask("config/device_registry/list")}
    regions = {scope: connection.ask(f"config/{scope}_registry/list") for scope in ("area", "floor")}
    expose_new = (
        exposed is None
        or connection.ask("homeassistant/expose_new_entities/get", assistant=ASSIST)["expose_new"]
    )
    labels = _labels(connection.ask("config/label_registry/list"), entries, devices, regions["area"])
    entities, unexposed = [], []
    device_areas = {key: _area(_owners(key, devices)) for key in devices}
    for entity_id, entry in entries.items():
        state, domain = states[entity_id], domain_of(entity_id)
        if domain == SATELLITE:
            device_areas[entity_id] = entry and _area([entry, *_owners(entry["device_id"], devices)])
        elif _is_exposed(entry, expose_new) if entry else entity_id in (exposed or ()):
            entities.append(_entity(state, entry, devices, risk_of(entity_id, states, labels)))
        elif domain in SPOKEN_DOMAINS and (entry or exposed is not None):
            hidden = _entity(state, entry, devices, Risk.NONE)
            unexposed += [(name, domain) for name in dict.fromkeys((hidden.name, *hidden.aliases)) if name]
    places = [
        Region(
            scope,
            entry[f"{scope}_id"],
            (entry["name"], *sorted(entry["aliases"])),
            entry.get("floor_id") if scope == "area" else None,
        )
        for scope, listed in regions.items()
        for entry in listed
    ]
    return Home(
        config["location_name"],
        config["language"],
        tuple(sorted(entities, key=lambda entity: entity.key)),
        tuple(places),
        unexposed=tuple(unexposed),
        device_areas={key: area for key, area in device_areas.items() if area},
    )


def _labels(
    labels: list[Json], entries: Mapping[str, Json | None], devices: Mapping[str, Json], areas: list[Json]
) -> dict[str, set[str]]:
    """Which of our two labels each entity has, by itself or through its device or area.

    A label's id is made from its first name. Either makes it ask; only the name that it has now makes it
    safe, and a whole area is never safe.
    """
    names = {
        label["label_id"]: "_".join(re.findall(r"[^\W_]+", label["name"].casefold())) for label in labels
    }
    asking = {key for key, name in names.items() if ASK_LABEL in (name, re.sub(r"_\d+$", "", key))}
    safe = {key for key, name in names.items() if name == SAFE_LABEL}
    of_area = {area["area_id"]: area["labels"] for area in areas}
    found = {}
    for entity_id, entry in entries.items():
        owners = [entry, *_owners(entry["device_id"], devices)] if entry else []
        own = {label for owner in owners for label in owner["labels"]}
        ours = {ASK_LABEL: asking & {*own, *of_area.get(_area(owners), ())}, SAFE_LABEL: safe & own}
        found[entity_id] = {label for label, present in ours.items() if present}
    return found


def _owners(device_id: str | None, devices: Mapping[str, Json]) -> list[Json]:
    """A device, and the one that it is part of."""
    device = devices.get(device_id or "", {})
    return [owner for owner in (device, devices.get(device.get("parent_device_id") or "")) if owner]


def _area(owners: list[Json]) -> str | None:
    return next((owner["area_id"] for owner in owners if owner.get("area_id")), None)


def _is_exposed(entry: Json, expose_new: bool) -> bool:
    if (chosen := entry["options"].get(ASSIST, {}).get("should_expose")) is not None:
        return bool(chosen)
    ordinary = not entry["entity_category"] and not entry["hidden_by"]
    return expose_new and ordinary and domain_of(entry["entity_id"]) in EXPOSED_BY_DEFAULT


def _entity(state: EntityState, entry: Json | None, devices: Mapping[str, Json], risk: Risk) -> Entity:
    entity_id, name = state["entity_id"], name_in(state)
    device_class = state["attributes"].get("device_class")
    if entry is None:
        return Entity(entity_id, entity_id, name, (name,), None, device_class, risk)
    domain, owners = domain_of(entity_id), _owners(entry["device_id"], devices)
    if "next_name_part" in entry:
        aliases = tuple(alias or _assist_name(entry, owners) for alias in entry["aliases"])
    else:  # older versions, where Assist knows the name that is shown
        aliases = tuple(alias or name for alias in entry["aliases"] or [name])
    key, area = f"{domain}:{entry['id']}", _area([entry, *owners])
    has_code = bool(entry["options"].get(domain, {}).get("default_code"))
    return Entity(key, entity_id, name, aliases, area, device_class, risk, entry["device_id"], has_code)


def _assist_name(entry: Json, owners: list[Json]) -> str:
    """What a null alias stands for. It differs from the name shown when the entity has an area of its own."""
    if entry["next_name_part"] != "device":
        owners = []
    elif owners and owners[0].get("next_name_part") != "parent_device":
        owners = owners[:1]
    parts = [owner.get("name_by_user") or owner.get("name") for owner in reversed(owners)]
    parts.append(entry["original_name"] if entry["name"] is None else entry["name"])
    return " ".join(filter(None, parts))
