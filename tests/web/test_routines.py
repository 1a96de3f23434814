import sys

from playwright.sync_api import expect
from support.live import house
from support.web import client

from ownwords.devices.buttons.store import definition_from
from ownwords.devices.computer import desktop


def test_a_routine_is_recorded_by_pressing_and_then_changed(server, window):
    window.enter(microphone=False).visit("My own buttons")
    window.button("Add a button").click()
    window.page.get_by_label("Name").fill("Morning")
    window.button("Record presses").click()
    window.visit("House")
    for count, place in enumerate(("hall", "kitchen"), 1):
        window.device(f"{place}/light").click()
        window.says(f"{count} step")
    window.button("Stop recording").click()
    window.page.get_by_role("button", name="Toggle").first.click()
    window.button("Save").click()
    expect(window.page.locator(".facts")).to_contain_text("hall light, or the opposite")
    window.button("Change Morning").click()
    window.button("Earlier step 2").click()
    window.button("Speak").click()
    window.page.get_by_label("Phrase to speak").fill("Good morning")
    window.button("Save").click()
    expect(window.page.locator(".facts")).to_contain_text("the opposite. Says “Good morning”")
    window.button("Morning").click()
    window.until(lambda: not server.session.devices["house"].is_in_effect(house("on", "hall", "light")))


def test_the_page_can_keep_a_program_but_not_add_or_see_one(server):
    with server.session.device("my-buttons") as buttons:
        own = buttons.save(definition_from({"name": "Run", "steps": [{"run": [sys.executable, "s3cret"]}]}))
    with client(server.url) as page:
        assert "only with" in page.ask("save_button", name="New", steps=[{"run": [sys.executable]}])
        assert page.ask("save_button", id=own.id, name="Start", steps=[{"keep": ["steps", 0]}]) is None
        assert "s3cret" not in str(page.events)
    assert [(button.name, button.steps) for button in buttons] == [("Start", own.steps)]


def test_a_key_that_we_sent_is_no_press_on_our_page(server, screen, monkeypatch):
    monkeypatch.setattr(desktop, "ECHO", 3600)
    with client(server.url) as page:
        assert page.ask("save_button", name="Choose", steps=[{"keys": "enter"}]) is None
        assert page.ask("act", frame="button_choose") is None
        server.session.wait()
        try:
            assert "a key that ownwords sent" in page.ask("act", frame="button_choose")
        finally:
            monkeypatch.setattr(desktop, "ECHO", 0)
            desktop.DESKTOP.press("shift")
        assert page.ask("act", frame="dealcard") is None
    assert screen.of("key").count(0xFF0D) == 1
