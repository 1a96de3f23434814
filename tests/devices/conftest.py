import pytest

from ownwords.assistant.live import loop


@pytest.fixture(autouse=True)
def _every_device_is_waited_for(monkeypatch):
    """A session's calls return once a quick device has acted, and on a busy machine none is quick."""
    monkeypatch.setattr(loop, "QUICK_DEVICE", 120)
