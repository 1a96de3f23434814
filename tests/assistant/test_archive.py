"""An export holds everything but credentials, and is imported in one step."""

import json
import zipfile

import pytest
from support.speech import say

from ownwords import Assistant, Frame, OwnwordsError, Schema
from ownwords.assistant import archive, voices
from ownwords.audio import encode_audio
from ownwords.devices.buttons import Buttons
from ownwords.devices.buttons.store import definition_from
from ownwords.dialogue.wording import NOT_UNDERSTOOD
from ownwords.grammar import Addition
from ownwords.profile import Profile

LAMP, BELL = Schema("lamp", {}, {"blink": {}}), Schema("bell", {}, {"ring": {}})
PRIVATE = {
    "Nurse": {"webhook": "http://127.0.0.1:9/s3cret"},
    "Log in": {"type": "s3cret"},
    "Script": {"run": ["backup", "s3cret"]},
    "Both": {"do": "Nurse"},
}


@pytest.fixture
def export(tmp_path, whisper):
    with Assistant(whisper=whisper) as assistant:
        profile, buttons = assistant.profile, Buttons(assistant.profile)
        for name, step in {"Tea": {"say": "Tea please"}, **PRIVATE}.items():
            buttons.save(definition_from({"name": name, "steps": [step]}))
        for device in (LAMP, BELL, buttons.schema):
            assistant.add_device(device)
        first = assistant.demonstrate(say("zabbo"), Frame("blink"))
        for words, frame in (("krandle", "ring"), ("mellow", "button_tea"), ("tika", "button_nurse")):
            assistant.demonstrate(say(words), Frame(frame))
        assistant.remove_device("bell")
        assistant.add_words([Addition("twinkle", frame=Frame("blink"))], first.id)
        profile.add_word("telly", Addition("telly", means="tv").to_json(), confirms=False)
        assistant.add_text("Aunt Philippa")
        voices.record(profile, NOT_UNDERSTOOD, encode_audio(say("pardon")))
        assistant.caution = 0.75
        profile.set("live", {"language": "nl", "pause": 10})
        profile.set("web.page_key", "s3cret")
        (path := tmp_path / "my-words.zip").write_bytes(assistant.export_zip())
    return path


def rewritten(path, name, change):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(new := path.with_name("new.zip"), "w") as copy:
        for each in old.namelist():
            copy.writestr(each, change(old.read(each)) if each == name else old.read(each))
    return new


def test_the_zip_given_to_learn_brings_everything_back_and_holds_no_secret(export, cli, tmp_path):
    with zipfile.ZipFile(export) as files:
        assert not any(b"s3cret" in files.read(name) for name in files.namelist())
    ran = cli("learn", tmp_path / "p", export)
    assert "Added 4 demonstrations." in ran.out and "again: Nurse, Log in, Script, Both" in ran.err
    assert "Added 0 demonstrations; 4 already stored" in cli("learn", tmp_path / "p", export).out
    with Profile(tmp_path / "p") as profile:
        owners = [profile.device_of(each.frame) for each in profile.demonstrations()]
        assert owners == ["lamp", "my-buttons", "my-buttons", "bell"]
        assert [(word.text, word.confirmed) for word in profile.words()] == [
            ("twinkle", True),
            ("telly", False),
        ]
        assert profile.texts("supplied") == ["Aunt Philippa"]
        assert list(profile.voices()) == [voices.key_of(NOT_UNDERSTOOD)]
        assert (profile.get("live"), profile.get("caution")) == ({"language": "nl", "pause": 10}, 0.75)
        buttons = Buttons(profile)
        assert ([button.name for button in buttons], buttons.left_behind) == (["Tea"], {"Nurse": 1})
        profile.delete(profile.demonstrations()[0].id)
        assert [word.text for word in profile.words()] == ["telly"]


def test_what_a_profile_has_stays_and_no_other_device_gets_the_words(export, whisper):
    with Assistant(whisper=whisper) as assistant:
        lamp, alarm = Schema("lamp", {}, {"glow": {}}), Schema("alarm", {}, {"ring": {}, "blink": {}})
        for device in (lamp, alarm):
            assistant.add_device(device)
        assistant.profile.set("live", {"language": "ar"})
        assistant.import_export(export)
        profile = assistant.profile
        assert profile.devices()[:2] == [alarm, lamp]
        assert "alarm" not in [profile.device_of(each.frame) for each in profile.demonstrations()]
        assert profile.words()[0].meaning["frame"] == "lamp::blink"
        assert profile.get("live") == {"language": "ar", "pause": 10}


def test_an_import_adds_no_program(export, whisper):
    def with_program(data):
        (kept := json.loads(data))["buttons"]["buttons"][0]["steps"] = [{"run": ["program"]}]
        return json.dumps(kept)

    with Assistant(whisper=whisper) as assistant:
        assert "Tea" in assistant.import_export(rewritten(export, "profile.json", with_program)).lacking
        assert list(Buttons(assistant.profile)) == []


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("demonstrations.jsonl", lambda data: data.replace(b"audio/", b"../"), "not an export"),
        ("audio/00001.wav", lambda data: b"no sound", "00001"),
        ("profile.json", lambda data: data.replace(b'"nl"', b'"tlh"'), "no language"),
        ("profile.json", lambda data: data.replace(b'"steps"', b'"stairs"'), "buttons are damaged"),
        ("profile.json", lambda data: data[:50], "profile.json"),
    ],
)
def test_a_damaged_export_is_refused_whole(export, whisper, name, change, cause):
    with Assistant(whisper=whisper) as assistant:
        with pytest.raises(OwnwordsError, match=cause):
            assistant.import_export(rewritten(export, name, change))
        assert (assistant.demonstrations(), assistant.words(), assistant.profile.devices()) == ([], [], [])


def test_what_is_no_zip_or_too_large_is_refused(export, cli, tmp_path, monkeypatch):
    (tmp_path / "notes.zip").write_text("notes")
    assert "not an export" in cli("learn", tmp_path / "p", tmp_path / "notes.zip").err
    monkeypatch.setattr(archive, "LARGEST_MEGABYTES", 0.01)
    assert "at most" in cli("learn", tmp_path / "p", export).err
    assert not (tmp_path / "p").exists()
