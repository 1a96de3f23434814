import os
from dataclasses import dataclass

import pytest
from hypothesis import settings

from ownwords.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Some machines ask for a timeout of years, which overflows in the hub's HTTP client.
os.environ["HF_HUB_ETAG_TIMEOUT"] = "300"


@pytest.fixture(scope="session")
def whisper():
    from ownwords.whisper import Whisper

    return Whisper()


@pytest.fixture
def rooms(whisper):
    from support.live import Room

    made = []

    def make(*arguments, **options):
        made.append(Room(whisper, *arguments, **options))
        return made[-1]

    yield make
    for room in made:
        room.close()
        assert not [error for error in room.of("error") if "a fault" in error["text"]]


@pytest.fixture
def room(rooms):
    return rooms()


@pytest.fixture(scope="session")
def _x_screen():
    from support.programs import x_screen

    with x_screen() as started:
        yield started


@pytest.fixture
def screen(_x_screen, monkeypatch, tmp_path_factory):
    """The keys that are sent to it make no page ignore a press, in this test or the next."""
    from ownwords.devices.computer import desktop

    monkeypatch.setattr(desktop, "ECHO", 0)
    monkeypatch.setattr(desktop.DESKTOP, "_last_key", 0.0)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    _x_screen.reset()
    return _x_screen


@pytest.fixture
def broker():
    from support.programs import mosquitto

    with mosquitto() as started:
        yield started


@pytest.fixture(autouse=True)
def _spare_the_users_profile(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("OWNWORDS_PROFILE", str(tmp_path_factory.mktemp("home") / "default.profile"))


@dataclass
class Ran:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the `ownwords` command in this process."""
    monkeypatch.setenv("COLUMNS", "160")

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return Ran(stopped.value.code or 0, *capsys.readouterr())

    return run


def pytest_sessionfinish(session):
    """CI has every optional part installed, so there a skipped test is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("OWNWORDS_NO_SKIPS") and reporter.stats.get("skipped"):
        reporter.write_line("\nOWNWORDS_NO_SKIPS is set, and tests were skipped", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
