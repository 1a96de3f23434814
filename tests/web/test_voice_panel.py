"""What the voice panel says has happened, and is about to, in Chromium."""

import threading

import pytest
from playwright.sync_api import expect
from support.browser import starting
from support.live import Flat

from ownwords.frames import Frame
from ownwords.listening import AudioFormat, Trouble


@pytest.fixture
def panel(window):
    return window.enter(microphone=False).page.locator(".voice")


def test_the_answer_that_undoes_locking_says_that_it_unlocks(window, panel):
    for command, answer in (("unlock", "Yes: Unlock the front door"), ("lock", "Yes: Lock the front door")):
        window.type(f"{command} the front door")
        window.button(answer).click()
        window.says(f"is {command}ed")
    window.button(starting("Undo")).click()
    window.button("Yes: Unlock the front door").click()
    expect(window.device("hall/front door")).to_have_attribute("data-state", "unlocked")


def test_a_help_button_whose_webhook_failed_shows_no_tick_and_cannot_be_undone(server, window, panel):
    with server.session.device("my-buttons") as buttons:
        buttons.add("Help", phrase="Please come", url=f"{server.origin}/no-such-hook")
        buttons.add("Tea", phrase="Tea, please")
    window.type("turn on the kitchen light")
    window.type("help")
    expect(panel.locator(".reply.error")).to_contain_text("webhook for “Help” failed")
    expect(panel.locator(".reply.done")).to_have_count(0)
    window.type("tea")
    window.button("Undo (Tea cannot be taken back)").click()
    window.says("“Tea” cannot be taken back.")
    expect(window.device("kitchen/light")).to_have_attribute("data-state", "on")


def test_a_slow_action_is_shown_as_under_way_and_holds_up_no_other_press(server, window, panel):
    flat, released = Flat(), threading.Event()
    flat.grammar = lambda: None
    flat.perform = lambda frame, perform=flat.perform: released.wait(120) and perform(frame)
    server.session.add_device(flat)
    try:
        window.type("turn on the kitchen light")
        expect(panel.locator(".reply.done")).to_be_visible()
        window.visit("Flat")
        window.type("turn off the kitchen light")
        expect(panel.locator(".reply.done")).to_be_visible()
        window.button("Bell").click()
        expect(panel.locator(".acting")).to_have_text("Under way: bell")
        expect(panel.locator(".reply")).to_have_count(0)
        window.type("turn on the hall light")
        window.says("The hall light is on.")
        assert flat.done == []
    finally:
        released.set()
    expect(panel.locator(".reply.done")).to_have_text("Done: bell")
    expect(panel.locator(".acting")).to_have_count(0)
    assert flat.done == [Frame("bell")]


def test_what_cannot_be_done_now_is_explained(window, panel):
    window.type("finish the game")
    window.says("once every card in the columns is face up")


def test_a_no_is_acknowledged(window, panel):
    window.type("turn on the cooker")
    window.type("no")
    expect(panel.locator(".reply")).to_have_text("Nothing was done.")


def test_an_old_reply_gives_way_to_newer_trouble_but_not_to_other_talk(window, panel):
    overheard = {"type": "heard", "status": "rejected", "source": "voice"}
    window.type("turn on the hall light")
    window.receive(overheard | {"teachable": False})
    expect(panel.locator(".reply.done")).to_be_visible()
    for event in (
        overheard | {"teachable": True},
        {"type": "error", "text": "The broker is away."},
        {"type": "trouble", "kind": "loud", "text": "The room is too loud."},
    ):
        window.type("turn off the hall light")
        expect(panel.locator(".reply.done")).to_be_visible()
        window.receive(event)
        expect(panel.locator(".heard, .reply.done")).to_have_count(0)


def test_trouble_is_shown_until_it_is_over(server, panel):
    listener = server.session.listen(AudioFormat())
    listener._deliver(Trouble(0, "loud", "The room is too loud."))
    expect(panel.locator(".trouble")).to_have_text("The room is too loud.")
    listener._deliver(Trouble(1, "loud", None))
    expect(panel.locator(".trouble")).to_have_count(0)


def test_a_button_is_marked_urgent_and_only_my_voice_is_set_in_the_page(server, window, panel):
    window.visit("My own buttons")
    window.button("Add a button").click()
    window.page.get_by_label("Name").fill("Help")
    window.page.get_by_label("Phrase to speak").fill("Please come")
    window.page.get_by_role("group", name="Urgent").get_by_role("button", name="Yes").click()
    window.button("Save").click()
    expect(window.page.locator(".facts")).to_contain_text("Urgent")
    assert server.session.devices["my-buttons"].is_urgent(Frame("button_help"))
    window.visit("Settings")
    window.page.get_by_role("group", name="Only my voice").get_by_role("button", name="Yes").click()
    window.until(lambda: server.session.assistant.profile.get("live", {}).get("only_my_voice"))
