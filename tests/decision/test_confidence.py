import pytest
from hypothesis import given
from hypothesis import strategies as st

from ownwords.decision import Context, Hypotheses, decide
from ownwords.decision.confidence import weigh
from ownwords.decision.hypotheses import Surroundings
from ownwords.decision.model import calibrated, fitted, log_odds_of
from ownwords.frames import Frame, Hearing, Reading, Status, UnknownWord


def heard(unknown=(), **confidences):
    readings = sorted(
        (Reading(Frame(name), p) for name, p in confidences.items()), key=lambda r: -r.confidence
    )
    return Hearing(tuple(readings), unknown_words=tuple(UnknownWord(word, 0.9) for word in unknown))


def decided(personal, written, resolve=None, **more):
    decision = decide(Hypotheses(personal, written, **more), Context(resolve=resolve), 0.5)
    return decision.status, decision.hearing.readings[0].frame.name, decision.source


def test_either_recogniser_acts_alone_on_what_the_other_does_not_know():
    assert decided(heard(a=0.95), heard(b=0.02)) == (Status.ACCEPTED, "a", "personal")
    assert decided(heard(a=0.2), heard(b=0.97)) == (Status.ACCEPTED, "b", "grammar")


def test_confident_disagreement_is_a_question_that_offers_both():
    decision = decide(Hypotheses(heard(a=0.93), heard(b=1.0)), Context(), 0.5)
    assert decision.status is Status.CONFIRM
    assert [option.action.name for option in decision.options] == ["b", "a"]


@pytest.mark.parametrize(("trusted", "frame"), [("personal", "a"), ("grammar", "b")])
def test_the_demonstrations_can_settle_a_disagreement(trusted, frame):
    assert decided(heard(a=0.97), heard(b=0.97), trusted=trusted) == (Status.ACCEPTED, frame, trusted)


def test_two_doubtful_opinions_do_not_add_up_to_an_action():
    assert decided(heard(a=0.8), heard(a=0.8)) == (Status.CONFIRM, "a", "both")


def test_one_recogniser_settles_the_others_toss_up():
    assert decided(heard(a=0.5, b=0.45), heard(b=0.97))[:2] == (Status.ACCEPTED, "b")


def test_a_taught_word_is_not_an_unknown_one():
    hearing, _ = weigh(Hypotheses(heard(a=0.97), heard(["blorp"], b=0.6), trusted="personal"), None)
    assert (hearing.readings[0], hearing.unknown_words) == (Reading(Frame("a"), 0.97), ())


def test_an_unknown_word_is_still_named_when_the_personal_recogniser_is_unsure():
    decision = decide(Hypotheses(heard(a=0.5), heard(["latte"], b=0.6)), Context(), 0.5)
    assert (decision.status, decision.unknown_words) == (Status.CONFIRM, ("latte",))


def test_readings_that_come_to_the_same_action_agree():
    def resolve(frame):
        return [Frame("queen_of_hearts")]

    assert decided(heard(queen_of_hearts=0.95), heard(red_queen=0.99), resolve)[::2] == (
        Status.ACCEPTED,
        "both",
    )


def after_refusals(confidence, *refused):
    refusals = {Frame("a"): tuple(map(log_odds_of, refused))}
    return weigh(Hypotheses(heard(a=confidence), refusals=refusals), None)[0].readings[0].confidence


def test_each_refusal_makes_the_same_mistake_less_likely_and_spares_a_far_better_match():
    assert 0.6 > after_refusals(0.6, 0.6) > after_refusals(0.6, 0.6, 0.6)
    assert after_refusals(0.6, 0.6) < 0.3
    assert after_refusals(0.995, 0.6, 0.6, 0.6) > 0.99


def test_no_number_of_refusals_puts_a_sure_word_beyond_a_question():
    assert after_refusals(0.95, 0.95, 0.95, 0.95) == 0.5


@st.composite
def hearings(draw):
    left, confidences = 1.0, {}
    for name in draw(st.lists(st.sampled_from("abcd"), unique=True)):
        confidences[name] = left * draw(st.floats(0, 1))
        left -= confidences[name]
    return heard(**confidences)


@given(hearings(), hearings())
def test_together_they_act_only_as_one_would_and_the_other_does_not_forbid(first, second):
    hearing, _ = weigh(Hypotheses(first, second), None)
    confidences = [reading.confidence for reading in hearing.readings]
    assert confidences == sorted(confidences, reverse=True) and sum(confidences) <= 1 + 1e-9
    if confidences and confidences[0] > 0.9:
        sure = {r.frame for side in (first, second) for r in side.readings if r.confidence > 0.9}
        assert sure == {hearing.readings[0].frame}


@given(hearings())
def test_a_recogniser_that_heard_nothing_changes_nothing(hearing):
    assert weigh(Hypotheses(hearing, Hearing()), None)[0].readings == hearing.readings


def typical(recognizer, around=None, shares=(1.0,), **changes):
    readings = tuple(Reading(Frame(str(number)), share) for number, share in enumerate(shares))
    hearing = Hearing(readings, evidence={**fitted(recognizer).typical, **changes})
    return [reading.confidence for reading in calibrated(hearing, recognizer, around).readings]


@pytest.mark.parametrize("recognizer", ["personal", "grammar"])
@given(st.floats(0, 25), st.floats(0, 25), st.floats(0, 20))
def test_talk_around_a_command_never_makes_it_surer(recognizer, salience, before, talk):
    assert typical(recognizer, Surroundings(salience, before, talk=talk)) <= typical(
        recognizer, Surroundings(salience)
    )


def test_a_perfect_match_does_not_make_up_for_being_part_of_a_sentence():
    assert typical("personal", match=0.9)[0] > 0.9
    assert typical("personal", Surroundings(before=2), match=0.9, stray=0.6)[0] < 0.5


def test_readings_that_the_words_cannot_tell_apart_stay_equal():
    first, second = typical("personal", shares=(0.5, 0.5))
    assert first == second <= 0.5


def test_what_cannot_be_done_now_is_still_heard_but_loses_a_tie():
    alone, _ = weigh(Hypotheses(None, heard(a=0.98)), None, unavailable={"a"})
    assert alone.readings[0].confidence == pytest.approx(0.98)
    tied, _ = weigh(Hypotheses(None, heard(a=0.5, b=0.5)), None, unavailable={"a"})
    assert (tied.readings[0].frame.name, tied.status()) == ("b", Status.ACCEPTED)
