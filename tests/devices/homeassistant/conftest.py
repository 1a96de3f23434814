import pytest
from support.home_assistant import real_home_assistant, small_home

from ownwords.assistant import Assistant
from ownwords.assistant.live import Session
from ownwords.devices import homeassistant
from ownwords.profile import Profile


@pytest.fixture
def profile(tmp_path):
    with Profile(tmp_path / "me.profile") as profile:
        yield profile


@pytest.fixture
def home(profile):
    return small_home(profile)


@pytest.fixture(scope="session")
def server():
    with real_home_assistant() as server:
        yield server


@pytest.fixture
def user():
    return "admin"


@pytest.fixture
def real(server, profile, user):
    """The device, connected to the real Home Assistant."""
    server.press("light.turn_off", "light.bed_light")
    home = homeassistant.set_up(profile, server.address, server.tokens[user])
    yield home
    home.close()


@pytest.fixture
def session(real, profile, whisper):
    with Assistant(profile, whisper=whisper) as assistant, Session(assistant, [real]) as session:
        session.events = []
        session.subscribe(session.events.append)
        yield session
