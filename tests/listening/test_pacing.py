import pytest
from support.speech import silence

from ownwords.decision import Decision
from ownwords.decision.records import Option
from ownwords.frames import Frame, Hearing, Reading, Status
from ownwords.listening.pacing import Situation
from ownwords.listening.utterance import Shape, Utterance

ON = Frame("on")


@pytest.mark.parametrize(
    ("source", "confidence", "wait"),
    [("grammar", 0.3, "patience"), ("grammar", 0.7, "usual"), ("personal", 0.3, "usual")],
)
def test_an_ending_that_the_grammar_may_have_made_up_cuts_nobody_short(source, confidence, wait):
    hearing = Hearing((Reading(ON, confidence),), finished=True)
    options = (Option(ON, confidence, ON),)
    decision = Decision(Status.CONFIRM, options=options, hearing=hearing, source=source)
    heard, situation = Utterance(silence(1), Shape(), 0, 1, decision=decision), Situation()
    assert situation.pause_needed(heard) == getattr(situation, wait)
