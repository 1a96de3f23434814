import json
import random

import pytest
from support.talk import Clock, Talk

from ownwords.devices.house import House
from ownwords.frames import Frame, OwnwordsError
from ownwords.locale import Message
from ownwords.profile import Profile


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def talk(clock):
    return Talk(House(Profile.in_memory(), clock=clock))


def things(house):
    return [thing for room in house.view()["rooms"] for thing in room["devices"]]


def active(talk):
    return {thing["label"]: thing["summary"] for thing in things(talk.device) if thing["active"]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Turn on the heater", {"heater": "on"}),
        ("could you put the telly on please", {"TV": "on"}),
        ("turn on the light in the bathroom", {"bathroom light": "on"}),
        ("switch the light on in the study", {"office light": "on"}),
        ("living room light on", {"living room light": "on"}),
        ("turn on the bedside lamp", {"bedroom lamp": "on"}),
        ("dim the kitchen light", {"kitchen light": "on, 75%"}),
        ("dim the kitchen light by forty percent", {"kitchen light": "on, 60%"}),
        ("set the office light to 35%", {"office light": "on, 35%"}),
        ("set the brightness in the office to half", {"office light": "on, 50%"}),
        ("make the bedroom light warm white", {"bedroom light": "on, warm white"}),
        ("turn the bedroom lights green", {"bedroom light": "on, green"}),
        ("open the curtains", {"blind": "open"}),
        ("open the garage", {"garage door": "open"}),
        ("unlock the door", {"front door": "unlocked"}),
        ("brew me a pot of coffee", {"coffee machine": "on"}),
        ("switch on everything in the hall", {"hall light": "on"}),
        ("switch on everything in the office", {"office light": "on", "computer": "on", "plug": "on"}),
        ("lights on", {"living room light": "on", "living room lamp": "on"}),
        ("turn on both lamps", {"living room lamp": "on", "bedroom lamp": "on"}),
        ("Switch on the radio, TV and computer", {"radio": "on", "TV": "on", "computer": "on"}),
        ("turn on the hall and kitchen lights", {"hall light": "on", "kitchen light": "on"}),
        ("turn on the lights in the hall and the garden", {"hall light": "on", "garden light": "on"}),
        ("turn on the kitchen light and radio", {"kitchen light": "on", "radio": "on"}),
        ("turn on the light and the radio in the kitchen", {"kitchen light": "on", "radio": "on"}),
        ("turn on the hall light and the TV", {"hall light": "on", "TV": "on"}),
    ],
)
def test_a_command_changes_what_it_names_and_nothing_else(talk, text, expected):
    outcome = talk.do(text)
    assert active(talk) == expected
    outcome.undo()
    assert active(talk) == {}


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Is the heater switched on?", "The heater is off."),
        ("Are the hall and kitchen lights switched on?", "The hall light is on. The kitchen light is off."),
        ("What is there in the hall?", "The hall has the light and the front door."),
        ("Where is the washing machine?", "The washing machine is in the bathroom."),
        ("Could you tell me which lights are on?", "The hall light is on."),
        ("which lights are on in the bedroom", "No light is on in the bedroom."),
        ("is anything on in the kitchen", "The radio is on."),
        ("is the front door locked", "The front door is locked."),
        ("are the lights off", "The hall light is on. The rest are off."),
    ],
)
def test_a_question_is_answered_and_changes_nothing(talk, text, answer):
    talk.do("turn on the hall light and the radio")
    outcome = talk.do(text)
    assert (outcome.reply, outcome.undo) == (answer, None)
    assert set(active(talk)) == {"hall light", "radio"}


def test_every_label_and_reply_is_a_message_that_can_be_translated(talk):
    house = talk.device
    for action in house.candidates().actions:
        label, outcome = house.describe(action), house.perform(action)
        assert all(isinstance(text, Message | None) for text in (label, outcome.reply, outcome.undo_label))


def test_ellipsis_repeats_the_last_action_or_question(talk):
    talk.do("Turn on the cooker")
    talk.do("now the microwave")
    talk.do("turn on the hall light")
    talk.do("and the garden")
    assert set(active(talk)) == {"cooker", "microwave", "hall light", "garden light"}
    talk.do("is the cooker on")
    assert talk.do("what about the radio").reply == "The radio is off."


def test_pronouns_mean_what_was_last_switched_or_mentioned(talk):
    talk.do("Switch off the stereo and the hall light")
    talk.do("switch them on again")
    assert set(active(talk)) == {"stereo", "hall light"}
    talk.do("which lights are on")
    talk.do("turn it off")
    assert set(active(talk)) == {"stereo"}


def test_context_goes_stale(talk, clock):
    talk.do("turn on the radio")
    clock.now += 100
    assert talk.actions("turn it off")
    clock.now += 100
    assert "don't know what “it” means" in talk.refusal("turn it off")
    assert talk.options("now the TV") == ["Turn on the TV", "Turn off the TV"]


def test_a_command_that_was_not_carried_out_ends_the_old_context(talk):
    talk.do("turn off the TV")
    talk.options("turn on the cooker")
    assert len(talk.actions("now the microwave")) == 2
    talk.do("turn on the TV")
    talk.refusal("dim the radio")
    assert talk.actions("turn it off") == ()


def test_a_bare_name_never_repeats_the_last_action(talk):
    talk.do("turn on the TV")
    assert talk.options("the radio") == ["Turn on the radio", "Turn off the radio"]


def test_a_vague_noun_is_asked_about_even_when_one_reading_is_likelier(talk):
    talk.do("turn on the garden light")
    options = talk.options("turn off the light")
    assert (options[0], len(options)) == ("Turn off the garden light", 10)
    with pytest.raises(OwnwordsError, match="more than one"):
        talk.device.perform(talk.frame("turn off the light"))


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("the bedroom one", {"bedroom lamp"}),
        ("in the lounge", {"living room lamp"}),
        ("the bedside lamp", {"bedroom lamp"}),
        ("all of them", {"bedroom lamp", "living room lamp"}),
    ],
)
def test_a_few_words_answer_the_question(talk, answer, expected):
    assert len(talk.options("turn on the lamp")) == 2
    talk.do(answer)
    assert set(active(talk)) == expected


def test_an_unknown_noun_offers_the_rooms_devices_and_is_not_taken_from_the_last_command(talk):
    talk.do("turn on the hall light")
    said = talk.grammar.read("turn on the gizmo in the office").readings[0].frame
    actions = talk.device.resolve(said)
    assert [action.slots["device"] for action in actions] == ["light", "computer", "plug"]


def test_it_is_a_question_after_two_things(talk):
    talk.do("turn on the radio and the TV")
    assert set(talk.options("turn it off")) == {"Turn off the radio", "Turn off the TV"}


@pytest.mark.parametrize(
    ("before", "text"),
    [
        (None, "turn off the oven"),
        (None, "lock the front door"),
        (None, "close the garage"),
        (None, "Switch off everything in the bathroom"),
        (None, "everything on"),
        (None, "turn on the radio and the heater"),
        ("is the cooker on", "turn it on"),
        ("what is in the kitchen", "switch them all on"),
        ("turn on the microwave", "now the cooker"),
        ("turn on everything in the office", "and the bathroom"),
    ],
)
def test_a_risky_thing_asks_first_however_it_is_reached(talk, before, text):
    if before:
        talk.do(before)
    (action,) = talk.actions(text)
    assert talk.device.is_risky(action)
    assert any(name in talk.device.describe(action) for name in ("cooker", "heater", "door"))


@pytest.mark.parametrize(
    "text", ["is the cooker on", "turn off everything in the office", "all the lights on"]
)
def test_harmless_commands_do_not_ask(talk, text):
    assert not talk.device.is_risky(*talk.actions(text))


def test_an_offered_action_keeps_its_meaning_when_the_context_moves_on(talk):
    talk.do("is the radio on")
    (action,) = talk.actions("turn it on")
    talk.do("is the cooker on")
    talk.device.perform(action)
    assert set(active(talk)) == {"radio"}


@pytest.mark.parametrize("text", ["turn it off", "now the TV", "turn on the TV and the radio"])
def test_words_that_depend_on_the_dialogue_cannot_become_demonstrations(talk, text):
    talk.do("turn on the radio")
    assert talk.device.schema.fault(*talk.actions(text))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("dim the radio", "The radio cannot be dimmed or brightened."),
        ("make the hall light red", "The hall light cannot change colour."),
        ("turn on the bathroom TV", "There is no TV in the bathroom. Try the living room."),
        ("turn on the radio and the front door", "The front door cannot be turned on."),
    ],
)
def test_an_impossible_command_says_why(talk, text, reason):
    assert talk.refusal(text) == reason


def test_dimming_a_room_lights_nothing_new_and_never_goes_dark(talk):
    talk.do("turn on the bedside lamp")
    for _ in range(6):
        talk.do("dim the bedroom")
    assert active(talk) == {"bedroom lamp": "on, 10%"}


def test_every_button_is_a_whole_candidate_with_three_slots(talk):
    house, view = talk.device, json.loads(json.dumps(talk.device.view()))
    offers = [offer for part in (view, *view["rooms"], *things(house)) for offer in part["actions"]]
    candidates = set(house.candidates().actions)
    assert {Frame(offer["frame"], offer["slots"]) for offer in offers} <= candidates
    for action in candidates:
        assert (len(action.slots), house.schema.fault(action), house.resolve(action)) == (3, None, (action,))


def test_any_run_of_actions_can_be_undone_and_only_risky_ones_touch_risky_things(talk):
    house, rng, history = talk.device, random.Random(0), []
    for action in rng.choices(house.candidates().actions, k=150):
        before, risky = things(house), house.is_risky(action)
        if undo := house.perform(action).undo:
            history.append((before, undo))
        assert risky or all(
            old == new for old, new in zip(before, things(house), strict=True) if old["risky"]
        )
    for before, undo in reversed(history):
        undo()
        assert things(house) == before


@pytest.mark.parametrize(
    "slots", [{}, {"action": "explode", "device": "radio"}, {"action": "on", "things": "attic/ghost"}]
)
def test_a_malformed_frame_is_refused(talk, slots):
    with pytest.raises(OwnwordsError):
        talk.device.perform(Frame("house_do", slots))


def test_the_house_survives_a_restart(tmp_path):
    with Profile(tmp_path / "p") as profile:
        Talk(House(profile)).do("make the bedroom light pink")
    with Profile(tmp_path / "p") as profile:
        assert active(Talk(House(profile))) == {"bedroom light": "on, pink"}


def test_the_examples_make_a_conversation(talk):
    for text in talk.device.view()["examples"]:
        talk.do(text)
    assert set(active(talk)) == {"TV"}


@pytest.mark.parametrize(
    "text", ["it is dark in the kitchen", "I heard it on the radio", "on", "light", "turn left", "kitchen"]
)
def test_ordinary_talk_is_not_a_command(talk, text):
    assert not talk.frames(text)
