import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support.talk import Talk

from ownwords.devices.buttons import Buttons
from ownwords.devices.names import spoken
from ownwords.frames import OwnwordsError
from ownwords.profile import Profile


@pytest.fixture
def buttons():
    return Buttons(Profile.in_memory())


def test_a_buttons_name_works_untrained_and_its_phrase_is_spoken(buttons):
    assert buttons.grammar() is None
    changes = []
    buttons.on_changed = lambda: changes.append(list(buttons.schema.frames))
    button = buttons.add("Call for help", phrase="Please come here")
    outcome = Talk(buttons).do("please call for help")
    assert (outcome.reply, outcome.speak) == ("Please come here", True)
    assert changes == [[button.id]]


def test_a_rename_keeps_the_frame_and_a_new_button_never_inherits_one(buttons):
    first = buttons.add("Tea", phrase="Tea, please")
    assert buttons.edit(first.id, name="Drink").frame == first.frame
    assert (Talk(buttons).frames("drink"), Talk(buttons).frames("tea")) == ({first.frame}, set())
    buttons.remove(first.id)
    assert buttons.resolve(first.frame) == ()
    assert buttons.add("Tea", phrase="Open the door").frame != first.frame
    with pytest.raises(OwnwordsError, match="no such button"):
        buttons.perform(first.frame)


def test_buttons_survive_a_restart(tmp_path, server):
    with Profile(tmp_path / "p") as profile:
        buttons = Buttons(profile)
        gone = buttons.add("Old", phrase="Old")
        buttons.remove(gone.id)
        alarm = buttons.add("Alarm", url=f"{server.url}/200/s3cret", ask_first=True)
    with Profile(tmp_path / "p") as profile:
        buttons = Buttons(profile)
        assert buttons.is_risky(alarm.frame)
        assert buttons.perform(alarm.frame).reply == "Sent “Alarm”."
        assert buttons.add("Old", phrase="New").id != gone.id
    assert [path for _, path, *_ in server.requests] == ["/200/s3cret"]
    assert "s3cret" not in f"{buttons.view()} {alarm}"


def test_a_failed_webhook_is_never_passed_off_as_sent_and_the_phrase_is_still_spoken(buttons, server):
    button = buttons.add("Help", url=f"{server.url}/503")
    with pytest.raises(OwnwordsError, match="“Help” failed: it answered with error 503"):
        buttons.perform(button.frame)
    buttons.edit(button.id, steps=[{"say": "I need help"}, {"webhook": f"{server.url}/503"}])
    outcome = buttons.perform(button.frame)
    assert outcome.speak
    assert outcome.reply.startswith("I need help. The webhook for “Help” failed")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"name": " "}, "at least one word"),
        ({"name": "x" * 61}, "at most 60"),
        ({"name": "TEA!"}, "already a button"),
        ({"name": "Yes"}, "already a command"),
        ({"steps": []}, "needs a phrase"),
        ({"steps": [{"say": "x" * 501}]}, "at most 500"),
        ({"steps": [{"webhook": "not-an-address"}]}, "http://"),
        ({"steps": [{"webhook": "http://127.0.0.1/", "method": "DELETE"}]}, "POST or GET"),
    ],
)
def test_a_bad_change_is_explained_and_nothing_is_lost(buttons, change, message):
    buttons.add("Tea", phrase="Tea, please")
    button = buttons.add("Water", phrase="Water, please")
    before = buttons.view()
    with pytest.raises(OwnwordsError, match=message):
        buttons.edit(button.id, **change)
    assert buttons.view() == before


def test_template_marks_in_a_name_are_only_text(buttons):
    button = buttons.add("Ring (mum|dad) [now] {x} <y>", phrase="Ringing")
    talk = Talk(buttons)
    assert talk.frames("ring mum dad now x y") == {button.frame}
    assert not talk.frames("ring mum")
    assert buttons.describe(button.frame) == "Ring (mum|dad) [now] {x} <y>"


@settings(max_examples=60)
@given(st.text("ab é水 ()[]{}<>|;:@\\'-.%\n", min_size=1, max_size=20))
def test_any_name_gives_a_grammar_that_takes_its_words(name):
    assume(any(letter.isalnum() for letter in name))
    buttons = Buttons(Profile.in_memory())
    button = buttons.add(name, phrase="Hello")
    assert Talk(buttons).frames(spoken(name)) == {button.frame}


def test_a_name_keeps_the_decimal_mark_that_people_say():
    assert spoken("PM2.5 sensor.") == "PM2.5 sensor"
