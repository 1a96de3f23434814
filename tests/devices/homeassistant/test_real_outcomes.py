"""What is said of an action, and of undoing it, is what the real Home Assistant's entities did."""

import queue

import pytest
from support.home_assistant import eventually, latest, real_action

from ownwords.devices.buttons import Buttons
from ownwords.devices.buttons.store import definition_from
from ownwords.devices.homeassistant import NAME, connection, outcomes
from ownwords.frames import Frame, OwnwordsError

BED, CEILING, KITCHEN = "light.bed_light", "light.ceiling_lights", "light.kitchen_lights"
WALKMAN, AWNING = "media_player.walkman", "cover.shed_awning"


def read(server, entity_id, *attributes):
    state = server.state(entity_id)
    return [state["state"], *(state["attributes"].get(name) for name in attributes)]


def press(server, real, service, entity_id, **data):
    """And wait until we have been told of it."""
    server.press(service, entity_id, **data)
    eventually(lambda: real.link.states[entity_id]["last_updated"] == server.state(entity_id)["last_updated"])


@pytest.mark.parametrize(
    ("name", "entity_id", "slots", "attribute", "value"),
    [
        ("turn_on", BED, {}, None, "on"),
        ("brightness", CEILING, {"brightness": "20"}, "brightness", 51),
        ("color", KITCHEN, {"color": "green"}, "hs_color", [120, 100]),
        ("color", "light.living_room_rgbww_lights", {"color": "blue"}, "rgb_color", [0, 0, 255]),
        ("color_temperature", KITCHEN, {"temperature": "3000"}, "color_temp_kelvin", 3000),
        ("turn_on", "switch.ac", {}, None, "on"),
        ("speed", "fan.percentage_limited_fan", {"percentage": "100"}, "percentage", 100),
        ("temperature", "climate.hvac", {"temperature": "23.5"}, "temperature", 23.5),
        ("turn_off", "climate.hvac", {}, None, "off"),
        ("pause", WALKMAN, {}, None, "paused"),
        ("mute", WALKMAN, {}, "is_volume_muted", True),
        ("volume", WALKMAN, {"volume_level": "30"}, "volume_level", 0.3),
        ("volume_step", WALKMAN, {"volume_step": "-50"}, "volume_level", 0.5),
        ("next", WALKMAN, {}, "media_track", 2),
        ("open", "cover.kitchen_window", {}, None, "open"),
        ("position", "cover.bedroom_curtains", {"position": "50"}, "current_position", 50),
        ("position", "valve.trees", {"position": "40"}, "current_position", 40),
        ("unlock", "lock.front_door", {}, None, "unlocked"),
    ],
)
def test_each_action_is_done_and_can_be_undone(server, real, name, entity_id, slots, attribute, value):
    def now():
        return read(server, entity_id, *[attribute] * bool(attribute))[-1]

    if entity_id.startswith("light") and entity_id != BED:
        press(server, real, "light.turn_on", entity_id, brightness=180, rgb_color=[255, 0, 0])
    if name == "speed":
        press(server, real, "fan.set_percentage", entity_id, percentage=33)
    before = now()
    assert before != value
    outcome = real.perform(real_action(real, name, entity_id, **slots))
    assert not outcome.failed
    if outcome.reply.endswith(": done."):
        assert now() == value
    eventually(lambda: now() == value and real.link.states[entity_id]["state"] not in ("opening", "closing"))
    outcome.undo()
    eventually(lambda: now() == before)


def test_a_lock_that_jams_is_not_done(server, real, session):
    session.act(real_action(real, "lock", "lock.poorly_installed_door"))
    session.answer(latest(session, "question")["id"], 0)
    session.settle(patient=True)
    assert latest(session, "acted") is None
    assert latest(session, "error")["text"].endswith("not done. Poorly Installed Door is jammed.")


def test_an_unavailable_lock_is_not_done(real):
    with pytest.raises(OwnwordsError, match="cannot reach Cellar lock"):
        real.perform(real_action(real, "unlock", "lock.cellar_lock"))


def test_a_lamp_that_takes_the_call_and_stays_off_runs_out_of_time(real, monkeypatch):
    monkeypatch.setattr(outcomes, "ARRIVAL", 0.5)
    with pytest.raises(OwnwordsError, match=r"not done.*in time.*Deaf lamp is off"):
        real.perform(real_action(real, "turn_on", "light.deaf_lamp"))
    everything = real.perform(Frame("ha_turn_on", {"target": "home::light"}))
    assert everything.failed and "partly done" in everything.reply and "Deaf lamp" in everything.reply


def test_what_reports_no_state_is_only_said_to_be_sent(real):
    for frame in (("turn_on", "switch.decorative_lights"), ("activate", "button.push")):
        assert real.perform(real_action(real, *frame)).reply.endswith(": sent.")


@pytest.mark.parametrize(
    ("end", "news"),
    [
        ("closed", ("arrived", "Shed awning is closed.")),
        ("open", ("failed", "Shed awning did not get there in time. Shed awning is open.")),
    ],
)
def test_a_journey_is_under_way_and_then_its_end_is_told(server, real, monkeypatch, end, news):
    monkeypatch.setattr(outcomes, "SETTLING", 0.2)
    told = queue.Queue()
    real.on_notice = lambda text: told.put(("arrived", text))
    real.on_failed = lambda text: told.put(("failed", text))
    server.press("input_select.select_option", "input_select.shed_door", option="open")
    eventually(lambda: real.link.states[AWNING]["state"] == "open")
    assert real.perform(real_action(real, "close", AWNING)).reply.endswith(": under way.")
    server.press("input_select.select_option", "input_select.shed_door", option=end)
    assert told.get(timeout=60) == news


def test_a_cover_that_reports_nothing_on_its_way_is_followed_and_not_called_failed(server, real, monkeypatch):
    monkeypatch.setattr(outcomes, "SETTLING", 0.2)
    real.on_notice = real.on_failed = (told := queue.Queue()).put
    server.press("input_select.select_option", "input_select.shed_door", option="closed")
    eventually(lambda: real.link.states[AWNING]["state"] == "closed")
    assert real.perform(real_action(real, "open", AWNING)).reply.endswith(": sent.")
    server.press("input_select.select_option", "input_select.shed_door", option="open")
    assert told.get(timeout=60) == "Shed awning is open."


def test_a_frozen_home_assistant_is_noticed_with_no_command_given(server, real):
    assert connection.PING_INTERVAL + connection.PING_TIMEOUT + connection.CLOSE_TIMEOUT < 10
    with server.stalled():
        # The library's own pings would take 40 s.
        eventually(lambda: not real.view()["connected"], seconds=25)
    eventually(lambda: real.view()["connected"])


def test_undo_gives_a_fan_its_preset_again(server, real):
    fan = "fan.living_room_fan"
    for name, slots in (("turn_off", {}), ("speed", {"percentage": "100"})):
        press(server, real, "fan.set_preset_mode", fan, preset_mode="sleep")
        real.perform(real_action(real, name, fan, **slots)).undo()
        assert read(server, fan, "preset_mode") == ["on", "sleep"]


def test_undo_leaves_a_paused_player_paused(server, real):
    player = "media_player.kitchen"
    for name, slots in (("turn_off", {}), ("volume", {"volume_level": "20"})):
        press(server, real, "media_player.media_pause", player)
        eventually(lambda: real.link.states[player]["state"] == "paused")
        real.perform(real_action(real, name, player, **slots)).undo()
        assert read(server, player, "volume_level") == ["paused", 1]


def test_undo_gives_a_light_that_was_off_its_old_setting(server, real):
    for name, slots in (("brightness", {"brightness": "100"}), ("color", {"color": "blue"})):
        server.press("light.turn_on", BED, brightness=40, color_temp_kelvin=2700)
        press(server, real, "light.turn_off", BED)
        outcome = real.perform(real_action(real, name, BED, **slots))
        outcome.undo()
        assert (read(server, BED), outcome.undo_caveat) == (["off"], "")
        server.press("light.turn_on", BED)
        assert read(server, BED, "brightness", "color_temp_kelvin") == ["on", 40, 2700]


def test_undo_says_so_if_it_never_saw_the_old_setting(server, real, session):
    session.act(real_action(real, "color", BED, color="blue"))
    session.undo()
    session.settle(patient=True)
    assert read(server, BED) == ["off"]
    assert "could not put back the setting of Bed Light" in latest(session, "undone")["reply"]


def test_undo_puts_back_each_lamp_of_a_group(server, real):
    server.press("light.turn_on", CEILING, brightness=99)
    press(server, real, "light.turn_off", KITCHEN)
    real.perform(real_action(real, "turn_off", "light.both_lamps")).undo()
    assert (read(server, CEILING, "brightness"), read(server, KITCHEN)) == (["on", 99], ["off"])


def test_an_undo_that_jams_says_so(server, real):
    door = "lock.poorly_installed_door"
    server.rest(f"states/{door}", {"state": "locked", "attributes": server.state(door)["attributes"]})
    eventually(lambda: real.link.states[door]["state"] == "locked")
    outcome = real.perform(real_action(real, "unlock", door))
    with pytest.raises(OwnwordsError, match=r"could not be put back.*jammed"):
        outcome.undo()


def test_a_button_says_done_only_of_steps_that_are_and_toggles_by_the_real_state(
    server, real, session, profile
):
    session.add_device(buttons := Buttons(profile))

    def reply(name, *steps):
        button = buttons.save(definition_from({"name": name, "steps": steps}))
        return buttons.perform(button.frame).reply

    lamp, relay = (
        {"do": {"device": NAME, "frame": "ha_turn_on", "slots": real_action(real, "turn_on", each).slots}}
        for each in (BED, "switch.decorative_lights")
    )
    assert reply("Reading", lamp) == "Done: “Reading”."
    assert (reply("Flip", {"toggle": lamp["do"]}), read(server, BED)) == ("Done: “Flip”.", ["off"])
    assert (
        reply("Party", lamp, relay) == reply("Evening", {"do": "party"}) == "Turn on Decorative Lights: sent."
    )
