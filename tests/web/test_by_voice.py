"""Whole journeys in Chromium, with synthetic speech: by pointer, and by a single switch."""

import pytest
from playwright.sync_api import expect
from support.browser import REOPEN, starting
from support.hands import Pointer, Switch
from support.speaker import MANNERS, Speaker
from support.speech import say


@pytest.fixture(params=[Pointer, Switch])
def hands(request, window):
    return request.param(window)


@pytest.fixture
def user(server, window):
    return Speaker(server.session, window)


def command(window, hands, user, words, label):
    """Say a command, and confirm it if asked."""
    heard = user.say(words, "heard", wanted=lambda it: label in [each["label"] for each in it["readings"]])
    if heard["status"] == "confirm":
        hands.press(window.page.locator(".question").get_by_role("button", name=label))


def show(window, hands, light):
    """Turn a light on as what was just said: by choosing it if it is offered, or else by hand."""
    offer = window.page.locator(".question").get_by_role("button", name=f"on the {light.replace('/', ' ')}")
    hands.press(offer if offer.count() else window.device(light))
    expect(window.device(light)).to_have_attribute("data-state", "on")
    expect(window.page.locator(".lesson").or_(offer).first).to_be_visible()
    if offer.count():  # a press that came slowly is not taken for granted
        hands.press(offer)


def test_a_made_up_word_is_taught_by_doing_and_then_used(server, window, hands, user):
    light = window.device("garden/light")
    user.say("zorblatt", "heard", wanted=lambda heard: heard["teachable"])
    show(window, hands, "garden/light")
    window.says("Learnt your words for")
    [taught] = server.session.assistant.demonstrations()
    server.session.wait()
    hands.write(window.page.get_by_label("Type a command"), "lights off in the garden")
    hands.press(window.button("Send"))
    expect(light).to_have_attribute("data-state", "off")

    command(window, hands, user, "zorblatt", server.session.describe(taught.frame))
    expect(light).to_have_attribute("data-state", "on")
    hands.press(window.link("My words"))
    expect(window.button(starting("Delete")).first).to_be_visible()


def test_patience_is_played_by_voice_and_by_hand(server, window, hands, user):
    hands.press(window.link("Patience"))
    dealt = server.view("patience")
    move = dealt["moves"][0]
    moved = window.pile(move["to"]).locator(f'[data-card="{move["card"]}"]')
    command(window, hands, user, move["label"], move["label"])
    expect(moved).to_be_visible()
    command(window, hands, user, "next card", dealt["deal"]["label"])
    expect(window.pile("stock")).to_contain_text("23 left")

    hands.press(window.button(starting("Undo")))
    expect(window.pile("stock")).to_contain_text("24 left")
    hands.press(window.button(starting("Undo")))
    expect(moved).to_have_count(0)
    hands.press(window.pile(move["from"]))
    hands.press(window.pile(move["to"]))
    expect(moved).to_be_visible()


def test_an_unknown_word_is_named_and_learnt(server, window, hands, user):
    user.say("turn on the kitchen candle", "heard", wanted=lambda heard: "candle" in (heard["text"] or ""))
    window.says("candle")
    expect(window.device("kitchen/light")).to_have_attribute("data-state", "off")
    show(window, hands, "kitchen/light")
    window.says("I have learnt “candle”")
    server.session.wait()

    command(window, hands, user, "turn on the garden candle", "Turn on the garden light")
    expect(window.device("garden/light")).to_have_attribute("data-state", "on")
    hands.press(window.link("My words"))
    hands.press(window.button("Forget candle"))
    hands.press(window.button("Forget it"))
    window.says("Forgot")
    assert server.session.assistant.words() == []


def test_what_the_microphone_itself_gives_is_heard(chromium, window, events):
    window.enter()
    for manner in MANNERS:  # a busy machine can tear holes in it
        events.clear()
        chromium.load(say("turn on the kitchen light", "en-us", *manner))
        window.page.evaluate(REOPEN)
        if window.until(lambda: [e for e in events if e["type"] == "heard"])[0]["status"] == "accepted":
            break
    expect(window.device("kitchen/light")).to_have_attribute("data-state", "on")
