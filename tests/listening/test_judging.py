import numpy as np
import pytest
from support.speech import noise, silence

from ownwords.decision import Hypotheses
from ownwords.decision.hypotheses import Surroundings
from ownwords.listening.judging import Judge
from ownwords.listening.pacing import Situation
from ownwords.listening.utterance import Segment, Shape

BUSY, QUIET = Surroundings(salience=8), Surroundings()


@pytest.mark.parametrize(
    ("parts", "around", "read"),
    [
        ([noise(6)], BUSY, True),
        ([noise(3), silence(5), noise(3)], BUSY, True),
        ([noise(11)], BUSY, False),
        ([noise(11)], QUIET, True),
    ],
    ids=["an order in noise", "with a long pause", "long talk in noise", "a long command in quiet"],
)
def test_the_grammar_is_spared_long_sound_that_may_be_the_rooms_own(parts, around, read):
    asked = []

    def hypothesize(samples, context, use_grammar):
        asked.append(use_grammar)
        return Hypotheses()

    Judge(hypothesize, Situation).understand(Segment(np.concatenate(parts), Shape(4, 4), 0, 11, around))
    assert asked == [read]
