"""An acknowledged demonstration survives anything. `python -m benchmarks durability` tries harder."""

import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from support.live import house
from support.speech import say

from ownwords.audio import read_audio
from ownwords.cli.devices import built_in_devices
from ownwords.frames import Frame, OwnwordsError, Schema
from ownwords.profile import Profile

WRITER = """
import itertools, random, sys
from ownwords.frames import Frame, OwnwordsError, Schema
from ownwords.profile import NewDemonstration, Profile
from ownwords.profile.cache import CachedModel
import numpy as np

path, first, room = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
if room:
    import resource
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
with Profile(path) as profile:
    for seed in itertools.count(first):
        try:
            stored, _ = profile.add(NewDemonstration(random.Random(seed).randbytes(60_000), 1.0, Frame("go")))
        except OwnwordsError as error:
            assert len(profile.demonstrations()) == seed - first
            sys.exit(str(error))
        print(stored.id, seed, flush=True)
        profile.cache.keep_features("key", {stored.id: {"values": np.arange(9_000)}})
        model = CachedModel(Schema("", {}, {}), (stored.id,), 1, {"means": np.arange(9_000)})
        profile.cache.keep_model("key", model)
"""


def writer(path, first, room=0):
    command = [sys.executable, "-c", WRITER, path, str(first), str(room)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def assert_holds(path, acknowledgements):
    assert acknowledgements
    with Profile(path, create=False) as profile:
        for id, seed in (map(int, line.split()) for line in acknowledgements if line.endswith("\n")):
            assert profile.recording(id) == random.Random(seed).randbytes(60_000)
        assert all(len(profile.recording(d.id)) == 60_000 for d in profile.demonstrations())
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_killing_two_writers_at_random_moments_loses_nothing_acknowledged(tmp_path):
    rng, path, acknowledgements = random.Random(0), tmp_path / "p", []
    for turn in range(4):
        with writer(path, turn * 20_000) as one, writer(path, turn * 20_000 + 10_000) as other:
            for process in (one, other):
                acknowledgements.append(first := process.stdout.readline())
                assert first, process.stderr.read()
                time.sleep(rng.uniform(0, 0.05))
                process.kill()
                acknowledgements += process.stdout.readlines()
        assert_holds(path, acknowledgements)


@pytest.mark.parametrize("room", [300_000, 700_000])
def test_a_full_disk_is_reported_and_loses_nothing_acknowledged(tmp_path, room):
    pytest.importorskip("resource")
    out, err = writer(tmp_path / "p", 0, room).communicate()
    assert "full" in err and "Traceback" not in err
    assert_holds(tmp_path / "p", out.splitlines(keepends=True))


def test_a_damaged_profile_is_read_or_refused_plainly(tmp_path):
    rng, sound = random.Random(0), Path(__file__).with_name("format-1.sqlite").read_bytes()
    used = [at for at, byte in enumerate(sound[:60_000]) if byte]
    refused = 0
    for _ in range(100):
        damaged = bytearray(sound)
        damaged[rng.choice(used)] = rng.randrange(256)
        (path := tmp_path / "p").write_bytes(damaged)
        try:
            with Profile(path) as profile:
                assert all(profile.recording(d.id) for d in profile.demonstrations())
                assert len(profile.devices()) <= 1 and len(profile.words()) <= 1
        except OwnwordsError:
            refused += 1
    assert 0 < refused < 100


def test_a_profile_of_format_1_still_opens(tmp_path):
    """The fixture, of synthetic speech, was written by the first release. Never regenerate it."""
    (path := tmp_path / "p").write_bytes(Path(__file__).with_name("format-1.sqlite").read_bytes())
    with Profile(path, create=False) as profile:
        on, off = Frame("switch", {"state": "on"}), Frame("switch", {"state": "off"})
        assert profile.devices() == [Schema("lamp", {"state": ("on", "off")}, {"switch": {"state": "state"}})]
        stored = profile.demonstrations()
        assert [(d.frame, d.candidates, d.source) for d in stored] == [
            (on, (on, off), "shown"),
            (off, (), "import"),
        ]
        for demonstration in stored:
            samples = read_audio(profile.recording(demonstration.id))
            assert len(samples) == round(demonstration.seconds * 16_000) and np.abs(samples).max() > 0.1
        assert [word.text for word in profile.words()] == ["glim"]
        assert (profile.get("caution"), profile.texts("supplied")) == (0.75, ["the lamp is by the bed"])


def test_a_profile_that_the_first_release_was_used_with_opens_whole(tmp_path, rooms):
    """The fixture, of synthetic speech, was written by that release's session. Never regenerate it."""
    (path := tmp_path / "p").write_bytes(Path(__file__).with_name("format-1-used.sqlite").read_bytes())
    profile = Profile(path, create=False)
    room = rooms(devices := built_in_devices(profile, None), profile)
    game, home, buttons = devices
    settings = room.of("settings")[-1]
    assert [settings[name] for name in ("caution", "speak_replies", "hands_free", "pause")] == [
        0.6,
        True,
        False,
        8,
    ]
    assert (game.view()["stock"], [card["id"] for card in game.view()["waste"]]) == (22, ["s4", "d8"])
    assert home.is_in_effect(house("on", "hall", "light"))
    tea, bell = buttons
    assert (tea.name, tea.steps[0].say) == ("Cup of tea", "Tea, please")
    assert (bell.ask_first, bell.steps[0].webhook, bell.steps[0].method) == (
        True,
        "http://127.0.0.1:9/ring",
        "GET",
    )
    room.session.wait()
    room.session.hear(room.recorded(say("zabbo", speed=150)))
    assert (room.taught, room.of("say")[-1]["text"]) == ([tea.frame] * 3, "Tea, please")
    room.session.type("turn on the gogglebox")
    assert room.offered == [house("on", "living room", "tv")]


def format_1(tmp_path, *changes):
    (path := tmp_path / "p").write_bytes(Path(__file__).with_name("format-1.sqlite").read_bytes())
    with closing(sqlite3.connect(path)) as connection, connection:
        for change in changes:
            connection.execute(change)
    return path


def test_the_frames_of_a_format_1_profile_belong_to_their_device(tmp_path):
    with Profile(format_1(tmp_path)) as profile:
        profile.add_device(Schema("heater", {}, {"switch": {}}))
        assert {profile.device_of(stored.frame) for stored in profile.demonstrations()} == {"lamp"}
        assert profile.words()[0].confirmed


def test_words_that_format_1_may_have_guessed_ask_until_they_are_confirmed(tmp_path, rooms):
    live = """INSERT INTO devices VALUES ('controls', '{"name": "controls", "types": {}, "frames": {}}')"""
    word = '["bye bye", {"frame": "bell", "phrase": "bye bye", "slots": {}}]'
    guess = f"INSERT INTO words VALUES (NULL, '{word}')"
    room = rooms(profile=format_1(tmp_path, live, "DELETE FROM words", guess))
    room.session.configure(caution=0)
    room.session.type("bye bye")
    assert (room.flat.done, room.offered) == ([], [Frame("bell")])
    room.choose(Frame("bell"))
    room.session.type("Bye bye!")
    assert (room.flat.done, room.question) == ([Frame("bell")] * 2, None)


def test_a_format_1_profile_that_cannot_be_changed_can_still_be_read(tmp_path):
    pytest.importorskip("resource")
    path = format_1(tmp_path)
    script = (
        "import resource, signal, sys; from ownwords.profile import Profile;"
        "signal.signal(signal.SIGXFSZ, signal.SIG_IGN); resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0));"
        "profile = Profile(sys.argv[1]); print(len(profile.demonstrations())); profile.set('caution', 1)"
    )
    before, ran = (
        path.read_bytes(),
        subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True),
    )
    assert (ran.stdout, path.read_bytes()) == ("2\n", before)
    assert "cannot be written" in ran.stderr


def test_a_profile_of_format_3_still_opens(tmp_path):
    """The fixture is that of format 2, migrated and given a helper's recording. Never regenerate it."""
    (path := tmp_path / "p").write_bytes(Path(__file__).with_name("format-3.sqlite").read_bytes())
    with Profile(path, create=False) as profile:
        assert (profile.voices(), profile.voice("key")) == ({"key": "Please come"}, b"a helper's voice")
        profile.remove_voice("key")
    assert b"a helper's voice" not in path.read_bytes()


def test_a_profile_of_format_2_still_opens(tmp_path):
    """The fixture is that of format 1, migrated and given a second device. Never regenerate it."""
    (path := tmp_path / "p").write_bytes(Path(__file__).with_name("format-2.sqlite").read_bytes())
    with Profile(path, create=False) as profile:
        assert [list(device.frames) for device in profile.devices()] == [["heater::switch"], ["switch"]]
        assert [profile.device_of(stored.frame) for stored in profile.demonstrations()] == ["lamp"] * 2
