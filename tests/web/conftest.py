import pytest
from support import browser
from support.web import PATIENCE_SECONDS, served

from ownwords.listening import listener


@pytest.fixture
def server(tmp_path, whisper, monkeypatch):
    """However busy the machine, it takes no audio for late or lost."""
    monkeypatch.setattr(listener, "STALE", PATIENCE_SECONDS)
    monkeypatch.setattr(listener, "STALL", PATIENCE_SECONDS)
    with served(tmp_path / "user.profile", whisper) as running:
        yield running


@pytest.fixture
def events(server):
    seen = []
    server.session.subscribe(seen.append)
    return seen


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    """Not kept for longer, because Playwright holds this thread's event loop and other tests need it."""
    if not browser.find_chromium():
        pytest.skip("there is no Chromium on PATH, and OWNWORDS_CHROMIUM names none")
    with browser.chromium(tmp_path_factory.mktemp("chromium")) as launched:
        yield launched


@pytest.fixture
def window(chromium, server):
    with chromium.window(server.url) as opened:
        yield opened
        assert opened.faults == []
