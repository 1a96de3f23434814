import gc
import threading

import numpy as np
import pytest
from support.live import BELL, STOP, switch, television
from support.speech import noise, say, silence

from ownwords.assistant.live import AudioFormat
from ownwords.frames import OwnwordsError
from ownwords.whisper import Speech

KITCHEN_ON = switch("on", "kitchen")


def clatter(seconds, seed=0):
    """Knocks too close together for a pause in the sound ever to come."""
    knock = np.exp(-np.arange(3200) / 700)
    return noise(seconds, 0.03, seed) * np.resize(knock, round(seconds * 16_000))


@pytest.mark.parametrize("before", [television, lambda: noise(0.6, 0.2)], ids=["talk", "noise"])
def test_a_command_that_follows_something_else_is_not_lost(room, before):
    room.say(before(), then=0)
    room.say("turn on the kitchen light", then=2.5)
    assert room.flat.done == [KITCHEN_ON]


def test_a_command_is_found_while_clatter_goes_on(room):
    sound, command = clatter(8), say("turn on the kitchen light")
    sound[48_000 : 48_000 + len(command)] += command
    room.play(sound)
    assert room.flat.done == [KITCHEN_ON]


def test_commands_in_quick_succession_are_each_carried_out(room):
    room.say("stop", then=0.2)
    room.say("turn on the kitchen light", then=0.2)
    room.say("stop", then=1)
    assert room.flat.done == [STOP, KITCHEN_ON, STOP]


def test_without_hands_free_each_press_takes_one_command(room):
    room.session.configure(hands_free=False)
    room.say("stop", then=1)
    assert (room.flat.done, room.of("state")[-1]["state"]) == ([], "idle")
    room.listener.press()
    room.say(noise(0.03, 0.2), then=6)  # the switch's own click
    room.say("stop", then=1)
    room.say("stop", then=1)
    assert (room.flat.done, room.of("state")[-1]["state"]) == ([STOP], "idle")


def test_a_second_press_ends_the_command_but_a_tremor_does_not(room):
    room.listener.press()
    room.wait(0.2)
    room.listener.press()
    room.say("turn on the light", then=0.1)
    assert room.question is None
    room.listener.press()
    room.listener.wait()
    assert KITCHEN_ON in room.offered


def test_it_does_not_hear_its_own_replies(room):
    room.session.configure(speak_replies=True)
    room.session.type("stop")
    assert room.of("say")[-1]["text"] == "Done: stop"
    room.listener.playing(True)
    room.say("stop", then=0)
    room.listener.playing(False)
    room.wait(2)
    assert room.flat.done == [STOP]
    room.say("stop", then=1)
    assert room.flat.done == [STOP, STOP]


def test_a_page_that_never_stops_playing_does_not_deafen_it_for_good(room):
    room.listener.playing(True)
    room.wait(31)
    room.say("stop", then=1)
    assert room.flat.done == [STOP]


def test_levels_and_states_follow_the_sound(room):
    room.say("stop", then=1)
    assert [event["state"] for event in room.of("state")] == ["listening", "hearing", "listening"]
    levels = [event["level"] for event in room.of("level")]
    assert levels[1] < 0.15 and max(levels) > 0.7 and levels[-1] < 0.15


def test_speech_that_became_no_demonstration_is_let_go(room):
    def clips():
        gc.collect()
        return sum(type(thing) is Speech for thing in gc.get_objects())

    before = clips()
    room.say("stop", then=1)
    room.say("zabbo")
    assert clips() > before
    room.now += 100
    room.session.stop_guide()  # any turn, such as the one that the session takes every few seconds
    assert clips() <= before
    assert room.taught == []


def test_listening_goes_on_while_learning_is_held_up(room):
    held, release, let_go = threading.Event(), threading.Event(), threading.Event()
    room.assistant.subscribe(lambda: (held.set(), release.wait(120), let_go.set()))
    try:
        room.session.teach(BELL, takes=1)
        room.say("zabbo", then=2.5)
        assert held.wait(60)
        room.play(np.concatenate([silence(0.5), say("stop", speed=130), silence(1.5)]))
        assert room.flat.done == [STOP] and not let_go.is_set()
    finally:
        release.set()


def test_audio_that_waited_too_long_is_not_acted_on(room):
    held, release = threading.Event(), threading.Event()
    room.flat.perform = lambda frame, perform=room.flat.perform: (
        held.set(),
        release.wait(60),
        perform(frame),
    )[2]
    clip = room.recorded(np.concatenate([silence(0.5), say("stop"), silence(1)])).tobytes()
    room.listener.feed(clip)
    assert held.wait(60)
    room.listener.feed(clip)
    room.now += 40
    release.set()
    room.listener.flush()
    assert room.flat.done == [STOP]


def test_damaged_samples_do_not_stop_it_listening(room):
    room.listener.feed(np.random.default_rng(0).bytes(32_000))  # as floats: infinities, NaNs and worse
    room.wait(20)
    room.say("stop", then=1.5)
    assert room.flat.done == [STOP]


def test_impossible_formats_and_sizes_are_refused(room):
    with pytest.raises(OwnwordsError, match="encoding"):
        AudioFormat(encoding="mp3")
    with pytest.raises(OwnwordsError, match="12 Hz"):
        room.session.listen(AudioFormat(12))
    with pytest.raises(OwnwordsError, match="limit"):
        room.listener.feed(bytes(8_000_000))
