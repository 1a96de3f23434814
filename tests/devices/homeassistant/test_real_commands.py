"""`ownwords do`, with the real Home Assistant."""

import json
import time

import pytest
from support.home_assistant import eventually

from ownwords.devices.homeassistant import outcomes
from ownwords.devices.homeassistant.link import Link

INTENTS = """\
language: en
intents:
  HassTurnOn:
    data:
      - sentences: ["wake up [the] {name}"]
      - sentences: ["<turn> on the nook light"]
        slots: {name: bed light}
      - sentences: ["let there be light"]
        slots: {domain: light}
        requires_context: {area: {slot: true}}
      - sentences: ["illuminate <area>"]
        slots: {domain: light}
      - sentences: ["wake up <name> gently"]
        slots: {transition: 30}
  HassTurnOff:
    data:
      - sentences: ["spring [the] {name}"]
        requires_context: {domain: lock}
  HassLightSet:
    data:
      - sentences: ["glow <name> at {brightness}"]
  FeedTheCat:
    data:
      - sentences: ["feed the cat [in <area>]"]
"""
RESPONSES = "language: en\nresponses: {intents: {FeedTheCat: {default: Fed}}}\n"
LAMP = "light.bed_light"


@pytest.fixture
def do(real, profile, cli):
    def run(text, *options):
        ran = cli("do", text, "--profile", profile.path, *options)
        return ran.code, json.loads(ran.out.splitlines()[-1])

    return run


@pytest.fixture
def custom(tmp_path):
    (folder := tmp_path / "custom_sentences" / "en").mkdir(parents=True)
    (folder / "intents.yaml").write_text(INTENTS)
    (folder / "responses.yaml").write_text(RESPONSES)
    return ("--grammar", folder)


def test_custom_sentences_work_the_home_by_its_own_names(server, real, do, custom):
    area = server.ask("config/area_registry/create", name="Box room")["area_id"]
    server.amend_device(LAMP, area_id=area)
    try:
        real.link.ready()
        real.configure(area)
        for text in (
            "wake up the bed light",
            "turn on the nook light",
            "let there be light",
            "illuminate the box room",
        ):
            server.press("light.turn_off", LAMP)
            assert do(text, *custom)[0] == 0, text
            assert server.state(LAMP)["state"] == "on", text
        assert do("glow the bed light at 40", *custom)[0] == 0
        assert server.state(LAMP)["attributes"]["brightness"] == 102
    finally:
        server.ask("config/area_registry/delete", area_id=area)


def test_a_custom_sentence_asks_first_drops_no_slot_and_reports_other_intents(server, do, custom):
    code, asked = do("spring the front door", *custom)
    assert (code, asked["text"]) == (1, "Unlock Front Door: are you sure?")
    assert (do("wake up the bed light gently", *custom)[0], server.state(LAMP)["state"]) == (1, "off")
    assert do("feed the cat", *custom)[1]["action"]["frame"] == "FeedTheCat"


def test_it_waits_for_a_home_that_is_slow_to_answer_and_knows_its_new_names(server, real, do, monkeypatch):
    real.close()
    connect = Link.connect
    monkeypatch.setattr(Link, "connect", lambda link: (time.sleep(1), connect(link)))
    server.amend(LAMP, aliases=[None, "Glimmer"])
    try:
        assert do("turn on glimmer")[1]["reply"] == "Turn on Bed Light: done."
    finally:
        server.amend(LAMP, aliases=[None])


def test_a_cover_that_sets_off_and_never_arrives_is_not_done(server, do, monkeypatch):
    monkeypatch.setattr(outcomes, "SETTLING", 0.2)
    monkeypatch.setattr(outcomes, "JOURNEY", 0.5)
    monkeypatch.setattr(outcomes, "UNSEEN_JOURNEY", 0.5)
    server.press("input_select.select_option", "input_select.shed_door", option="open")
    eventually(lambda: server.state("cover.shed_awning")["state"] == "open")
    code, last = do("close the shed awning")
    assert code == 1 and "did not get there in time" in last["text"]
