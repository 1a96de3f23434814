import socket

import pytest
from support.home_assistant import eventually
from support.live import BELL, Flat, house

from ownwords.assistant.live.settings import SETTINGS_KEY
from ownwords.devices import mqtt
from ownwords.devices.buttons import Buttons
from ownwords.devices.buttons.store import definition_from
from ownwords.devices.house import House
from ownwords.frames import OwnwordsError
from ownwords.profile import Profile


@pytest.fixture
def home(rooms):
    profile = Profile(None)
    buttons, building = Buttons(profile, clock=lambda: room.now), House(profile)
    profile.update(SETTINGS_KEY, {"sentences": "none"})  # they are typed, which needs no slow preparation
    room = rooms([buttons, building], profile)

    def add(name, *steps, restore=False, **more):
        with room.session.device("my-buttons"):
            return buttons.save(definition_from({"name": name, "steps": steps, **more}), restore=restore)

    room.buttons, room.add = buttons, add
    room.lit = lambda place: building.is_in_effect(house("on", place, "light"))
    return room


def do(room, text):
    room.assistant.wait()
    room.session.type(text)
    room.session.settle(patient=True)


def sends(broker, payload):
    return {"mqtt": {"broker": broker.url, "topic": "thing/set", "payload": payload}}


def test_undo_takes_back_what_it_can_of_a_routine(home, broker):
    home.add("Morning", {"do": "turn on the hall light"}, sends(broker, "ON"), {"do": "kitchen light on"})
    do(home, "morning")
    assert home.lit("hall") and home.lit("kitchen")
    assert broker.payloads(1) == ["ON"]
    home.session.undo()
    assert not home.lit("hall") and not home.lit("kitchen")


@pytest.mark.parametrize("urgent", [False, True])
def test_a_failure_ends_a_routine_unless_it_is_urgent(home, server, urgent):
    steps = [{"do": "turn on the hall light"}, {"webhook": f"{server.url}/500"}, {"do": "kitchen light on"}]
    home.add("Morning", *steps, urgent=urgent)
    do(home, "morning")
    assert (home.lit("hall"), home.lit("kitchen")) == (True, urgent)
    assert "error 500" in home.of("error")[0]["text"] and not home.of("acted")
    home.session.undo()
    assert not home.lit("hall")


def test_it_asks_first_if_any_step_would_however_deep(home):
    home.add("Door", {"do": "unlock the front door"})
    home.add("Visitor", {"do": "turn on the hall light"}, {"do": "door"})
    do(home, "visitor")
    assert home.question["kind"] == "risky" and not home.lit("hall")
    home.session.answer(home.question["id"], 0)
    assert home.lit("hall") and not home.of("error")


def test_stop_cuts_a_wait_short_and_drops_the_rest(home):
    home.add("Later", {"do": "turn on the hall light"}, {"wait": 3000}, {"do": "kitchen light on"})
    home.assistant.wait()
    home.session.type("later", wait=False)
    eventually(lambda: home.lit("hall"))
    do(home, "stop")
    assert not home.lit("kitchen")
    assert "stopped before its end" in home.of("error")[0]["text"]


def test_a_button_alternates(home, broker):
    home.add("Breeze", sends(broker, "ON"), alternate=[sends(broker, "OFF")])
    for _ in range(3):
        do(home, "breeze")
    assert broker.payloads(3) == ["ON", "OFF", "ON"]


def test_a_toggle_goes_by_how_things_are(home):
    home.add("Flip", {"toggle": "turn on the hall light"})
    do(home, "flip")
    assert home.lit("hall")
    do(home, "turn off the hall light")
    do(home, "flip")
    assert home.lit("hall")
    do(home, "flip")
    assert not home.lit("hall")


def test_a_toggle_of_what_cannot_tell_takes_turns(home):
    home.session.add_device(flat := Flat())
    on = {"device": "flat", "frame": "switch", "slots": {"state": "on", "lamp": "garden"}}
    home.add("Flip", {"toggle": on})
    do(home, "flip")
    do(home, "flip")
    assert [frame.slots["state"] for frame in flat.done] == ["on", "off"]
    with pytest.raises(OwnwordsError, match="no opposite"):
        home.add("Ring", {"toggle": {"device": "flat", "frame": BELL.name}})


@pytest.mark.parametrize("ending", ["stop", "time", "microphone", "exit"])
def test_a_bed_moves_until_something_ends_it(home, broker, ending):
    home.add("Raise me", sends(broker, "UP"), stop=[sends(broker, "STOP")], limit=20)
    do(home, "raise me")
    home.now += 19
    assert broker.payloads(1) == ["UP"] and home.buttons.moving()
    if ending == "stop":
        do(home, "stop")
    elif ending == "time":
        home.now += 1
    else:
        (home.listener if ending == "microphone" else home.session).close()
    assert broker.payloads(2) == ["UP", "STOP"]
    eventually(lambda: not home.buttons.moving())


def test_a_stop_that_fails_is_told_and_can_be_tried_again(home, server):
    home.add("Raise me", {"webhook": f"{server.url}/200"}, stop=[{"webhook": f"{server.url}/503"}])
    do(home, "raise me")
    home.now += 30
    assert "may still be moving" in eventually(lambda: home.of("error"))[0]["text"]
    do(home, "stop")
    assert [path for _, path, *_ in server.requests] == ["/200", "/503", "/503"]


def test_a_button_added_again_has_its_recordings_only_on_request(home):
    old = home.add("Tea", {"say": "Tea, please"})
    home.knows("zibble wock", old.frame, count=1)
    home.buttons.remove(old.id)
    assert home.buttons.left_behind == {"Tea": 1}
    assert home.add("tea", {"say": "Tea now"}, restore=True).frame == old.frame
    assert home.buttons.left_behind == {}


def test_an_urgent_button_is_taught_until_fresh_takes_are_recognised(home):
    home.session.teach(home.add("Nurse", {"say": "Please come"}, urgent=True).frame)
    for _ in range(10):
        home.say("zibble wock", then=4)
        home.session.wait()
        if home.of("prompt")[-1]["action"] is None:
            break
    assert 3 <= len(home.taught) < 10
    assert not home.of("acted")
    home.say("zibble wock", then=2)
    assert home.of("acted")


def test_a_button_that_version_0_1_0_stored_still_works(server):
    stored = {"id": "button_help", "name": "Help", "phrase": "Come", "url": f"{server.url}/200"}
    (profile := Profile(None)).set(
        "my-buttons.buttons", {"buttons": [stored | {"method": "GET", "ask_first": True}], "used_ids": []}
    )
    [button] = buttons = Buttons(profile)
    assert buttons.is_risky(button.frame) and buttons.perform(button.frame).reply == "Come"
    assert server.requests[0][0] == "GET"


def test_a_broker_that_hangs_or_is_away_is_reported():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"mqtt://ann:s3cret@127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(OwnwordsError, match=r"^it could not be reached$"):
            mqtt.publish(address, "a", "b", False)
        silent.listen()
        with pytest.raises(OwnwordsError, match=r"^it did not answer within 0\.2 seconds$"):
            mqtt.publish(address, "a", "b", False, time_limit=0.2)
