import signal
from threading import Event

import pytest
from support.programs import Sound

from ownwords.audio import microphone
from ownwords.frames import OwnwordsError


def test_a_missing_microphone_is_told_once_however_often_it_is_looked_for(monkeypatch):
    """Each telling halts whatever is moving, though a tablet may be listening for its stop."""
    told, waits, closing = [], [], Event()
    monkeypatch.setattr(closing, "wait", waits.append)
    monkeypatch.setattr(closing, "is_set", lambda: len(waits) == 3)
    microphone.keep_open("no such name", print, told.append, closing)
    assert len(told) == 1 and "microphone" in told[0]


def test_a_microphone_is_given_up_even_if_its_sound_server_never_answers_again(tmp_path_factory, monkeypatch):
    """Closing the stream would wait for that answer."""
    sound = Sound(tmp_path_factory.mktemp("s"))
    for name, value in sound.environment.items():
        monkeypatch.setenv(name, value)
    with sound.plugged_in():
        with pytest.raises(OwnwordsError, match="may be unplugged"), microphone.open_microphone() as opened:
            assert len(next(opened.blocks)) == 4 * (opened.rate // 25)
            sound.server.send_signal(signal.SIGSTOP)
            list(opened.blocks)
        sound.server.send_signal(signal.SIGCONT)
