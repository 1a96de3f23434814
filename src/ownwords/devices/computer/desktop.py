"""Sending keys and pointer movements, through pynput. Nothing is connected until it is first needed."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from importlib.util import find_spec
from threading import RLock
from typing import Any

from ownwords.devices.computer.keys import parse_chords
from ownwords.frames import OwnwordsError, Seconds

CLICKS = {"left": ("left", 1), "double": ("left", 2), "right": ("right", 1), "middle": ("middle", 1)}
ECHO: Seconds = 0.5
"""How long a key that we sent may take to come back to us as a press on our own page."""

_NOT_INSTALLED = "Keys and clicks need pynput. Install it with: pip install 'ownwords[computer]'"
_WAYLAND = (
    "Wayland does not let ownwords send keys and clicks. Log out, and choose an X11 or Xorg session on the "
    "login screen."
)
_NO_SCREEN = "There is no screen to send keys and clicks to. Start ownwords in the desktop, or set DISPLAY."
_NOT_TRUSTED = (
    "macOS has not allowed ownwords to control the computer. Add the program that runs it, such as Terminal, "
    "in System Settings, Privacy & Security, Accessibility."
)


class Desktop:
    """Threads may share it."""

    def __init__(self) -> None:
        self._lock = RLock()
        self._controllers: tuple[Any, Any] | None = None
        self._keys_until = -float("inf")

    @property
    def may_have_pressed(self) -> bool:
        """Whether a key that arrives somewhere now may be one of ours."""
        return time.monotonic() < self._keys_until

    def connect(self) -> None:
        """Raise OwnwordsError, saying what to do, if the computer cannot be controlled."""
        with self._connected():
            pass

    def disconnect(self) -> None:
        with self._lock:
            self._controllers = None

    def press(self, keys: str) -> None:
        chords = parse_chords(keys)
        with self._keyboard() as keyboard:
            for chord in [[_key(name) for name in chord] for chord in chords]:
                with ExitStack() as held:
                    for key in chord:
                        keyboard.press(key)
                        held.callback(keyboard.release, key)

    def type(self, text: str) -> None:
        with self._keyboard() as keyboard:
            try:
                keyboard.type(text)
            except keyboard.InvalidCharacterException:
                raise OwnwordsError("The keyboard cannot type all of that text.") from None

    def click(self, kind: str) -> None:
        button, times = CLICKS[kind]
        with self._connected() as (_, mouse):
            mouse.click(import_module("pynput.mouse").Button[button], times)

    def hold(self, down: bool) -> None:
        """The left button."""
        with self._connected() as (_, mouse):
            (mouse.press if down else mouse.release)(import_module("pynput.mouse").Button.left)

    def move(self, right: int, down: int) -> None:
        with self._connected() as (_, mouse):
            mouse.move(right, down)

    def scroll(self, right: int, down: int) -> None:
        with self._connected() as (_, mouse):
            mouse.scroll(right, -down)

    @contextmanager
    def _keyboard(self) -> Iterator[Any]:
        with self._connected() as (keyboard, _):
            self._keys_until = float("inf")
            try:
                yield keyboard
            finally:
                self._keys_until = time.monotonic() + ECHO

    @contextmanager
    def _connected(self) -> Iterator[tuple[Any, Any]]:
        """After a failure it connects afresh, since the user may have logged out and in."""
        with self._lock:
            try:
                self._controllers = self._controllers or _connect()
                yield self._controllers
            except OwnwordsError:
                raise
            except Exception as error:  # each of pynput's back ends has errors of its own
                self._controllers = None
                raise OwnwordsError(_NO_SCREEN) from error


DESKTOP = Desktop()
"""A program has one."""


def _connect() -> tuple[Any, Any]:
    if find_spec("pynput") is None:
        raise OwnwordsError(_NOT_INSTALLED)
    # In both of these cases pynput would report success, and most windows would get nothing.
    if os.environ.get("XDG_SESSION_TYPE") == "wayland":
        raise OwnwordsError(_WAYLAND)
    if sys.platform == "darwin" and not import_module("HIServices").AXIsProcessTrusted():
        raise OwnwordsError(_NOT_TRUSTED)
    return import_module("pynput.keyboard").Controller(), import_module("pynput.mouse").Controller()


def _key(name: str) -> Any:
    keyboard = import_module("pynput.keyboard")
    if len(name) > 1:
        if name not in keyboard.Key.__members__:
            raise OwnwordsError(f"This computer has no key “{name}”.")
        return keyboard.Key[name]
    # Under X, only a key given by its code reaches the desktop's own shortcuts as well as the window.
    by_code = sys.platform == "linux" and name.isascii() and name.isalpha()
    return keyboard.KeyCode.from_vk(ord(name)) if by_code else name
