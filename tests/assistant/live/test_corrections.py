"""Taking a lesson back, and teaching the right action after a wrong one."""

import pytest
from support.live import BELL, FAN, switch
from support.speech import say


def test_undoing_an_action_takes_its_demonstration_back(room):
    room.knows_voice()
    room.say("zabbo")
    room.session.act(BELL)
    room.choose(BELL)
    room.session.undo()
    assert (room.taught, room.flat.done) == ([], [])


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


def test_after_forget_that_tidying_up_and_repeating_the_word_teach_only_the_right_press(room):
    room.knows_voice()
    wrong, right = switch("on", "garden"), switch("on", "kitchen")
    room.say("zabbo")
    room.session.act(wrong)
    room.choose(wrong)
    room.session.unlearn(room.of("taught")[0]["id"])
    room.session.wait()
    room.session.act(switch("off", "garden"))
    room.say(say("zabbo", speed=150))
    assert (room.taught, len(room.of("question"))) == ([], 1)
    room.session.act(right)
    room.choose(right)
    assert room.taught == [right]


def test_switching_off_to_try_the_new_word_again_does_not_teach_it_as_off(room):
    room.knows_voice()
    room.say("zabbo")
    room.session.act(switch("on", "garden"))
    room.choose(switch("on", "garden"))
    room.session.wait()
    room.session.act(switch("off", "garden"))
    room.say(say("zabbo", speed=150))
    assert room.taught == [switch("on", "garden")]
    assert (room.offered[0] if room.question else room.flat.done[-1]) == switch("on", "garden")


def test_after_a_wrong_press_undo_and_the_right_press_teach_the_right_action(room):
    room.knows_voice()
    room.press_and_say("zabbo")
    room.session.act(BELL)
    room.session.undo()
    room.session.wait()
    room.session.act(FAN)
    assert (room.taught, room.flat.done, room.question) == ([FAN], [FAN], None)


@pytest.mark.parametrize("says_no", [False, True])
def test_a_wrong_press_that_was_only_asked_about_can_be_put_right_too(room, says_no):
    room.knows_voice()
    room.say("zabbo")
    room.session.act(BELL)
    if says_no:
        room.choose(None)
    room.session.undo()
    room.session.act(FAN)
    room.choose(FAN)
    assert (room.taught, room.flat.done) == ([FAN], [FAN])
