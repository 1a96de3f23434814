"""Who caused what, on events shaped like Home Assistant's. test_real_home.py checks the shapes."""

import pytest
from support.home_assistant import action, state

from ownwords.devices.device import Observed
from ownwords.devices.homeassistant import presses as presses_module
from ownwords.devices.homeassistant.calls import exact_frame
from ownwords.devices.homeassistant.presses import Presses

LAMP_ON = action("turn_on", "light.lamp")


class Events:
    def __init__(self, home):
        self.seen, self._contexts = [], []
        self.presses = Presses(lambda: home.commands, self.seen.append)

    def send(self, kind, data, context="c", user=None, parent=None):
        self._contexts.append(context)
        who = {"id": context, "user_id": user, "parent_id": parent}
        self.presses.see({"event_type": kind, "data": data, "context": who})

    def change(self, entity_id, old, new, before=None, after=None, **who):
        states = {
            "old_state": state(entity_id, old, **before or {}),
            "new_state": state(entity_id, new, **after or {}),
        }
        self.send("state_changed", {"entity_id": entity_id, **states}, **who)

    def call(self, service, data, **who):
        domain, name = service.split(".")
        self.send("call_service", {"domain": domain, "service": name, "service_data": data}, **who)

    def reported(self):
        for context in self._contexts:
            self.presses.judge(context)
        return self.seen


@pytest.fixture
def events(home, monkeypatch):
    monkeypatch.setattr(presses_module, "GATHER", 3600)
    return Events(home)


def test_a_persons_call_and_its_change_are_one_certain_press(events):
    events.call("light.turn_on", {"entity_id": "light.lamp"}, user="ann")
    events.change("light.lamp", "off", "on", user="ann")
    assert events.reported() == [Observed(LAMP_ON)]


def test_a_wall_switch_is_uncertain(events):
    events.change("light.lamp", "off", "on")
    assert events.reported() == [Observed(LAMP_ON, certain=False)]


def test_a_login_that_is_none_of_the_homes_people_is_uncertain(events, home):
    home.link.states["person.ann"] = state("person.ann", "home", user_id="ann")
    events.change("light.lamp", "off", "on", user="node-red")
    events.change("light.bench", "off", "on", user="ann", context="d")
    assert [observed.certain for observed in events.reported()] == [False, True]


def test_an_automation_is_no_press_nor_is_the_late_report_of_what_it_did(events):
    events.call("light.turn_on", {"entity_id": "light.lamp"}, parent="p")
    events.change("light.lamp", "off", "on", context="late")
    events.change("automation.dusk", "on", "on", context="timed")
    events.change("light.bench", "off", "on", context="timed")
    assert events.reported() == []


def test_our_own_call_is_no_press_though_its_events_come_before_its_reply(events):
    with events.presses.acting_on(["scene.cosy"]) as mark_ours:
        events.change("light.lamp", "off", "on", user="us")
        mark_ours("c")
    assert events.reported() == []


def test_our_own_failed_call_is_no_press(events):
    with events.presses.acting_on(["light.lamp"]):
        events.call("light.turn_on", {"entity_id": "light.lamp"}, user="us")
    assert events.reported() == []


def test_a_person_may_correct_us_at_once(events):
    with events.presses.acting_on(["light.lamp"]) as mark_ours:
        mark_ours("ours")
    events.change("light.lamp", "on", "off", user="ann")
    assert events.reported() == [Observed(action("turn_off", "light.lamp"))]


def test_what_assist_does_for_us_in_a_users_name_is_no_press(events):
    events.presses.expect(action("turn_on", "area:bedroom:light"))
    events.call("light.turn_on", {"entity_id": "light.lamp"}, user="ann")
    events.change("light.lamp", "off", "on", user="ann")
    assert events.reported() == []


def test_a_script_is_one_press_and_its_later_steps_are_none(events):
    events.change("script.bedtime", "off", "on", user="ann")
    events.change("light.lamp", "on", "off", user="ann")
    assert events.reported() == [Observed(action("activate", "script.bedtime"))]
    events.change("light.bench", "on", "off", user="ann")
    assert len(events.reported()) == 1


def test_a_whole_room_is_one_press_and_an_odd_handful_cannot_be_learnt(events):
    events.call("light.turn_off", {"area_id": "bedroom"}, user="ann")
    events.call("light.turn_off", {"entity_id": ["light.lamp", "light.bench"]}, user="ann", context="d")
    room, handful = events.reported()
    assert room == Observed(action("turn_off", "area:bedroom:light"))
    assert handful.frame is None and "several things" in handful.why_not


def test_a_toggle_is_read_from_what_it_changed(events):
    events.call("light.toggle", {"entity_id": "light.lamp"}, user="ann")
    events.change("light.lamp", "off", "on", user="ann")
    assert events.reported() == [Observed(LAMP_ON)]


@pytest.mark.parametrize(
    ("data", "meant"),
    [
        ({"brightness_pct": 47}, action("brightness", "light.lamp", brightness="50")),
        ({"brightness": 64}, action("brightness", "light.lamp", brightness="25")),
        ({"brightness_pct": 2}, action("brightness", "light.lamp", brightness="1")),
        ({"hs_color": [235, 95], "transition": 2}, action("color", "light.lamp", color="blue")),
        ({"rgb_color": [10, 250, 20]}, action("color", "light.lamp", color="green")),
        ({"color_temp_kelvin": 2723}, action("color_temperature", "light.lamp", temperature="2700")),
        ({"brightness_pct": "50"}, exact_frame("light:lamp", 'light.turn_on {"brightness_pct":"50"}')),
        ({"effect": "rainbow"}, exact_frame("light:lamp", 'light.turn_on {"effect":"rainbow"}')),
        (
            {"hs_color": [235, 95], "brightness": 9},
            exact_frame("light:lamp", 'light.turn_on {"brightness":9,"hs_color":[235,95]}'),
        ),
    ],
)
def test_sliders_and_colour_wheels_give_values_that_a_word_can_keep(events, data, meant):
    events.call("light.turn_on", {"entity_id": "light.lamp", **data}, user="ann")
    assert events.reported() == [Observed(meant)]


def test_an_integrations_own_service_and_a_scripts_variables_are_kept(events):
    events.call("webostv.button", {"entity_id": "media_player.tv", "button": "HOME"}, user="ann")
    events.call("script.bedtime", {"minutes": 5}, user="ann", context="d")
    events.call("media_player.browse_media", {"entity_id": "media_player.tv"}, user="ann", context="e")
    assert [observed.frame for observed in events.reported()] == [
        exact_frame("media_player:tv", 'webostv.button {"button":"HOME"}'),
        exact_frame("script:bedtime", 'script.turn_on {"variables":{"minutes":5}}'),
    ]


@pytest.mark.parametrize(
    ("service", "data", "kept"),
    [
        ("script.bedtime", {"alarm_code": "1234"}, False),
        ("script.turn_on", {"entity_id": "script.bedtime", "variables": {"door": {"PIN": 1234}}}, False),
        ("media_player.play_media", {"media_content_id": "rtsp://ann:1234@camera/live"}, False),
        ("media_player.play_media", {"media_content_id": "http://plex/7?a=b&X-Plex-Token=1234"}, False),
        ("media_player.play_media", {"media_content_id": "/media/song.mp3?authSig=1234"}, False),
        ("media_player.play_media", {"media_content_id": "https://tube/@spin?v=1234"}, True),
        ("sonytv.send", {"key_code": 1234, "spin": "pin"}, True),
    ],
)
def test_a_call_with_a_secret_anywhere_in_it_is_not_kept(events, service, data, kept):
    target = {} if service.startswith("script") else {"entity_id": "media_player.tv"}
    events.call(service, target | data, user="ann")
    [observed] = events.reported()
    assert ("1234" in str(observed), bool(observed.why_not)) == (kept, not kept)


def test_a_player_that_came_on_by_a_call_that_we_did_not_see_is_only_a_guess(events):
    events.change("media_player.tv", "off", "playing", user="ann")
    assert events.reported() == [Observed(action("turn_on", "media_player.tv"), certain=False)]


@pytest.mark.parametrize(
    "change",
    [
        ("light.lamp", "unavailable", "on"),
        ("cover.left", "opening", "open"),
        ("lock.front", "unlocking", "unlocked"),
        ("script.bedtime", "on", "off"),
        ("light.not_exposed", "off", "on"),
        ("media_player.radio", "playing", "playing", {"media_position": 1}, {"media_position": 2}),
    ],
)
def test_changes_that_nobody_made_are_no_press(events, change):
    events.change(*change)
    assert events.reported() == []
