"""What the views are for, in Chromium."""

import random
from pathlib import Path

from playwright.sync_api import expect
from support.browser import starting
from support.home_assistant import real_home_assistant

from ownwords.devices.loading import load_device
from ownwords.devices.patience.rules import Game

FAN = Path(__file__).parents[2] / "examples" / "fan.py"


def nearly_won():
    for seed in range(100):
        game = Game.shuffled(random.Random(seed))
        while not game.can_finish and ((moves := game.useful_moves()) or game.dealing_helps()):
            game = game.play(moves[0]) if moves else game.deal()
        if game.can_finish:
            return game


def test_a_game_is_won_and_another_begun(server, window):
    with server.session.device("patience") as patience:
        patience.set_game(nearly_won())
    window.enter(microphone=False).visit("Patience")
    window.button("Finish").click()
    expect(window.page.get_by_role("heading", name="You won!")).to_be_visible()
    window.button("Play again").click()
    expect(window.pile("stock")).to_contain_text("24 left")


def test_a_python_device_gets_controls_which_can_be_picked_for_teaching(server, window):
    server.session.add_device(fan := load_device(f"{FAN}:Fan", server.session.assistant.profile))
    window.enter(microphone=False).visit("Fan")
    window.button("slow").click()
    window.says("Fan slow.")

    window.visit("Teach")
    window.button("Fan pick a command").click()
    window.button("fast").click()
    expect(window.page.locator(".prompt h3")).to_have_text("fan fast")
    assert fan.speed == "slow"

    window.visit("Teach")
    window.button("Patience guided").click()
    expect(window.page.locator("h1")).to_have_text("Patience")
    expect(window.page.locator(".prompt h3")).not_to_have_text("fan fast")


def test_a_real_home_is_connected_used_and_disconnected_and_its_token_stays_hidden(server, window):
    page, received = window.page, []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda data: received.append(data)))
    page.reload()
    window.enter(microphone=False).visit("Home Assistant")
    with real_home_assistant() as home:
        token = home.tokens["admin"]
        page.get_by_label("Address").fill(home.address)
        page.get_by_label("Access token").fill(token)
        window.button("Connect").click()
        page.get_by_label("Find by name or room").fill("bed light")
        expect(window.link("House")).to_have_count(0)
        window.button(starting("Turn on Bed Light")).click()
        window.until(lambda: home.state("light.bed_light")["state"] == "on")
        expect(page.get_by_label("Access token")).to_have_count(0)
        assert received and token not in "".join(received) + page.content()
        window.button("Disconnect").click()
        page.get_by_role("dialog").get_by_role("button", name="Disconnect").click()
        expect(window.link("House")).to_be_visible()
