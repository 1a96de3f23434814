"""Synthetic speech from espeak-ng, so that the tests need no recordings of people."""

import shutil
import subprocess
import sys
import wave
from functools import cache
from pathlib import Path

import numpy as np

from ownwords.audio import read_audio
from ownwords.frames import SAMPLE_RATE


@cache
def _spoken(text, voice, speed, pitch):
    command = ["espeak-ng", "--stdout", "-v", voice, "-s", str(speed), "-p", str(pitch), "--", text]
    if not shutil.which("espeak-ng"):
        command = [sys.executable, Path(__file__).with_name("espeak.py"), voice, str(speed), str(pitch), text]
    return read_audio(subprocess.run(command, check=True, capture_output=True).stdout)


def say(text, voice="en-us", speed=160, pitch=50):
    """`text` as Samples. `speed` is in words a minute and `pitch` runs from 0 to 99."""
    return _spoken(text, voice, speed, pitch).copy()


def takes(text, count, voice="en-us"):
    """The same words said `count` times, never twice alike."""
    return [say(text, voice, 145 + 13 * take % 37, 42 + 7 * take % 19) for take in range(count)]


def silence(seconds):
    return np.zeros(round(seconds * SAMPLE_RATE), np.float32)


def noise(seconds, level=0.01, seed=0):
    return level * np.random.default_rng(seed).standard_normal(round(seconds * SAMPLE_RATE), np.float32)


def write_wav(path, samples, rate=SAMPLE_RATE):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    return path
