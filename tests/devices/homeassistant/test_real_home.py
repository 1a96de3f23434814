"""The device against a real Home Assistant and its demo home."""

import io
import json
import logging
import uuid
import zipfile
from contextlib import closing

import pytest
from support.home_assistant import eventually, latest, presses_during, real_action
from support.speech import say

from ownwords.assistant import Assistant
from ownwords.devices import homeassistant
from ownwords.devices.device import Observed
from ownwords.devices.homeassistant import link
from ownwords.devices.homeassistant.settings import settings_path
from ownwords.frames import Frame, OwnwordsError

BED = "light.bed_light"


def move(server):
    """Set off the automation that toggles the bed light."""
    server.rest("states/binary_sensor.motion", {"state": uuid.uuid4().hex})


def test_scenes_and_scripts_run(server, real):
    assert real.perform(real_action(real, "activate", "scene.cosy")).undo is None
    assert server.state(BED)["state"] == "on"
    real.perform(real_action(real, "activate", "script.bedtime"))
    eventually(lambda: server.state("light.ceiling_lights")["state"] == "off")


@pytest.mark.parametrize("user", ["admin", "guest"])
def test_a_frame_survives_a_new_name_id_and_area(server, real, user):
    old, new = "light.office_rgbw_lights", "light.desk"
    frame = real_action(real, "turn_off", old)
    area = server.ask("config/area_registry/create", name=f"Study {user}", aliases=[f"den {user}"])["area_id"]
    server.amend(old, new_entity_id=new, name="Desk", aliases=[None, "Anglepoise"], area_id=area)
    try:
        eventually(lambda: real.describe(frame).endswith("Desk") and new in real.home.by_entity_id)
        assert all(name in json.dumps(real.grammar()) for name in ("anglepoise", f"den {user}"))
        assert real.resolve(Frame("ha_turn_off", {"domain": "light", "area": f"area:{area}"})) == (frame,)
        real.perform(frame)
        assert server.state(new)["state"] == "off"
    finally:
        server.amend(new, new_entity_id=old, name=None, aliases=[None], area_id=None)


def test_an_addition_appears_once_exposed_and_a_removal_is_refused_at_once(server, real):
    made = server.ask("input_boolean/create", name="Nurse call")
    server.expose("input_boolean.nurse_call")
    eventually(lambda: "input_boolean.nurse_call" in real.home.by_entity_id)
    frame = real_action(real, "turn_on", "input_boolean.nurse_call")
    server.ask("input_boolean/delete", input_boolean_id=made["id"])
    with pytest.raises(OwnwordsError, match="no longer in Home Assistant"):
        real.perform(frame)


@pytest.mark.parametrize("user", ["admin", "guest"])
def test_only_a_persons_press_is_reported(server, real, user):
    def automations_and_ourselves():
        move(server)
        eventually(lambda: server.state(BED)["state"] == "on")
        real.perform(real_action(real, "turn_off", BED))
        server.press("automation.turn_on", "automation.set_off_by_the_clock")
        eventually(lambda: server.state(BED)["state"] == "on")
        server.press("automation.turn_off", "automation.set_off_by_the_clock")
        real.perform(real_action(real, "activate", "scene.cosy"))

    assert [seen for seen in presses_during(server, real, automations_and_ourselves) if seen.frame] == []
    real.perform(real_action(real, "brightness", BED, brightness="80"))
    assert presses_during(server, real, lambda: server.press("light.turn_on", BED, brightness_pct=31)) == [
        Observed(real_action(real, "brightness", BED, brightness="30"))
    ]


def test_a_press_that_changes_nothing_is_seen_by_an_administrator(server, real):
    pressed = presses_during(server, real, lambda: server.press("light.turn_off", BED))
    assert pressed == [Observed(real_action(real, "turn_off", BED))]


@pytest.mark.parametrize("user", ["guest"])
def test_a_token_that_is_not_an_administrators_works_and_says_what_it_lacks(server, real, user):
    assert "not an administrator's" in real.view()["message"]
    assert "lock.kitchen_door" not in real.home.by_entity_id
    real.perform(real_action(real, "turn_on", BED))
    assert server.state(BED)["state"] == "on"


def test_a_press_after_speech_teaches_and_an_automation_does_not(server, real, session):
    session.hear(say("zibble wock"))
    move(server)
    eventually(lambda: server.state(BED)["state"] == "on")
    server.press("light.turn_on", "light.ceiling_lights")
    question = eventually(lambda: latest(session, "question"))
    assert [option["label"] for option in question["options"]] == ["Turn on Ceiling Lights"]
    session.answer(question["id"], 0)
    session.wait()
    taught = [demonstration.frame for demonstration in session.assistant.demonstrations()]
    assert taught == [real_action(real, "turn_on", "light.ceiling_lights")]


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
    with Assistant(profile) as assistant, closing(homeassistant.load(profile, wait=True)) as real:
        assistant.add_device(real.schema)
        assistant.demonstrate(say("blorp"), real_action(real, "turn_on", BED))
        export = zipfile.ZipFile(io.BytesIO(assistant.export_zip()))
    # The test's own connections log their token, which is a different one.
    assert token not in f"{runs} {caplog.text} {[export.read(name) for name in export.namelist()]}"
    holders = [path for path in profile.path.parent.iterdir() if token.encode() in path.read_bytes()]
    assert holders == [settings_path(profile)]
    assert cli("homeassistant", "forget", "--profile", profile.path).code == 0
    assert not holders[0].exists()


def test_a_bad_token_or_area_is_explained_and_leaves_the_good_settings(server, real, profile):
    good = settings_path(profile).read_bytes()
    with pytest.raises(OwnwordsError, match="does not accept this token"):
        homeassistant.set_up(profile, server.address, "wrong")
    with pytest.raises(OwnwordsError, match="no area of that name"):
        homeassistant.set_up(profile, server.address, server.tokens["admin"], area="Moon")
    assert settings_path(profile).read_bytes() == good


def test_a_command_given_while_the_network_stalls_is_not_delivered_later(server, real, monkeypatch):
    frame = real_action(real, "turn_on", BED)
    with (
        monkeypatch.context() as patch,
        server.stalled(),
        pytest.raises(OwnwordsError, match="Nothing was done"),
    ):
        patch.setattr(link, "PING_TIMEOUT", 0.2)
        real.perform(frame)
    eventually(lambda: not real.view()["connected"])
    eventually(lambda: real.view()["connected"])
    assert server.state(BED)["state"] == "off"


def test_a_restart_is_survived_and_a_command_given_meanwhile_is_never_replayed(server, real, session):
    schema = real.schema
    server.stop()
    eventually(lambda: not real.view()["connected"])
    session.type("turn on the bed light")
    assert "Nothing was done" in latest(session, "error")["text"]
    server.start()
    eventually(lambda: real.view()["connected"])
    assert server.state(BED)["state"] == "off"
    assert real.schema == schema
    session.type("turn on the bed light")
    assert server.state(BED)["state"] == "on"


def test_a_bare_stop_halts_a_cover_that_was_just_set_moving(server, real, session):
    window = "cover.hall_window"
    server.press("cover.close_cover", window)
    eventually(lambda: server.state(window)["state"] == "closed")
    session.act(real_action(real, "open", window))
    session.type("stop")
    assert latest(session, "acted")["action"]["frame"] == "ha_stop"
    eventually(lambda: server.state(window)["state"] != "opening")
    assert server.state(window)["attributes"]["current_position"] < 100


def test_again_more_and_less_start_from_the_real_state(server, real, session):
    def after(text, entity_id, attribute):
        session.type(text)
        session.settle(patient=True)
        return server.state(entity_id)["attributes"][attribute]

    fan, player = "fan.ceiling_fan", "media_player.bedroom"
    session.act(real_action(real, "brightness", BED, brightness="50"))
    assert [after(text, BED, "brightness") for text in ("more", "less", "less")] == [191, 128, 64]
    session.act(real_action(real, "speed", fan, percentage="33"))
    speeds = [after(text, fan, "percentage") for text in ("more", "more", "less", "less")]
    assert speeds == [66, 100, 66, 33]
    session.act(real_action(real, "temperature", "climate.heatpump", temperature="20.5"))
    assert [after(text, "climate.heatpump", "temperature") for text in ("more", "less")] == [21.5, 20.5]
    session.act(real_action(real, "volume", player, volume_level="50"))
    levels = [after(text, player, "volume_level") for text in ("less", "again", "more")]
    assert levels == pytest.approx([0.4, 0.3, 0.4])
    assert latest(session, "error") is None
