from threading import Event

from ownwords.audio import microphone


def test_a_missing_microphone_is_told_once_however_often_it_is_looked_for(monkeypatch):
    """Each telling halts whatever is moving, though a tablet may be listening for its stop."""
    told, waits, closing = [], [], Event()
    monkeypatch.setattr(closing, "wait", waits.append)
    monkeypatch.setattr(closing, "is_set", lambda: len(waits) == 3)
    microphone.keep_open("no such name", print, told.append, closing)
    assert len(told) == 1 and "microphone" in told[0]
