import numpy as np
import pytest
from support.speech import say

from ownwords.audio.rooms import beneath, impulse_response, reverberate
from ownwords.audio.trim import levelled, step_decibels
from ownwords.whisper import adapter, window


@pytest.fixture(scope="module")
def clips(whisper):
    """A word, and the same across a room with someone talking."""
    clean, random = (
        whisper.hear(np.pad(say("shareeto", "nl"), 4000)).trimmed.samples,
        np.random.default_rng(0),
    )
    far = reverberate(clean, impulse_response(random, 0.5, -8))
    talk = say("the harvest has been the best for many years", "en-gb+f3")[: len(far)]
    return clean, levelled(far + beneath(far, talk, 14))


def test_a_word_across_a_room_is_more_like_itself_than_whisper_finds_it(whisper, clips):
    def likeness(encode):
        clean, far = (encode(clip) - encode(clips[0]).mean(axis=0) for clip in clips)
        return np.median(np.vecdot(clean, far) / np.linalg.norm(clean, axis=1) / np.linalg.norm(far, axis=1))

    def plain(clip):
        return window.encode(whisper.lower, clip, whisper.sinks).hidden[: len(clip) // 320]

    assert likeness(lambda clip: adapter.encode(whisper.adapted, clip)[:, :-1]) > likeness(plain) + 0.15


def test_it_follows_the_level_of_the_nearest_voice_and_is_less_sure_in_the_room(whisper, clips):
    clean, far = (adapter.encode(whisper.adapted, clip) for clip in clips)
    loud = clean[:, -1] > -20
    true, heard = (np.maximum(step_decibels(clip) - step_decibels(clip).max(), -45) for clip in clips)
    assert np.abs(far[:, -1] - true).mean() < np.abs(heard - true).mean()
    assert far[loud, :-1].std() < clean[loud, :-1].std()


def test_speech_longer_than_it_takes_at_once_is_all_encoded(whisper):
    speech = whisper.hear(np.tile(say("one two three four five six seven eight"), 5))
    assert len(speech.features) == len(speech.times) > adapter.MOST_STEPS
