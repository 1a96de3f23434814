"""One failure disables only what it must."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from support.live import BELL, FAN, Room, house, switch
from support.speech import say

from ownwords.devices.buttons import Buttons
from ownwords.devices.buttons.store import definition_from
from ownwords.devices.house import House
from ownwords.devices.patience import Patience
from ownwords.frames import Frame, OwnwordsError
from ownwords.profile import NewDemonstration, Profile
from ownwords.whisper import Whisper

HALL_ON = house("on", "hall", "light")


@contextmanager
def full_disk():
    """No file can be written to, by this process or its children."""
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def troubles(room):
    room.session.wait()
    return {kind: text for kind, text in {e["kind"]: e["text"] for e in room.of("trouble")}.items() if text}


def test_with_a_full_disk_things_still_work_and_are_saved_once_there_is_room(rooms, tmp_path):
    profile, log = Profile(tmp_path / "p"), (tmp_path / "log").open("w")
    room = rooms([home := House(profile), game := Patience(profile, seed=3), Buttons(profile)], profile, log)
    with room.session.device("my-buttons") as buttons:
        buttons.save(definition_from({"name": "Lamp", "steps": [{"toggle": "turn on the kitchen light"}]}))
    room.session.wait()
    with full_disk():
        for text in ("turn on the hall light", "next card", "lamp"):
            room.session.type(text)
        told = troubles(room)
    assert (len(room.of("acted")), room.of("error")) == (3, [])
    assert home.is_in_effect(HALL_ON) and "full" in told["profile"] and "log has ended" in told["log"]
    assert set(troubles(room)) == {"log"}
    with Profile(tmp_path / "p") as again:
        assert House(again).is_in_effect(HALL_ON) and Patience(again).game == game.game
    log.close()


def test_do_starts_and_switches_a_light_with_a_full_disk(cli):
    assert cli("do", "turn off the hall light").code == 0
    with full_disk():
        command = [sys.executable, "-m", "ownwords", "do", "turn on the hall light"]
        ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert {"acted", "trouble"} <= {json.loads(line)["type"] for line in ran.stdout.splitlines()}


@pytest.mark.parametrize("replace", [shutil.move, shutil.copyfile])
def test_another_profile_in_its_place_is_explained_and_left_alone_while_commands_go_on(
    rooms, tmp_path, replace
):
    room = rooms(profile=tmp_path / "p")
    room.knows("zabbo", BELL)
    with Profile(tmp_path / "other") as other:
        other.add(NewDemonstration(b"someone else's", 1.0, FAN))
    before = (tmp_path / "other").read_bytes()
    room.assistant._trainer.close()  # or it could be writing a cache in the middle of the copying
    replace(tmp_path / "other", tmp_path / "p")
    with pytest.raises(OwnwordsError, match=r"replaced .* restart ownwords"):
        room.assistant.demonstrations()
        room.assistant.profile.set("caution", 1)
    room.session.type("turn on the garden light")
    room.session._look_for_trouble()
    assert "restart ownwords" in room.of("trouble")[-1]["text"]
    assert (room.flat.done, (tmp_path / "p").read_bytes()) == ([switch("on", "garden")], before)


@pytest.mark.parametrize("contents", [None, b"", b"not a profile\n" * 1000], ids=["gone", "empty", "text"])
def test_the_built_in_devices_outlast_the_loss_of_the_profile(rooms, tmp_path, contents):
    profile = Profile(path := tmp_path / "p")
    room = rooms([home := House(profile), game := Patience(profile, seed=3), Buttons(profile)], profile)
    with room.session.device("my-buttons") as buttons:
        buttons.add("Tea", phrase="Tea, please")
    room.session.wait()
    with profile.transaction(writing=False):  # so that no other thread is in the middle of a write
        path.unlink() if contents is None else path.write_bytes(contents)
    for text in ("turn on the hall light", "next card", "tea"):
        room.session.type(text)
    room.say("turn off the hall light", then=2)
    assert (len(room.of("acted")), room.of("error")) == (4, [])
    assert "restart ownwords" in troubles(room)["profile"]
    assert (home.is_in_effect(HALL_ON), game.view()["stock"]) == (False, 23)
    assert (path.read_bytes() if path.exists() else None) == contents


def test_a_backup_that_is_moved_into_place_is_taken_up_with_no_restart(rooms, tmp_path):
    with Profile(tmp_path / "backup") as backup:
        backup.set("caution", 0.25)
    room = rooms(profile=tmp_path / "p")
    room.knows("zabbo", BELL)
    (tmp_path / "p").unlink()
    assert "moved" in troubles(room)["profile"]
    shutil.move(tmp_path / "backup", tmp_path / "p")
    assert troubles(room) == {}
    room.knows("zabbo", FAN)
    room.say(say("zabbo", speed=150), then=2)
    assert room.flat.done == [FAN]
    with Profile(tmp_path / "p") as stored:
        assert ([d.frame for d in stored.demonstrations()], stored.get("caution")) == ([FAN] * 3, 0.25)


def test_a_damaged_tokenizer_leaves_taught_words_and_typing_and_is_told(whisper, tmp_path):
    for file in whisper.folder.glob("*.*"):
        (tmp_path / file.name).symlink_to(file)
    (tmp_path / "tokenizer.json").unlink()
    (tmp_path / "tokenizer.json").write_text('{"version": ')
    damaged = Whisper(whisper.model)
    damaged.folder = tmp_path
    room = Room(damaged)
    try:
        room.session.warm()
        room.knows("zabbo", BELL)
        room.say(say("zabbo", speed=150), then=2)
        room.say("turn on the kitchen light")
        room.session.type("unlock the door")
        assert (room.flat.done, room.offered, room.of("error")) == ([BELL], [Frame("unlock")], [])
        assert (
            "only the words that you have taught" in (told := troubles(room)["grammar"])
            and "tokenizer" in told
        )
    finally:
        room.close()
