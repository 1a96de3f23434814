"""The keyboard and pointer of X11, macOS and Windows, through pynput."""

import sys
from importlib import import_module
from importlib.util import find_spec

from ownwords.frames import OwnwordsError
from ownwords.locale import msg

_NOT_INSTALLED = msg("Keys and clicks need pynput. Install it with: pip install 'ownwords[computer]'")
_NOT_TRUSTED = msg(
    "macOS has not allowed ownwords to control the computer. Add the program that runs it, such as Terminal, "
    "in System Settings, Privacy & Security, Accessibility."
)


class NativeInputs:
    def __init__(self) -> None:
        if find_spec("pynput") is None:
            raise OwnwordsError(_NOT_INSTALLED)
        if sys.platform == "darwin" and not import_module("HIServices").AXIsProcessTrusted():
            raise OwnwordsError(_NOT_TRUSTED)  # pynput would report success
        self._keys, mouse = import_module("pynput.keyboard"), import_module("pynput.mouse")
        self._keyboard, self._mouse, self._buttons = self._keys.Controller(), mouse.Controller(), mouse.Button

    def key(self, name: str, down: bool) -> None:
        missing = OwnwordsError(msg("This computer has no key “{name}”.", name=name))
        if len(name) > 1 and name not in self._keys.Key.__members__:
            raise missing
        key = self._keys.Key[name] if len(name) > 1 else name
        if sys.platform == "linux" and len(name) == 1 and "a" <= name <= "z":
            # Under X, only a key given by its code reaches the desktop's own shortcuts as well as the window.
            key = self._keys.KeyCode.from_vk(ord(name))
        try:
            self._keyboard.touch(key, down)
        except self._keyboard.InvalidKeyException:
            raise missing from None

    def click(self, button: str, times: int) -> None:
        self._mouse.click(self._buttons[button], times)

    def hold(self, down: bool) -> None:
        (self._mouse.press if down else self._mouse.release)(self._buttons.left)

    def move(self, right: int, down: int) -> None:
        self._mouse.move(right, down)

    def scroll(self, right: int, down: int) -> None:
        self._mouse.scroll(right, -down)

    def close(self) -> None:
        """pynput disconnects when its controllers are let go."""
