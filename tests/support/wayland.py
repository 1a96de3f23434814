"""A real Wayland desktop with no display: GNOME's compositor and portal, on a bus of our own."""

import re
import subprocess
import time
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice

import pytest
from jeepney import DBusAddress, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection

from support.home_assistant import eventually
from support.programs import running

BUS = """<busconfig><listen>unix:dir={folder}</listen><policy context="default">
<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"""
MUTTER = "org.gnome.Mutter.RemoteDesktop"
MOST_PRESSES = 30
SPACE, ESCAPE, SHIFT, ALT = 0x20, 0xFF1B, 0xFFE1, 0xFFE9


class Gnome:
    """One window, wev, which lists what it receives; and a helper's own keyboard and mouse."""

    def __init__(self, bus, listing):
        self._bus, self._listing, self._read = bus, listing, 0
        (path,) = self._call(DBusAddress(f"/{MUTTER.replace('.', '/')}", MUTTER, MUTTER), "CreateSession")
        self._hands = DBusAddress(path, MUTTER, f"{MUTTER}.Session")
        self._call(self._hands, "Start")
        self._press(SHIFT)
        self._call(self._hands, "NotifyPointerMotionRelative", "dd", (0, 0))

    def found(self, pattern):
        return re.findall(pattern, self._listing.read_text()[self._read :])

    def reset(self):
        self._read = len(self._listing.read_text())

    def answer(self, allow):
        """The desktop's question takes the keyboard from the window, and gives it back."""
        eventually(lambda: self.found(r"wl_keyboard\] leave"))
        self.reset()
        for chord in islice(cycle([[SPACE], [ALT, ord("s")]] if allow else [[ESCAPE]]), MOST_PRESSES):
            time.sleep(0.7)  # it heeds no key until it has been drawn, and nothing tells when that is
            if self.found(r"wl_keyboard\] enter"):
                break
            self._press(*chord)
        self.reset()

    def _press(self, *chord):
        for key, down in [*((key, True) for key in chord), *((key, False) for key in reversed(chord))]:
            self._call(self._hands, "NotifyKeyboardKeysym", "ub", (key, down))

    def _call(self, *call):
        return self._bus.send_and_get_reply(new_method_call(*call), timeout=60).body


@contextmanager
def wayland_bus(folder):
    """A Wayland session in which nothing runs yet."""
    (config := folder / "bus.conf").write_text(BUS.format(folder=folder))
    arguments = ("--config-file", config, "--print-address")
    with (
        running("dbus-daemon", *arguments, stdout=subprocess.PIPE) as daemon,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("DBUS_SESSION_BUS_ADDRESS", daemon.stdout.readline().decode().strip())
        for name in ("XDG_RUNTIME_DIR", "XDG_STATE_HOME"):
            patch.setenv(name, str(folder))
        patch.setenv("XDG_SESSION_TYPE", "wayland")
        patch.setenv("WAYLAND_DISPLAY", "wayland-test")
        patch.delenv("DISPLAY", raising=False)
        yield


@contextmanager
def gnome(folder):
    with wayland_bus(folder), open_dbus_connection() as bus, ExitStack() as stack:

        def start(name, *command):
            settings = ["XDG_CURRENT_DESKTOP=GNOME", "GSK_RENDERER=cairo", "GTK_A11Y=none", f"HOME={folder}"]
            program = stack.enter_context(running("env", *settings, "GSETTINGS_BACKEND=memory", *command))
            eventually(
                lambda: program.poll() or bus.send_and_get_reply(message_bus.NameHasOwner(name)).body[0]
            )
            if program.poll():
                pytest.skip(f"{command[0]} does not run")

        screen = ("--virtual-monitor", "800x600", "--wayland-display", "wayland-test")
        start(MUTTER, "mutter", "--headless", "--wayland", "--no-x11", *screen)
        eventually((folder / "wayland-test").exists)
        start("org.freedesktop.impl.portal.desktop.gnome", "/usr/libexec/xdg-desktop-portal-gnome")
        start("org.freedesktop.portal.Desktop", "/usr/libexec/xdg-desktop-portal")
        desktop = Gnome(bus, listing := folder / "events")
        stack.enter_context(running("stdbuf", "-oL", "wev", stdout=stack.enter_context(listing.open("w"))))
        eventually(lambda: desktop.found(r"wl_keyboard\] enter"))
        yield desktop
