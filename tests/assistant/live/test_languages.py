"""The user's language: replies, the words for the controls, and which sentences are listened for."""

import shutil
from pathlib import Path

import pytest
from support.live import UNLOCK, house
from support.speech import say

from ownwords.assistant import Assistant
from ownwords.assistant.live import Session
from ownwords.devices.buttons import Buttons
from ownwords.devices.house import House
from ownwords.devices.patience import Patience
from ownwords.frames import Frame, OwnwordsError
from ownwords.locale import from_data, language, translate
from ownwords.profile import Profile

LIGHT_ON = "turn on the kitchen light"


def test_events_are_in_the_language_and_carry_their_messages(room):
    room.session.configure(language="de-AT", speak_replies=True)
    room.session.act(UNLOCK)
    assert room.question["text"] == room.of("say")[-1]["text"] == "unlock: Sind Sie sicher?"
    assert room.question["messages"]["text"] == {
        "id": "{label}: are you sure?",
        "arguments": {"label": "unlock"},
    }
    assert room.of("say")[-1]["language"] == "de"

    room.session.configure(language="fr")
    assert room.question["text"] == translate(from_data(room.question["messages"]["text"]), language("fr"))
    assert "confirmez" in room.question["text"] and room.flat.done == []
    room.session.type("oui")
    assert room.flat.done == [UNLOCK]


def test_a_devices_failure_keeps_its_message(rooms):
    room = rooms([Patience(Profile(None), seed=1), buttons := Buttons(Profile(None))])
    room.session.configure(language="nl")
    room.session.act(Frame("finishgame"))
    assert room.of("error")[-1]["text"].startswith("Het spel kan voor je worden afgemaakt")
    with pytest.raises(OwnwordsError) as refused:
        buttons.add("?", "Kom")
    assert translate(str(refused.value), language("nl")) == "Een naam heeft minstens één woord nodig."


def test_english_is_not_listened_for_in_another_language_but_can_be_typed(rooms):
    room = rooms([House(Profile(None))])

    def is_heard(**settings):
        room.session.configure(**settings)
        before = len(room.of("acted"))
        room.session.hear(room.recorded(say(LIGHT_ON)))
        return len(room.of("acted")) > before

    assert is_heard() and room.of("device")[-1]["view"]["examples"]
    assert not is_heard(language="ar") and room.of("device")[-1]["view"]["examples"] == []
    assert is_heard(sentences="english_too")
    assert not is_heard(language="en", sentences="none")
    room.session.type("turn off the kitchen light")
    assert room.of("acted")[-1]["action"]["slots"]["action"] == "off"


def test_dutch_is_understood_untaught(rooms):
    room = rooms([House(Profile(None)), Patience(Profile(None), seed=1)])
    room.session.configure(language="nl")
    for example in room.of("device")[-2]["view"]["examples"]:
        room.session.type(example)
    assert [event["reply"] for event in room.of("acted")] == [
        "Het licht in de keuken is aan.",
        "De radio is aan.",
        "Het licht in de keuken is aan.",
        "Het licht in de keuken is uit.",
    ]
    room.session.hear(room.recorded(say("volgende kaart", "nl", 130)))
    assert room.of("heard")[-1]["readings"][0]["label"] == "Kaart omdraaien"


def test_a_button_is_called_by_its_name_but_never_takes_the_place_of_yes():
    (buttons := Buttons(Profile(None))).add("Ja", "Ja hoor")
    buttons.add("Kom eens", "Kom eens", ask_first=True)
    assert set(buttons.grammar_in(language("nl"))["intents"]) == {"button_kom_eens"}


def test_only_a_new_profile_is_asked_for_its_language(tmp_path, whisper):
    def language_of(path, **options):
        with Assistant(path, whisper=whisper) as assistant, Session(assistant, **options) as session:
            session.subscribe((events := []).append)
            return next(event["language"] for event in events if event["type"] == "settings")

    released = shutil.copy(Path(__file__).parents[2] / "profile" / "format-1-used.sqlite", tmp_path / "old")
    assert language_of(released) == "en"
    new = tmp_path / "new"
    assert [language_of(new), language_of(new), language_of(new, language="zh"), language_of(new)] == [
        *(None, None, "zh", "zh")
    ]


def test_an_unknown_language_is_refused_and_changes_nothing(rooms):
    room = rooms([House(Profile(None))])
    with pytest.raises(OwnwordsError, match="there is no language 'tlh'"):
        room.session.configure(language="tlh")
    room.session.act(house("on", "hall", "light"))
    assert room.of("acted")[-1]["reply"] == "The hall light is on."


def test_events_are_in_a_new_language_while_its_sentences_are_still_loading(room):
    during = []
    room.flat.grammar_in = lambda _: during.append(room.session.language.code)
    room.session.configure(language="nl")
    assert set(during) == {"nl"}
