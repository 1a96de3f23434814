"""What asks first in the real Home Assistant's demo home."""

from contextlib import closing

import pytest
from support.home_assistant import eventually, latest, real_action
from support.speech import say

from ownwords.devices import homeassistant
from ownwords.devices.homeassistant.home import Risk

LAMP = "light.entrance_color_white_lights"


@pytest.fixture
def label(server):
    made = []

    def make(name):
        made.append(server.ask("config/label_registry/create", name=name)["label_id"])
        return made[-1]

    yield make
    for each in made:
        server.ask("config/label_registry/delete", label_id=each)


def asks(real):
    return real.is_risky(real_action(real, "turn_on", LAMP))


def test_doors_alarms_and_hot_things_always_ask_whatever_their_language(real):
    assert {entity.entity_id for entity in real.home.entities if entity.risk is Risk.ALWAYS} == {
        *("lock.front_door", "lock.poorly_installed_door", "lock.openable_lock", "lock.cellar_lock"),
        *("cover.garage_door", "cover.front_gate", "alarm_control_panel.security", "valve.trees"),
        *("scene.welcome", "script.bedtime", "switch.garagentor", "switch.herd"),
        *("water_heater.demo_water_heater", "water_heater.demo_water_heater_celsius"),
    }


@pytest.mark.parametrize("user", ["admin", "guest"])
@pytest.mark.parametrize("holder", ["entity", "device", "area"])
def test_the_ask_label_counts_on_an_entity_its_device_or_its_area(server, real, label, holder, user):
    labels = [label("ownwords ask")]
    assert not asks(real)
    if holder == "area":
        area = server.ask("config/area_registry/create", name=f"Workshop {user}", labels=labels)["area_id"]
        server.amend_device(LAMP, area_id=area)
    else:
        (server.amend if holder == "entity" else server.amend_device)(LAMP, labels=labels)
    eventually(lambda: asks(real))


@pytest.mark.parametrize(("first", "then"), [("Careful", "Ownwords Ask"), ("ownwords ask", "Vorsicht")])
def test_a_label_asks_under_its_first_name_and_its_present_one(server, real, label, first, then):
    server.amend(LAMP, labels=[made := label(first)])
    real.link.ready()
    server.ask("config/label_registry/update", label_id=made, name=then)
    real.link.ready()
    assert asks(real)


def test_a_label_is_safe_only_while_it_is_called_so(server, real, label):
    frame = real_action(real, "turn_on", "switch.herd")
    server.amend("switch.herd", labels=[made := label("ownwords safe")])
    eventually(lambda: not real.is_risky(frame))
    server.ask("config/label_registry/update", label_id=made, name="unsafe")
    eventually(lambda: real.is_risky(frame))


def test_an_unfamiliar_switch_asks_by_voice_until_the_answer_is_always(server, real, session, profile):
    def spoken(words):
        session.events.clear()
        session.hear(say(words, speed=140))
        session.settle(patient=True)
        return server.state("switch.relay")["state"]

    session.type("turn off the relay")
    session.act(real_action(real, "turn_off", "switch.relay"))
    assert latest(session, "question") is None
    assert spoken("turn on the relay") == "off"
    question = latest(session, "question")
    assert [each["label"] for each in question["options"]] == [
        "Turn on Relay",
        "Always do this without asking",
    ]
    session.answer(question["id"], 0)
    assert spoken("turn off the relay") == "on"
    assert spoken("always do this without asking") == "off"
    assert spoken("turn on the relay") == "on"
    frame = real_action(real, "turn_on", "switch.relay")
    with closing(homeassistant.load(profile)) as restarted:
        assert not restarted.is_risky(frame)
    real.configure(trusted={frame.slots["target"]: False})
    assert real.is_unfamiliar(frame)
