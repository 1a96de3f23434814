"""Which words join the written grammar in live use, and leave it again."""

import pytest
from support.live import house, switch
from support.speech import say, takes

from ownwords.devices.house import House
from ownwords.profile import Profile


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
