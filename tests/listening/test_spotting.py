"""Synthetic speech in a room that is never quiet."""

import numpy as np
import pytest
from support.live import BELL, FAN, STOP, switch, television
from support.speech import noise, say, silence

from ownwords.audio.rooms import beneath
from ownwords.frames import SAMPLE_RATE
from training.voices import LJSPEECH, neural

KITCHEN_ON = switch("on", "kitchen")


def bare(text, **voice):
    samples = say(text, **voice)
    return samples[slice(*np.flatnonzero(np.abs(samples) > np.abs(samples).max() / 100)[[0, -1]])]


def over_television(command, decibels, at=9):
    sound = beneath(command, np.tile(television(), 2), decibels)
    sound[at * SAMPLE_RATE :][: len(command)] += command
    return sound[: (at + 3) * SAMPLE_RATE + len(command)]


@pytest.fixture
def taught(room):
    room.knows("zabbo", BELL)
    room.knows("mellow tika", FAN)
    return room


@pytest.mark.parametrize(
    ("words", "action"), [("mellow tika", FAN), ("turn on the kitchen light", KITCHEN_ON)]
)
def test_a_command_is_carried_out_while_the_television_talks_on(taught, words, action):
    taught.play(over_television(command := bare(words, speed=152), 16))
    assert taught.flat.done == [action]
    assert taught.of("acted")[0]["at"] < 9 + len(command) / SAMPLE_RATE + 0.6
    assert not taught.of("question") + taught.of("unknown_words")


def test_an_own_word_is_carried_out_a_third_of_a_second_after_it_ends(taught):
    ended = taught.say(say("zabbo", speed=152), then=1)
    assert taught.flat.done == [BELL]
    assert taught.of("acted")[0]["at"] - ended < 0.35  # on the stream's clock


def test_a_breath_after_a_command_is_not_reported_as_a_second_one(taught):
    word = bare("zabbo", speed=152)
    breath = beneath(word, np.random.default_rng(0).standard_normal(12000), 26)
    taught.events.clear()
    taught.say(np.concatenate([word, silence(0.3), breath]), then=7)
    assert [event["status"] for event in taught.of("heard")] == ["accepted"]


@pytest.mark.parametrize("pause", [0.08, 0.3])
@pytest.mark.parametrize(("word", "action"), [("zabbo", BELL), ("stop", STOP)])
def test_a_word_said_three_times_is_three_actions(taught, word, action, pause):
    takes = [part for speed in (150, 158, 146) for part in (bare(word, speed=speed), silence(pause))]
    taught.say(np.concatenate(takes))
    assert taught.flat.done == [action] * 3


@pytest.mark.parametrize(
    "sentence",
    [
        ["I told her to turn on the kitchen light"],
        ["I told her to", "turn on the kitchen light"],
        ["she was saying zabbo all morning"],
        ["the word that I use is", "zabbo"],
        ["zabbo is what I call the bell"],
    ],
)
def test_a_command_inside_the_users_own_sentence_is_not_one(taught, sentence):
    taught.say(np.concatenate([part for words in sentence for part in (bare(words), silence(0.26))]))
    assert taught.flat.done == []


def test_a_leading_uh_is_no_unknown_word(room):
    room.say(say("uh, turn on the kitchen light"), then=2)
    assert (room.flat.done, room.of("unknown_words")) == ([KITCHEN_ON], [])


def test_words_of_other_languages_are_not_taken_for_english_commands(room):
    for voice, words in (
        ("ar", "تحرك إلغاء أمام"),
        ("gu", "સાત ત્રણ નવ"),
        ("cmn", "停止 打开 文件"),
        ("nl", "kussen doek"),
    ):
        for word in words.split():
            room.say(say(word, voice, 150), then=6)
    assert room.flat.done == []
    assert len(room.of("question") + room.of("unknown_words")) <= 1


def troubles(room):
    return [(event["kind"], event["text"] is not None) for event in room.of("trouble")]


def test_what_was_said_before_a_gap_in_the_stream_is_not_carried_out_after_it(room):
    room.say("stop", then=0)
    room.now += 125
    room.wait(12)
    assert (room.flat.done, troubles(room)) == ([], [("gap", True), ("gap", False)])


def test_a_dead_microphone_is_told_and_so_is_its_return(room):
    room.hiss = 0
    room.wait(12)
    assert troubles(room) == [("dead", True)]
    room.say("stop", then=1.5)
    assert (room.flat.done, troubles(room)[-1]) == ([STOP], ("dead", False))


def test_clipping_is_told(room):
    room.say(20 * say("turn on the kitchen light"), then=12)
    assert troubles(room) == [("clipping", True), ("clipping", False)]


def test_a_room_as_loud_as_the_user_is_told_and_a_quieter_one_is_not(room):
    room.say(0.3 * say("stop"), then=1)
    room.play(noise(12, 0.003))
    assert troubles(room) == []
    room.play(noise(12, 0.04))
    assert troubles(room) == [("loud", True)]


def test_a_question_that_was_refused_is_put_less_surely_and_the_real_word_still_works(taught):
    def asked_at(words):
        taught.now += 200
        taught.say(say(words, speed=152), then=3)
        return taught.question["options"][0]["confidence"] if taught.question else 0

    near_misses = ("yellow pika", "fellow tiger", "mellow tiger", "mellow tea", "hello tika", "mellow deega")
    words, before = next((words, confidence) for words in near_misses if (confidence := asked_at(words)))
    taught.choose(None)
    assert asked_at(words) < 0.9 * before
    taught.flat.done.clear()
    taught.say(say("mellow tika", speed=152), then=1)
    assert (taught.flat.done, taught.taught.count(FAN)) == ([FAN], 3)


def test_someone_elses_remark_before_a_new_word_is_not_stored_with_it(room):
    room.say(neural("I will put the kettle on.", LJSPEECH), then=2.5)
    room.say("zabbo", then=2)
    room.session.act(BELL)
    room.wait(1)
    if room.question:
        room.choose(BELL)
    assert [demonstration.seconds < 1.6 for demonstration in room.assistant.demonstrations()] == [True]


@pytest.mark.parametrize("pause", [0.05, 0.12])
def test_a_cry_that_is_repeated_with_no_pause_acts_while_it_goes_on(taught, pause):
    cry = np.concatenate([bare("stop"), silence(pause)])
    ended = taught.say(np.tile(cry, 8))
    assert set(taught.flat.done) == {STOP}
    assert taught.of("acted")[0]["at"] < ended - 5 * len(cry) / SAMPLE_RATE
