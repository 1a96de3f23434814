"""The keyboard and pointer of a Wayland desktop, through its RemoteDesktop portal on D-Bus."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, MatchRule, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from ownwords.devices.computer.keys import keysym
from ownwords.frames import OwnwordsError, Seconds
from ownwords.locale import msg

type _Options = dict[str, tuple[str, object]]
"""Each value with its D-Bus type."""

TIME_LIMIT: Seconds = 5
TIME_TO_ALLOW: Seconds = 30

_PORTAL = DBusAddress(
    "/org/freedesktop/portal/desktop",
    "org.freedesktop.portal.Desktop",
    "org.freedesktop.portal.RemoteDesktop",
)
_RESPONSES = MatchRule(type="signal", interface="org.freedesktop.portal.Request", member="Response")
_KEYBOARD_AND_POINTER, _UNTIL_REVOKED = 3, 2
_BUTTONS = {"left": 0x110, "right": 0x111, "middle": 0x112}
"""Linux's input event codes."""

_NO_PORTAL = msg(
    "This Wayland desktop offers no way to send keys and clicks. It needs xdg-desktop-portal, and a back end "
    "with remote control, as GNOME and KDE have. Or choose an X11 session on the login screen."
)
_NOT_ALLOWED = msg(
    "The desktop has not allowed ownwords to send keys and clicks. Try again, and when it asks about remote "
    "control, allow the keyboard and the pointer."
)
_ENDED = msg("The desktop has ended remote control. Try again to start it afresh.")


class PortalInputs:
    """The desktop asks its user first. If it can remember the answer, its token is kept in `permission`."""

    def __init__(self, permission: Path) -> None:
        with _failing_as(_NO_PORTAL):
            self._bus = open_dbus_connection()
        try:
            self._session = self._start(permission)
        except BaseException:
            self.close()
            raise

    def key(self, name: str, down: bool, as_text: bool) -> None:
        self._notify("KeyboardKeysym", "iu", keysym(name), down)

    def click(self, button: str, times: int) -> None:
        for down in (True, False) * times:
            self._notify("PointerButton", "iu", _BUTTONS[button], down)

    def hold(self, down: bool) -> None:
        self._notify("PointerButton", "iu", _BUTTONS["left"], down)

    def move(self, right: int, down: int) -> None:
        self._notify("PointerMotion", "dd", right, down)

    def scroll(self, right: int, down: int) -> None:
        for axis, steps in enumerate((down, right)):
            if steps:
                self._notify("PointerAxisDiscrete", "ui", axis, steps)

    def close(self) -> None:
        """The desktop then takes down its question, and lets go of whatever is held."""
        self._bus.close()

    def _start(self, permission: Path) -> str:
        devices: _Options = {"types": ("u", _KEYBOARD_AND_POINTER), "persist_mode": ("u", _UNTIL_REVOKED)}
        with suppress(OSError, ValueError):
            devices["restore_token"] = ("s", permission.read_text())
        with _failing_as(_NO_PORTAL):
            created = self._request("CreateSession", "", (), {"session_handle_token": ("s", "ownwords")})
            self._request("SelectDevices", "o", (session := str(created["session_handle"]),), devices)
        with _failing_as(_NOT_ALLOWED):
            granted = self._request("Start", "os", (session, ""), {}, TIME_TO_ALLOW)
        if granted.get("devices", 0) & _KEYBOARD_AND_POINTER != _KEYBOARD_AND_POINTER:
            raise OwnwordsError(_NOT_ALLOWED)
        with suppress(OSError, KeyError):  # the desktop will ask again next time
            permission.write_text(granted["restore_token"])
        return session

    def _request(
        self,
        method: str,
        signature: str,
        body: tuple[str, ...],
        options: _Options,
        wait: Seconds = TIME_LIMIT,
    ) -> dict[str, Any]:
        """Its results come later, as a signal. There are none if it is refused."""
        with self._bus.filter(_RESPONSES) as responses:
            self._call(method, f"{signature}a{{sv}}", *body, options | {"handle_token": ("s", method)})
            refused, results = self._bus.recv_until_filtered(responses, timeout=wait).body
        return {} if refused else {name: value for name, (_, value) in results.items()}

    def _notify(self, event: str, signature: str, *values: object) -> None:
        with _failing_as(_ENDED):
            self._call(f"Notify{event}", f"oa{{sv}}{signature}", self._session, {}, *values)

    def _call(self, method: str, signature: str, *body: object) -> None:
        call = new_method_call(_PORTAL, method, signature, body)
        unwrap_msg(self._bus.send_and_get_reply(call, timeout=TIME_LIMIT))


@contextmanager
def _failing_as(cause: str) -> Iterator[None]:
    try:
        yield
    except (OSError, KeyError, DBusErrorResponse) as error:
        raise OwnwordsError(cause) from error
