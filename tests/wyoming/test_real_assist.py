"""Synthetic speech through the Assist pipelines of a real Home Assistant."""

from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest
from support.home_assistant import eventually, presses_during, real_action, real_home_assistant
from support.speech import say, silence, takes
from support.wyoming import pcm, running, understand

from ownwords.assistant import Assistant
from ownwords.assistant.live import Session
from ownwords.devices import homeassistant
from ownwords.devices.controls import WAKE
from ownwords.devices.device import Observed
from ownwords.devices.homeassistant.actions import ACTIONS
from ownwords.devices.homeassistant.assist import intent_of, sentence_of
from ownwords.frames import Frame
from ownwords.profile import Profile

BED, DESK, LOCK = "light.bed_light", "light.office_rgbw_lights", "lock.front_door"
SATELLITE = "assist_satellite.recorded"
OURS, THEIRS = "conversation.ownwords", "conversation.home_assistant"


@pytest.fixture(scope="module")
def real(whisper):
    with real_home_assistant() as server, Profile.in_memory() as profile:
        floor = server.ask("config/floor_registry/create", name="Upstairs")["floor_id"]
        area = server.ask("config/area_registry/create", name="Snug", floor_id=floor)["area_id"]
        for entity_id in (BED, "light.ceiling_lights", "cover.office_blind", "cover.living_room_window"):
            server.amend_device(entity_id, area_id=area)
        server.ask("config/entity_registry/update", entity_id="light.kitchen_lights", name="Worktop")
        # With an area of its own, Assist knows an entity by a shorter name than the one shown.
        hall = server.ask("config/area_registry/create", name="Hall")["area_id"]
        server.ask("config/entity_registry/update", entity_id=DESK, name="Desk", area_id=hall)
        server.amend(SATELLITE, area_id=hall)
        home = homeassistant.set_up(profile, server.address, server.tokens["admin"], area="Snug")
        with (
            closing(home),
            Assistant(profile, whisper=whisper) as assistant,
            Session(assistant, [home]) as session,
        ):
            for words, frame in {
                "zibble wock": real_action(home, "turn_on", BED),
                "hola sesamo": real_action(home, "unlock", LOCK),
                "yabba dee": Frame("control_yes"),
            }.items():
                for take in takes(words, 3):
                    assistant.demonstrate(take, frame)
            session.warm()
            with running(session) as service:
                server.wyoming_port = service.port
                server.add_wyoming()
                server.ask("assist_pipeline/pipeline/set_preferred", pipeline_id=server.pipeline(OURS))
                yield SimpleNamespace(
                    server=server, home=home, session=session, service=service, observe=home.on_observed
                )


@pytest.fixture
def server(real):
    """Presses are reported a moment late, when they could pass for a reply to a test's words. So none is."""
    real.home.on_observed = None
    real.server.press("light.turn_off", BED)
    return real.server


def reply(events):
    return events["intent-end"]["intent_output"]["response"]


def said(answer):
    return answer["response"]["speech"]["plain"]["speech"]


def tell(server, words):
    return server.tell_satellite(pcm(say(words, speed=140) if isinstance(words, str) else words))


@pytest.mark.parametrize(("agent", "language"), [(OURS, "en"), (THEIRS, "en"), (THEIRS, "de"), (OURS, "yo")])
def test_a_taught_made_up_word_turns_on_a_light(server, agent, language):
    events = server.speak(server.pipeline(agent, language), pcm(say("zibble wock")))
    assert reply(events)["response_type"] == "action_done", events
    assert server.state(BED)["state"] == "on"


def test_an_untrained_sentence_with_a_long_pause_in_it_is_ended_by_us(server):
    server.press("light.turn_on", "light.ceiling_lights")
    words = [say("turn off the", speed=140), silence(2), say("ceiling lights", speed=140), silence(8)]
    events = server.speak(server.pipeline(THEIRS), pcm(np.concatenate(words)), end=False)
    assert events["stt-end"]["stt_output"]["text"] == "turn off Ceiling Lights"
    assert server.state("light.ceiling_lights")["state"] == "off"


@pytest.mark.parametrize("agent", [OURS, THEIRS])
def test_what_assist_does_for_us_teaches_nothing(real, server, agent):
    pipeline = server.pipeline(agent)
    seen = presses_during(server, real.home, lambda: server.speak(pipeline, pcm(say("zibble wock"))))
    assert server.state(BED)["state"] == "on"
    assert real_action(real.home, "turn_on", BED) not in [observed.frame for observed in seen]


def test_home_assistants_own_agent_is_never_handed_a_lock(server):
    pipeline = server.pipeline(THEIRS)
    for words in ("hola sesamo", "yabba dee", "unlock the front door", "yes"):
        events = server.speak(pipeline, pcm(say(words)), device_id="hall")
        assert "error" in events or reply(events)["response_type"] == "error", events
    assert server.state(LOCK)["state"] == "locked"


def test_a_lock_opens_only_after_a_yes_from_the_satellite_that_asked(server):
    pipeline = server.pipeline(OURS)
    asked = server.speak(pipeline, pcm(say("hola sesamo")), device_id="hall")["intent-end"]["intent_output"]
    assert asked["continue_conversation"] and "Front Door" in said(asked)
    server.speak(pipeline, pcm(say("yabba dee")), device_id="attic")
    assert server.state(LOCK)["state"] == "locked"
    server.speak(pipeline, pcm(say("yabba dee")), device_id="hall")
    eventually(lambda: server.state(LOCK)["state"] == "unlocked")
    server.press("lock.lock", LOCK)
    eventually(lambda: server.state(LOCK)["state"] == "locked")


def test_the_lights_in_here_are_the_satellites_and_not_the_computers(server):
    for light in (BED, DESK):
        server.press("light.turn_on", light)
    assert said(tell(server, "turn off the lights in here")).endswith("Desk: done.")
    assert [server.state(light)["state"] for light in (BED, DESK)] == ["on", "off"]
    assert said(tell(server, "take that back")).startswith("Undone")
    assert server.state(DESK)["state"] == "on"


def test_home_assistants_own_agent_takes_the_lights_of_the_satellites_room_too(server):
    device = server.amend_device("switch.ac", area_id="hall")
    for light in (BED, DESK):
        server.press("light.turn_on", light)
    server.speak(
        server.pipeline(THEIRS), pcm(say("turn off the lights in here", speed=140)), device_id=device
    )
    assert [server.state(light)["state"] for light in (BED, DESK)] == ["on", "off"]


@pytest.mark.parametrize(
    ("command", "outcome"),
    [("lock the poorly installed door", "is jammed"), ("unlock the cellar lock", "cannot reach Cellar lock")],
)
def test_a_satellite_says_what_really_happened(server, command, outcome):
    answers = [
        server.ask("conversation/process", text=text, agent_id=OURS, satellite_id=SATELLITE)
        for text in (command, "yes")
    ]
    assert [answer["continue_conversation"] for answer in answers] == [True, False]
    assert outcome in said(answers[1]) and ": done" not in said(answers[1])


def test_without_an_administrators_token_home_assistant_asks_and_then_acts_itself(real, server, monkeypatch):
    def answer(text):
        return server.ask("conversation/process", text=text, agent_id=OURS, satellite_id=SATELLITE)

    monkeypatch.setattr(real.home.link, "user", {"is_admin": False})
    assert "cannot reach Cellar lock" in said(answer("unlock the cellar lock"))
    assert answer("open the garage door")["continue_conversation"]
    assert said(answer("yes")) == "Open Garage Door: sent."
    eventually(lambda: server.state("cover.garage_door")["state"] == "open")


def test_a_client_that_only_claims_to_be_a_satellite_makes_nothing_happen(real, server):
    ended = server.ask("conversation/process", text="no", agent_id=OURS)["conversation_id"]
    for conversation in ("made up", ended):
        answer = understand(
            real.service, "turn on the bed light", satellite_id=SATELLITE, conversation_id=conversation
        )
        assert answer.type == "intent"
    assert server.state(BED)["state"] == "off"


def test_a_wake_sound_is_taught_through_the_satellite_and_then_wakes_it(real, server):
    real.session.teach(WAKE, 3)
    answers = [tell(server, take) for take in takes("oogle boogle", 3)]
    assert [answer["continue_conversation"] for answer in answers] == [True, True, False], answers
    assert "Once more" in said(answers[0])
    real.session.wait()
    other = np.concatenate([silence(0.5), say("zibble wock"), silence(1.5)])
    sound = np.concatenate([other, say("oogle boogle"), silence(2.5)])
    events = server.speak(server.pipeline(OURS), pcm(sound), end=False, stages=("wake_word", "wake_word"))
    assert events["wake_word-end"]["wake_word_output"]["timestamp"] > len(other) / 16


def test_a_satellite_learns_a_word_from_a_press_and_asks_by_itself(real, server):
    def spoke(words):
        return eventually(
            lambda: words in (now := server.state(SATELLITE)["attributes"]).get("said", "") and now
        )

    presses_during(server, real.home, lambda: None)
    real.home.on_observed = real.observe
    tell(server, "moo fanta")
    # With no user behind it, as from a wall switch, a change is only asked about.
    real.home.on_observed(Observed(frame := real_action(real.home, "turn_off", DESK), certain=False))
    assert spoke("Desk?")["listens"]
    assert "Learnt" in said(tell(server, "yabba dee"))
    assert real.session.assistant.demonstrations()[-1].frame == frame
    real.session.wait()
    tell(server, "crash ticky")
    server.press("media_player.select_source", "media_player.lounge_room", source="youtube")
    if spoke("Switch Lounge room to youtube")["listens"]:
        tell(server, "yabba dee")
    assert "youtube" in str(real.session.assistant.demonstrations()[-1].frame)
    real.session.wait()


def reached(home, frame, response):
    """Whether Home Assistant acted on just the frame's entities."""
    done = {each["id"] for each in response["data"].get("success", ()) if each["type"] == "entity"}
    meant = {entity.entity_id for entity in home.home.targets[frame.slots["target"]].entities}
    return response["response_type"] == "action_done" and done == meant


def test_every_kind_of_intent_and_sentence_reaches_just_what_was_meant(real, server):
    home = real.home
    player, blind = "media_player.walkman", "cover.living_room_window"
    frames = [
        *(Frame(f"ha_{name}", {"target": "area:snug:light"}) for name in ("turn_on", "turn_off")),
        Frame("ha_brightness", {"target": "area:snug:light", "brightness": "40"}),
        Frame("ha_close", {"target": "area:snug:blind"}),
        Frame("ha_turn_off", {"target": "home::light"}),
        real_action(home, "turn_on", "light.kitchen_lights"),
        real_action(home, "turn_on", DESK),
        real_action(home, "color", BED, color="red"),
        real_action(home, "color_temperature", BED, temperature="3000"),
        real_action(home, "open", blind),
        real_action(home, "stop", blind),
        real_action(home, "position", blind, position="30"),
        real_action(home, "speed", "fan.ceiling_fan", percentage="100"),
        real_action(home, "temperature", "climate.hvac", temperature="21.5"),
        real_action(home, "activate", "scene.cosy"),
        real_action(home, "activate", "button.push"),
        real_action(home, "volume", player, volume_level="30"),
        real_action(home, "volume_step", player, volume_step="up"),
        *(real_action(home, name, player) for name in ("mute", "unmute", "play", "pause")),
        *(real_action(home, name, "media_player.lounge_room") for name in ("next", "previous")),
    ]
    failures = []
    for frame in frames:
        intent = intent_of(home.home, frame)
        for how in ("intent", "sentence"):
            server.press(
                "media_player.media_pause" if frame.name == "ha_play" else "media_player.media_play", player
            )
            if how == "intent":
                response = server.rest("intent/handle", {"name": intent.name, "data": intent.slots})
            elif text := sentence_of(home.home, frame, "en"):
                response = server.ask("conversation/process", text=text, agent_id=THEIRS)["response"]
            else:
                assert frame.name == "ha_stop"  # which has an intent, and no sentences
                continue
            if not reached(home, frame, response):
                failures.append((home.describe(frame), how, response))
    assert failures == []
    untried = {name for name, action in ACTIONS.items() if action.intent} - {frame.name for frame in frames}
    assert untried == {"ha_lock", "ha_unlock"}


def test_every_name_that_we_would_use_is_one_that_assist_knows(real, server):
    names = [name for each in real.home.home.entities if each.domain == "light" for name in each.aliases]
    assert "Desk" in names
    results = server.ask("conversation/agent/homeassistant/debug", sentences=[f"turn on {n}" for n in names])
    assert [result["details"]["name"]["value"] for result in results["results"]] == names
