"""Whole journeys in Chromium, with synthetic speech as its microphone: by pointer, and by a single switch."""

import pytest
from playwright.sync_api import expect
from support.browser import starting
from support.hands import Pointer, Switch
from support.speech import takes

TRIES = 3
"""A busy machine can break up the browser's audio. Like a user, the tests then say it again."""


@pytest.fixture(params=[Pointer, Switch])
def hands(request, window):
    return request.param(window)


@pytest.fixture
def events(server):
    seen = []
    server.session.subscribe(seen.append)
    return seen


def utter(window, events, words, wanted):
    """Say it until what is heard is `wanted`."""
    for _ in range(TRIES):
        before = len(events)
        window.speak(words)
        heard = window.until(lambda: [e for e in events[before:] if e["type"] == "heard"])  # noqa: B023
        if wanted(heard[0]):
            return heard[0]
    raise AssertionError(f"after {TRIES} tries, it heard {heard}")


def command(window, hands, events, words, label):
    """Say a command, and confirm it if asked."""
    heard = utter(window, events, words, lambda it: label in [each["label"] for each in it["readings"]])
    if heard["status"] == "confirm":
        hands.press(window.page.locator(".question").get_by_role("button", name=label))


def test_a_made_up_word_is_taught_by_doing_and_then_used(server, window, hands, events):
    first, second = takes("zorblatt", 2)
    light = window.device("garden/light")
    utter(window, events, first, lambda heard: heard["teachable"])
    hands.press(light)
    expect(light).to_have_attribute("data-state", "on")
    expect(window.page.locator(".lesson, .question")).to_be_visible()
    if window.page.locator(".question").count():  # a slow press is not taken for granted
        hands.press(window.button(starting("Yes")))
    window.says("Learnt your words for")
    [taught] = server.session.assistant.demonstrations()
    server.session.wait()
    hands.write(window.page.get_by_label("Type a command"), "lights off in the garden")
    hands.press(window.button("Send"))
    expect(light).to_have_attribute("data-state", "off")

    command(window, hands, events, second, server.session.describe(taught.frame))
    expect(light).to_have_attribute("data-state", "on")
    hands.press(window.link("My words"))
    expect(window.button(starting("Delete")).first).to_be_visible()


def test_patience_is_played_by_voice_and_by_hand(server, window, hands, events):
    hands.press(window.link("Patience"))
    dealt = server.view("patience")
    move = dealt["moves"][0]
    moved = window.pile(move["to"]).locator(f'[data-card="{move["card"]}"]')
    command(window, hands, events, move["label"], move["label"])
    expect(moved).to_be_visible()
    command(window, hands, events, "deal a card", dealt["deal"]["label"])
    expect(window.pile("stock")).to_contain_text("23 left")

    hands.press(window.button(starting("Undo")))
    expect(window.pile("stock")).to_contain_text("24 left")
    hands.press(window.button(starting("Undo")))
    expect(moved).to_have_count(0)
    hands.press(window.pile(move["from"]))
    hands.press(window.pile(move["to"]))
    expect(moved).to_be_visible()


def test_an_unknown_word_is_named_and_learnt(server, window, hands, events):
    utter(window, events, "turn on the kitchen lantern", lambda heard: "lantern" in (heard["text"] or ""))
    window.says("lantern")
    expect(window.device("kitchen/light")).to_have_attribute("data-state", "off")
    hands.press(window.page.locator(".question").get_by_role("button", name="kitchen light"))
    expect(window.device("kitchen/light")).to_have_attribute("data-state", "on")
    window.says("I have learnt “lantern”")
    server.session.wait()

    command(window, hands, events, "turn on the garden lantern", "Turn on the garden light")
    expect(window.device("garden/light")).to_have_attribute("data-state", "on")
