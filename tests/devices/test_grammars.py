"""The built-in grammars, side by side as the app has them."""

import pytest

from ownwords.devices.house import House
from ownwords.devices.patience import Patience
from ownwords.grammar import Grammar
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
