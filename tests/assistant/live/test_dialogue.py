import json
import random
from dataclasses import replace

import pytest
from support.live import BELL, STOP, UNLOCK, Flat, switch, television
from support.speech import say

from ownwords.devices.buttons import Buttons
from ownwords.devices.house import House
from ownwords.frames import Frame, OwnwordsError
from ownwords.profile import Profile


def test_a_spoken_no_brings_up_the_next_option_and_yes_takes_it(room):
    room.session.type("turn on the light")
    second = room.offered[1]
    room.say(say("no", "en-us+f3", 145), then=1.5)
    room.say("yes", then=1.5)
    assert (room.flat.done, room.question) == ([second], None)


def test_a_switch_may_answer_after_any_time_but_a_late_yes_is_asked_again(room):
    room.session.type("unlock the door")
    room.now += 86_400
    room.say("yes", then=1.5)
    assert room.flat.done == []
    room.now += 86_400
    room.choose(UNLOCK)
    assert room.flat.done == [UNLOCK]


def test_a_yes_amid_other_talk_does_not_unlock_the_door(room):
    room.session.type("unlock the door")
    room.say(television(), then=0.5)
    room.say(say("yes"), then=3)
    assert (room.flat.done, room.offered) == ([], [UNLOCK])


def test_an_answer_is_checked_against_the_device_as_it_is_by_then(room):
    room.session.type("turn on the light")
    room.flat.missing.add("garden")
    room.choose(switch("on", "garden"))
    assert (room.flat.done, room.of("error")[-1]["text"]) == ([], "That cannot be done now.")


def test_an_answer_to_an_earlier_question_is_not_taken_for_the_present_one(room):
    room.session.type("turn on the light")
    earlier = room.question["id"]
    room.session.type("unlock the door")
    room.session.answer(earlier, 0)
    assert (room.flat.done, room.offered) == ([], [UNLOCK])


def test_a_clear_command_that_is_impossible_is_explained(room):
    room.flat.missing.add("garden")
    room.session.type("turn on the garden light")
    assert (room.flat.done, room.question) == ([], None)
    assert room.of("notice")[-1]["text"] == "That cannot be done now."


def test_undo_works_by_voice_and_by_button_last_first(room):
    for text in ("stop", "turn on the garden light", "turn off the kitchen light"):
        room.session.type(text)
    room.say("take that back", then=1.5)
    assert room.of("undoable")[-1]["label"] == "switch on garden"
    room.session.undo()
    assert room.flat.done == [STOP]


def test_undoing_a_risky_action_asks_first(room):
    room.session.act(UNLOCK)
    room.choose(UNLOCK)
    room.session.undo()
    assert (room.flat.done, room.question["kind"]) == ([UNLOCK], "undo")
    room.session.type("yes")
    assert room.flat.done == []


def test_undo_after_a_command_that_is_for_good_leaves_earlier_actions_alone(rooms):
    buttons, flat = Buttons(Profile(None)), Flat()
    room = rooms([flat, buttons])
    with room.session.device("my-buttons"):
        buttons.add("Call for help", phrase="Please come")
    room.session.type("stop")
    room.session.type("call for help")
    assert room.of("say")[-1]["text"] == "Please come"
    room.session.type("undo")
    assert flat.done == [STOP]
    assert "cannot be taken back" in room.of("notice")[-1]["text"]


def test_a_device_error_is_shown_and_the_command_is_never_replayed(room):
    room.flat.broken = True
    room.session.type("stop")
    room.session.type("unlock the door")
    asked = room.question["id"]
    room.session.answer(asked, 0)
    assert [event["text"] for event in room.of("error")] == ["The flat does not answer."] * 2
    room.flat.broken = False
    room.flat.changed()
    room.session.answer(asked, 0)
    room.session.type("yes")
    room.session.undo()
    room.session.wait()
    assert room.flat.done == []


def test_the_house_takes_the_next_words_as_the_answer_to_which_one(rooms):
    room = rooms([House(Profile(None))])
    room.session.type("turn on the light")
    assert room.question["kind"] == "choose"
    room.session.type("the kitchen one")
    assert room.question is None
    assert room.of("acted")[-1]["action"]["label"] == "Turn on the kitchen light"


def test_a_new_subscriber_is_told_the_present_state(room):
    room.session.type("stop")
    room.session.type("unlock the door")
    room.session.sleep()
    told = []
    room.session.subscribe(told.append)()
    state = {event["type"]: event for event in json.loads(json.dumps(told))}
    assert state["device"]["view"] == {"count": 1}
    assert (state["question"]["kind"], state["asleep"]["asleep"]) == ("risky", True)
    assert state["undoable"]["label"] == "stop"


def test_settings_are_checked_and_survive_a_restart(rooms):
    profile = Profile(None)
    first = rooms(profile=profile)
    first.session.configure(caution=0.8, pause=9, speak_replies=True)
    for wrong in ({"pause": 0}, {"caution": 2}, {"pause": float("nan")}):
        with pytest.raises(OwnwordsError):
            first.session.configure(**wrong)
    settings = rooms(profile=profile).of("settings")[-1]
    assert (settings["caution"], settings["pause"], settings["speak_replies"]) == (0.8, 9, True)


def test_a_removed_device_takes_its_question_and_sentences_and_leaves_its_recordings(room):
    room.knows("zabbo", BELL, count=1)
    room.session.type("unlock the door")
    room.session.remove_device("flat")
    room.session.type("stop")
    assert (room.question, room.flat.done, room.taught) == (None, [], [BELL])


def test_whatever_the_order_of_events_the_door_moves_only_on_an_answer_to_a_question_about_it(room):
    session, chance = room.session, random.Random(0)
    texts = ["unlock the door", "turn on the light", "stop", "undo", "no", "go to sleep", "wake up"]
    others = [lambda text=text: session.type(text) for text in texts]
    others += [session.undo, lambda: session.act(UNLOCK), lambda: session.act(BELL)]
    answers = [lambda: session.type("yes"), lambda: session.answer(room.question["id"], 0)]
    moves = 0
    for _ in range(300):
        before, answering = room.flat.done.count(UNLOCK), bool(room.question) and chance.random() < 0.5
        allowed = answering and room.offered[0] == UNLOCK
        chance.choice(answers if answering else others)()
        assert (room.flat.done.count(UNLOCK) != before) == allowed
        moves += allowed
    assert moves > 10


def test_undo_of_locking_says_that_it_will_unlock(rooms):
    room = rooms([House(Profile(None))])
    for text in ("unlock the front door", "yes", "lock the front door", "yes", "undo"):
        room.session.type(text)
    assert room.question["text"] == "Unlock the front door: are you sure?"
    assert [option["label"] for option in room.question["options"]] == ["Unlock the front door"]


def test_an_undo_that_fails_is_the_one_that_is_tried_again(room):
    room.session.act(BELL)
    room.session.act(Frame("fan"))
    room.flat.broken = True
    room.session.undo()
    assert (room.of("undone"), room.of("error")[-1]["text"]) == ([], "The flat does not answer.")
    room.flat.broken = False
    room.session.undo()
    assert room.flat.done == [BELL]


@pytest.mark.parametrize("last", ["is for good", "failed"])
def test_undo_reaches_past_the_last_action_only_by_asking(rooms, last):
    buttons = Buttons(Profile(None))
    button = buttons.add("Tea", phrase="Tea, please")
    room = rooms([flat := Flat(), buttons])
    room.session.act(BELL)
    flat.broken = last == "failed"
    room.session.act(Frame("fan") if flat.broken else button.frame)
    flat.broken = False
    room.session.undo()
    assert flat.done == [BELL]
    assert room.of("notice")[-1]["text"] in (
        "“Tea” cannot be taken back.",
        "“fan” failed, so there is nothing to undo.",
    )
    room.session.undo()
    assert (flat.done, room.question["text"]) == ([BELL], "Undo “bell”: are you sure?")
    room.choose(BELL)
    assert flat.done == []


def test_asking_the_house_a_question_does_not_stand_in_the_way_of_undo(rooms):
    room = rooms([House(Profile(None))])
    for text in ("turn on the kitchen light", "is the radio on", "undo"):
        room.session.type(text)
    assert room.of("undone")[0]["reply"] == "Undone: Turn on the kitchen light"


@pytest.mark.parametrize("caution", [0, 0.25, 0.5, 1])
def test_a_negated_command_is_not_carried_out_at_any_caution(rooms, caution):
    room = rooms([House(Profile(None))])
    room.session.configure(caution=caution)
    room.session.type("never turn on the kitchen light")
    room.say("never turn on the kitchen light")
    assert room.of("acted") == []
    assert room.assistant.recognize_text("never turn on the kitchen light").status != "accepted"


def test_the_wake_sound_works_when_a_question_was_left_open(room):
    room.knows("zabbo", Frame("control_wake"))
    room.session.type("unlock the door")
    room.session.sleep()
    room.say("yes", then=1.5)
    room.say(say("zabbo", speed=150), then=1.5)
    assert (room.of("asleep")[-1]["asleep"], room.flat.done) == (False, [])


def test_trouble_is_a_state_that_is_spoken_and_ends_with_its_listener(room):
    room.session.configure(speak_replies=True)
    room.hiss = 0  # as from a microphone that is switched off
    room.wait(12)
    room.session.subscribe((told := []).append)()
    (trouble,) = (event["text"] for event in told if event["type"] == "trouble")
    assert "microphone" in trouble and room.of("say")[-1]["text"] == trouble
    room.listener.close()
    assert room.of("trouble")[-1]["text"] is None


def test_a_no_and_an_undo_tell_the_recognisers_what_was_not_meant(room, monkeypatch):
    refused, refuse = [], room.assistant.refuse
    monkeypatch.setattr(room.assistant, "refuse", lambda *both: (refused.append(both), refuse(*both)))
    room.say("unlock the door", then=1.5)
    room.choose(None)
    room.say("turn on the kitchen light", then=1.5)
    room.session.undo()
    assert [frames for _, frames in refused] == [(UNLOCK,), (switch("on", "kitchen"),)]
    assert all(hypotheses.speech for hypotheses, _ in refused)


def test_stop_by_hand_stops_what_is_moving(room):
    room.session.act(BELL)
    room.session.act(Frame("control_stop"))
    assert room.flat.done == [BELL, STOP]
    assert not room.of("notice")


def test_the_part_of_a_failed_action_that_was_done_can_be_undone(room):
    whole = room.flat.perform
    room.flat.perform = lambda frame: replace(whole(frame), failed=True)
    room.session.act(BELL)
    assert room.of("error") and not room.of("acted")
    room.session.undo()
    assert room.flat.done == []
