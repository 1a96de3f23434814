"""The keyboard and pointer of X11, macOS and Windows, through pynput."""

import sys
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from ownwords.devices.computer.keys import keysym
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

    def key(self, name: str, down: bool, as_text: bool) -> None:
        try:
            self._keyboard.touch(self._key(name, as_text), down)
        except KeyError, self._keyboard.InvalidKeyException:
            raise OwnwordsError(msg("This computer has no key “{name}”.", name=name)) from None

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

    def _key(self, name: str, as_text: bool) -> Any:
        """Raises KeyError if there is none."""
        return self._keys.Key[name] if len(name) > 1 else name


class X11Inputs(NativeInputs):
    """pynput reads the layout once, and hands a character to one window, past the desktop's shortcuts."""

    def __init__(self) -> None:
        super().__init__()
        self._display = import_module("Xlib.display").Display()
        self._layout = self._unshifted()

    def key(self, name: str, down: bool, as_text: bool) -> None:
        if down and (layout := self._unshifted()) != self._layout:
            self._layout, self._keyboard = layout, self._keys.Controller()
        super().key(name, down, as_text)

    def close(self) -> None:
        with suppress(import_module("Xlib.error").ConnectionClosedError):
            self._display.close()

    def _key(self, name: str, as_text: bool) -> Any:
        if len(name) == 1:
            by_code = not as_text and keysym(name) in self._layout
            return self._keys.KeyCode.from_vk(keysym(name)) if by_code else name
        if not self._display.keysym_to_keycode((key := super()._key(name, as_text)).value.vk):
            raise KeyError(name)
        return key

    def _unshifted(self) -> list[int]:
        """The keysym of each key from 1 to the space bar."""
        return [keysyms[0] for keysyms in self._display.get_keyboard_mapping(10, 56)]
