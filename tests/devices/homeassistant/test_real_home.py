"""The device against a real Home Assistant and its demo home."""

import io
import json
import logging
import queue
import zipfile
from contextlib import closing

import pytest
from support.home_assistant import eventually, real_action, real_home_assistant
from support.speech import say

from ownwords.assistant import Assistant
from ownwords.assistant.live import Session
from ownwords.devices import homeassistant
from ownwords.devices.device import Observed
from ownwords.devices.homeassistant import link
from ownwords.devices.homeassistant.settings import settings_path
from ownwords.frames import Frame, OwnwordsError

BED = "light.bed_light"


@pytest.fixture(scope="module")
def server():
    with real_home_assistant() as server:
        yield server


@pytest.fixture
def user():
    return "admin"


@pytest.fixture
def home(server, profile, user):
    server.press("light.turn_off", BED)
    with closing(homeassistant.set_up(profile, server.address, server.tokens[user])) as home:
        yield home


@pytest.fixture
def session(home, profile, whisper):
    with Assistant(profile, whisper=whisper) as assistant, Session(assistant, [home]) as session:
        session.events = []
        session.subscribe(session.events.append)
        yield session


def latest(session, kind):
    return next((event for event in reversed(session.events) if event["type"] == kind), None)


def presses_during(server, home, happening):
    """What is reported before a last press that marks the end, so that no test has to sit out a silence."""
    seen = queue.Queue()
    home.on_observed = seen.put
    happening()
    server.press("button.press", "button.push")
    end = Observed(real_action(home, "activate", "button.push"))
    return list(iter(lambda: seen.get(timeout=90), end))


def rename(server, entity_id, **changes):
    server.ask("config/entity_registry/update", entity_id=entity_id, **changes)


@pytest.mark.parametrize(
    ("name", "entity_id", "slots", "attribute", "value"),
    [
        ("turn_on", BED, {}, None, "on"),
        ("brightness", "light.ceiling_lights", {"brightness": "20"}, "brightness", 51),
        ("color", "light.kitchen_lights", {"color": "blue"}, "rgb_color", [0, 0, 255]),
        ("color_temperature", "light.kitchen_lights", {"temperature": "3000"}, "color_temp_kelvin", 3000),
        ("turn_off", "switch.decorative_lights", {}, None, "off"),
        ("speed", "fan.percentage_full_fan", {"percentage": "100"}, "percentage", 100),
        ("temperature", "climate.hvac", {"temperature": "23.5"}, "temperature", 23.5),
        ("turn_off", "climate.hvac", {}, None, "off"),
        ("pause", "media_player.walkman", {}, None, "paused"),
        ("mute", "media_player.walkman", {}, "is_volume_muted", True),
        ("volume", "media_player.walkman", {"volume_level": "30"}, "volume_level", 0.3),
        ("volume_step", "media_player.walkman", {"volume_step": "-50"}, "volume_level", 0.5),
        ("open", "cover.kitchen_window", {}, None, "open"),
        ("unlock", "lock.front_door", {}, None, "unlocked"),
    ],
)
def test_each_action_is_done_and_can_be_undone(server, home, name, entity_id, slots, attribute, value):
    def now():
        state = server.state(entity_id)
        return state["attributes"].get(attribute) if attribute else state["state"]

    if name == "speed":
        server.press("fan.set_percentage", entity_id, percentage=33)
    if name == "open":
        server.press("cover.close_cover", entity_id)
        eventually(lambda: now() == "closed")
    before = now()
    assert before != value
    outcome = home.perform(real_action(home, name, entity_id, **slots))
    eventually(lambda: now() == value)
    outcome.undo()
    eventually(lambda: now() == before)


def test_scenes_and_scripts_run(server, home):
    assert home.perform(real_action(home, "activate", "scene.cosy")).undo is None
    assert server.state(BED)["state"] == "on"
    home.perform(real_action(home, "activate", "script.bedtime"))
    eventually(lambda: server.state("light.ceiling_lights")["state"] == "off")


def test_a_refusal_by_home_assistant_is_passed_on(home):
    with pytest.raises(OwnwordsError, match=r"Home Assistant refused.*code"):
        home.perform(real_action(home, "arm_away", "alarm_control_panel.security"))


def test_everything_that_reaches_a_lock_a_garage_or_an_alarm_is_risky(home):
    assert {entity.entity_id for entity in home.home.entities if entity.risky} == {
        *("lock.front_door", "cover.garage_door", "cover.front_gate", "alarm_control_panel.security"),
        *("scene.welcome", "script.bedtime"),
    }


def test_a_label_in_home_assistant_makes_anything_ask(server, home):
    label = server.ask("config/label_registry/create", name="ownwords ask")["label_id"]
    rename(server, "switch.ac", labels=[label])
    eventually(lambda: home.is_risky(real_action(home, "turn_on", "switch.ac")))
    rename(server, "switch.ac", labels=[])


@pytest.mark.parametrize("user", ["admin", "guest"])
def test_a_frame_survives_a_new_name_id_and_area(server, home, user):
    old, new = "light.office_rgbw_lights", "light.desk"
    frame = real_action(home, "turn_off", old)
    area = server.ask("config/area_registry/create", name=f"Study {user}", aliases=[f"den {user}"])["area_id"]
    rename(server, old, new_entity_id=new, name="Desk", aliases=[None, "Anglepoise"], area_id=area)
    try:
        eventually(lambda: home.describe(frame).endswith("Desk") and new in home.home.by_entity_id)
        assert all(name in json.dumps(home.grammar()) for name in ("anglepoise", f"den {user}"))
        assert home.resolve(Frame("ha_turn_off", {"domain": "light", "area": f"area:{area}"})) == (frame,)
        home.perform(frame)
        assert server.state(new)["state"] == "off"
    finally:
        rename(server, new, new_entity_id=old, name=None, aliases=[None], area_id=None)


def test_an_addition_appears_once_exposed_and_a_removal_is_refused_at_once(server, home):
    made = server.ask("input_boolean/create", name="Nurse call")
    server.expose("input_boolean.nurse_call")
    eventually(lambda: "input_boolean.nurse_call" in home.home.by_entity_id)
    frame = real_action(home, "turn_on", "input_boolean.nurse_call")
    server.ask("input_boolean/delete", input_boolean_id=made["id"])
    with pytest.raises(OwnwordsError, match="no longer in Home Assistant"):
        home.perform(frame)


@pytest.mark.parametrize("user", ["admin", "guest"])
def test_only_a_persons_press_is_reported(server, home, user):
    def automations_and_ourselves():
        server.press("input_boolean.toggle", "input_boolean.motion")
        eventually(lambda: server.state(BED)["state"] == "on")
        home.perform(real_action(home, "turn_off", BED))
        server.press("automation.turn_on", "automation.set_off_by_the_clock")
        eventually(lambda: server.state(BED)["state"] == "on")
        server.press("automation.turn_off", "automation.set_off_by_the_clock")
        home.perform(real_action(home, "activate", "scene.cosy"))

    assert presses_during(server, home, automations_and_ourselves) == []
    home.perform(real_action(home, "brightness", BED, brightness="80"))
    assert presses_during(server, home, lambda: server.press("light.turn_on", BED, brightness_pct=31)) == [
        Observed(real_action(home, "brightness", BED, brightness="30"))
    ]


def test_a_press_that_changes_nothing_is_seen_by_an_administrator(server, home):
    pressed = presses_during(server, home, lambda: server.press("light.turn_off", BED))
    assert pressed == [Observed(real_action(home, "turn_off", BED))]


@pytest.mark.parametrize("user", ["guest"])
def test_a_token_that_is_not_an_administrators_works_and_says_what_it_lacks(server, home, user):
    assert "not an administrator's" in home.view()["message"]
    assert "lock.kitchen_door" not in home.home.by_entity_id
    home.perform(real_action(home, "turn_on", BED))
    assert server.state(BED)["state"] == "on"


def test_a_press_after_speech_teaches_and_an_automation_does_not(server, home, session):
    session.hear(say("zibble wock"))
    server.press("input_boolean.toggle", "input_boolean.motion")
    eventually(lambda: server.state(BED)["state"] == "on")
    server.press("light.turn_on", "light.ceiling_lights")
    eventually(lambda: latest(session, "taught"))
    session.wait()
    taught = [demonstration.frame for demonstration in session.assistant.demonstrations()]
    assert taught == [real_action(home, "turn_on", "light.ceiling_lights")]


def test_an_untrained_english_sentence_works(server, session):
    server.press("light.turn_on", "light.ceiling_lights")
    session.hear(say("turn off the ceiling lights", speed=140))
    assert latest(session, "acted")["action"]["label"] == "Turn off Ceiling Lights"
    assert server.state("light.ceiling_lights")["state"] == "off"


def test_a_lock_asks_first_and_so_does_undoing_it(server, session):
    def locked():
        return server.state("lock.front_door")["state"] == "locked"

    session.type("unlock the front door")
    assert locked()
    session.answer(latest(session, "question")["id"], 0)
    eventually(lambda: latest(session, "acted") and server.state("lock.front_door")["state"] == "unlocked")
    session.undo()
    assert latest(session, "question")["kind"] == "undo"
    assert server.state("lock.front_door")["state"] == "unlocked"
    session.answer(latest(session, "question")["id"], 0)
    eventually(locked)


def test_the_token_is_in_its_own_file_and_nowhere_else(server, profile, cli, monkeypatch, caplog):
    token = server.tokens["admin"]
    caplog.set_level(logging.DEBUG)
    monkeypatch.setattr("sys.stdin", io.StringIO(f"{token}\n"))
    runs = [cli("homeassistant", "connect", server.address, "--profile", profile.path)]
    runs += [cli("homeassistant", "status", "--profile", profile.path, *more) for more in ([], ["--json"])]
    assert [run.code for run in runs] == [0, 0, 0]
    assert "Bed Light" in runs[1].out
    with Assistant(profile) as assistant, closing(homeassistant.load(profile, wait=True)) as home:
        assistant.add_device(home.schema)
        assistant.demonstrate(say("blorp"), real_action(home, "turn_on", BED))
        export = zipfile.ZipFile(io.BytesIO(assistant.export_zip()))
    # The test's own connections log their token, which is a different one.
    assert token not in f"{runs} {caplog.text} {[export.read(name) for name in export.namelist()]}"
    holders = [path for path in profile.path.parent.iterdir() if token.encode() in path.read_bytes()]
    assert holders == [settings_path(profile)]
    assert cli("homeassistant", "forget", "--profile", profile.path).code == 0
    assert not holders[0].exists()


def test_a_bad_token_or_area_is_explained_and_leaves_the_good_settings(server, home, profile):
    good = settings_path(profile).read_bytes()
    with pytest.raises(OwnwordsError, match="does not accept this token"):
        homeassistant.set_up(profile, server.address, "wrong")
    with pytest.raises(OwnwordsError, match="no area of that name"):
        homeassistant.set_up(profile, server.address, server.tokens["admin"], area="Moon")
    assert settings_path(profile).read_bytes() == good


def test_a_command_given_while_the_network_stalls_is_not_delivered_later(server, home, monkeypatch):
    frame = real_action(home, "turn_on", BED)
    with (
        monkeypatch.context() as patch,
        server.stalled(),
        pytest.raises(OwnwordsError, match="Nothing was done"),
    ):
        patch.setattr(link, "PING_TIMEOUT", 0.2)
        home.perform(frame)
    eventually(lambda: not home.view()["connected"])
    eventually(lambda: home.view()["connected"])
    assert server.state(BED)["state"] == "off"


def test_a_restart_is_survived_and_a_command_given_meanwhile_is_never_replayed(server, home, session):
    schema = home.schema
    server.stop()
    eventually(lambda: not home.view()["connected"])
    session.type("turn on the bed light")
    assert "Nothing was done" in latest(session, "error")["text"]
    server.start()
    eventually(lambda: home.view()["connected"])
    assert server.state(BED)["state"] == "off"
    assert home.schema == schema
    session.type("turn on the bed light")
    assert server.state(BED)["state"] == "on"


def test_a_bare_stop_halts_a_cover_that_was_just_set_moving(server, session):
    home, window = session.devices["homeassistant"], "cover.hall_window"
    server.press("cover.close_cover", window)
    eventually(lambda: server.state(window)["state"] == "closed")
    session.act(real_action(home, "open", window))
    session.type("stop")
    assert latest(session, "acted")["action"]["frame"] == "ha_stop"
    eventually(lambda: server.state(window)["state"] != "opening")
    assert server.state(window)["attributes"]["current_position"] < 100
