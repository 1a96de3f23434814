import os
import random
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import PureWindowsPath

import numpy as np
import pytest

from ownwords.frames import Frame, OwnwordsError, Schema
from ownwords.profile import NewDemonstration, Profile, store
from ownwords.profile.cache import CachedModel
from ownwords.profile.database import FORMAT_VERSION, sqlite_uri

LAMP = Schema("lamp", {"state": ("on", "off")}, {"switch": {"state": "state"}, "blink": {}})
ON = Frame("switch", {"state": "on"})


@pytest.fixture
def path(tmp_path):
    return tmp_path / "new folder" / "ana's #1?.profile"


def shown(audio, frame=ON):
    return NewDemonstration(audio, 1.0, frame, (ON, Frame("blink")), "import", "a.wav")


def sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def test_everything_is_there_after_reopening_and_it_is_one_file(path):
    with Profile(path) as profile:
        profile.add_device(LAMP)
        stored, _ = profile.add(shown(b"sound"))
        profile.set("game'; DROP TABLE settings", {"cards": [1, "♥"]})
        profile.add_word("telly", {"means": "tv"})
    with Profile(path, create=False) as profile:
        assert profile.devices() == [LAMP]
        assert profile.demonstrations() == [stored]
        assert (stored.frame, stored.candidates, stored.origin) == (ON, (ON, Frame("blink")), "a.wav")
        assert profile.recording(stored.id) == b"sound"
        assert profile.get("game'; DROP TABLE settings") == {"cards": [1, "♥"]}
        assert [(word.text, word.meaning) for word in profile.words()] == [("telly", {"means": "tv"})]
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_only_its_owner_can_read_it_even_after_a_careless_copy(path):
    Profile(path).close()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    path.chmod(0o664)
    Profile(path).close()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_the_same_demonstration_is_stored_once_and_ids_are_never_reused():
    profile = Profile.in_memory()
    first, _ = profile.add(shown(b"a"))
    assert profile.add(shown(b"a")) == (first, False)
    second, new = profile.add(shown(b"a", Frame("blink")))
    assert new
    profile.delete(second.id)
    assert profile.add(shown(b"b"))[0].id > second.id


def test_a_missing_profile_is_not_created_by_reading(path):
    with pytest.raises(OwnwordsError, match="no such profile"):
        Profile(path, create=False)
    assert not path.parent.exists()


def newer(path):
    Profile(path).close()
    sql(path, f"PRAGMA user_version = {FORMAT_VERSION + 1}")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (newer, "newer ownwords"),
        (lambda path: path.write_text("\n"), "not an ownwords profile"),
        (lambda path: path.write_text('{"audio": "a.wav"}\n' * 500), "not an ownwords profile"),
        (lambda path: sql(path, "CREATE TABLE notes (text)"), "not an ownwords profile"),
        (
            lambda path: sql(path, "PRAGMA journal_mode = WAL; CREATE TABLE notes (text)"),
            "not an ownwords profile",
        ),
    ],
)
def test_a_newer_or_foreign_file_is_refused_untouched(tmp_path, make, cause):
    make(path := tmp_path / "file")
    before = path.read_bytes(), path.stat().st_mode, path.stat().st_mtime_ns
    with pytest.raises(OwnwordsError, match=cause):
        Profile(path)
    assert (path.read_bytes(), path.stat().st_mode, path.stat().st_mtime_ns) == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_changed_or_removed_device_keeps_every_demonstration():
    profile = Profile.in_memory()
    profile.add_device(LAMP)
    stored, _ = profile.add(shown(b"a"))
    profile.add_device(Schema("lamp", {}, {"blink": {}}))
    profile.remove_device("lamp")
    assert (profile.devices(), profile.demonstrations()) == ([], [stored])
    profile.add_device(LAMP)
    assert profile.devices() == [LAMP]


@pytest.mark.parametrize("removed", [False, True])
def test_no_device_takes_over_anothers_demonstrations(removed):
    profile = Profile.in_memory()
    profile.add_device(LAMP)
    stored, _ = profile.add(shown(b"a"))
    if removed:
        profile.remove_device("lamp")
    profile.add_device(Schema("heater", LAMP.types, LAMP.frames))
    assert profile.device_of(stored.frame) == "lamp"
    assert profile.devices()[0].fault(stored.frame) and "heater::switch" in profile.devices()[0].frames


def test_words_and_texts_go_with_the_recording_that_they_came_from():
    profile = Profile.in_memory()
    stored, _ = profile.add(shown(b"a"))
    for text, demonstration in (("kept", None), ("gone", stored.id)):
        profile.add_word(text, {}, demonstration)
        profile.add_texts("accepted", [text], demonstration)
    before = profile.revision("words")
    profile.delete(stored.id)
    assert [word.text for word in profile.words()] == profile.texts("accepted") == ["kept"]
    assert profile.revision("words") > before


def test_a_deleted_recording_and_its_features_leave_no_trace_in_the_file(path):
    rng, marks = random.Random(0), {}
    with Profile(path) as profile:
        with profile.transaction():
            for _ in range(150):
                mark = rng.randbytes(12)
                stored, _ = profile.add(shown(mark * rng.randint(5, 900)))
                arrays = {"values": np.frombuffer(mark * rng.randint(5, 900), np.uint8)}
                profile.cache.keep_features("key", {stored.id: arrays})
                marks[stored.id] = mark
        everyone = {"means": np.frombuffer(b"".join(marks.values()), np.uint8)}
        profile.cache.keep_model("key", CachedModel(LAMP, tuple(marks), 0, everyone))
        assert profile.cache.model("key")
        deleted = rng.sample(sorted(marks), 110)
        profile.delete(*deleted)
        contents = path.read_bytes()
    assert {id for id, mark in marks.items() if mark in contents} == marks.keys() - set(deleted)
    assert list(path.parent.iterdir()) == [path]


def test_rebalancing_leaves_no_stray_copy_of_a_deleted_recording(path):
    rng, marks = random.Random(0), {}
    with Profile(path) as profile, profile.transaction():
        for _ in range(600):
            mark = rng.randbytes(12)
            marks[profile.add(shown(mark * rng.randint(5, 60)))[0].id] = mark
        profile.delete(*(deleted := rng.sample(sorted(marks), 400)))
    contents = path.read_bytes()
    assert not [id for id in deleted if marks[id] in contents]


def test_a_cache_that_arrives_after_a_deletion_is_not_kept():
    profile = Profile.in_memory()
    stored, _ = profile.add(shown(b"a"))
    profile.delete(stored.id)
    profile.cache.keep_features("key", {stored.id: {"values": np.ones(3)}})
    profile.cache.keep_model("key", CachedModel(LAMP, (stored.id,), 1, {}))
    assert profile.cache.features("key", stored.id) is profile.cache.model("key") is None


def test_deleting_is_all_or_nothing():
    profile = Profile.in_memory()
    stored, _ = profile.add(shown(b"a"))
    with pytest.raises(OwnwordsError, match=f"no demonstration {10**30}"):
        profile.delete(stored.id, 10**30)
    assert profile.demonstrations() == [stored]


def test_a_cache_never_unpickles():
    profile = Profile.in_memory()
    stored, _ = profile.add(shown(b"a"))
    with pytest.raises(ValueError, match="pickle"):
        profile.cache.keep_features("key", {stored.id: {"values": np.array([{}])}})


@pytest.mark.parametrize("first_use", ["read", "delete"])
def test_damage_to_the_pages_of_a_cache_costs_nothing_else(path, first_use):
    features = {"values": np.arange(9000)}
    with Profile(path) as profile:
        kept, other = (profile.add(shown(audio))[0] for audio in (b"a", b"b"))
        profile.cache.keep_features("key", {kept.id: features, other.id: features})
    with closing(sqlite3.connect(path)) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'features'").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xaa" * 4096)
    with Profile(path) as profile:
        if first_use == "read":
            assert profile.cache.features("key", kept.id) is None
        profile.delete(other.id)
        profile.cache.keep_features("key", {kept.id: features})
        assert np.array_equal(profile.cache.features("key", kept.id)["values"], features["values"])
        assert (profile.demonstrations(), profile.recording(kept.id)) == ([kept], b"a")
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_several_connections_may_create_and_fill_one_profile_at_once(path):
    def fill(writer):
        with Profile(path) as profile:
            for number in range(5):
                profile.add(shown(bytes([writer, number])))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fill, range(4)))
    with Profile(path) as profile:
        assert len({profile.recording(d.id) for d in profile.demonstrations()}) == 20


def test_only_the_latest_accepted_commands_are_kept(monkeypatch):
    monkeypatch.setattr(store, "KEPT_COMMANDS", 2)
    profile = Profile.in_memory()
    profile.add_texts("supplied", ["x", "y", "z"])
    profile.add_texts("accepted", ["a", "b", "c"])
    assert (profile.texts("accepted"), profile.texts("supplied")) == (["b", "c"], ["x", "y", "z"])


@pytest.mark.skipif(os.name == "nt", reason="it needs a system on which //tmp is /tmp")
def test_sqlite_opens_the_address_of_a_windows_network_path(tmp_path):
    (folder := tmp_path / "my share").mkdir()
    Profile(folder / "100% #1").close()
    network = PureWindowsPath(f"/{folder}/100% #1")
    assert network.drive.startswith("\\\\")
    with closing(sqlite3.connect(f"{sqlite_uri(network)}?mode=rw", uri=True)) as connection:
        assert connection.execute("SELECT count(*) FROM devices").fetchall() == [(0,)]
