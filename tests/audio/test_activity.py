import subprocess
import sys

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from support.speech import noise, say, silence

from ownwords.audio.activity import TICK, TICK_SECONDS, ActivityDetector


def judged(samples):
    detector = ActivityDetector()
    return [detector.judge(tick) for tick in samples[: len(samples) // TICK * TICK].reshape(-1, TICK)]


def times(activity, kind="sound"):
    return np.flatnonzero([getattr(tick, kind) for tick in activity]) * TICK_SECONDS


@settings(max_examples=15)
@given(st.floats(-70, 0), st.floats(150, 6000), st.floats(0.5, 3), st.floats(-0.1, 0.1))
def test_a_tone_planted_in_noise_is_found_at_any_level_pitch_and_offset(decibels, hertz, start, offset):
    tone = np.sin(2 * np.pi * hertz * np.arange(8000) / 16_000)
    samples = np.concatenate([silence(start), tone, silence(1)])
    samples = (samples + noise(len(samples) / 16_000, 0.03)) * 10 ** (decibels / 20) + offset
    found = times(judged(samples.astype(np.float32)))
    assert abs(found[0] - start) < 0.07 and abs(found[-1] - start - 0.5) < 0.07


def test_a_fan_that_is_switched_on_soon_becomes_the_floor():
    found = times(judged(np.concatenate([noise(2, 0.001), noise(10, 0.05)])))
    assert found[0] > 1.9 and found[-1] < 5.5


def test_the_last_bit_flickering_in_digital_silence_is_no_sound():
    flicker = silence(3)
    flicker[8000::700] = 2**-15
    assert not len(times(judged(flicker)))


def test_speech_is_voice_however_quiet_and_a_hiss_is_only_sound():
    assert len(times(judged(np.pad(say("good morning"), 8000) * 0.002), "voice")) > 15
    hiss = judged(np.pad(noise(0.6, 0.1), 8000))
    assert len(times(hiss)) > 15 and not len(times(hiss, "voice"))


def test_gaps_of_zeros_from_a_busy_browser_do_not_make_the_room_a_sound():
    room = noise(4, 0.0005)
    for start, length in (0, 500), (1500, 400), (30_000, 1500):
        room[start : start + length] = 0
    assert not len(times(judged(room)))


def test_a_word_at_the_very_start_of_a_stream_is_found():
    found = times(judged(np.concatenate([say("no"), silence(1)]) + 0.0001))
    assert len(found) > 5 and found[0] < 0.2


def test_judging_voice_starts_no_threads_and_leaves_the_environment_alone():
    program = """
import os, numpy, psutil
from ownwords.audio.activity import survey
before = psutil.Process().num_threads(), dict(os.environ)
survey(numpy.random.default_rng(0).normal(0, 0.1, 16000).astype("f4"))
assert (psutil.Process().num_threads(), dict(os.environ)) == before
"""
    subprocess.run([sys.executable, "-c", program], check=True)
