import pytest

from ownwords.devices.loading import load_device
from ownwords.frames import OwnwordsError
from ownwords.profile import Profile


def test_a_device_that_asks_for_the_profile_is_given_it():
    profile = Profile.in_memory()
    first, second = (load_device("ownwords.devices.patience:Patience", profile) for _ in range(2))
    assert first.game == second.game


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        ("", "{}", "write module:Class"),
        ("", "{}:Lamp", "has no class 'Lamp'"),
        ("", "{}.missing.py:Lamp", "No such file"),
        ("", "no_such_module:Lamp", "No module named 'no_such_module'"),
        ("class Lamp(", "{}:Lamp", r"SyntaxError.*line 2"),
        ("class Lamp: pass", "{}:Lamp", "not a subclass"),
        ("class Lamp(Device): pass", "{}:Lamp", "perform"),
        ("class Lamp(Device): perform = print", "{}:Lamp", "needs a `schema`"),
    ],
)
def test_a_device_that_cannot_be_loaded_is_explained(tmp_path, source, name, message):
    (path := tmp_path / "lamp.py").write_text(f"from ownwords.devices import Device\n{source}\n")
    with pytest.raises(OwnwordsError, match=message):
        load_device(name.format(path), Profile.in_memory())
