"""The built-in grammars, side by side as the app has them."""

import pytest
from support.speech import say

from ownwords.devices.house import House
from ownwords.devices.patience import Patience
from ownwords.frames import Status
from ownwords.grammar import Grammar, GrammarRecognizer
from ownwords.profile import Profile


@pytest.fixture
def devices():
    profile = Profile.in_memory()
    return {"house": House(profile, clock=lambda: 0), "patience": Patience(profile, seed=1, clock=lambda: 0)}


def test_every_sentence_has_one_meaning_and_leads_to_an_action_a_question_or_a_reason(devices):
    grammar = Grammar({name: device.grammar() for name, device in devices.items()})
    for sentence in grammar.sentences(1500, seed=0):
        said, *others = (match.frame for match in grammar.parse(sentence))
        (device,) = (device for device in devices.values() if said.name in device.schema.frames)
        assert all(device.effect(other) == device.effect(said) for other in others), sentence
        actions = device.resolve(said)
        assert all(device.resolve(action) == (action,) for action in actions), sentence
        assert len(set(map(device.describe, actions))) == len(actions), sentence
        if len(actions) == 1:
            assert device.perform(actions[0]).reply.endswith((".", "!")), sentence
        elif actions:
            device.asking(said)
        else:
            assert device.why_not(said) != "That cannot be done now.", sentence


@pytest.fixture(scope="module")
def recognizer(whisper):
    profile = Profile.in_memory()
    grammar = Grammar({"house": House(profile).grammar(), "patience": Patience(profile).grammar()})
    return GrammarRecognizer(whisper, grammar)


@pytest.mark.parametrize(
    "text",
    [
        "Turn it off",
        "Switch off everything in the bathroom",
        "Switch off the radio, TV and computer",
        "Where is the washing machine?",
        "Give me a hint",
        "Put the jack of clubs on the red queen",
    ],
)
def test_a_synthetic_voice_is_understood_untrained(recognizer, whisper, text):
    hearing = recognizer.hear(whisper.hear(say(text)))
    assert hearing.status() is not Status.REJECTED
    assert hearing.readings[0].frame == recognizer.grammar.parse(text)[0].frame


@pytest.mark.parametrize("text", ["I heard it on the radio", "Put it on the table", "That is a good deal"])
def test_talk_that_shares_words_with_commands_is_not_acted_on(recognizer, whisper, text):
    assert recognizer.hear(whisper.hear(say(text))).status() is not Status.ACCEPTED
