"""The keyboard, a trembling hand, and switches from the first screen on, in Chromium."""

from playwright.sync_api import expect
from support.browser import starting
from support.hands import Switch
from support.speaker import Speaker


def test_the_keyboard_plays_and_results_are_announced(server, window):
    page, move = window.page, server.view("patience")["moves"][0]
    window.prefer(repeatSeconds=0)

    def tab_to(control, key="Enter"):
        for _ in range(60):
            page.keyboard.press("Tab")
            if control.evaluate("(it) => it === document.activeElement"):
                return page.keyboard.press(key)
        raise AssertionError(f"Tab does not reach {control}")

    tab_to(window.button("Look around first"))
    tab_to(window.link("Patience"))
    expect(page.locator("h1")).to_be_focused()
    tab_to(window.pile(move["from"]), "Space")
    expect(page.get_by_role("log")).to_contain_text("Choose where it goes")
    tab_to(window.pile(move["to"]))
    expect(page.locator(".heading")).to_contain_text("1 move.")
    expect(page.get_by_role("log")).to_contain_text(page.locator(".reply").inner_text())
    expect(window.pile(move["to"])).to_be_focused()


def test_a_trembling_or_held_press_counts_once(server, window):
    window.enter(microphone=False).visit("Patience")
    window.pile("stock").focus()
    for _ in range(4):
        window.page.keyboard.down("Enter")
    window.page.keyboard.up("Enter")
    window.prefer(repeatSeconds=3600)
    window.pile("stock").click(click_count=3)
    window.button("Hint").click()
    window.prefer(repeatSeconds=0)
    window.settle()
    server.session.wait()
    assert server.view("patience")["stock"] == 23


def test_two_switches_work_from_the_first_screen_with_nothing_to_time(window):
    window.prefer(repeatSeconds=0)
    window.page.keyboard.press("Enter")
    window.page.keyboard.press("Space")
    window.shows("Listening")
    radio = window.device("kitchen/radio")
    for _ in range(30):
        if radio.get_attribute("data-highlight"):
            break
        inside = radio.evaluate("""(it) => !!it.closest('[data-highlight="group"]')""")
        window.page.keyboard.press("Space" if inside else "Enter")
    window.page.keyboard.press("Space")
    expect(radio).to_have_attribute("data-state", "on")


def test_one_switch_adds_a_button_and_teaches_it_when_prompted(server, window):
    switch = Switch(window)
    switch.press(window.link("My own buttons"))
    switch.press(window.button("Add a button"))
    switch.write(window.page.get_by_label("Name"), "tea")
    switch.write(window.page.get_by_label("Phrase"), "tea")
    switch.press(window.button("Save"))
    switch.press(window.button("Teach tea"))
    window.says("Recording 1 of 2")
    Speaker(server.session, window).say("wibble", "taught")
    window.says("Recording 2 of 2")
    switch.press(window.button(starting("Forget that")))
    window.says("Recording 1 of 2")
    assert server.session.assistant.demonstrations() == []


def test_one_press_of_space_starts_listening_when_not_hands_free(window):
    window.enter().visit("Settings")
    window.button("After one press").click()
    window.shows("Ready")
    window.page.keyboard.press("Space")
    expect(window.button("I have finished")).to_be_visible()
