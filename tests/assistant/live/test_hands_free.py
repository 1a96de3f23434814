"""What would otherwise need a press or reading: teaching, skipping, views, scanning and a helper's voice."""

import numpy as np
import pytest
from support.live import BELL, FAN, UNLOCK, house
from support.speech import say, silence

from ownwords.assistant import voices
from ownwords.audio import encode_audio, read_audio
from ownwords.devices.controls import CHOOSE, SKIP
from ownwords.devices.house import House
from ownwords.dialogue import wording
from ownwords.frames import OwnwordsError
from ownwords.locale import sentences
from ownwords.profile import Profile


def test_the_guide_begins_with_the_controls_then_what_is_done_most_and_leaves_questions_out(rooms):
    room = rooms([House(Profile(None))])
    radio, hall = house("on", "kitchen", "radio"), house("off", "hall", "light")
    for action in (hall, radio, radio, hall, radio):
        room.session.act(action)
    room.session.guide("house")
    asked = []
    while action := room.of("prompt")[-1]["action"]:
        asked.append(action)
        room.session.skip_prompt()
    assert [action["label"] for action in asked[:6]] == [
        *("Yes", "No", "Stop", "Undo", "Turn on the radio", "Turn off the hall light")
    ]
    assert {action["frame"] for action in asked[6:]} == {"house_do"}
    assert not any(word in action["label"] for action in asked for word in ("heater", "door", "cooker"))


def test_teaching_is_begun_skipped_and_left_by_voice(room):
    room.knows("mellow tika", SKIP)
    for words, asked in [
        ("start teaching", "Yes"),
        ("skip this one", "No"),
        ("mellow tika", "Stop"),
        ("mellow tika", "Undo"),
        ("stop teaching", None),
    ]:
        room.say(words, then=2.5)
        assert (room.of("prompt")[-1]["action"] or {}).get("label") == asked, words
    assert room.taught == [SKIP] * 3


def test_what_can_i_say_names_the_users_own_commands_and_some_sentences(rooms):
    room = rooms([House(Profile(None))])
    room.knows("zabbo", house("on", "kitchen", "radio"))
    room.say("what can I say", then=2)
    assert room.of("notice")[-1]["text"].startswith(
        "You have your own words for “Turn on the radio”. You can say “Turn on the living room light”, "
    )


def test_views_are_listened_for_only_with_a_screen(room):
    room.say("show my words", then=2)
    assert room.of("steer") == []
    room.session.use_screen()
    room.say("show my words", then=7)
    assert [event["control"] for event in room.of("steer")] == ["control_show_words"]


def test_a_sound_for_a_switch_says_when_it_began_and_leaves_the_question_open(room):
    room.session.use_screen()
    room.knows("zabbo", CHOOSE)
    room.session.act(UNLOCK)
    ended = room.say("zabbo", then=2)
    [steer] = room.of("steer")
    assert ended - 1.5 < steer["at"] - steer["ago"] < ended - 0.2
    assert room.question["kind"] == "risky" and room.flat.done == []


def test_words_before_a_sound_for_a_switch_are_learnt_only_with_a_yes(room):
    room.session.use_screen()
    room.knows("zabbo", CHOOSE)
    room.say("krinkle wish")
    room.say("zabbo", then=2)
    assert room.of("heard")[-1]["teachable"] and room.of("steer")
    room.session.act(BELL)
    assert room.question["kind"] == "teach" and BELL not in room.taught


def test_a_helpers_recordings_replace_a_whole_sentence_or_its_parts(room):
    def parts():
        room.session.teach(FAN)
        room.session.stop_guide()
        return [(part["text"], bool(part["recording"])) for part in room.of("say")[-2].get("parts", [])]

    room.session.configure(speak_replies=True)
    clip = encode_audio(np.concatenate([silence(2), say("dites vos mots"), silence(2)]))
    assert parts() == []
    room.session.record_voice(wording.prompt(voices.BLANK), clip)
    assert parts() == [("Say your words for: …", True), ("fan", False)]
    room.session.configure(language="nl")
    room.session.record_voice(wording.prompt("fan"), clip)
    assert parts() == [("Zeg je woorden voor: fan", True)]
    stored = read_audio(room.assistant.profile.voice(room.of("say")[-2]["parts"][0]["recording"]))
    assert len(stored) < len(read_audio(clip)) / 2, "the user would go unheard through its silence"

    joined = sentences(wording.OTHER_TALK, wording.prompt("fan"))
    assert [part.recording is None for part in voices.parts(joined, room.assistant.profile.voices())] == [
        True,
        False,
    ]

    for text in (wording.prompt("fan"), wording.prompt(voices.BLANK)):
        room.session.record_voice(text, None)
    assert parts() == []
    with pytest.raises(OwnwordsError, match="silent"):
        room.session.record_voice("fan", encode_audio(silence(1)))
