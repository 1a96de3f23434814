import os

from support.speech import say

from ownwords.assistant import voices
from ownwords.assistant.live.loudspeaker import speaking
from ownwords.audio import encode_audio
from ownwords.profile import Profile


def test_the_listener_is_told_what_a_recording_says_so_that_it_can_hear_a_stop_over_it(monkeypatch):
    for variable in ("PULSE_SERVER", "ALSA_CONFIG_PATH"):  # it need not be audible
        monkeypatch.setenv(variable, os.devnull)
    told, text = [], "Going up"
    with Profile(None) as profile:
        voices.record(profile, text, encode_audio(say(text)))
        parts = [{"text": text, "recording": voices.key_of(text)}]
        with speaking(profile, lambda *now: told.append(now), lambda _: None) as take:
            take({"type": "say", "text": text, "language": "en", "parts": parts})
    assert told == [(True, text), (False, text)]
