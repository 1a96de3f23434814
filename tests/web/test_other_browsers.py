"""The main paths in Firefox and WebKitGTK. A real sound server gives them synthetic speech."""

import os
import subprocess
from contextlib import contextmanager

import numpy as np
import pytest
from support.home_assistant import eventually
from support.other_browsers import firefox, webkit
from support.programs import Sound, running
from support.speech import silence
from support.web import PATIENCE_SECONDS

from training.voices import JOHN, neural

COMMAND = "Turn on the kitchen light."
"""No other command sounds like it, as "all light" does like "hall light"."""
TRIES = 5
"""On a busy machine the sound server can lose part of it."""
PREFER = "async (changes) => (await import('/static/state.js')).prefer(changes)"


@pytest.fixture
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("b")  # a socket's path must be short


@pytest.fixture
def sound(folder):
    """WebKit does not take a sink's monitor for a microphone."""
    with (devices := Sound(folder)).plugged_in():
        devices.environment["PULSE_SOURCE"] = "microphone"
        load = [
            "pactl",
            "load-module",
            "module-remap-source",
            "master=room.monitor",
            "source_name=microphone",
        ]
        subprocess.run(load, env=os.environ | devices.environment, check=True, capture_output=True)
        yield devices


@contextmanager
def speech_dispatcher(folder, environment):
    with running("speech-dispatcher", "--run-single", "--timeout", 0, env=os.environ | environment):
        eventually((folder / "speech-dispatcher" / "speechd.sock").exists)
        yield


def is_obeyed(server, sound):
    heard = []
    server.session.subscribe(lambda event: event["type"] == "heard" and heard.append(event["status"]))
    sound.play(np.concatenate([silence(1), neural(COMMAND, JOHN)]))
    return eventually(lambda: heard, PATIENCE_SECONDS)[0] == "accepted"


def walk_the_main_paths(tab, server, sound):
    tab.run(PREFER, {"repeatSeconds": 0})
    tab.click(".welcome .primary")
    tab.shows(".status h2", "Listening")

    assert any(is_obeyed(server, sound) for _ in range(TRIES))
    tab.shows('[data-device="kitchen/light"][data-state="on"]')

    tab.click(".typing input")
    tab.type("turn on the cooker\n")
    tab.click(".question button")
    tab.shows('[data-device="kitchen/cooker"][data-state="on"]')

    tab.click('a[href="#patience"]')
    move = server.view("patience")["moves"][0]
    for pile in (move["from"], move["to"]):
        tab.click(f'[data-pile="{pile}"]')
    tab.shows(f'[data-pile="{move["to"]}"] [data-card="{move["card"]}"]')

    tab.type(" \n")  # two switches: Space moves, and Enter chooses
    tab.shows("[data-highlight]", "Go back")
    tab.type(" \n")
    tab.shows("nav[data-highlight]")

    tab.run("async () => (await import('/static/language.js')).useLanguage('ar')")
    tab.shows('[dir="rtl"] h1', "سوليتير")
    assert tab.run("() => document.documentElement.scrollWidth <= innerWidth")


def test_firefox_runs_the_main_paths_and_speaks_with_speech_dispatchers_voice(server, folder, sound):
    with speech_dispatcher(folder, sound.environment), firefox(server.url, folder, sound.environment) as tab:
        walk_the_main_paths(tab, server, sound)
        voice = "async () => (await import('/static/speech.js')).chosenVoice()?.lang"
        assert eventually(lambda: tab.run(voice)) == "ar"
        tab.run(PREFER, {"cues": False})
        tab.shows('.status[data-look="listening"]')
        states = []
        server.session.subscribe(lambda event: event["type"] == "state" and states.append(event["state"]))
        with (played := folder / "played.raw").open("wb") as file, sound.recording(file):
            tab.run("async () => (await import('/static/speech.js')).speak('من فضلك تعال، أنا بحاجة إليك')")
            eventually(lambda: states[-2:] == ["muted", "listening"])
            eventually(lambda: np.abs(np.fromfile(played, "<i2")).max(initial=0) > 3000)


def test_webkit_runs_the_main_paths(server, folder, sound, screen):
    with webkit(server.url, folder, sound.environment) as tab:
        walk_the_main_paths(tab, server, sound)
