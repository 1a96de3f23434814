"""Each language's written sentences."""

import pytest

from ownwords.devices.controls import CONTROLS, NO, SCANNING, STOP, UNDO, YES, Controls
from ownwords.devices.house import House
from ownwords.devices.patience import Patience
from ownwords.grammar import Grammar
from ownwords.locale import language, languages, translate
from ownwords.profile import Profile


@pytest.fixture
def controls():
    (made := Controls()).has_screen = True
    return made


@pytest.mark.parametrize("code", languages())
def test_every_control_has_unambiguous_sentences(controls, code):
    own = controls.grammar_in(language(code))
    assert set(own["intents"]) == {frame.name for frame in CONTROLS.keys() - SCANNING}
    grammar = Grammar({code: own, "English": controls.grammar()})
    assert all(len(grammar.parse(sentence)) == 1 for sentence in grammar.sentences(400))
    for frame in (YES, NO, UNDO, STOP):
        shown = translate(CONTROLS[frame], language(code))
        assert [match.frame for match in grammar.parse(shown)] == [frame], "its label can be said"


def test_every_dutch_sentence_has_one_meaning_and_a_dutch_outcome(controls):
    dutch, profile = language("nl"), Profile.in_memory()
    devices = [House(profile, clock=lambda: 0), Patience(profile, seed=1, clock=lambda: 0)]
    documents = {each.schema.name: dict(each.grammar_in(dutch)) for each in (*devices, controls)}
    examples = [example for document in documents.values() for example in document.pop("examples", ())]
    grammar, reached = Grammar(documents), set()
    for sentence in [*examples, *grammar.sentences(800, seed=0)]:
        said, *others = (match.frame for match in grammar.parse(sentence))
        (device,) = (each for each in (*devices, controls) if said.name in each.schema.frames)
        assert all(device.effect(other) == device.effect(said) for other in others), sentence
        if device is not controls:
            actions = device.resolve(said)
            told = device.perform(actions[0]).reply if len(actions) == 1 else device.why_not(said)
            assert " the " not in f" {translate(told, dutch).lower()}", sentence
            reached.add(said.name)
    assert reached == {frame for device in devices for frame in device.schema.frames}


def test_a_house_of_ones_own_has_dutch_for_the_usual_names_and_its_own_for_the_rest(tmp_path):
    (path := tmp_path / "house.yaml").write_text(
        "rooms: {zolder: {devices: {light: light, waaier: appliance}}}"
    )
    house = House(Profile.in_memory(), path)
    document = dict(house.grammar_in(language("nl")))
    assert not any("keuken" in example for example in document.pop("examples"))
    replies = [
        translate(house.perform(match.frame).reply, language("nl"))
        for sentence in ("doe het zolderlicht aan", "zet de waaier aan")
        for match in Grammar({"house": document}).parse(sentence)
    ]
    assert replies == ["Het licht is aan.", "Waaier is aan."]
