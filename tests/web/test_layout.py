"""What must be in sight on a phone, at the largest size and from right to left, in Chromium."""

import random

import pytest
from playwright.sync_api import expect
from support.hands import Scanner

from ownwords.devices.patience.rules import Game
from ownwords.locale import language, languages, plural, translate

PHONE = {"width": 390, "height": 664}
"""What Safari leaves of an iPhone's screen."""
IS_ON_TOP = """(it) => {
  const { left, right, top, bottom } = it.getBoundingClientRect();
  return [top + 4, bottom - 4].every((y) => it.contains(document.elementFromPoint((left + right) / 2, y)));
}"""


@pytest.fixture
def phone(window):
    window.enter().visit("Patience")
    window.page.set_viewport_size(PHONE)
    return window


@pytest.mark.parametrize(("code", "size"), [("en", 100), ("de", 140)])
def test_the_whole_card_table_is_in_sight_on_a_phone_late_in_a_game(server, phone, code, size):
    phone.use_language(server.session, code)
    phone.prefer(textSize=size)
    game = Game.shuffled(random.Random(3))
    for _ in range(70):
        game = game.play(moves[0]) if (moves := game.useful_moves()) else game.deal()
    with server.session.device("patience") as patience:
        patience.set_game(game)
    server.session.type("next card")
    expect(phone.page.locator(".reply.done")).to_be_visible()
    top_cards = phone.page.locator(".pile .card:last-child")
    assert top_cards.evaluate_all(f"(cards) => cards.map({IS_ON_TOP})") == [True] * 13


def test_a_phone_shows_a_whole_question_and_still_over_half_of_the_view(server, phone):
    server.session.type("turn on the pantry light")
    answers = phone.page.locator(".question button")
    expect(answers).to_have_count(5)
    assert answers.evaluate_all(f"(all) => all.map({IS_ON_TOP})") == [True] * 5
    assert phone.page.locator(".voice").bounding_box()["height"] < PHONE["height"] / 2


def test_a_question_does_not_move_the_view_and_the_focus_never_goes_under_the_panel(server, phone):
    phone.page.evaluate("location.hash = 'house'")
    expect(phone.page.locator("h1")).to_have_text("House")
    server.session.type("turn on the pantry light")
    expect(phone.page.locator(".question")).to_be_focused()
    assert phone.page.evaluate("scrollY") == 0
    assert phone.page.locator(".talk").inner_text().count("I don't know the word") == 1
    focused_is_on_top = f"(it) => {{ it.focus(); return ({IS_ON_TOP})(it); }}"
    assert all(phone.page.locator(".tile").evaluate_all(f"(tiles) => tiles.map({focused_is_on_top})"))


def test_a_phones_first_screen_shows_every_language_and_both_ways_to_start(window):
    window.page.set_viewport_size(PHONE)
    choices = window.page.get_by_role("group", name="Language").get_by_role("button")
    expect(choices).to_have_count(len(languages()))
    for part in (choices.last, window.button("Start listening"), window.page.locator(".switch-hint")):
        expect(part).to_be_in_viewport(ratio=1)


def test_what_is_typed_stays_in_sight_of_either_keyboard(phone):
    field = phone.page.get_by_label("Type a command")
    field.click()
    phone.page.set_viewport_size(PHONE | {"height": 500})
    field.evaluate("(it) => it.scrollIntoView({ block: 'end' })")
    assert field.evaluate(IS_ON_TOP)

    phone.prefer(switches=1)
    switch = Scanner(phone)
    switch.press(field)
    switch.press(phone.button("z"))
    switch.reach(phone.button("Done"))
    expect(typed := phone.page.locator(".typed p")).to_have_text("z")
    assert typed.evaluate(IS_ON_TOP) and phone.button("Done").evaluate(IS_ON_TOP)


def test_largest_never_makes_the_cards_smaller(window):
    window.enter(microphone=False).visit("Patience")
    for width in (390, 768, 1024, 1280, 1920):
        window.page.set_viewport_size({"width": width, "height": 800})
        sizes = []
        for size in (100, 120, 140):
            window.prefer(textSize=size)
            card = window.pile("column-1").locator(".card").bounding_box()
            sizes.append(card["width"] * card["height"])
        assert sizes == sorted(sizes), width
    assert sizes[0] < sizes[2]


def test_the_servers_language_turns_the_page_round_and_is_there_from_the_start_next_time(server, window):
    window.enter(microphone=False).visit("Settings")
    window.button("العربية").click()
    window.link("البيت").click()
    expect(window.page.locator("h1")).to_have_text("البيت")
    window.page.reload()
    expect(window.page.locator("html[lang=ar][dir=rtl] h1")).to_have_text("البيت")
    assert window.page.locator("nav").bounding_box()["x"] > window.page.locator(".voice").bounding_box()["x"]

    counts = [0, 1, 2, 3, 11, 100, 1_000_000]
    in_page = """async (counts) => {
      const { plural } = await import("/static/language.js");
      return counts.map((count) => String(plural("{count} recording", "{count} recordings", count)));
    }"""
    for code in languages():
        window.use_language(server.session, code)
        messages = [plural("{count} recording", "{count} recordings", count) for count in counts]
        assert window.page.evaluate(in_page, counts) == translate(messages, language(code))
