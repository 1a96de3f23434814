import pytest
from support.grammars import home

from ownwords.grammar.edits import Edit, find_edits, whole_edit
from ownwords.grammar.spelling import find_words

HOME = home()


def edits(free, held):
    return list(find_edits(find_words(free), find_words(held), HOME.rewrites))


@pytest.mark.parametrize(
    "free",
    [
        "Set the bed room light to 40%.",
        "uh, set the bedroom light to forty percent please",
        "s- se- set the the bedroom light to forty percent",
    ],
)
def test_spelling_skip_words_and_false_starts_are_no_dispute(free):
    assert edits(free, "set the bedroom light to forty percent") == []


def test_a_near_miss_is_disputed_apart_from_an_unknown_neighbour():
    found = edits("turn on the kitten radio", "turn on the kitchen light")
    assert found == [Edit(3, 4, ("kitten",)), Edit(4, 5, ("radio",))]


def test_a_word_put_first_takes_the_capital():
    (edit,) = edits("Don't open the window", "Open the window")
    assert edit.applied_to(["Open", "the", "window"]) == ["Don't", "open", "the", "window"]


def test_a_whole_edit_spans_the_first_difference_to_the_last():
    assert whole_edit(find_words("a x c y e"), find_words("a b c d e")) == Edit(1, 4, ("x", "c", "y"))


def test_one_addition_found_twice_is_one_place():
    whole, appended = Edit(0, 2, ("Lights", "off", "upstairs")), Edit(2, 2, ("upstairs",))
    assert whole.overlaps(appended)
    assert not Edit(0, 1, ("Lamps",)).overlaps(Edit(1, 2, ("out",)))
