"""Wayland, with GNOME's real compositor, portal and permission dialog."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.home_assistant import eventually

if sys.platform != "linux":
    pytest.skip("Wayland is Linux's", allow_module_level=True)

from support.wayland import gnome, wayland_bus

from ownwords.devices.computer.desktop import Desktop
from ownwords.devices.computer.keys import NAMED, keysym
from ownwords.frames import OwnwordsError

KEYS = r"state: {} .*\n +sym: (\S+)"
BUTTONS = r"button: \d+ \((\w+)\), state: {}"


def test_a_desktop_with_no_portal_is_explained(tmp_path_factory):
    with wayland_bus(tmp_path_factory.mktemp("w")), pytest.raises(OwnwordsError, match="xdg-desktop-portal"):
        Desktop().press("enter")


def test_every_named_key_has_a_keysym_of_its_own():
    assert len(set(map(keysym, NAMED.values()))) == len(set(NAMED.values()))


def test_a_refusal_is_explained_and_once_allowed_keys_and_the_pointer_reach_the_window(tmp_path_factory):
    desktop = Desktop()
    with gnome(tmp_path_factory.mktemp("w")) as screen, ThreadPoolExecutor(1) as pool:
        refused = pool.submit(desktop.press, "enter")
        screen.answer(allow=False)
        assert "has not allowed ownwords" in str(refused.exception())

        allowed = pool.submit(desktop.connect)
        screen.answer(allow=True)
        allowed.result()
        desktop.press("right ctrl+s page_down f5")
        desktop.type("Hi;\n")
        pressed = ["Right", "Control_L", "s", "Next", "F5", "Shift_L", "H", "i", "semicolon", "Return"]
        eventually(lambda: len(screen.found(KEYS.format(0))) >= len(pressed))
        assert screen.found(KEYS.format(1)) == pressed

        for right, down in ((-2000, -2000), (400, 300)):
            desktop.move(right, down)
        desktop.click("double")
        desktop.click("right")
        desktop.scroll(0, 2)
        desktop.hold(True)
        desktop.move(15, -10)
        desktop.hold(False)
        eventually(lambda: len(screen.found(BUTTONS.format(0))) == 4)
        assert screen.found(BUTTONS.format(1)) == ["left", "left", "right", "left"]
        assert screen.found(r"axis: 0 \(vertical\), discrete: (-?\d+)") == ["1", "1"]
        *_, (x, y), (then_x, then_y) = screen.found(r"motion: .* x, y: (\d+)\.\d+, (\d+)")
        assert (int(then_x) - int(x), int(then_y) - int(y)) == (15, -10)
        desktop.disconnect()
