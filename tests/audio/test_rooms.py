import numpy as np
import pytest

from ownwords.audio.rooms import Voice, beneath, coloured_noise, impulse_response, reverberate, voice_level
from ownwords.frames import SAMPLE_RATE

TONE = np.sin(2 * np.pi * 500 * np.arange(SAMPLE_RATE) / SAMPLE_RATE).astype(np.float32)


@pytest.mark.parametrize(("echo", "direct_db"), [(0.3, 0), (0.7, -10)])
def test_a_room_has_the_echo_and_the_distance_asked_for(echo, direct_db):
    response = impulse_response(np.random.default_rng(0), echo, direct_db)
    left = 10 * np.log10(np.cumsum(response[:0:-1] ** 2)[::-1] / (response[1:] ** 2).sum() + 1e-12)
    assert 10 * np.log10(response[0] ** 2 / (response[1:] ** 2).sum()) == pytest.approx(direct_db, abs=0.1)
    assert 3 * (np.argmax(left < -25) - np.argmax(left < -5)) / SAMPLE_RATE == pytest.approx(echo, rel=0.3)


def test_a_sound_in_a_room_keeps_its_timing():
    click = np.zeros(8000, np.float32)
    click[3000] = 1
    heard = reverberate(click, impulse_response(np.random.default_rng(0), 0.5, 0))
    assert (len(heard), np.abs(heard).argmax()) == (8000, 3000)


def test_a_tired_voice_is_lower_slower_and_muffled():
    tired = Voice(pitch=0.9, pace=0.5).apply(TONE)
    assert len(tired) == 2 * SAMPLE_RATE
    assert np.abs(np.fft.rfft(tired)).argmax() / 2 == pytest.approx(450, abs=3)
    assert Voice(cutoff=125).apply(TONE).std() < TONE.std() / 10


def test_a_background_is_set_against_the_voice_and_not_its_pauses():
    spoken = np.pad(TONE, 3 * SAMPLE_RATE)
    noise = beneath(spoken, coloured_noise(np.random.default_rng(0), len(spoken)), 20)
    assert (voice_level(spoken), noise.std()) == pytest.approx((TONE.std(), TONE.std() / 10), rel=0.01)
