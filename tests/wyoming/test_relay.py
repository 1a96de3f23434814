import pytest
from support.home_assistant import THINGS, action, furnish
from support.talk import Clock

from ownwords.assistant import Assistant
from ownwords.assistant.live import Session
from ownwords.assistant.live.commands import Command
from ownwords.decision import Hypotheses
from ownwords.dialogue.questions import FRESH
from ownwords.frames import Frame, Hearing, Reading
from ownwords.wyoming.relay import TICKET, TICKET_LASTS, Relay, Request

UNLOCK = "unlock the front door"
SURE, UNSURE = 1.0, 0.6


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def relay(session, clock):
    return Relay(session, clock)


@pytest.fixture
def home(session):
    home = session.devices["homeassistant"]
    yield home
    home.link.problem = None
    furnish(home, THINGS)


def ask(relay, text, device):
    """As a client that Home Assistant does not vouch for."""
    return relay.intent(Request(text, device=device))


def heard(confidence, frame):
    return Command(Hypotheses(grammar=Hearing((Reading(frame, confidence),), text="words")))


def named(event):
    assert event.type == "intent", event
    return {entity["name"]: entity["value"] for entity in event.data["entities"]}.get("name")


def refusal(event):
    """A question is a refusal to act yet, after which the satellite listens."""
    assert event.type == ("handled" if event.data.get("continue_conversation") else "not-recognized"), event
    return event.data["text"]


@pytest.mark.parametrize(
    "text", [UNLOCK, "open the big door", "open the garage doors in the garage", "run bedtime"]
)
def test_a_risky_command_is_a_question_until_its_own_satellite_says_yes(relay, text):
    assert "Say yes or no" in refusal(ask(relay, text, "hall"))
    assert refusal(ask(relay, "yes", "bedroom")) == "There is nothing to confirm."
    assert named(ask(relay, "yes", "hall"))
    assert refusal(ask(relay, "yes", "hall")) == "There is nothing to confirm."


def test_a_client_that_does_not_say_who_it_is_can_confirm_nothing(relay):
    ask(relay, UNLOCK, None)
    assert refusal(ask(relay, "yes", None)) == "There is nothing to confirm."


@pytest.mark.parametrize("between", ["no", "turn on the kettle", "what a day"])
def test_anything_else_said_ends_the_question(relay, between):
    ask(relay, UNLOCK, "hall")
    ask(relay, between, "hall")
    assert refusal(ask(relay, "yes", "hall")) == "There is nothing to confirm."


def test_a_late_yes_confirms_nothing(relay, clock):
    ask(relay, UNLOCK, "hall")
    clock.now += FRESH
    assert refusal(ask(relay, "yes", "hall")) == "There is nothing to confirm."


def test_no_moves_on_to_the_next_meaning(relay):
    first = refusal(ask(relay, "turn on the ceiling", "hall"))
    second = refusal(ask(relay, "no", "hall"))
    assert {"Bedroom" in first, "Bedroom" in second} == {True, False}
    assert named(ask(relay, "yes", "hall")) == f"light.{'bed' if 'Bedroom' in second else 'kitchen'}_ceiling"


def test_a_yes_does_nothing_to_what_was_removed_meanwhile(relay, home):
    ask(relay, UNLOCK, "hall")
    furnish(home, [each for each in THINGS if each[0] != "lock.front"])
    assert "no longer in Home Assistant" in refusal(ask(relay, "yes", "hall"))


def test_an_unknown_word_is_named_and_nothing_is_done(relay):
    assert "jacuzzi" in refusal(ask(relay, "turn on the jacuzzi", "hall"))


def test_an_unsure_command_becomes_a_ticket_that_works_once_and_not_for_long(relay, home, clock):
    unsure = heard(UNSURE, action("turn_on", "light.lamp"))
    first, second = relay.transcript(unsure, "en"), relay.transcript(unsure, "en")
    assert TICKET.fullmatch(first)
    assert refusal(ask(relay, first, "hall")).startswith("Did you mean: Turn on Reading lamp?")
    assert "say it again" in refusal(ask(relay, first, "hall"))
    clock.now += TICKET_LASTS
    assert "say it again" in refusal(ask(relay, second, "hall"))


def test_a_command_works_in_a_language_that_has_no_sentences(relay, home):
    ticket = relay.transcript(heard(SURE, action("turn_on", "light.lamp")), "yo")
    assert named(ask(relay, ticket, "hall")) == "light.lamp"


def test_an_alarm_is_never_handed_over(relay, home):
    unsure = heard(UNSURE, action("disarm", "alarm_control_panel.alarm"))
    assert "Assist cannot do that" in refusal(ask(relay, relay.transcript(unsure, "en"), "hall"))
    assert refusal(ask(relay, "yes", "hall")) == "There is nothing to confirm."


def test_nothing_is_handed_over_from_a_home_that_may_be_out_of_date(relay, home):
    home.link.problem = "The connection to Home Assistant was lost."
    ticket = relay.transcript(heard(SURE, action("turn_on", "light.lamp")), "en")
    assert TICKET.fullmatch(ticket)
    assert refusal(ask(relay, ticket, "hall")) == home.link.problem


def test_a_name_never_reaches_home_assistant_as_a_template(relay, home):
    furnish(home, [*THINGS, ("light.odd", "{{ 7 * 7 }}", None, "off", {})])
    ticket = relay.transcript(heard(SURE, action("turn_on", "light.odd")), "yo")
    assert "{" not in ask(relay, ticket, "hall").data["text"]


def test_without_a_home_it_says_how_to_get_one(whisper):
    with Assistant(whisper=whisper) as assistant, Session(assistant, []) as session:
        assert "not connected" in refusal(ask(Relay(session), "turn on the light", "hall"))


def test_a_yes_to_a_guess_is_not_yet_a_yes_to_a_risky_action(relay, home, clock):
    ticket = relay.transcript(heard(UNSURE, action("unlock", "lock.front")), "en")
    assert "Did you mean" in refusal(ask(relay, ticket, "hall"))
    assert "are you sure" in refusal(ask(relay, "yes", "hall"))
    assert named(ask(relay, "yes", "hall")) == "lock.front"


def test_a_bare_stop_stops_what_is_moving_with_no_question_even_if_it_is_the_garage_door(relay, home):
    furnish(home, [(*t[:3], "opening", t[4]) if t[0] == "cover.garage" else t for t in THINGS])
    stopped = ask(relay, "stop", "hall")
    assert (named(stopped), stopped.data["name"]) == ("cover.garage", "HassStopMoving")


def test_the_lights_are_those_of_the_satellites_room(relay):
    assert named(ask(relay, "turn off the lights in here", "by the sink")) == "light.kitchen_ceiling"
    assert "Did you mean" in refusal(ask(relay, "turn off the lights in here", "a phone"))


def test_another_agent_is_left_to_choose_the_room(relay):
    sentence = relay.transcript(heard(SURE, Frame("ha_turn_off", {"domain": "light"})), "en")
    assert "off" in sentence and not {"Kitchen", "Bedroom", "Garage"} & set(sentence.split())


def test_what_is_unavailable_is_never_handed_over_and_nothing_is_called_done(relay, home):
    assert ask(relay, "turn on the kettle", "hall").data["text"] == "Turn on Kettle: sent."
    furnish(home, [(*t[:3], "unavailable", t[4]) if t[0] == "switch.kettle" else t for t in THINGS])
    ticket = relay.transcript(heard(SURE, action("turn_on", "switch.kettle")), "en")
    assert TICKET.fullmatch(ticket)
    assert "cannot reach Kettle" in refusal(ask(relay, ticket, "hall"))
