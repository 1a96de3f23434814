"""`serve` and `listen` with no browser: PulseAudio's virtual devices, synthetic speech and a real broker."""

import json
import os
import sys

import numpy as np
import pytest
from support.home_assistant import eventually
from support.programs import Sound, running
from support.speech import noise, say

from ownwords.whisper import store


@pytest.mark.parametrize("command", [["serve", "--listen", "--no-open", "--port", 0], ["listen"]])
def test_it_hears_speaks_publishes_and_outlasts_the_microphone(command, tmp_path_factory, broker):
    sound = Sound(folder := tmp_path_factory.mktemp("s"))
    environment = os.environ | sound.environment | {"OWNWORDS_MODELS": str(store.models_folder())}

    def events(kind):
        return [json.loads(payload) for topic, payload in broker.messages if topic == f"home/voice/{kind}"]

    def command_is_done(words, count):
        speech = np.pad(say(words), (16_000, 32_000))
        sound.play(speech + noise(len(speech) / 16_000, 0.0005))
        eventually(lambda: len(events("acted")) == count)

    arguments = ["-m", "ownwords", *command, "--publish", f"{broker.url}/home/voice"]
    with sound.plugged_in() as unplug, running(sys.executable, *arguments, env=environment) as service:
        eventually(lambda: any(event["ready"] for event in events("ready")), 120)
        with (heard := folder / "loudspeaker").open("wb") as file, sound.recording(file):
            command_is_done("turn on the kitchen light", 1)
            eventually(lambda: (np.abs(np.fromfile(heard, np.int16)) > 1000).sum() > 10_000)
        unplug()
        eventually(lambda: any(e["kind"] == "microphone" and e["text"] for e in events("trouble")))
        eventually(lambda: any("I cannot hear you" in event["text"] for event in events("say")))
        with sound.plugged_in():
            eventually(lambda: any(e["kind"] == "microphone" and not e["text"] for e in events("trouble")))
            command_is_done("turn off the kitchen light", 2)
            service.terminate()
            assert service.wait(60) == 0
    assert [event["action"]["slots"]["action"] for event in events("acted")] == ["on", "off"]


def test_a_device_file_serves_as_a_device(cli, tmp_path):
    (tmp_path / "lamp.yaml").write_text("frames: {blink: {}}")
    (tmp_path / "grammar.yaml").write_text("language: en\nintents: {blink: {data: [{sentences: [blink]}]}}")
    ran = cli("do", "blink", "--device", tmp_path / "lamp.yaml", "--grammar", tmp_path / "grammar.yaml")
    assert json.loads(ran.out.splitlines()[-1])["action"]["device"] == "lamp"
