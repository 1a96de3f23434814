import numpy as np
import pytest
from support.live import BELL, FAN, STOP, UNLOCK, switch, television
from support.speech import noise, say, takes

from ownwords.devices.controls import YES
from ownwords.devices.device import Observed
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


def test_doing_and_then_saying_teaches(room):
    room.session.act(BELL)
    room.say("zabbo")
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
    room.now += 60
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
    assert (room.taught, room.of("taught")[-1]["how"]) == ([FAN], "corrected")


def test_teaching_by_doing_can_be_turned_off(room):
    room.session.configure(teach_by_doing=False)
    room.say("zabbo")
    room.session.act(BELL)
    assert room.taught == []


def test_an_unknown_word_is_learnt_from_a_demonstration_and_can_be_removed(room):
    room.session.type("turn on the office light")
    room.session.act(switch("on", "garden"))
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
    room.say("stop", then=2.5)
    assert (room.taught, room.flat.done, room.question["kind"]) == ([], [], "teach")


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
