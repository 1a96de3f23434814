"""Another file takes the place of a profile that is open."""

import shutil

import pytest

from ownwords.frames import Frame, OwnwordsError, Schema
from ownwords.profile import NewDemonstration, Profile

STOP = Frame("stop")


def device(name):
    return Schema(name, {}, {"stop": {}})


def teach(profile, audio):
    return profile.add(NewDemonstration(audio * 20_000, 1.0, STOP))[0].id


@pytest.fixture
def profile(tmp_path):
    """It has one demonstration, which is in `backup` too."""
    with Profile(tmp_path / "p") as opened:
        teach(opened, b"first")
        shutil.copy(opened.path, tmp_path / "backup")
        yield opened


def test_a_restored_backup_is_used_and_gets_the_running_devices_under_their_names(profile, tmp_path):
    for name in ("fan", "bed"):
        profile.add_device(device(name))
    lost, devices, revision = teach(profile, b"second"), profile.devices(), profile.revision("demonstrations")
    shutil.move(tmp_path / "backup", profile.path)
    assert profile.save() is None
    assert profile.revision("demonstrations") > revision
    assert (new := teach(profile, b"third")) > lost
    with Profile(profile.path) as stored:
        assert ([d.id for d in stored.demonstrations()], stored.devices()) == ([1, new], devices)


@pytest.mark.parametrize(
    "change",
    [
        lambda p, name: teach(p, name.encode()),
        lambda p, name: p.add_device(device(name)),
        lambda p, name: p.add_word(name, {}),
    ],
    ids=["recording", "frame", "word"],
)
def test_a_copy_in_which_an_id_or_a_name_means_something_else_is_left_alone(profile, tmp_path, change):
    with Profile(tmp_path / "backup") as other:
        change(other, "fan")
    change(profile, "bed")
    before = (tmp_path / "backup").read_bytes()
    shutil.move(tmp_path / "backup", profile.path)
    assert "restart ownwords" in profile.save()
    with pytest.raises(OwnwordsError, match="restart ownwords"):
        teach(profile, b"third")
    assert profile.path.read_bytes() == before


def test_a_file_that_is_still_being_copied_is_left_alone_until_it_is_whole(profile, tmp_path):
    whole = (tmp_path / "backup").read_bytes()
    profile.path.unlink()
    for size in (0, 100, 4096, len(whole) // 2, len(whole) - 4096):
        profile.path.write_bytes(whole[:size])
        assert profile.save() is not None
        assert (profile.path.read_bytes(), len(profile.demonstrations())) == (whole[:size], 1)
    profile.path.write_bytes(whole)
    assert profile.save() is None
