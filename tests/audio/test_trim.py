import numpy as np
import pytest
from support.speech import noise, say, silence

from ownwords.audio.trim import STEP, noisiness, trim


@pytest.mark.parametrize("level", [0.002, 1.0])
def test_level_and_the_silence_around_a_clip_do_not_matter(level):
    word = np.concatenate([silence(0.5), say("hello"), silence(0.5)])
    plain, padded = trim(word), trim(level * np.concatenate([silence(4), word, silence(9)]))
    assert padded.samples == pytest.approx(plain.samples, abs=2e-3)
    assert padded.times == pytest.approx(plain.times + 4, abs=1e-3)


def test_a_long_pause_is_shortened_and_times_stay_those_of_the_clip():
    word = say("stop")
    trimmed = trim(np.concatenate([word, silence(20), word]))
    assert len(trimmed.samples) == len(trimmed.times) * STEP < 2 * len(word) + 16000
    assert trimmed.times[trimmed.sounding].max() > 20


@pytest.mark.parametrize("samples", [silence(0), silence(0.001), silence(2), noise(3), noise(3) + 0.3])
def test_nothing_sounds_in_silence_or_steady_noise(samples):
    assert not trim(samples.astype(np.float32)).sounding.any()


def test_noisiness_rises_with_the_noise_and_ignores_padding():
    word = np.pad(say("zabbo"), 4000)
    clips = [word + noise(len(word) / 16000, level) for level in (0.0001, 0.01, 0.05)]
    quiet, some, much = map(noisiness, clips)
    assert 0 == quiet < some < much
    assert noisiness(np.pad(clips[2], 50 * STEP)) == pytest.approx(much, abs=0.05)
