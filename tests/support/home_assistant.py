"""Homes for tests: a small one that needs no server, and the real Home Assistant's demo."""

import queue
import time
from contextlib import contextmanager

import pytest
from pydantic import SecretStr

from ownwords.devices.device import Observed
from ownwords.devices.homeassistant import HomeAssistant
from ownwords.devices.homeassistant.home import Entity, Home, Region
from ownwords.devices.homeassistant.risk import risk_of
from ownwords.devices.homeassistant.settings import Settings
from ownwords.frames import Frame
from scripts.real_home_assistant.run import RealHomeAssistant, why_not

ALL_FEATURES = 2**23 - 1
PLACES = (
    Region("area", "kitchen", ("Kitchen",), "down"),
    Region("area", "garage", ("Garage",), "down"),
    Region("area", "bedroom", ("Bedroom", "Sleeping room"), "up"),
    Region("floor", "down", ("Downstairs",)),
    Region("floor", "up", ("Upstairs",)),
)
# entity id, name, area, state, attributes
THINGS = (
    ("light.lamp", "Reading lamp", "bedroom", "off", {"supported_color_modes": ["hs", "color_temp"]}),
    ("light.bed_ceiling", "Ceiling", "bedroom", "on", {"supported_color_modes": ["brightness"]}),
    ("light.kitchen_ceiling", "Ceiling", "kitchen", "on", {"supported_color_modes": ["onoff"]}),
    ("light.bench", "Workbench", "garage", "off", {"supported_color_modes": ["onoff"]}),
    ("switch.kettle", "Kettle", "kitchen", "off", {}),
    ("fan.fan", "Breeze", "bedroom", "off", {}),
    ("cover.left", "Left", "bedroom", "open", {"device_class": "blind", "current_position": 70}),
    ("cover.right", "Right", "bedroom", "open", {"device_class": "blind", "current_position": 70}),
    ("cover.garage", "Big door", "garage", "closed", {"device_class": "garage"}),
    ("lock.front", "Front door", None, "locked", {}),
    ("alarm_control_panel.alarm", "Alarm", None, "armed_away", {}),
    ("climate.heating", "Heating", "bedroom", "heat", {"min_temp": 7, "max_temp": 35, "temperature": 19}),
    ("media_player.radio", "Radio", "kitchen", "playing", {"volume_level": 0.4}),
    ("media_player.tv", "Television", "bedroom", "paused", {"volume_level": 0.2}),
    ("scene.cosy", "Cosy", None, "unknown", {"entity_id": ["light.lamp"]}),
    ("script.bedtime", "Bedtime", None, "off", {}),
)


def state(entity_id, value, **attributes):
    return {"entity_id": entity_id, "state": value, "attributes": attributes}


def key(entity_id):
    return entity_id.replace(".", ":")


def action(name, target, **slots):
    """`target` is an entity id of the small home, or any target's key."""
    return Frame(f"ha_{name}", {"target": key(target), **slots})


def small_home(profile, things=THINGS, *, language="en", area=None):
    """A device that believes it is connected. It has no server, so it can do everything but perform."""
    settings = Settings(address="http://127.0.0.1:9", token=SecretStr("unused"), language=language, area=area)
    device = HomeAssistant(profile, settings)
    furnish(device, things)
    device.link.problem = None
    return device


def furnish(device, things):
    """What the device's link does when it has read the home."""
    states = {
        entity_id: state(entity_id, value)
        | {"attributes": {"friendly_name": name, "supported_features": ALL_FEATURES, **attributes}}
        for entity_id, name, _, value, attributes in things
    }
    entities = tuple(
        Entity(
            key(each), each, name, (name,), area, attributes.get("device_class"), risk_of(each, states, {})
        )
        for each, name, area, _, attributes in things
    )
    device.link.states = states
    device.update(Home("Home", "en", entities, PLACES, device_areas={"by the sink": "kitchen"}))
    device.configure(trusted={key("switch.kettle"): True})
    device.changed()


@contextmanager
def real_home_assistant():
    if reason := why_not():
        pytest.skip(reason)
    with RealHomeAssistant() as server:
        server.expose("lock.front_door", "alarm_control_panel.security", "script.bedtime", "button.push")
        server.expose("lock.poorly_installed_door", "lock.openable_lock", "lock.cellar_lock", "valve.trees")
        server.expose("remote.remote_one", "select.speed", "number.volume", "text.password")
        yield server


def real_action(device, name, entity_id, **slots):
    return Frame(f"ha_{name}", {"target": device.home.by_entity_id[entity_id].key, **slots})


def latest(session, kind):
    return next((event for event in reversed(session.events) if event["type"] == kind), None)


def presses_during(server, home, happening):
    """What is reported before a last press that marks the end, so that no test has to sit out a silence."""
    seen, report = queue.Queue(), home.on_observed
    home.on_observed = seen.put
    happening()
    server.press("button.press", "button.push")
    end = Observed(real_action(home, "activate", "button.push"))
    reported = list(iter(lambda: seen.get(timeout=90), end))
    home.on_observed = report
    return reported


def eventually(condition, seconds=60):
    """Wait for something to be true, however busy the machine is, and return it."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result
