import logging

import numpy as np
import pytest
from support import lamp
from support.speech import say

from ownwords import Assistant, OwnwordsError, Status
from ownwords.decision import Context
from ownwords.personal.speaker import encoder, weights

STRANGER = "en-us+f4"


def test_one_voice_is_alike_in_any_words_and_at_any_level():
    own, other = (encoder.embed(say("good morning to you all", voice)) for voice in ("en-us", STRANGER))
    again = encoder.embed(0.01 * say("the kettle is boiling"))
    assert again @ own > again @ other + 0.1


def test_weights_other_than_those_published_are_never_unpickled():
    with pytest.raises(OwnwordsError, match="published"):
        weights.graph(b"cos\nsystem\n.")


def test_someone_else_saying_the_users_words_is_not_obeyed(whisper):
    with Assistant(whisper=whisper) as assistant:
        lamp.teach(assistant)
        own, other = lamp.spoken(lamp.CALL), say(lamp.WORDS[lamp.CALL], STRANGER)
        assert [assistant.hypothesize(clip, Context()).voice for clip in (own, other)] == ["user", "other"]
        assert assistant.recognize(own).status is Status.ACCEPTED
        assert assistant.recognize(other).status is not Status.ACCEPTED


def test_a_profile_that_many_voices_taught_obeys_each_of_them(whisper):
    voices = ("en-us", STRANGER, "en-gb+m3")
    with Assistant(whisper=whisper) as assistant:
        assistant.add_device(lamp.LAMP)
        for voice in voices:
            for speed in (145, 170):
                for frame, words in lamp.WORDS.items():
                    assistant.demonstrate(say(words, voice, speed), frame)
        results = [assistant.recognize(say(lamp.WORDS[lamp.CALL], voice, 157)) for voice in voices]
    assert {(result.status, result.frame) for result in results} == {(Status.ACCEPTED, lamp.CALL)}


def test_without_a_connection_words_still_work_and_the_loss_is_told(whisper, tmp_path, monkeypatch, caplog):
    whisper.warm()
    monkeypatch.setenv("OWNWORDS_MODELS", str(tmp_path))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    encoder._opened.cache_clear()
    try:
        with caplog.at_level(logging.WARNING), Assistant(whisper=whisper) as assistant:
            lamp.teach(assistant)
            result = assistant.recognize(lamp.spoken(lamp.CALL))
            assert not np.any(encoder.embed(lamp.spoken(lamp.CALL)))
    finally:
        encoder._opened.cache_clear()
    assert (result.status, result.frame) == (Status.ACCEPTED, lamp.CALL)
    assert "voices cannot be told apart" in caplog.text
