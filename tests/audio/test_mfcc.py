import numpy as np
import pytest
from support.speech import say, silence

from ownwords.audio.mfcc import mfcc


def test_there_are_39_normalised_numbers_every_10_ms():
    values = mfcc(say("seven of hearts")[:16_000])
    assert values.shape == (98, 39)
    assert values.mean(0) == pytest.approx(0, abs=1e-4)
    assert values.std(0) == pytest.approx(1, abs=1e-4)


def test_level_does_not_matter():
    speech = say("seven of hearts")
    assert mfcc(speech / 1024) == pytest.approx(mfcc(speech), abs=1e-3)


def test_the_first_cepstrum_tells_a_low_tone_from_a_high_one():
    time = np.arange(8000) / 16_000
    tilt = mfcc(np.sin(2 * np.pi * np.r_[300 * time, 5000 * time]).astype(np.float32))[:, 1]
    assert tilt[:45].min() > 0 > tilt[55:].max()


def test_silence_and_a_clip_shorter_than_one_window_give_no_nonsense():
    assert mfcc(silence(0.5)) == pytest.approx(np.zeros((48, 39)), abs=1e-3)
    assert mfcc(silence(0.01)).shape == (0, 39)
