"""Stops and calls for help, which wait for nothing."""

import threading
from unittest.mock import patch

import numpy as np
import pytest
from support.live import BELL, STOP, Flat, switch
from support.speech import say, silence

from ownwords.assistant.live import loop
from ownwords.devices.buttons import Buttons
from ownwords.devices.device import Device, Outcome
from ownwords.frames import Frame, Schema
from ownwords.profile import Profile

UP = Frame("up")
PATIENCE = 60


class Machine(Device):
    """Going up takes until it is `released`, or interrupted if it `heeds` that."""

    def __init__(self, name, frames=("stop", "up"), heeds=False):
        self.schema = Schema(name, {}, {frame: {} for frame in frames})
        self.done, self.heeds = [], heeds
        self.begun, self.released = threading.Event(), threading.Event()

    def perform(self, frame):
        self.done.append(frame.name)
        if frame == UP:
            self.begun.set()
            assert self.released.wait(PATIENCE)
        return Outcome("Done.")

    def interrupt(self):
        if self.heeds:
            self.released.set()

    def grammar(self):
        said = {"stop": ["stop", f"stop the {self.schema.name}"], "up": [f"{self.schema.name} up"]}
        intents = {name: {"data": [{"sentences": said[name]}]} for name in self.schema.frames}
        return {"language": "en", "intents": intents}


@pytest.fixture
def bed(rooms):
    yield (made := Machine("bed"))
    made.released.set()


@pytest.fixture
def help_button():
    buttons = Buttons(Profile(None))
    return buttons, buttons.add("Call for help", phrase="Please come", urgent=True).frame


def ask_for_up(room):
    """Nothing that follows waits for it."""
    with patch.object(loop, "QUICK_DEVICE", 0):
        room.session.act(UP)


def raising(room, bed):
    ask_for_up(room)
    assert bed.begun.wait(PATIENCE)


def labels(room):
    return [event["action"]["label"] for event in room.of("acted")]


@pytest.mark.parametrize("first", ["fan", "bed"])
def test_each_device_has_its_own_stop(rooms, bed, first):
    fan = Machine("fan", ["stop"])
    room = rooms([fan, bed] if first == "fan" else [bed, fan])
    room.session.type("stop the bed")
    assert (fan.done, bed.done) == ([], ["stop"])
    assert room.of("acted")[0]["action"] == {"device": "bed", "frame": "stop", "slots": {}, "label": "stop"}
    room.session.act(STOP, device="fan")
    assert (fan.done, bed.done) == (["stop"], ["stop"])


def test_a_bare_stop_is_for_what_is_moving_and_does_not_wait_its_turn(rooms, bed):
    room = rooms([fan := Machine("fan", ["stop"]), bed])
    raising(room, bed)
    room.say("stop", then=0.3)
    assert (fan.done, bed.done, labels(room)) == ([], ["up", "stop"], ["stop"])
    assert [action["label"] for action in room.of("acting")[-1]["actions"]] == ["up"]


def test_a_stop_drops_what_is_waiting_and_is_sent_again_if_the_action_outlasts_it(rooms, bed):
    room = rooms([bed])
    raising(room, bed)
    ask_for_up(room)
    room.session.type("stop")
    bed.released.set()
    room.session.wait()
    assert bed.done == ["up", "stop", "stop"]
    assert room.of("error")[-1]["text"] == "“up” was interrupted before it began."


def test_an_action_that_is_waiting_for_a_busy_device_does_not_begin_after_a_stop(rooms, bed):
    room = rooms([bed])
    bed.released.set()
    with room.session.device("bed"):
        ask_for_up(room)
        room.session.type("stop")
    room.session.wait()
    assert bed.done == ["stop"]


def test_a_bare_stop_interrupts_a_device_that_has_no_stop_of_its_own(rooms):
    room = rooms([hoist := Machine("hoist", ["up"], heeds=True)])
    raising(room, hoist)
    room.session.type("stop", wait=False)
    assert hoist.released.is_set()


def test_a_slow_device_delays_no_other(rooms, bed, help_button):
    buttons, call = help_button
    room = rooms([bed, buttons, flat := Flat()])
    raising(room, bed)
    room.session.act(call)
    room.say("turn on the kitchen light", then=1.5)
    assert flat.done == [switch("on", "kitchen")]
    assert labels(room) == ["Call for help", "switch on kitchen"]
    assert room.of("error") == [], "waiting for the profile's disk must not mean waiting for the bed"


@pytest.mark.parametrize("words", ["stop", "call for help"])
def test_an_urgent_command_does_not_wait_for_the_profile(rooms, words):
    buttons = Buttons(profile := Profile(None))
    buttons.add("Call for help", phrase="Please come", urgent=True)
    room, acted = rooms([Flat(), buttons], profile), threading.Event()
    room.session.wait()
    room.session.subscribe(lambda event: event["type"] == "acted" and acted.set())
    speaker = threading.Thread(target=room.play, args=[np.pad(say(words, speed=130), 8000)])
    with profile.transaction():  # as when a write waits for a slow disk, or for another program
        speaker.start()
        in_time = acted.wait(PATIENCE)
    speaker.join()
    assert in_time


@pytest.mark.parametrize(
    "beforehand",
    [lambda s: s.sleep(), lambda s: s.type("unlock the door"), lambda s: s.teach(BELL)],
    ids=["asleep", "a question", "teaching"],
)
@pytest.mark.parametrize("words", ["stop", "call for help"])
def test_an_urgent_command_acts_whatever_is_going_on(rooms, help_button, beforehand, words):
    room = rooms([Flat(), help_button[0]])
    beforehand(room.session)
    room.say(words, then=0.3)
    assert [label.lower() for label in labels(room)] == [words]
    assert (room.taught, room.question) == ([], None)


def test_a_button_called_stop_is_what_a_bare_stop_means(rooms):
    buttons = Buttons(Profile(None))
    buttons.add("Stop", phrase="Stopping")
    room = rooms([buttons])
    room.session.type("stop")
    room.say("stop", then=0.3)
    assert (labels(room), room.of("question")) == (["Stop"] * 2, [])


@pytest.mark.parametrize("gap", [0.1, 0.4])
def test_a_stop_that_is_repeated_in_panic_stops(room, gap):
    room.session.act(BELL)
    room.say(np.concatenate([say("stop"), silence(gap)] * 3), then=1)
    assert set(room.flat.done[1:]) == {STOP}


def test_the_word_for_help_just_after_a_helpers_press_calls_or_asks_and_is_never_learnt_for_it(
    rooms, help_button
):
    buttons, call = help_button
    room = rooms([Flat(), buttons])
    room.knows("mellow tika", call)
    room.knows("zabbo", BELL)
    room.session.act(switch("on", "kitchen"))
    room.wait(3.5)
    room.say(say("merrow teega", speed=125))
    assert "Call for help" in labels(room) or room.offered[0] == call
    room.session.act(switch("on", "garden"))
    assert set(room.taught) == {call, BELL}
    assert "Call for help" in labels(room) or room.offered[0] == call


def test_a_press_after_a_false_alarm_was_undone_does_not_take_the_word_for_help(rooms, help_button):
    buttons, call = help_button
    room = rooms([Flat(), buttons])
    room.knows("mellow tika", call)
    room.knows("zabbo", BELL)
    room.say(say("mellow tika", speed=150), then=2)
    room.session.undo()
    room.session.act(switch("on", "kitchen"))
    assert labels(room) == ["Call for help", "switch on kitchen"]
    assert (set(room.taught), room.question) == ({call, BELL}, None)


def test_a_stop_that_is_cried_with_no_pause_does_not_wait_for_one(rooms, bed):
    room = rooms([bed])
    raising(room, bed)
    word = say("stop", speed=150)
    word = word[slice(*np.flatnonzero(np.abs(word) > np.abs(word).max() / 30)[[0, -1]])]
    room.wait(0.5)
    room.play(np.tile(word, 6)[: len(word) + 4800])
    assert bed.done == ["up", "stop"]
