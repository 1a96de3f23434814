from playwright.sync_api import expect
from support.browser import starting
from support.home_assistant import action, small_home

from ownwords.devices import homeassistant
from ownwords.devices.homeassistant.discovery import Instance


def test_an_instance_that_is_found_fills_in_the_address(server, window, monkeypatch):
    monkeypatch.setattr(homeassistant, "discover", lambda: [Instance("Cottage", "http://127.0.0.1:9")])
    window.enter(microphone=False).visit("Home Assistant")
    window.button("Find it on this network").click()
    window.button(starting("Cottage")).click()
    expect(window.page.get_by_label("Address")).to_have_value("http://127.0.0.1:9")


def test_the_room_is_shown_and_chosen_and_a_switch_is_made_to_ask_again(server, window):
    server.session.add_device(home := small_home(server.session.assistant.profile, area="garage"))
    window.enter(microphone=False).visit("Home Assistant")
    expect(window.button("Garage")).to_have_attribute("aria-pressed", "true")
    window.button("Bedroom").click()
    expect(window.page.get_by_text("The microphone is in Bedroom.")).to_be_visible()
    window.page.get_by_label("Find by name or room").fill("kettle")
    window.button(starting("Ask first")).click()
    expect(window.button(starting("Do without asking"))).to_be_visible()
    assert home.is_risky(action("turn_on", "switch.kettle"))
