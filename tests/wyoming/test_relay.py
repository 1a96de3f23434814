import pytest
from support.home_assistant import THINGS, action, furnish
from support.talk import Clock

from ownwords.assistant import Assistant
from ownwords.assistant.live import Session
from ownwords.dialogue import Action, Heard, Offer
from ownwords.dialogue.questions import FRESH
from ownwords.frames import Status
from ownwords.wyoming.relay import TICKET, TICKET_LASTS, Relay

UNLOCK = "unlock the front door"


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


def heard(home, status, frame):
    option = Offer(Action(frame, "homeassistant", home.describe(frame), home.is_risky(frame)), said=frame)
    return Heard(1, 0, 0, status=status, clear=status is Status.ACCEPTED, options=(option,), addressed=True)


def named(event):
    assert event.type == "intent", event
    return {entity["name"]: entity["value"] for entity in event.data["entities"]}.get("name")


def refusal(event):
    assert event.type == "not-recognized", event
    return event.data["text"]


@pytest.mark.parametrize(
    "text", [UNLOCK, "open the big door", "open the garage doors in the garage", "run bedtime"]
)
def test_a_risky_command_is_a_question_until_its_own_satellite_says_yes(relay, text):
    assert "Say yes or no" in refusal(relay.intent(text, "hall"))
    assert refusal(relay.intent("yes", "bedroom")) == "There is nothing to confirm."
    assert named(relay.intent("yes", "hall"))
    assert refusal(relay.intent("yes", "hall")) == "There is nothing to confirm."


def test_a_client_that_does_not_say_who_it_is_can_confirm_nothing(relay):
    relay.intent(UNLOCK, None)
    assert refusal(relay.intent("yes", None)) == "There is nothing to confirm."


@pytest.mark.parametrize("between", ["no", "turn on the kettle", "what a day"])
def test_anything_else_said_ends_the_question(relay, between):
    relay.intent(UNLOCK, "hall")
    relay.intent(between, "hall")
    assert refusal(relay.intent("yes", "hall")) == "There is nothing to confirm."


def test_a_late_yes_confirms_nothing(relay, clock):
    relay.intent(UNLOCK, "hall")
    clock.now += FRESH
    assert refusal(relay.intent("yes", "hall")) == "There is nothing to confirm."


def test_no_moves_on_to_the_next_meaning(relay):
    first = refusal(relay.intent("turn on the ceiling", "hall"))
    second = refusal(relay.intent("no", "hall"))
    assert {"Bedroom" in first, "Bedroom" in second} == {True, False}
    assert (
        named(relay.intent("yes", "hall")) == f"light.{'bed' if 'Bedroom' in second else 'kitchen'}_ceiling"
    )


def test_a_yes_does_nothing_to_what_was_removed_meanwhile(relay, home):
    relay.intent(UNLOCK, "hall")
    furnish(home, [each for each in THINGS if each[0] != "lock.front"])
    assert "no longer in Home Assistant" in refusal(relay.intent("yes", "hall"))


def test_an_unknown_word_is_named_and_nothing_is_done(relay):
    assert "jacuzzi" in refusal(relay.intent("turn on the jacuzzi", "hall"))


def test_an_unsure_command_becomes_a_ticket_that_works_once_and_not_for_long(relay, home, clock):
    unsure = heard(home, Status.CONFIRM, action("turn_on", "light.lamp"))
    first, second = relay.transcript(unsure, "en"), relay.transcript(unsure, "en")
    assert TICKET.fullmatch(first)
    assert refusal(relay.intent(first, "hall")).startswith("Did you mean: Turn on Reading lamp?")
    assert "say it again" in refusal(relay.intent(first, "hall"))
    clock.now += TICKET_LASTS
    assert "say it again" in refusal(relay.intent(second, "hall"))


def test_a_command_works_in_a_language_that_has_no_sentences(relay, home):
    ticket = relay.transcript(heard(home, Status.ACCEPTED, action("turn_on", "light.lamp")), "yo")
    assert named(relay.intent(ticket, "hall")) == "light.lamp"


def test_an_alarm_is_never_handed_over(relay, home):
    unsure = heard(home, Status.CONFIRM, action("disarm", "alarm_control_panel.alarm"))
    assert "Assist cannot do that" in refusal(relay.intent(relay.transcript(unsure, "en"), "hall"))
    assert refusal(relay.intent("yes", "hall")) == "There is nothing to confirm."


def test_nothing_is_handed_over_from_a_home_that_may_be_out_of_date(relay, home):
    home.link.problem = "The connection to Home Assistant was lost."
    ticket = relay.transcript(heard(home, Status.ACCEPTED, action("turn_on", "light.lamp")), "en")
    assert TICKET.fullmatch(ticket)
    assert refusal(relay.intent(ticket, "hall")) == home.link.problem


def test_a_name_never_reaches_home_assistant_as_a_template(relay, home):
    furnish(home, [*THINGS, ("switch.odd", "{{ 7 * 7 }}", None, "off", {})])
    ticket = relay.transcript(heard(home, Status.ACCEPTED, action("turn_on", "switch.odd")), "yo")
    assert "{" not in relay.intent(ticket, "hall").data["text"]


def test_without_a_home_it_says_how_to_get_one(whisper):
    with Assistant(whisper=whisper) as assistant, Session(assistant, []) as session:
        assert "not connected" in refusal(Relay(session).intent("turn on the light", "hall"))


def test_a_yes_to_a_guess_is_not_yet_a_yes_to_a_risky_action(relay, home, clock):
    ticket = relay.transcript(heard(home, Status.CONFIRM, action("unlock", "lock.front")), "en")
    assert "Did you mean" in refusal(relay.intent(ticket, "hall"))
    assert "are you sure" in refusal(relay.intent("yes", "hall"))
    assert named(relay.intent("yes", "hall")) == "lock.front"


def test_a_bare_stop_stops_what_is_moving_with_no_question_even_if_it_is_the_garage_door(relay, home):
    furnish(home, [(*t[:3], "opening", t[4]) if t[0] == "cover.garage" else t for t in THINGS])
    stopped = relay.intent("stop", "hall")
    assert (named(stopped), stopped.data["name"]) == ("cover.garage", "HassStopMoving")
