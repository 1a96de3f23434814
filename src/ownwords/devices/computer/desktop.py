"""Sending keys and pointer movements. Nothing is connected until it is first needed."""

import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import Protocol

from platformdirs import user_state_path

from ownwords.devices.computer.keys import parse_chords
from ownwords.frames import OwnwordsError, Seconds
from ownwords.locale import msg

CLICKS = {"left": ("left", 1), "double": ("left", 2), "right": ("right", 1), "middle": ("middle", 1)}
ECHO: Seconds = 0.5
"""How long a key that we sent may take to come back to us as a press on our own page."""

_LAST_KEY = "last-key"
"""An empty file, whose time of change tells the user's other ownwords processes when a key was sent."""
_TYPED_KEYS = {"\n": "enter", "\r": "enter", "\t": "tab"}
_NO_SCREEN = msg(
    "There is no screen to send keys and clicks to. Start ownwords in the desktop, or set DISPLAY."
)


class Inputs(Protocol):
    """One system's keyboard and pointer. A key is a character or one of the names in `keys.NAMED`.

    A character that is sent `as_text` should come out the same whatever Caps Lock or the layout.
    """

    def key(self, name: str, down: bool, as_text: bool) -> None: ...
    def click(self, button: str, times: int) -> None: ...
    def hold(self, down: bool) -> None: ...
    def move(self, right: int, down: int) -> None: ...
    def scroll(self, right: int, down: int) -> None: ...
    def close(self) -> None: ...


class Desktop:
    """Threads may share it."""

    def __init__(self) -> None:
        self._lock = RLock()
        self._inputs: Inputs | None = None
        self._last_key = 0.0  # for when that file cannot be written

    @property
    def may_have_pressed(self) -> bool:
        """Whether a key that arrives somewhere now may be ours, or that of an `ownwords do` beside us."""
        sent = [self._last_key]
        with suppress(OSError):
            sent.append(_state_file(_LAST_KEY).stat().st_mtime)
        return any(abs(time.time() - each) < ECHO for each in sent)

    def connect(self) -> None:
        """Raise OwnwordsError, saying what to do, if the computer cannot be controlled."""
        with self._connected():
            pass

    def disconnect(self) -> None:
        with self._lock:
            if (inputs := self._inputs) is not None:
                self._inputs = None
                inputs.close()

    def press(self, keys: str) -> None:
        self._press(parse_chords(keys), as_text=False)

    def type(self, text: str) -> None:
        characters = text.replace("\r\n", "\n")
        self._press([[_TYPED_KEYS.get(each, each)] for each in characters], as_text=True)

    def click(self, kind: str) -> None:
        with self._connected() as inputs:
            inputs.click(*CLICKS[kind])

    def hold(self, down: bool) -> None:
        """The left button."""
        with self._connected() as inputs:
            inputs.hold(down)

    def move(self, right: int, down: int) -> None:
        with self._connected() as inputs:
            inputs.move(right, down)

    def scroll(self, right: int, down: int) -> None:
        with self._connected() as inputs:
            inputs.scroll(right, down)

    def _press(self, chords: Sequence[Sequence[str]], as_text: bool) -> None:
        with self._connected() as inputs:
            for chord in chords:
                self._last_key = time.time()
                with suppress(OSError):
                    _state_file(_LAST_KEY).touch()
                with ExitStack() as held:
                    for key in chord:
                        inputs.key(key, True, as_text)
                        held.callback(inputs.key, key, False, as_text)

    @contextmanager
    def _connected(self) -> Iterator[Inputs]:
        """After a failure it connects afresh, since the user may have logged out and in."""
        with self._lock:
            try:
                self._inputs = self._inputs or _connect()
                yield self._inputs
            except Exception as error:  # each of pynput's back ends has errors of its own
                self.disconnect()
                if isinstance(error, OwnwordsError):
                    raise
                raise OwnwordsError(_NO_SCREEN) from error


DESKTOP = Desktop()
"""A program has one."""


def _state_file(name: str) -> Path:
    folder = user_state_path("ownwords", appauthor=False)
    with suppress(OSError):  # a full disk must not stop the keys
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder / name


def _connect() -> Inputs:
    """Under Wayland pynput would report success, and most windows would get nothing."""
    session = os.environ.get("XDG_SESSION_TYPE")
    if session == "wayland" or (session != "x11" and os.environ.get("WAYLAND_DISPLAY")):
        from ownwords.devices.computer.portal import PortalInputs

        return PortalInputs(_state_file("desktop-permission"))
    from ownwords.devices.computer.native import NativeInputs, X11Inputs

    return X11Inputs() if sys.platform == "linux" else NativeInputs()
