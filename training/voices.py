"""Synthetic voices: Piper's neural ones, which are downloaded once, and espeak-ng's."""

import subprocess
from functools import cache

import numpy as np
from huggingface_hub import hf_hub_download
from piper_tts import PiperVoice, SynthesisConfig

from ownwords.audio import Resampler, read_audio
from ownwords.frames import Samples

JOHN, LJSPEECH = "en/en_US/john/medium/en_US-john-medium", "en/en_US/ljspeech/medium/en_US-ljspeech-medium"


def neural(text: str, voice: str, pace: float = 1.0, pitch: float = 1.0) -> Samples:
    """The same arguments give the same samples. `pitch` scales every frequency, which makes another voice."""
    model = _piper(voice)
    config = SynthesisConfig(length_scale=pitch / pace, noise_scale=0, noise_w_scale=0)
    samples = np.concatenate([chunk.audio_float_array for chunk in model.synthesize(text, config)])
    resampler = Resampler(round(model.config.sample_rate * pitch), format="flt")
    return 0.5 * np.concatenate([resampler.feed(samples.astype("<f4").tobytes()), resampler.flush()])


def robotic(text: str, voice: str, speed: int, pitch: int) -> Samples:
    """`speed` is in words a minute and `pitch` runs from 0 to 99."""
    command = ["espeak-ng", "--stdout", "-v", voice, "-s", str(speed), "-p", str(pitch), "--", text]
    return read_audio(subprocess.run(command, check=True, capture_output=True).stdout)


@cache
def _piper(voice: str) -> PiperVoice:
    return PiperVoice.load(
        *(hf_hub_download("rhasspy/piper-voices", voice + end) for end in (".onnx", ".onnx.json"))
    )
