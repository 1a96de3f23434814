"""A word is learnt for exactly what a person did in the real Home Assistant."""

from contextlib import closing

import pytest
from support.home_assistant import eventually, latest, presses_during
from support.speech import say, takes

from ownwords.devices import homeassistant

TELEVISION = "media_player.lounge_room"
FILM = {"media_content_id": "a-film", "media_content_type": "movie"}
# The call, the one that comes before it, and the attribute that shows it.
CALLS = {
    "Set Hvac to cooling": (
        "climate.hvac",
        "set_hvac_mode",
        {"hvac_mode": "cool"},
        {"hvac_mode": "off"},
        None,
    ),
    "Set Ecobee to the preset eco": (
        *("climate.ecobee", "set_preset_mode"),
        *({"preset_mode": "eco"}, {"preset_mode": "home"}, "preset_mode"),
    ),
    "Switch Lounge room to youtube": (
        *(TELEVISION, "select_source"),
        *({"source": "youtube"}, {"source": "dvd"}, "source"),
    ),
    "Play a-film on Living Room": (
        *("media_player.living_room", "play_media"),
        *(FILM, FILM | {"media_content_id": "other"}, "media_content_id"),
    ),
    "Tilt Living Room Window to 60%": (
        *("cover.living_room_window", "set_cover_tilt_position"),
        *({"tilt_position": 60}, {"tilt_position": 50}, "current_tilt_position"),
    ),
    "Set Speed to light speed": (
        *("select.speed", "select_option"),
        *({"option": "light_speed"}, {"option": "ludicrous_speed"}, None),
    ),
    "Set volume to 47": ("number.volume", "set_value", {"value": 47}, {"value": 3}, None),
    "Send KEY 1 KEY 2 to Remote One": (
        *("remote.remote_one", "send_command"),
        *({"command": ["KEY_1", "KEY_2"]}, {"command": "MENU"}, "last_command_sent"),
    ),
}


def learnt(server, real, service, entity_id, **data):
    (seen,) = presses_during(server, real, lambda: server.press(service, entity_id, **data))
    return seen


@pytest.mark.parametrize("label", CALLS)
def test_a_call_is_learnt_with_its_data_and_repeated(server, real, label):
    entity_id, service, data, other, attribute = CALLS[label]
    service = f"{entity_id.partition('.')[0]}.{service}"

    def shown(state):
        return state["attributes"].get(attribute) if attribute else state["state"]

    def leads_to(fields):
        value = next(iter(fields.values()))
        value = str(value[-1] if isinstance(value, list) else value)
        return lambda: str(shown(real.link.states[entity_id])).removesuffix(".0") == value

    seen = learnt(server, real, service, entity_id, **data)
    assert seen.certain and real.describe(seen.frame) == label and real.schema.fault(seen.frame) is None
    eventually(leads_to(data))
    server.press(service, entity_id, **other)
    eventually(leads_to(other))
    outcome = real.perform(seen.frame)
    eventually(leads_to(data))
    assert (outcome.undo is None) == service.endswith(("play_media", "send_command"))
    if outcome.undo:
        outcome.undo()
        eventually(leads_to(other))


@pytest.mark.parametrize(
    ("service", "entity_id", "state", "back", "risky"),
    [
        ("lock.open", "lock.openable_lock", "open", "lock.lock", True),
        ("vacuum.start", "vacuum.demo_vacuum_0_ground_floor", "cleaning", "vacuum.stop", False),
    ],
)
def test_unlatching_and_vacuuming_are_learnt(server, real, service, entity_id, state, back, risky):
    frame = learnt(server, real, service, entity_id).frame
    assert real.is_risky(frame) == risky
    server.press(back, entity_id)
    eventually(lambda: real.link.states[entity_id]["state"] in ("locked", "idle"))
    assert real.perform(frame).reply.endswith(": done.")
    assert server.state(entity_id)["state"] == state


@pytest.mark.parametrize("user", ["guest"])
def test_without_sight_of_calls_a_mode_is_read_from_the_change(server, real, user):
    presses_during(server, real, lambda: server.press("climate.turn_off", "climate.hvac"))
    seen = learnt(server, real, "climate.set_hvac_mode", "climate.hvac", hvac_mode="cool")
    assert real.describe(seen.frame) == "Set Hvac to cooling"


def test_a_word_taught_by_choosing_cool_cools_even_after_a_restart(server, real, session, profile):
    def mode(value):
        server.press("climate.set_hvac_mode", "climate.hvac", hvac_mode=value)

    presses_during(server, real, lambda: mode("off"))
    session.hear(say("zibble wock"))
    mode("cool")
    session.answer(eventually(lambda: latest(session, "question"))["id"], 0)
    (taught,) = session.assistant.demonstrations()
    for take in takes("zibble wock", 3):
        session.assistant.demonstrate(take, taught.frame)
    presses_during(server, real, lambda: mode("off"))
    session.wait()
    session.hear(say("zibble wock"))
    session.settle(patient=True)
    assert server.state("climate.hvac")["state"] == "cool"
    with closing(homeassistant.load(profile, wait=True)) as restarted:
        assert restarted.resolve(taught.frame) == (taught.frame,)


@pytest.mark.parametrize(
    ("service", "entity_id", "data", "cause"),
    [
        (
            "alarm_control_panel.alarm_disarm",
            "alarm_control_panel.security",
            {"code": "1234"},
            "needs a code",
        ),
        ("text.set_value", "text.password", {"value": "1234"}, "needs a code"),
        ("light.turn_on", ["light.bed_light", "light.ceiling_lights"], {}, "several things"),
        ("siren.turn_off", "siren.siren", {}, "Siren is not exposed"),
    ],
)
def test_what_cannot_be_repeated_teaches_nothing_and_says_so(
    server, real, session, profile, service, entity_id, data, cause
):
    session.hear(say("zibble wock"))
    server.press(service, entity_id, **data)
    eventually(lambda: cause in (latest(session, "notice") or {"text": ""})["text"])
    assert latest(session, "question") is None and session.assistant.demonstrations() == []
    assert '"1234"' not in str([real.schema, real.view()])
