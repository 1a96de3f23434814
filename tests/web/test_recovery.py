"""Trouble gets a plain message, and the page recovers by itself."""

import threading
from contextlib import ExitStack

from playwright.sync_api import expect
from support.browser import Window
from support.web import PATIENCE_SECONDS, served

from ownwords.assistant.live import Session
from ownwords.whisper import store


def test_a_blocked_microphone_is_explained_and_starts_once_allowed(chromium, server):
    with chromium.window(server.url, microphone=False) as window:
        window.button("Start listening").click()
        window.shows("No microphone")
        expect(window.page.locator(".status")).to_contain_text("blocked")
        window.context.grant_permissions(["microphone"])
        window.shows("Listening")


def test_the_models_download_is_shown(chromium, tmp_path, whisper, monkeypatch):
    downloaded = threading.Event()
    monkeypatch.setattr(Session, "warm", lambda _: downloaded.wait(PATIENCE_SECONDS))
    monkeypatch.setattr(store, "models_folder", lambda: tmp_path)
    (folder := store.download_folder("base")).mkdir()
    (folder / "weights.incomplete").write_bytes(bytes(3_000_000))
    with served(tmp_path / "user.profile", whisper) as server, chromium.window(server.url) as window:
        window.button("Look around first").click()
        expect(window.page.get_by_role("progressbar", name="Download")).to_have_attribute("value", "3")
        downloaded.set()
        window.shows("Microphone off")


def test_a_second_tab_says_so_and_takes_over(chromium, server, window):
    window.enter()
    second = Window(chromium, window.context, server.url)
    second.shows("Listening in another window")
    second.button("Listen here").click()
    second.shows("Listening")
    window.shows("Listening in another window")
    second.page.close()
    window.shows("Listening")


def test_a_restart_is_survived_with_the_game_kept_and_nothing_replayed(chromium, tmp_path, whisper):
    profile = tmp_path / "user.profile"
    with ExitStack() as browser:
        with served(profile, whisper) as server:
            window = browser.enter_context(chromium.window(server.url))
            window.enter().visit("Patience")
            window.pile("stock").click()
            expect(window.pile("stock")).to_contain_text("23 left")
        window.shows("Not connected")
        window.pile("stock").click()
        window.says("was not done")
        with served(profile, whisper, port=server.port) as server:
            window.shows("Listening")
            window.settle()
            server.session.wait()
            assert server.view("patience")["stock"] == 23
