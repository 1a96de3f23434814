"""What goes wrong for users of other products, each tried on a stream of synthetic speech."""

import numpy as np
import pytest
from scipy.signal import resample_poly
from support.live import BELL, FAN, STOP, UNLOCK, hiss, switch, television
from support.speech import noise, say, silence, takes

from ownwords.assistant.live import AudioFormat
from ownwords.audio.activity import survey
from ownwords.devices.controls import WAKE
from training.voices import LJSPEECH, neural

KITCHEN_ON = switch("on", "kitchen")


def halting(first, pause, second, speed=160):
    return np.concatenate([say(first, speed=speed), silence(pause), say(second, speed=speed)])


def test_a_pause_of_seconds_inside_a_command_does_not_end_it(room):
    room.say(halting("turn on the", 4.5, "kitchen light"), then=2)
    assert room.flat.done == [KITCHEN_ON]
    assert len(room.of("heard")) == 1
    assert "waiting" in [event["state"] for event in room.of("state")]


def test_patience_grows_to_fit_the_pauses_in_this_users_demonstrations(room):
    room.knows([halting("zabbo", 6, "limu kana", speed) for speed in (145, 160, 175)], BELL)
    room.say(halting("turn on the", 7, "kitchen light"), then=2)
    assert room.flat.done == [KITCHEN_ON]


def test_a_one_word_stop_is_answered_without_waiting_out_a_timeout(room):
    ended = room.say("stop", then=1)
    assert room.flat.done == [STOP]
    assert room.of("acted")[0]["at"] - ended < 0.7  # on the stream's clock


@pytest.mark.parametrize("lead", ["stutter", "ah"])
def test_a_stutter_or_a_leading_ah_is_understood_all_the_same(room, lead):
    room.knows("mellow tika", BELL)
    room.knows("zabbo", FAN)
    word = say("mellow tika", speed=150)
    start = word[:2800] * np.hanning(5600)[2800:].astype(np.float32) ** 0.3
    before = [start, silence(0.15), start, silence(0.15)] if lead == "stutter" else [say("aah", speed=110)]
    room.say(np.concatenate([*before, word]))
    assert room.flat.done == [BELL]


@pytest.mark.parametrize("gain", [0.002, 8.0])
def test_level_does_not_matter(room, gain):
    room.hiss *= gain / 4
    room.say(say("turn on the kitchen light") * gain, then=2)
    assert room.flat.done == [KITCHEN_ON]


def test_a_sound_that_no_voice_detector_takes_for_speech_can_be_taught_and_used(room):
    assert sum(tick.voice for tick in survey(room.recorded(hiss(9)))) < 3
    room.session.teach(BELL, takes=3)
    for seed in range(3):
        room.say(hiss(seed), then=2.5)
        if room.question:
            room.choose(BELL)
        room.session.wait()
    room.say(hiss(9))
    assert room.flat.done == [BELL]


def test_a_tiring_voice_is_followed_through_confirmations_and_the_old_takes_are_kept(room):
    def understood(samples):
        room.say(samples)
        return room.of("heard")[-1]["status"] == "accepted" and room.offered == [UNLOCK]

    room.knows("mellow tika", UNLOCK)
    room.knows("zabbo", FAN)
    tired = say("merrow deega", speed=112, pitch=25)
    assert not understood(tired)
    room.now += 100
    drift = ["mellow tika", "mellow teega", "mellow deega", "merrow deega", "merrow deega"]
    for step, words in enumerate(drift):
        room.say(say(words, speed=150 - 8 * step, pitch=45 - 4 * step))
        room.choose(UNLOCK)
        room.session.wait()
    assert [event["how"] for event in room.of("taught")] == ["confirmed"] * len(drift)
    assert understood(tired)
    assert understood(say("mellow tika", speed=155))


def test_the_wake_word_is_any_sound_that_is_taught_and_a_switch_wakes_too(room):
    room.knows([hiss(seed) for seed in range(3)], WAKE)
    room.say(neural("Go to sleep.", LJSPEECH), then=1.5)
    room.say("turn on the kitchen light", then=1.5)
    assert room.of("state")[-1]["state"] == "asleep"
    assert room.flat.done == []
    room.say(hiss(9), then=1.5)
    room.say("turn on the kitchen light", then=1.5)
    assert room.flat.done == [KITCHEN_ON]
    room.session.sleep()
    room.listener.press()
    room.say("turn on the kitchen light", then=1.5)
    assert room.flat.done == [KITCHEN_ON, KITCHEN_ON]


def test_television_a_sneeze_and_blowing_on_the_microphone_get_no_response(room):
    room.knows("zabbo", BELL)
    sneeze = noise(0.4, 0.4) * np.exp(-np.arange(6400) / 1500)
    blowing = np.convolve(noise(1.2, 3.0, seed=1), np.ones(60) / 60, "same")
    for sound in (sneeze, blowing, television()):
        room.say(sound)
    assert room.flat.done == []
    assert room.of("heard")
    assert not room.of("question") + room.of("unknown_words") + room.of("notice")
    assert not any(event["text"] for event in room.of("heard"))


def test_an_unrelated_word_is_not_forced_onto_the_nearest_command(room):
    room.knows("zabbo", BELL)
    room.knows("mellow tika", FAN)
    for word in ("window", "chimney", "fourteen"):
        room.say(word)
    assert room.flat.done == []
    assert "rejected" in [event["status"] for event in room.of("heard")]


def test_words_that_fit_several_lamps_get_a_question_and_no_action(room):
    room.say("turn off the light")
    assert room.flat.done == []
    assert set(room.offered) == {switch("off", lamp) for lamp in ("kitchen", "bedroom", "garden")}
    room.choose(switch("off", "garden"))
    assert room.flat.done == [switch("off", "garden")]


def test_an_unknown_word_is_named_and_learnt_and_then_works_in_another_sentence(room):
    room.say(say("turn on the attic light", "en-gb", 150))
    assert room.flat.done == []
    assert (room.question["kind"], room.question["words"]) == ("word", ["attic"])
    room.choose(switch("on", "bedroom"))
    assert room.of("word_learnt")[0]["word"] == "attic"
    room.session.type("turn off the attic light")
    assert room.flat.done == [switch("on", "bedroom"), switch("off", "bedroom")]


def test_a_language_with_no_dictionary_here_is_taught_by_doing(room):
    words = {BELL: "canu'r gloch", FAN: "ffan ymlaen rwan"}
    for action, said in words.items():
        for take in takes(said, 3, "cy"):
            room.say(take, then=0.3)
            room.session.act(action)
            room.wait(2)
            if room.question:  # it may sound rather like something in the English grammar
                room.choose(action)
            room.session.wait()
    assert set(room.taught) == {BELL, FAN}
    room.flat.done.clear()
    for said in words.values():
        room.say(say(said, "cy", 165, 52), then=2)
    assert room.flat.done == [BELL, FAN]


def test_the_guide_says_what_to_demonstrate_next_and_why(room):
    room.knows("zabbo", BELL)
    room.knows("mellow tika", FAN, count=1)
    room.session.guide()
    reasons = {}
    while (prompt := room.of("prompt")[-1])["action"]:
        reasons[prompt["action"]["frame"]] = prompt["reason"]
        room.session.skip_prompt()
    assert "bell" not in reasons
    assert (reasons["fan"], reasons["stop"]) == ("shown only once", "not taught yet")
    assert {"control_yes", "control_no", "control_undo", "control_sleep", "control_wake"} <= set(reasons)


@pytest.mark.parametrize(("rate", "channels"), [(8_000, 1), (44_100, 2), (48_000, 1)])
def test_a_microphone_of_any_rate_is_taken_in_pieces_of_any_size(room, rate, channels):
    samples = resample_poly(room.recorded(np.pad(say("turn on the kitchen light"), 8000)), rate, 16_000)
    pcm = np.repeat(samples * 20_000, channels).astype("<i2").tobytes()
    listener = room.session.listen(AudioFormat(rate, channels))
    for start in range(0, len(pcm), 1001):
        listener.feed(pcm[start : start + 1001])
    listener.flush()
    assert room.flat.done == [KITCHEN_ON]
