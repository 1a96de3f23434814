"""Teaching one command at a time, on a prompt."""

import pytest
from support.live import BELL, FAN, STOP, house, switch
from support.speech import say, takes

from ownwords.devices.house import House
from ownwords.frames import Frame, OwnwordsError
from ownwords.profile import Profile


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


def test_only_real_actions_can_be_taught(room):
    with pytest.raises(OwnwordsError, match="cellar"):
        room.session.teach(switch("on", "cellar"))
    with pytest.raises(OwnwordsError, match="fly"):
        room.session.act(Frame("fly"))
    with pytest.raises(OwnwordsError, match="boat"):
        room.session.guide("boat")


def test_a_word_like_one_already_taught_is_pointed_out_before_it_is_stored(room):
    room.knows("zabbo", FAN)
    room.session.teach(BELL)
    room.say(say("zabbo", speed=150), then=2.5)
    assert room.taught == [FAN] * 3
    assert room.question["text"] == "That sounded like “fan”. Shall I learn what I just heard as: bell?"


def test_stop_ends_guided_teaching_and_is_not_stored(rooms):
    room = rooms([House(Profile(None))])
    room.session.teach(house("on", "kitchen", "light"))
    room.say("stop", then=2.5)
    assert (room.taught, room.of("prompt")[-1]["text"]) == ([], "Teaching has stopped.")


def test_the_word_for_stop_can_itself_be_taught(room):
    room.session.teach(STOP, takes=1)
    room.say("stop", then=2.5)
    assert (room.taught, room.flat.done) == ([STOP], [])
