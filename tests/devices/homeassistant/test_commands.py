import pytest
from home_assistant_intents import get_languages
from hypothesis import given
from hypothesis import strategies as st
from support.home_assistant import THINGS, action, furnish, small_home, state
from support.speech import say

from ownwords.assistant import Assistant
from ownwords.devices.homeassistant import HomeAssistant
from ownwords.devices.homeassistant.actions import ACTIONS
from ownwords.devices.homeassistant.commands import heard_in
from ownwords.frames import Frame
from ownwords.grammar import Grammar
from ownwords.grammar.builtin import template_language
from ownwords.locale import Message
from ownwords.profile import Profile


def reader(device):
    grammar = Grammar({"home": device.grammar()})
    return lambda text: {a for reading in grammar.read(text).readings for a in device.resolve(reading.frame)}


@pytest.fixture(scope="module")
def shared():
    return small_home(Profile.in_memory())


@pytest.fixture(scope="module")
def meanings(shared):
    return reader(shared)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("turn on the reading lamp", action("turn_on", "light.lamp")),
        ("turn off the ceiling in the kitchen", action("turn_off", "light.kitchen_ceiling")),
        ("turn off the sleeping room ceiling", action("turn_off", "light.bed_ceiling")),
        ("turn on the lights in the bedroom", action("turn_on", "area:bedroom:light")),
        ("turn on the lights in the kitchen", action("turn_on", "light.kitchen_ceiling")),
        ("turn on the upstairs lights", action("turn_on", "area:bedroom:light")),
        ("turn off the downstairs lights", action("turn_off", "floor:down:light")),
        ("turn off all the lights everywhere", action("turn_off", "home::light")),
        (
            "set the reading lamp brightness to fifty percent",
            action("brightness", "light.lamp", brightness="50"),
        ),
        ("set the reading lamp to red", action("color", "light.lamp", color="red")),
        (
            "set reading lamp temperature to 2700 kelvin",
            action("color_temperature", "light.lamp", temperature="2700"),
        ),
        ("close the blinds in the bedroom", action("close", "area:bedroom:blind")),
        ("set left to 30 percent", action("position", "cover.left", position="30")),
        ("open the garage door", action("open", "cover.garage")),
        ("unlock the front door", action("unlock", "lock.front")),
        ("set breeze speed to 50", action("speed", "fan.fan", percentage="50")),
        ("set the temperature to 21.5 degrees", action("temperature", "climate.heating", temperature="21.5")),
        ("pause", action("pause", "media_player.radio")),
        ("resume", action("play", "media_player.tv")),
        ("radio volume up", action("volume_step", "media_player.radio", volume_step="up")),
        ("activate cosy", action("activate", "scene.cosy")),
        ("run bedtime", action("activate", "script.bedtime")),
    ],
)
def test_a_sentence_means_the_frame_that_a_press_would_give(shared, meanings, text, meant):
    assert meanings(text) == {meant}
    assert shared.schema.fault(meant) is None


def test_a_shared_name_means_both_and_they_can_be_told_apart(shared, meanings):
    assert sorted(map(shared.describe, meanings("turn on the ceiling"))) == [
        "Turn on Ceiling in Bedroom",
        "Turn on Ceiling in Kitchen",
    ]


def test_a_name_in_the_wrong_room_is_not_moved_to_the_right_one(meanings):
    assert meanings("turn on the reading lamp in the kitchen") == set()


def test_the_lights_are_those_by_the_microphone_or_else_a_question(profile, meanings):
    assert len(meanings("turn on the lights")) == 3
    here = reader(small_home(profile, area="bedroom"))
    assert here("turn on the lights") == {action("turn_on", "area:bedroom:light")}


def test_the_lights_are_never_those_of_a_room_other_than_the_speakers(profile):
    home = small_home(profile, [each for each in THINGS if each[2] != "kitchen"], area="bedroom")
    lights, door = Frame("ha_turn_off", {"domain": "light"}), Frame("ha_open", {"device_class": "garage"})
    assert home.resolve(heard_in("garage", lights)) == (action("turn_off", "light.bench"),)
    assert home.resolve(heard_in("kitchen", lights)) == ()
    assert len(home.resolve(heard_in(None, lights))) == 2
    assert home.resolve(heard_in("kitchen", door)) == (action("open", "cover.garage"),)


@pytest.mark.parametrize(
    ("frame", "reason"),
    [
        (action("color", "light.bench", color="red"), "Workbench cannot do that."),
        (action("unlock", "light.lamp"), "Reading lamp cannot do that."),
        (action("temperature", "climate.heating", temperature="90"), "Heating cannot be set to 90."),
        (Frame("ha_turn_on", {"domain": "fan", "area": "area:garage"}), "Nothing in Garage can do that."),
    ],
)
def test_an_impossible_command_says_why(shared, frame, reason):
    assert shared.resolve(frame) == ()
    assert shared.why_not(frame) == reason


def test_sentences_are_in_the_users_language(profile):
    german = reader(small_home(profile, language="de-DE"))
    assert german("schalte das Licht in Bedroom aus") == {action("turn_off", "area:bedroom:light")}
    assert (template_language("zh-Hans"), template_language("pt_br")) == ("zh-CN", "pt-BR")


def test_a_language_without_sentences_has_no_grammar_and_says_so(profile):
    device = small_home(profile, language="yo")
    assert device.grammar() is None
    assert "taught words still work" in device.message


@pytest.mark.parametrize("language", get_languages())
def test_every_languages_sentences_make_a_grammar(language):
    device = small_home(Profile.in_memory(), language=language)
    assert "ha_turn_on" in Grammar({"home": device.grammar()}).frames


def test_names_are_never_read_as_template_syntax(profile):
    odd = [("switch.a", "Fred's (new) {kettle} | <x>", None, "off", {}), ("switch.b", "[]", None, "off", {})]
    assert reader(small_home(profile, odd))("turn on Fred's new kettle x") == {action("turn_on", "switch.a")}


def test_a_rename_changes_the_sentences_and_not_the_frames(home):
    schema = home.schema
    furnish(home, [(each[0], each[1].replace("Kettle", "Boiler"), *each[2:]) for each in THINGS])
    assert home.schema == schema
    assert reader(home)("turn on the boiler") == {action("turn_on", "switch.kettle")}


def test_a_removed_entity_keeps_its_demonstrations_and_its_name_but_does_nothing(home, profile):
    taught = action("turn_on", "switch.kettle")
    with Assistant(profile) as assistant:
        assistant.add_device(home.schema)
        assistant.demonstrate(say("blorp"), taught)
    furnish(home, [each for each in THINGS if each[0] != "switch.kettle"])
    restarted = HomeAssistant(profile, home.link.settings)
    for device in (home, restarted):
        assert device.schema.fault(taught) is None
        assert device.resolve(taught) == ()
    assert home.why_not(taught).startswith("Kettle is no longer in Home Assistant")
    furnish(home, THINGS)
    assert home.resolve(taught) == (taught,)


def test_a_word_that_names_no_target_is_not_handed_to_the_last_one_left(home, profile):
    with Assistant(profile) as assistant:
        assistant.add_device(home.schema)
        assistant.demonstrate(say("blorp"), action("speed", "fan.fan", percentage="50"))
    said = Frame("ha_speed", {"percentage": "50"})
    assert len(home.resolve(said)) == 1
    furnish(home, [("fan.other", "Other", None, "off", {})])
    assert len(home.resolve(said)) == 2


def test_the_view_follows_states_and_shows_none_while_disconnected(home):
    def kettle():
        return next(entity["state"] for entity in home.view()["entities"] if entity["name"] == "Kettle")

    assert kettle() == "off"
    home.link.states["switch.kettle"] = state("switch.kettle", "on")
    assert kettle() == "on"
    home.link.problem = "The connection to Home Assistant was lost."
    assert kettle() == "unknown"


def test_the_home_is_remembered_for_when_home_assistant_is_down(home, profile):
    restarted = HomeAssistant(profile, home.link.settings)
    assert (restarted.schema, restarted.grammar()) == (home.schema, home.grammar())
    assert not restarted.view()["connected"]


def test_the_view_offers_only_whole_possible_actions(shared):
    offers = [offer for entity in shared.view()["entities"] for offer in entity["actions"]]
    frames = [Frame(offer["frame"], offer["slots"]) for offer in offers]
    assert {frame.name for frame in frames} == set(ACTIONS)
    assert all(shared.resolve(frame) == (frame,) for frame in frames)
    labels = [*(offer["label"] for offer in offers), *map(shared.describe, frames), shared.message]
    assert all(isinstance(label, Message) for label in labels)


@given(data=st.data())
def test_whatever_is_said_resolves_to_whole_actions_that_resolve_to_themselves(shared, data):
    name = data.draw(st.sampled_from(sorted(ACTIONS)))
    choices = {slot: shared.schema.types[kind] for slot, kind in shared.schema.frames[name].items()} | {
        "area": [*shared.home.by_place_key, "area:nowhere"],
        "domain": ["light", "fan", "cover"],
        "device_class": ["blind", "garage"],
    }
    optional = {slot: st.sampled_from(values) for slot, values in choices.items()}
    said = Frame(name, data.draw(st.fixed_dictionaries({}, optional=optional)))
    for meant in shared.resolve(said):
        assert shared.schema.fault(meant) is None
        assert meant.slots.keys() == shared.schema.frames[name].keys()
        assert shared.resolve(meant) == (meant,)
        assert shared.is_risky(said) or not shared.is_risky(meant)


def test_a_television_on_standby_is_toggled_on(profile):
    home = small_home(profile, [("media_player.tv", "Television", None, "standby", {})])
    assert [home.is_in_effect(action(name, "media_player.tv")) for name in ("turn_on", "turn_off")] == [
        False,
        True,
    ]
