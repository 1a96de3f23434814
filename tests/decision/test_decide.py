import pytest
from support.live import BELL, FAN, STOP, UNLOCK, Flat, switch

from ownwords.decision import Context, Hypotheses, Unconfirmed, Veto, decide
from ownwords.devices.controls import NO, SLEEP, YES, Controls
from ownwords.frames import Frame, Hearing, Reading, Status, UnknownWord

DEVICES = {name: device for device in (Flat(), Controls()) for name in device.schema.frames}
CAUTIONS = [0, 0.25, 0.5, 1]


def hearing(confidences, **fields):
    return Hearing(tuple(Reading(frame, p) for frame, p in confidences.items()), **fields)


def decided(confidences, caution=0.5, own=True, voice="unknown", fields=None, **context):
    heard = hearing(confidences, **fields or {})
    hypotheses = Hypotheses(heard if own else None, None if own else heard, voice=voice)
    return decide(hypotheses, Context(devices=DEVICES, **context), caution)


def test_a_taught_word_is_not_vetoed_for_what_the_grammar_repaired_it_into():
    heard = Hypotheses(hearing({BELL: 0.99}), hearing({BELL: 0.3}, repaired=True), trusted="personal")
    assert decide(heard, Context(devices=DEVICES), 0.5).status is Status.ACCEPTED


@pytest.mark.parametrize("caution", CAUTIONS)
@pytest.mark.parametrize(
    ("veto", "frame", "how"),
    [
        (Veto.RISKY, UNLOCK, {}),
        (Veto.UNKNOWN_WORDS, BELL, {"own": False, "fields": {"unknown_words": (UnknownWord("gong", 1),)}}),
        (Veto.REPAIRED, BELL, {"own": False, "fields": {"repaired": True}}),
        (Veto.OTHER_VOICE, BELL, {"voice": "other"}),
        (Veto.OTHER_VOICE, BELL, {"voice": "other", "own": False, "only_my_voice": True}),
        (Veto.UNCONFIRMED, BELL, {"unconfirmed": Unconfirmed(actions=frozenset({BELL}))}),
        (Veto.UNCONFIRMED, switch("on", "garden"), {"unconfirmed": Unconfirmed(words=frozenset({"garden"}))}),
    ],
)
def test_a_veto_makes_a_question_of_a_certainty_at_every_caution(veto, frame, how, caution):
    decision = decided({frame: 1.0}, caution, **how)
    assert (decision.status, decision.best, decision.vetoes) == (Status.CONFIRM, frame, {veto})


def test_a_helper_may_use_written_sentences():
    assert decided({BELL: 0.99}, own=False, voice="other").status is Status.ACCEPTED


@pytest.mark.parametrize("caution", CAUTIONS)
def test_sleep_is_asked_about_even_when_its_only_rival_is_pointless(caution):
    decision = decided({SLEEP: 0.92, YES: 0.05}, caution, pointless=frozenset({YES, NO}))
    assert (decision.status, [option.action for option in decision.options]) == (Status.CONFIRM, [SLEEP])


def test_many_weak_readings_make_no_question_and_the_weakest_are_never_offered():
    lamps = [switch(state, lamp) for state in ("on", "off") for lamp in ("kitchen", "garden")]
    assert decided(dict.fromkeys(lamps, 0.12)).status is Status.REJECTED
    assert [option.action for option in decided({BELL: 0.4, FAN: 0.02}).options] == [BELL]


def test_an_unsure_stop_stops_only_while_something_is_moving():
    unsure = {BELL: 0.5, STOP: 0.2}
    assert decided(unsure).status is Status.CONFIRM
    moving = decided(unsure, caution=1, voice="other", stops=(STOP,))
    assert (moving.status, moving.urgent, [option.action for option in moving.options]) == (
        Status.ACCEPTED,
        True,
        [STOP],
    )
    assert decided({BELL: 0.95, STOP: 0.03}, stops=(STOP,)).best == BELL


def test_what_was_taught_on_purpose_is_offered_before_a_pairing():
    decision = decided({BELL: 0.7, FAN: 0.25}, unconfirmed=Unconfirmed(actions=frozenset({BELL})))
    assert [option.action for option in decision.options] == [FAN, BELL]


@pytest.mark.parametrize(
    ("addressed", "amid_talk", "count", "named"),
    [(True, True, 5, 5), (False, False, 3, 3), (False, False, 4, 0), (False, True, 1, 0)],
)
def test_unknown_words_are_named_only_if_they_may_have_been_meant_for_us(addressed, amid_talk, count, named):
    fields = {"unknown_words": (UnknownWord("gong", 1),) * count}
    decision = decided(
        {Frame("bell"): 0.1}, own=False, fields=fields, addressed=addressed, amid_talk=amid_talk
    )
    assert len(decision.unknown_words) == named


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [("bye bye", "Bye-bye!", True), ("on", "front", False), ("水", "喝水吧", True)],
)
def test_a_doubtful_phrase_is_found_by_whole_words(phrase, text, found):
    assert bool(Unconfirmed(phrases=(phrase,)).phrases_in(text)) == found
