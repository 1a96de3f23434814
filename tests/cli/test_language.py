"""`--language`, and what the loudspeaker gives."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from scipy.signal import stft
from support.programs import Sound

from ownwords.assistant import voices
from ownwords.audio import encode_audio
from ownwords.audio.cues import CUES
from ownwords.devices.buttons import Buttons
from ownwords.profile import Profile
from ownwords.whisper import store


def test_the_language_is_remembered_and_an_unknown_one_is_refused(cli):
    def reply(*arguments):
        return json.loads(cli("do", *arguments).out.splitlines()[-1])["reply"]

    assert reply("zet de radio aan", "--language", "nl") == "De radio is aan."
    assert reply("turn off the radio") == "De radio is uit."
    for command in (["do", "yes"], ["listen", "-"], ["serve"]):
        ran = cli(*command, "--language", "tlh")
        assert ran.code != 0 and "there are ar, de, en" in ran.err


def test_the_loudspeaker_gives_a_helpers_recording_and_then_the_short_sound(tmp_path_factory):
    sound = Sound(folder := tmp_path_factory.mktemp("s"))
    with Profile(folder / "p") as profile:
        Buttons(profile).add("Tea", "Tea please")
        time = np.arange(24_000) / 16_000
        whistle = 0.3 * np.sin(2 * np.pi * 3000 * time) * (abs(time - 0.75) < 0.4)
        voices.record(profile, "Tea please", encode_audio(whistle.astype(np.float32)))
    environment = os.environ | sound.environment | {"OWNWORDS_MODELS": str(store.models_folder())}
    command = [sys.executable, "-m", "ownwords", "do", "tea", "--speak", "--profile", folder / "p"]
    with sound.plugged_in(), (heard := folder / "loudspeaker").open("wb") as file, sound.recording(file):
        subprocess.run(command, env=environment, check=True)
    hertz, _, spectra = stft(np.fromfile(heard, np.int16)[::2], 44_100, nperseg=2048)
    loud = abs(spectra).max(axis=0) > 300
    notes = list(dict.fromkeys(hertz[abs(spectra).argmax(axis=0)][loud]))
    assert notes == pytest.approx([3000, CUES["done"][0][0]], abs=25)
