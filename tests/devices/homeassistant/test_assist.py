import pytest
from support.home_assistant import THINGS, action, small_home

from ownwords.devices.homeassistant.assist import AssistIntent, intent_of, sentence_of


@pytest.mark.parametrize(
    ("frame", "language", "sentence"),
    [
        (action("turn_on", "light.lamp"), "en", "turn on Reading lamp"),
        (action("turn_on", "light.kitchen_ceiling"), "en-GB", "turn on Kitchen Ceiling"),
        (action("close", "area:bedroom:blind"), "en", "close blind in Bedroom"),
        (action("brightness", "light.lamp", brightness="50"), "en", "Reading lamp brightness 50"),
        (action("turn_on", "light.lamp"), "nl", "Reading lamp aan"),
        (action("turn_on", "light.lamp"), "yo", None),
        (action("disarm", "alarm_control_panel.alarm"), "en", None),
    ],
)
def test_an_action_becomes_a_sentence_in_the_pipelines_language(home, frame, language, sentence):
    assert sentence_of(home.home, frame, language) == sentence


def test_no_sentence_is_given_that_could_also_reach_a_lock(profile):
    home = small_home(profile, [*THINGS, ("switch.porch", "Front door", None, "on", {})])
    assert sentence_of(home.home, action("turn_off", "switch.porch"), "en") is None


def test_a_rooms_sentence_is_never_one_that_names_a_single_thing(profile):
    frame = action("turn_off", "area:bedroom:light")
    plain = sentence_of(small_home(profile).home, frame, "en")
    home = small_home(profile, [*THINGS, ("light.odd", "Bedroom", "kitchen", "on", {})])
    assert plain == "Bedroom light off"
    assert sentence_of(home.home, frame, "en") not in (plain, None)


def test_intents_name_things_by_id(home):
    assert intent_of(home.home, action("unlock", "lock.front")) == AssistIntent(
        "HassTurnOff", {"domain": "lock", "name": "lock.front"}
    )
    assert intent_of(home.home, action("open", "area:bedroom:blind")) == AssistIntent(
        "HassTurnOn", {"domain": "cover", "area": "bedroom", "device_class": "blind"}
    )
