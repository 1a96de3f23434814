"""Commands over our own voice. Both voices are synthetic, and ours is the one that `listen` speaks with."""

import numpy as np
import pytest
from support.live import BELL, STOP, Flat
from support.speech import say

from ownwords.assistant.live.queues import MAY_STILL_MOVE
from ownwords.devices.buttons import Buttons
from ownwords.frames import SAMPLE_RATE
from ownwords.profile import Profile

USER = "en-us+f3"
QUESTION = "Did you mean: turn on the light in the living room, or the one in the kitchen?"


@pytest.fixture
def room(rooms):
    buttons = Buttons(Profile(None))
    made = rooms([flat := Flat(), buttons])
    made.flat, made.call = flat, buttons.add("Call for help", phrase="Nurse, please come", urgent=True).frame
    made.wait(3)
    return made


def speaks(room, text, over=None, at=1.0, gain=1.0, voice="en"):
    """The user says something `over` our `text`, `at` seconds into it or, if negative, before its end."""
    ours = gain * say(text, voice, 150)
    sound = np.pad(ours, (0, 3 * SAMPLE_RATE))
    if over:
        start, theirs = round(at * SAMPLE_RATE) % len(ours), say(over, USER, 140)
        sound[start : start + len(theirs)] += theirs
    room.listener.playing(True, text)
    room.play(sound[: len(ours)])
    room.listener.playing(False)
    room.play(sound[len(ours) :])


def done(room):
    return [event["action"]["label"] for event in room.of("acted")]


@pytest.mark.parametrize(("words", "at"), [("call for help", 1.0), ("call for help", -0.3), ("stop", -0.3)])
def test_an_urgent_command_is_heard_once_over_a_reply_or_across_its_end(room, words, at):
    speaks(room, QUESTION, words, at, gain=0.2)
    room.wait(6)
    assert ([label.lower() for label in done(room)], room.question) == ([words], None)


@pytest.mark.parametrize("label", ["stop", "Call for help"])
def test_an_own_urgent_word_is_heard_over_a_reply(room, label):
    room.knows(
        [say("mellow tika", USER, speed) for speed in (130, 145, 160)], STOP if label == "stop" else room.call
    )
    speaks(room, QUESTION, "mellow tika", gain=0.2)
    assert done(room) == [label]


def test_no_other_command_is_heard_over_a_reply(room):
    speaks(room, QUESTION, "turn on the garden light", gain=0.2)
    assert room.of("heard") == []


def test_our_own_voice_commands_nothing_even_while_something_moves(room):
    room.session.act(BELL, teach=False)
    for text in ("Stop.", "Stopped.", "Call for help", "Turn on the kitchen light.", "Yes.", "Top.", "Up."):
        speaks(room, text)
    assert (room.flat.done, room.of("heard")) == ([BELL], [])


def test_a_phrase_that_is_the_users_word_for_help_does_not_call_again(room):
    room.knows("nurse, please come", room.call)
    room.say(say("nurse, please come", speed=150), then=0.5)
    speaks(room, "Nurse, please come", voice="en-us")
    assert done(room) == ["Call for help"]


def test_an_answer_straight_after_a_spoken_question_is_heard(room):
    room.session.type("unlock the door")
    speaks(room, room.question["text"])
    room.say("yes", then=1.5)
    assert done(room) == ["unlock"]


def test_while_something_may_move_only_a_failure_is_spoken_and_a_question_waits(room):
    room.session.configure(speak_replies=True)
    room.session.type("turn on the kitchen light")
    room.flat.broken = True
    room.session.type("turn on the garden light")
    room.session.type("unlock the door")
    assert [event["text"] for event in room.of("say")] == ["The flat does not answer."]
    room.now += MAY_STILL_MOVE + 1
    room.session.wait()
    assert [event["text"] for event in room.of("say")][1:] == [room.question["text"]]
