import pytest

from ownwords.assistant.live import loop


@pytest.fixture(autouse=True)
def _wait_for_every_device(monkeypatch):
    """On a busy machine any device can be slow. A test that has one on purpose says so."""
    monkeypatch.setattr(loop, "QUICK_DEVICE", 120)
