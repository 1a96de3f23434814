import pytest
from support.home_assistant import action, small_home
from support.speech import takes
from support.wyoming import running

from ownwords.assistant import Assistant
from ownwords.assistant.live import Session
from ownwords.frames import Frame
from ownwords.listening import listener
from ownwords.profile import Profile

TAUGHT = {
    "zibble wock": action("turn_on", "light.lamp"),
    "moo fanta": action("turn_off", "area:bedroom:light"),
    "crash ticky": action("turn_on", "switch.kettle"),
    "hola sesamo": action("unlock", "lock.front"),
    "yabba dee": Frame("control_yes"),
}


@pytest.fixture(autouse=True)
def _no_audio_is_late(monkeypatch):
    """Or a busy machine would have it dropped."""
    monkeypatch.setattr(listener, "STALE", 3600)
    monkeypatch.setattr(listener, "STALL", 3600)


@pytest.fixture(scope="session")
def session(whisper, tmp_path_factory):
    """The small home, with a few made-up words taught in a synthetic voice."""
    with Profile(tmp_path_factory.mktemp("wyoming") / "me.profile") as profile:
        home = small_home(profile)
        with Assistant(profile, whisper=whisper) as assistant, Session(assistant, [home]) as session:
            for words, frame in TAUGHT.items():
                for take in takes(words, 3):
                    assistant.demonstrate(take, frame)
            assistant.learn()
            yield session


@pytest.fixture(scope="session")
def service(session):
    with running(session) as service:
        yield service
