from dataclasses import replace

import numpy as np
import pytest
from support.live import BELL, FAN, STOP, UNLOCK, house, switch, television
from support.speech import noise, say, takes

from ownwords.decision import PAIRED
from ownwords.devices.controls import YES
from ownwords.devices.device import Observed
from ownwords.devices.house import House
from ownwords.devices.patience import Patience
from ownwords.frames import Frame, OwnwordsError
from ownwords.profile import Profile


def test_saying_and_then_doing_teaches_visibly_and_undoably(room):
    room.say("zabbo")
    assert room.of("heard")[-1]["teachable"]
    room.session.act(BELL)
    (taught,) = room.of("taught")
    assert (room.taught, taught["action"]["frame"], taught["how"]) == ([BELL], "bell", "doing")
    room.session.wait()
    assert [event["busy"] for event in room.of("learning")][-2:] == [True, False]
    room.session.unlearn(taught["id"])
    assert (room.taught, room.flat.done) == ([], [BELL])


def test_doing_and_then_saying_teaches_after_one_yes(room):
    room.session.act(BELL)
    room.say("zabbo")
    assert (room.taught, room.question["kind"]) == ([], "teach")
    room.say("yes", then=1.5)
    assert (room.taught, room.flat.done) == ([BELL], [BELL])


def test_the_click_of_the_mouse_is_not_part_of_the_demonstration(room):
    room.say("zabbo", then=3)
    room.play(noise(0.03, 0.1))
    room.session.act(BELL)
    room.wait(2)
    assert room.taught == [BELL]
    assert room.assistant.demonstrations()[0].seconds < 1.5


def test_undoing_an_action_takes_its_demonstration_back(room):
    room.say("zabbo")
    room.session.act(BELL)
    room.session.undo()
    assert (room.taught, room.flat.done) == ([], [])


def test_an_action_with_no_speech_or_only_a_click_teaches_nothing(room):
    room.session.act(BELL)
    room.say(noise(0.03, 0.1))
    room.session.act(FAN)
    assert (room.taught, room.question) == ([], None)


def test_speech_some_time_ago_asks_and_long_ago_teaches_nothing(room):
    room.say("zabbo")
    room.now += 15
    room.session.act(BELL)
    assert (room.taught, room.question["kind"]) == ([], "teach")
    room.choose(None)
    room.now += 100
    room.say("zabbo")
    room.now += 60
    room.session.act(BELL)
    room.now += 60
    room.say("zabbo")
    assert (room.taught, room.question) == ([], None)


def test_a_command_for_something_else_teaches_nothing_before_or_after(room):
    room.say("stop", then=1)
    room.session.act(BELL)
    room.say("stop", then=1.5)
    assert (room.taught, room.question, room.flat.done) == ([], None, [STOP, BELL, STOP])


def test_background_talk_teaches_nothing(room):
    room.say(television(), then=0.5)
    room.session.act(BELL)
    room.wait(7)
    assert room.taught == []


def test_speech_between_two_actions_asks_which_it_was_for(room):
    room.session.act(FAN)
    room.say("zabbo", then=0.4)
    room.session.act(BELL)
    room.wait(2)
    assert (room.taught, room.offered) == ([], [BELL, FAN])
    room.choose(BELL)
    assert (room.taught, room.flat.done) == ([BELL], [FAN, BELL])


def test_two_remarks_before_an_action_ask(room):
    room.say("mellow tika")
    room.say("zabbo")
    room.session.act(BELL)
    assert (room.taught, room.question["kind"]) == ([], "teach")


@pytest.mark.parametrize("certain", [True, False])
def test_an_observed_action_teaches_only_if_a_person_certainly_did_it(room, certain):
    room.say("zabbo")
    room.flat.on_observed(Observed(BELL, certain))
    room.session.wait()
    if not certain:
        assert room.taught == []
        room.choose(BELL)
    assert (room.taught, room.flat.done) == ([BELL], [])
    room.session.undo()
    assert room.taught == []


def test_a_risky_action_by_hand_teaches_once_it_is_confirmed(room):
    room.say("zabbo", then=0.5)
    room.session.act(UNLOCK)
    room.wait(2)
    room.now += 100
    assert room.taught == []
    room.say("yes", then=1.5)  # too late to count: the question is put again
    room.session.act(UNLOCK)
    room.choose(UNLOCK)
    assert (room.taught, room.flat.done) == ([], [UNLOCK])
    room.now += 60
    room.say("zabbo", then=0.5)
    room.session.act(UNLOCK)
    room.wait(2)
    room.say("yes", then=1.5)
    assert room.taught == [UNLOCK]


def test_it_never_learns_from_its_own_guesses(room):
    room.knows("zabbo", BELL)
    room.say(say("zabbo", speed=150), then=2)
    room.say("stop", then=2)
    room.say("turn on the light")  # asked, and never answered
    assert (room.flat.done, room.taught) == ([BELL, STOP], [BELL] * 3)


def test_a_confirmed_command_becomes_a_demonstration(room):
    room.say("unlock the door", then=1)
    room.choose(UNLOCK)
    assert (room.taught, room.of("taught")[0]["how"]) == ([UNLOCK], "confirmed")


def test_undo_and_then_the_right_action_is_a_correction(room):
    room.knows("zabbo", BELL)
    room.say(say("zabbo", speed=150), then=2)
    room.say("take that back", then=1.5)
    room.session.act(FAN)
    if room.question:  # a command that was heard beyond doubt may merely have been regretted
        room.choose(FAN)
    assert room.flat.done == [FAN]
    assert (room.taught[-1], room.of("taught")[-1]["how"]) == (FAN, "corrected")
    assert room.assistant.demonstrations()[-1].seconds < 1.5


def test_refusing_a_question_and_then_acting_is_a_correction(room):
    room.say("turn on the light")
    room.choose(None)
    room.session.act(FAN)
    assert room.taught == [] and room.question["text"].startswith("That sounded like “switch on”.")
    room.choose(FAN)
    assert (room.taught, room.of("taught")[-1]["how"]) == ([FAN], "corrected")


def test_teaching_by_doing_can_be_turned_off(room):
    room.session.configure(teach_by_doing=False)
    room.say("zabbo")
    room.session.act(BELL)
    assert room.taught == []


def test_an_unknown_word_is_learnt_from_a_demonstration_and_can_be_removed(room):
    room.session.type("turn on the office light")
    room.session.act(switch("on", "garden"))
    assert room.assistant.words() == []
    assert room.question["text"] == "Shall I learn “office” as: switch on garden?"
    room.choose(switch("on", "garden"))
    room.session.type("turn off the office light")
    assert room.flat.done[-1] == switch("off", "garden")
    room.session.unlearn_word("office")
    room.session.type("turn off the office light")
    assert (len(room.flat.done), room.question["words"]) == (2, ["office"])


def test_guided_takes_are_stored_and_not_carried_out(room):
    room.session.teach(BELL)
    first, second, third = takes("zabbo", 3)
    room.say(first, then=2.5)
    room.say("take that back", then=1.5)
    assert (room.taught, room.of("prompt")[-1]["done"]) == ([], 0)
    room.say(second, then=2.5)
    room.say(third, then=2.5)
    assert (room.taught, room.flat.done, room.of("prompt")[-1]["action"]) == ([BELL] * 2, [], None)
    room.session.wait()
    room.say(first, then=2)
    assert room.flat.done == [BELL]


def test_the_guide_asks_before_teaching_words_that_already_mean_something_else(room):
    room.session.teach(BELL)
    room.say("turn on the kitchen light", then=2.5)
    assert (room.taught, room.flat.done, room.question["kind"]) == ([], [], "teach")
    assert "sounded like “switch on kitchen”" in room.question["text"]


def test_the_users_own_yes_answers_a_question(room):
    room.knows("mellow tika", YES)
    room.session.type("unlock the door")
    room.say(say("mellow tika", speed=150), then=1.5)
    assert room.flat.done == [UNLOCK]


def test_a_card_move_is_stored_with_the_moves_that_were_possible_before_it(rooms):
    patience = Patience(Profile(None), seed=3)
    room = rooms([patience])
    before = patience.candidates().actions
    move = next(action for action in before if action.name == "movecard")
    room.say(np.concatenate([say("zabbo"), say("limu kana")]), then=0.3)
    room.session.act(move)
    room.wait(2)
    (stored,) = room.assistant.demonstrations()
    assert (stored.frame, set(stored.candidates)) == (move, set(before))


def test_only_real_actions_can_be_taught(room):
    with pytest.raises(OwnwordsError, match="cellar"):
        room.session.teach(switch("on", "cellar"))
    with pytest.raises(OwnwordsError, match="fly"):
        room.session.act(Frame("fly"))
    with pytest.raises(OwnwordsError, match="boat"):
        room.session.guide("boat")


def test_thanks_after_a_press_are_not_learnt_as_the_command(rooms):
    room = rooms([House(Profile(None))])
    room.session.act(house("on", "bathroom", "washing machine"))
    room.say("thank you")
    assert room.taught == []


def test_a_word_from_one_pairing_asks_on_first_use_and_then_acts(room):
    room.knows("mellow tika", FAN)
    first, second, third = takes("zabbo", 3)
    room.say(first)
    room.session.act(BELL)
    room.session.wait()
    assert room.assistant.demonstrations()[-1].source == PAIRED
    room.session.configure(caution=0)
    room.say(second)
    assert (room.flat.done, room.offered[0]) == ([BELL], BELL)
    assert room.assistant.recognize(room.recorded(second)).status == "confirm"
    room.choose(BELL)
    room.session.wait()
    room.say(third)
    assert (room.flat.done, room.question) == ([BELL] * 3, None)


def test_a_pairing_never_outvotes_deliberate_recordings(room):
    room.knows("zabbo", FAN)
    clip = room.recorded(say("zabbo", speed=150))
    room.assistant.demonstrate(clip, BELL, source=PAIRED)
    room.session.wait()
    room.session.configure(caution=0)
    room.session.hear(clip)
    assert BELL not in room.flat.done


def test_a_word_like_one_already_taught_is_pointed_out_before_it_is_stored(room):
    room.knows("zabbo", FAN)
    room.session.teach(BELL)
    room.say(say("zabbo", speed=150), then=2.5)
    assert room.taught == [FAN] * 3
    assert room.question["text"] == "That sounded like “fan”. Shall I learn what I just heard as: bell?"


def test_in_patience_a_misheard_move_after_a_deal_by_hand_is_learnt_as_the_move_with_no_question(rooms):
    patience = Patience(Profile(None), seed=3)
    room = rooms([patience])
    room.session.act(Frame("dealcard"))
    room.say(np.concatenate([say("zabbo"), say("limu kana")]))
    assert room.taught == []
    move = next(action for action in patience.candidates().actions if action.name == "movecard")
    room.session.act(move)
    assert room.taught == [move]
    assert "teach" not in [question["kind"] for question in room.of("question")]


@pytest.mark.parametrize("then", [0.3, 7])
def test_words_for_on_are_not_learnt_from_a_press_that_switches_off(rooms, then):
    room = rooms([House(Profile(None))])
    room.session.act(house("on", "living room", "tv"), teach=False)
    room.say("turn on the gogglebox", then=then)
    room.session.act(house("off", "living room", "tv"))
    room.wait(7)
    assert (room.taught, room.assistant.words()) == ([], [])


def test_after_forget_that_tidying_up_and_repeating_the_word_teach_only_the_right_press(room):
    wrong, right = switch("on", "garden"), switch("on", "kitchen")
    room.say("zabbo")
    room.session.act(wrong)
    room.session.unlearn(room.of("taught")[0]["id"])
    room.session.wait()
    room.session.act(switch("off", "garden"))
    room.say(say("zabbo", speed=150))
    assert room.taught == [] and "teach" not in [question["kind"] for question in room.of("question")]
    room.session.act(right)
    assert room.taught == [right]


def test_switching_off_to_try_the_new_word_again_does_not_teach_it_as_off(room):
    room.say("zabbo")
    room.session.act(switch("on", "garden"))
    room.session.wait()
    room.session.act(switch("off", "garden"))
    room.say(say("zabbo", speed=150))
    assert room.taught == [switch("on", "garden")]
    assert room.offered[0] == switch("on", "garden")


def test_after_a_wrong_press_undo_and_the_right_press_teach_the_right_action(room):
    room.say("zabbo")
    room.session.act(BELL)
    room.session.undo()
    room.session.wait()
    room.session.act(FAN)
    assert (room.taught, room.flat.done, room.question) == ([FAN], [FAN], None)


@pytest.mark.parametrize("says_no", [False, True])
def test_a_wrong_press_that_was_only_asked_about_can_be_put_right_too(room, says_no):
    room.say("zabbo")
    room.now += 15
    room.session.act(BELL)
    if says_no:
        room.choose(None)
    room.session.undo()
    room.session.act(FAN)
    if says_no:  # it may have been no command at all
        room.choose(FAN)
    assert (room.taught, room.flat.done) == ([FAN], [FAN])


@pytest.mark.parametrize("then", [0.3, 7])
def test_an_untaught_yes_is_not_learnt_as_the_action_that_it_confirmed(room, then):
    room.session.act(UNLOCK)
    room.say("zabbo", then=then)
    room.choose(UNLOCK)
    room.wait(7)
    assert (room.flat.done, room.taught, room.question) == ([UNLOCK], [], None)


def test_stop_ends_guided_teaching_and_is_not_stored(rooms):
    room = rooms([House(Profile(None))])
    room.session.teach(house("on", "kitchen", "light"))
    room.say("stop", then=2.5)
    assert (room.taught, room.of("prompt")[-1]["text"]) == ([], "Teaching has stopped.")


def test_the_word_for_stop_can_itself_be_taught(room):
    room.session.teach(STOP, takes=1)
    room.say("stop", then=2.5)
    assert (room.taught, room.flat.done) == ([STOP], [])


@pytest.mark.parametrize("words", ["bye bye", "good morning", "cheerio"])
def test_a_guess_at_the_users_own_word_never_becomes_a_written_command(rooms, words):
    room, blind = rooms([House(Profile(None))]), house("open", "bedroom", "blind")
    room.session.teach(blind, takes=2)
    for take in takes(words, 2):
        room.listener.press()
        room.say(take)
        if room.question:
            room.choose(blind)
    room.listener.press()
    room.say(words)
    room.session.act(blind)
    if room.question:
        room.choose(blind)
    assert room.taught.count(blind) >= 2
    assert (room.assistant.words(), room.assistant.profile.texts("accepted")) == ([], [])


def test_deleting_a_recording_removes_the_word_that_came_from_it(room):
    room.say(say("turn on the attic light", "en-gb", 150))
    room.choose(switch("on", "bedroom"))
    assert [word.text for word in room.assistant.words()] == ["attic"]
    room.assistant.delete(room.of("taught")[0]["id"])
    room.session.type("turn off the attic light")
    assert (room.assistant.words(), room.question["words"]) == ([], ["attic"])


@pytest.mark.parametrize("press_first", [False, True])
def test_talk_in_another_voice_near_a_press_is_never_stored_unasked(room, monkeypatch, press_first):
    hypothesize = room.assistant.hypothesize
    monkeypatch.setattr(
        room.assistant, "hypothesize", lambda *a, **k: replace(hypothesize(*a, **k), voice="other")
    )
    for words in ("there you go", "is that better", "thank you", "zabbo"):
        room.now += 100
        if press_first:
            room.session.act(BELL)
        room.now += 1
        room.session.hear(room.recorded(say(words, "en-gb+f3")))
        room.now += 1
        if not press_first:
            room.session.act(BELL)
    assert room.taught == []
    warned = [question["text"] for question in room.of("question") if question["kind"] == "teach"]
    assert bool(warned) != press_first
    assert all(text.startswith("That did not sound like your voice.") for text in warned)
