import pytest
from hypothesis import given
from hypothesis import strategies as st

from ownwords.decision.confidence import combine
from ownwords.frames import Frame, Hearing, Reading, Status, UnknownWord


def heard(unknown=(), **confidences):
    readings = sorted(
        (Reading(Frame(name), p) for name, p in confidences.items()), key=lambda r: -r.confidence
    )
    return Hearing(tuple(readings), unknown_words=tuple(UnknownWord(word, 0.9) for word in unknown))


def decided(personal, written, resolve=None):
    hearing, source = combine(personal, written, resolve)
    return hearing.status(), hearing.readings[0].frame.name, source


def test_either_recogniser_acts_alone_on_what_the_other_does_not_know():
    assert decided(heard(a=0.95), heard(b=0.02)) == (Status.ACCEPTED, "a", "personal")
    assert decided(heard(a=0.2), heard(b=0.97)) == (Status.ACCEPTED, "b", "grammar")


def test_confident_disagreement_is_a_question_that_offers_both():
    hearing, _ = combine(heard(a=0.93), heard(b=1.0))
    assert hearing.status() is Status.CONFIRM
    assert [reading.frame.name for reading in hearing.readings] == ["b", "a"]


def test_two_doubtful_opinions_do_not_add_up_to_an_action():
    assert decided(heard(a=0.8), heard(a=0.8)) == (Status.CONFIRM, "a", "both")


def test_one_recogniser_settles_the_others_toss_up():
    assert decided(heard(a=0.5, b=0.45), heard(b=0.97))[:2] == (Status.ACCEPTED, "b")


def test_a_taught_word_is_not_an_unknown_one():
    hearing, _ = combine(heard(a=0.97), heard(["blorp"], b=0.6))
    assert (hearing.status(), hearing.unknown_words) == (Status.ACCEPTED, ())


def test_an_unknown_word_is_still_named_when_the_personal_recogniser_is_unsure():
    hearing, _ = combine(heard(a=0.5), heard(["latte"], b=0.6))
    assert (hearing.status(), hearing.unknown_words[0].text) == (Status.CONFIRM, "latte")


def test_readings_that_come_to_the_same_action_agree():
    def resolve(frame):
        return [Frame("queen_of_hearts")]

    assert decided(heard(queen_of_hearts=0.95), heard(red_queen=0.99), resolve)[::2] == (
        Status.ACCEPTED,
        "both",
    )


@st.composite
def hearings(draw):
    left, confidences = 1.0, {}
    for name in draw(st.lists(st.sampled_from("abcd"), unique=True)):
        confidences[name] = left * draw(st.floats(0, 1))
        left -= confidences[name]
    return heard(**confidences)


@given(hearings(), hearings())
def test_the_cascade_acts_only_as_one_recogniser_would_and_the_other_does_not_forbid(first, second):
    hearing, _ = combine(first, second)
    confidences = [reading.confidence for reading in hearing.readings]
    assert confidences == sorted(confidences, reverse=True) and sum(confidences) <= 1 + 1e-9
    if hearing.status() is Status.ACCEPTED:
        alone = {side.readings[0].frame for side in (first, second) if side.status() is Status.ACCEPTED}
        assert alone == {hearing.readings[0].frame}


@given(hearings())
def test_a_recogniser_that_heard_nothing_changes_nothing(hearing):
    joint, _ = combine(hearing, Hearing())
    assert {r.frame: r.confidence for r in joint.readings} == pytest.approx(
        {r.frame: r.confidence for r in hearing.readings}, abs=1e-3
    )
