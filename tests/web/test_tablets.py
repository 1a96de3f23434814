"""A tablet beside the computer's own page, in Chromium."""

import socket
from contextlib import ExitStack, suppress
from functools import partial

import pytest
from playwright.sync_api import expect
from support.home_assistant import eventually
from support.web import served

SOCKETS = """{
  const Real = WebSocket;
  window.WebSocket = class extends Real {
    constructor(address) {
      super(window.away ? address.replace("socket", "nowhere") : address);
      window.socket = this;
    }
  };
}"""
# Safari's rule: no wake lock until the page has been pressed.
WAKE_LOCK = """{
  let pressed = false;
  window.locks = 0;
  addEventListener("click", () => { pressed = true; }, true);
  navigator.wakeLock.request = async () => {
    if (!pressed) throw new DOMException("", "NotAllowedError");
    locks++;
    return { release() {} };
  };
}"""


def free_ports():
    """A port that is free, as is the next one up."""
    with suppress(OSError, OverflowError), socket.create_server(("127.0.0.1", 0)) as first:
        socket.create_server(("127.0.0.1", (port := first.getsockname()[1]) + 1)).close()
        return port


@pytest.fixture
def serve(tmp_path, whisper):
    """Each time on the same two ports."""
    return partial(
        served, tmp_path / "user.profile", whisper, port=eventually(free_ports), tablet="127.0.0.1"
    )


def test_a_tablet_pairs_by_link_listens_over_https_and_is_told_when_unpaired(chromium, serve):
    with (
        serve() as server,
        chromium.window(server.tablet, ignore_https_errors=True) as tablet,
        chromium.window(server.url) as computer,
    ):
        tablet.enter().visit("Settings")
        assert "key" not in tablet.page.url
        expect(tablet.page.locator("main")).to_contain_text("This device is paired")
        computer.enter(microphone=False).visit("Settings")
        expect(computer.page.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)
        computer.button("Unpair every tablet").click()
        computer.button("Unpair them").click()
        for part in (".status", "main"):
            expect(tablet.page.locator(part)).to_contain_text("This device is not paired")
        assert tablet.faults + computer.faults == []


def test_a_listening_tablet_gets_the_microphone_back_until_it_is_taken_on_purpose(chromium, serve):
    def comes_back_last(status):
        computer.shows("Listening")
        tablet.page.evaluate("away = false")
        tablet.shows(status)

    with ExitStack() as browser:
        with serve() as server:
            opening = chromium.window(server.tablet, ignore_https_errors=True, script=SOCKETS)
            tablet = browser.enter_context(opening).enter()
            computer = browser.enter_context(chromium.window(server.url))
            computer.button("Start listening").click()
            computer.shows("Listening in another window")
            tablet.page.evaluate("away = true; socket.close()")
            comes_back_last("Listening")
            computer.shows("Listening in another window")
            tablet.page.evaluate("away = true")
        tablet.shows("Not connected")
        with serve():
            comes_back_last("Listening")
            computer.button("Listen here").click()
            tablet.shows("Listening in another window")
            tablet.page.evaluate("away = true; socket.close()")
            tablet.shows("Not connected")
            comes_back_last("Listening in another window")
            tablet.settle()
            computer.shows("Listening")


def test_a_wake_lock_that_is_refused_after_a_reload_is_asked_for_again_at_a_tap(chromium, serve):
    with (
        serve() as server,
        chromium.window(server.tablet, ignore_https_errors=True, script=WAKE_LOCK) as tablet,
    ):
        tablet.enter().page.reload()
        tablet.says("Tap the screen once")
        tablet.page.locator("h1").click()
        expect(tablet.page.locator(".trouble")).to_have_count(0)
        assert tablet.page.evaluate("locks") == 1
