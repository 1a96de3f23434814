"""A switch user beside a helper, a second tab and the settings, in Chromium."""

import pytest
from playwright.sync_api import expect
from support.browser import Window
from support.hands import Scanner

from ownwords.devices.computer.device import Computer

STEP, REACTION = 1.5, 0.6
LEADS_THERE = """(link) => {
  const next = link.getClientRects().length ? link : document.querySelector(".menu");
  return [...document.querySelectorAll("[data-highlight]")].some((lit) => lit.contains(next));
}"""


def lit(window):
    return window.page.locator("[data-highlight]").first


def hint(window):
    return window.page.locator("[data-hint]")


def preference(window, name):
    return window.page.evaluate("async (n) => (await import('/static/state.js')).preferences[n]", name)


def option(window, setting, value):
    return window.page.get_by_role("group", name=setting).get_by_role("button", name=value, exact=True)


@pytest.fixture
def scanning(window):
    """One switch, with a highlight that stays where it is."""
    window.enter(microphone=False).prefer(switches=1, scanSeconds=3600)
    return window


def test_the_switch_comes_back_from_a_field_that_a_helper_has_left(scanning):
    scanning.stop_clock()
    keyboard, field = scanning.page.keyboard, scanning.page.get_by_label("Type a command")
    field.click()
    keyboard.type("turn on the hall light\n")
    scanning.says("The hall light is on.")
    expect(lit(scanning)).to_have_count(0)
    keyboard.press("Space")
    expect(lit(scanning)).to_be_visible()
    expect(field).to_have_value("")

    field.click()
    keyboard.type("turn off   ")
    expect(lit(scanning)).to_be_visible()
    expect(field).to_have_value("turn off ")


def test_the_switch_does_not_press_what_a_helper_tabbed_to(scanning):
    clock = scanning.stop_clock()
    keyboard, cooker = scanning.page.keyboard, scanning.device("kitchen/cooker")
    cooker.click()
    expect(yes := scanning.button("Yes: Turn on the cooker")).to_be_visible()
    clock.run_for(1000)  # or the presses would be dropped as too soon after the question

    def tab_to_yes():
        scanning.page.locator(".question").focus()
        keyboard.press("Tab")
        expect(yes).to_be_focused()

    for key in ("Space", "Enter"):
        tab_to_yes()
        keyboard.press(key)
        expect(lit(scanning)).to_contain_class("question")
    scanning.settle()
    expect(cooker).to_have_attribute("data-state", "off")
    tab_to_yes()
    keyboard.press("Shift+Enter")
    expect(cooker).to_have_attribute("data-state", "on")


def test_space_alone_starts_scanning_after_a_helper_has_clicked(window):
    light = window.enter().device("hall/light")
    light.click()
    expect(light).to_have_attribute("data-state", "on")
    window.page.keyboard.press("Space")
    expect(hint(window)).to_have_count(1)
    window.page.keyboard.press("Space")
    Scanner(window).press(window.button("Keep this way"))
    window.page.reload()
    expect(lit(window)).to_be_visible()
    expect(light).to_have_attribute("data-state", "on")


def test_a_second_tab_does_not_write_back_its_old_settings(chromium, server, window):
    window.enter(microphone=False)
    second = Window(chromium, window.context, server.url)
    second.visit("Settings")
    window.prefer(switches=2)
    expect(option(second, "Switch scanning", "Two switches")).to_have_attribute("aria-pressed", "true")
    option(second, "Colours", "Dark").click()
    window.page.reload()
    assert (preference(window, "switches"), preference(window, "theme")) == (2, "dark")


def test_a_way_of_pressing_that_cannot_be_confirmed_goes_back(scanning):
    page, clock = scanning.page, scanning.stop_clock()
    scanning.visit("Settings")
    for value in ("Off", "Two switches"):
        option(scanning, "Switch scanning", value).click()
        assert preference(scanning, "switches") != 1
        for _ in range(3):  # as someone with one switch would
            page.keyboard.press("Space")
            if not page.get_by_role("dialog").count():
                break
        clock.fast_forward(60_000)
        expect(page.get_by_role("dialog")).to_have_count(0)
        assert preference(scanning, "switches") == 1
    option(scanning, "Switch scanning", "Off").click()
    page.reload()
    assert preference(scanning, "switches") == 1


def test_taps_alone_work_a_tablet_that_is_set_to_two_switches(chromium, server):
    with chromium.window(server.url, has_touch=True) as tablet:
        tablet.enter(microphone=False).prefer(switches=2, clickIsSwitch=True)
        Scanner(tablet, lambda: tablet.page.touchscreen.tap(5, 5)).press(tablet.device("hall/light"))
        expect(tablet.device("hall/light")).to_have_attribute("data-state", "on")


def test_a_question_comes_over_a_dialog_and_the_highlight_goes_there_and_back(server, scanning):
    switch = Scanner(scanning)
    for before in (scanning.device("hall/light"), scanning.button("Check bedroom lamp")):
        if not before.count():
            scanning.button("More for the bedroom").click()
        switch.reach(before)
        server.session.type("turn on the cooker")
        expect(lit(scanning).and_(scanning.page.locator(".question"))).to_be_in_viewport(ratio=1)
        switch.press(scanning.button("No"))
        expect(before).to_have_attribute("data-highlight", "control")
    expect(scanning.page.get_by_role("dialog")).to_have_accessible_name("Bedroom")


def test_a_dropped_press_is_shown_and_the_highlight_waits_for_the_next(scanning):
    clock = scanning.stop_clock()
    scanning.prefer(repeatSeconds=3, scanSeconds=1)
    scanning.page.keyboard.press("Space")
    offered = lit(scanning).element_handle()
    clock.run_for(2900)
    scanning.page.keyboard.press("Space")
    expect(hint(scanning)).to_have_attribute("data-hint", "Ignored a press that came too soon")
    assert offered.get_attribute("data-highlight")
    clock.run_for(1000)
    assert not offered.get_attribute("data-highlight")


@pytest.mark.parametrize("width", [390, 1280])
def test_one_switch_reaches_any_view_within_eight_seconds_of_a_press(server, window, width):
    server.session.add_device(Computer())
    window.enter(microphone=False).page.set_viewport_size({"width": width, "height": 800})
    views = window.page.locator("nav a").evaluate_all("(links) => links.map((link) => link.hash)")
    assert len(views) == 8
    clock = window.stop_clock()
    window.prefer(switches=1, repeatSeconds=0.4)

    def seconds_to(view):
        """The page's own clock runs, and the user presses REACTION after the highlight has come."""
        link, seconds = window.page.locator(f'nav a[href="{view}"]'), 0
        while link.get_attribute("aria-current") is None and seconds < 30:
            clock.run_for(round(1000 * REACTION))
            seconds += REACTION
            if link.evaluate(LEADS_THERE):
                window.page.keyboard.press("Space")
                window.settle()
            else:
                clock.run_for(round(1000 * (STEP - REACTION)))
                seconds += STEP - REACTION
        return seconds

    assert preference(window, "scanSeconds") == STEP
    seconds_to(views[1])
    took = {view: seconds_to(view) for view in reversed(views)}
    assert max(took.values()) <= 8, took
