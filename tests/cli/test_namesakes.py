"""Devices whose frames, or whose own names, are the same."""

import json

import numpy as np
import pytest
from support.lamp import OFF, ON, spoken, write_lines, write_task
from support.speech import noise, say, silence, takes, write_wav

from ownwords.assistant import Assistant
from ownwords.assistant.live import Session
from ownwords.cli.devices import built_in_devices

HEATER = "name: heater\ntypes: {state: [on, off]}\nframes: {switch: {state: state}}\n"


@pytest.fixture
def lamp(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_task(tmp_path)
    write_wav("lamp.wav", spoken(ON))
    (tmp_path / "heater.yaml").write_text(HEATER)


@pytest.fixture
def both(cli, lamp, tmp_path):
    names = [
        write_wav(tmp_path / f"heat {n}.wav", take).name for n, take in enumerate(takes("krandle bee", 3))
    ]
    write_lines(
        tmp_path / "heater.jsonl", [{"audio": name, "frame": "switch", "slots": OFF.slots} for name in names]
    )
    write_wav("heater.wav", say("krandle bee", speed=153))
    assert cli("learn", "p", "demos.jsonl", "--device", "device.yaml").code == 0
    assert cli("learn", "p", "heater.jsonl", "--device", "heater.yaml").code == 0


def recognised(cli, profile, *clips):
    lines = map(json.loads, cli("recognize", *clips, "--profile", profile, "--json").out.splitlines())
    return [(line["device"], line["frame"], line["slots"]) for line in lines]


def test_a_second_device_file_leaves_the_first_its_words(cli, lamp):
    cli("learn", "p", "demos.jsonl", "--device", "device.yaml")
    assert cli("learn", "p", "--device", "heater.yaml").code == 0
    assert recognised(cli, "p", "lamp.wav") == [("lamp", "switch", ON.slots)]


def test_each_keeps_its_own_words_through_an_export_in_any_order(cli, both):
    cli("export", "p", "out")
    ran = cli(
        "learn",
        "q",
        "out/demonstrations.jsonl",
        "--device",
        "out/device-1.yaml",
        "--device",
        "out/device-2.yaml",
    )
    assert ran.code == 0
    for profile in "pq":
        assert recognised(cli, profile, "lamp.wav", "heater.wav") == [
            ("lamp", "switch", ON.slots),
            ("heater", "switch", OFF.slots),
        ]


def test_a_manifest_that_could_mean_either_is_refused(cli, both):
    ran = cli("learn", "p", "heater.jsonl")
    assert ran.code == 1 and "lamp::switch" in ran.err and "heater::switch" in ran.err


def test_listen_names_the_device_and_the_plain_frame(cli, both):
    samples = np.concatenate([silence(1), say("krandle bee", speed=153), silence(3)])
    write_wav("stream.wav", samples + noise(len(samples) / 16_000, 0.0005))
    events = map(json.loads, cli("listen", "stream.wav", "--profile", "p").out.splitlines())
    (action,) = [
        e["action"] if e["type"] == "acted" else e["options"][0]
        for e in events
        if e["type"] in ("acted", "question")
    ]
    assert (action["device"], action["frame"]) == ("heater", "switch")


def test_the_app_does_not_replace_a_users_device_called_house(cli, lamp, tmp_path, whisper, capsys):
    device = tmp_path / "device.yaml"
    device.write_text(device.read_text().replace("name: lamp", "name: house"))
    cli("learn", "p", "demos.jsonl", "--device", device)
    with (
        Assistant("p", whisper=whisper) as assistant,
        Session(assistant, built_in_devices(assistant.profile, None)),
    ):
        assert "built-in house is left out" in capsys.readouterr().err
    assert recognised(cli, "p", "lamp.wav") == [("house", "switch", ON.slots)]
