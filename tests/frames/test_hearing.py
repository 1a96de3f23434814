import pytest

from ownwords.frames import Frame, Hearing, OwnwordsError, Reading, Status, UnknownWord


def heard(*confidences, **more):
    return Hearing(tuple(Reading(Frame(str(i)), c) for i, c in enumerate(confidences)), **more)


def test_a_sure_reading_is_acted_on_a_split_one_asked_about_and_a_faint_one_refused():
    statuses = [hearing.status() for hearing in (heard(0.95), heard(0.2, 0.2), heard(0.2), heard())]
    assert statuses == [Status.ACCEPTED, Status.CONFIRM, Status.REJECTED, Status.REJECTED]


def test_caution_moves_the_line():
    assert (heard(0.7).status(0), heard(0.95).status(1)) == (Status.ACCEPTED, Status.CONFIRM)
    with pytest.raises(OwnwordsError, match="between 0 and 1"):
        heard(0.7).status(2)


def test_an_unknown_word_is_never_acted_on():
    assert heard(1.0, unknown_words=(UnknownWord("latte", 0.9),)).status(0) is Status.CONFIRM
