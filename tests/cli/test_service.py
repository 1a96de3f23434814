"""`serve` and `listen` with no browser: PulseAudio's virtual devices, synthetic speech and a real broker."""

import json
import os
import sys

import numpy as np
import pytest
from support.home_assistant import eventually
from support.programs import Sound, running
from support.speech import noise, say, write_wav

from ownwords.whisper import store


@pytest.mark.parametrize("command", [["serve", "--listen", "--no-open", "--port", 0], ["listen"]])
def test_it_hears_speaks_publishes_and_outlasts_the_microphone(command, tmp_path_factory, broker):
    sound = Sound(folder := tmp_path_factory.mktemp("s"))
    environment = os.environ | sound.environment | {"OWNWORDS_MODELS": str(store.models_folder())}

    def events(kind):
        return [json.loads(payload) for topic, payload in broker.messages if topic == f"home/voice/{kind}"]

    def done():
        return list(dict.fromkeys(event["action"]["label"] for event in events("acted")))

    def say_until_done(command):
        """As a user would, since the microphone may be just opening, or ignored for a reply."""
        speech = np.pad(say(command), (16_000, 32_000))
        speech += noise(len(speech) / 16_000, 0.0005)
        eventually(lambda: sound.play(speech) or command in done(), 120)

    arguments = ["-m", "ownwords", *command, "--publish", f"{broker.url}/home/voice"]
    with sound.plugged_in() as unplug, running(sys.executable, *arguments, env=environment) as service:
        eventually(lambda: any(event["ready"] for event in events("ready")), 120)
        with (heard := folder / "loudspeaker").open("wb") as file, sound.recording(file):
            say_until_done("Turn on the kitchen light")
            eventually(lambda: (np.abs(np.fromfile(heard, np.int16)) > 1000).sum() > 10_000)
        unplug()
        eventually(lambda: any(e["kind"] == "microphone" and e["text"] for e in events("trouble")))
        eventually(lambda: any("I cannot hear you" in event["text"] for event in events("say")))
        with sound.plugged_in():
            eventually(lambda: any(e["kind"] == "microphone" and not e["text"] for e in events("trouble")))
            say_until_done("Turn off the kitchen light")
            service.terminate()
            assert service.wait(60) == 0
    assert done() == ["Turn on the kitchen light", "Turn off the kitchen light"]


def test_a_device_file_serves_as_a_device(cli, tmp_path):
    (tmp_path / "radio.yaml").write_text("frames: {hush: {}}")
    (tmp_path / "grammar.yaml").write_text(
        "language: en\nintents: {hush: {data: [{sentences: [stop the music]}]}}"
    )
    audio = write_wav(tmp_path / "a.wav", np.pad(say("stop the music"), 32_000))
    ran = cli("listen", audio, "--device", tmp_path / "radio.yaml", "--grammar", tmp_path / "grammar.yaml")
    [acted] = [event for event in map(json.loads, ran.out.splitlines()) if event["type"] == "acted"]
    assert (acted["action"]["device"], acted["action"]["frame"]) == ("radio", "hush")
