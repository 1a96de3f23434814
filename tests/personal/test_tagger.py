import random

from ownwords.frames import Word
from ownwords.personal.tagger import FOCUS_WORD_ONLY, Tagged, Tagger, TagWindow
from ownwords.personal.tagging import chunk_counts, chunks, iob_tags

VALUES, SUITS = ["ace", "two", "three", "jack", "queen"], ["clubs", "hearts", "spades"]
TAGS = ("O", "O", "I_FV", "O", "I_FS", "O", "O", "I_TV", "O", "I_TS")


def moves(count, seed):
    pick = random.Random(seed).choice
    texts = [
        f"put the {pick(VALUES)} of {pick(SUITS)} on the {pick(VALUES)} of {pick(SUITS)}"
        for _ in range(count)
    ]
    return [Tagged(tuple(text.split()), TAGS) for text in texts]


def test_words_become_iob_tags_and_tags_become_chunks():
    said = [(None, None), ("room", "hall"), ("room", "hall"), ("room", "attic"), ("state", "on")]
    tags = iob_tags([Word(0, 1, *meaning) for meaning in said])
    assert tags == ("O", "I_room", "I_room", "B_room", "I_state")
    assert chunks(tags) == [("room", 1, 3), ("room", 3, 4), ("state", 4, 5)]


def test_a_chunk_with_a_wrong_boundary_is_wrong():
    assert chunk_counts(["I_a", "I_a", "O", "I_b"], ["I_a", "O", "O", "I_b"]) == (1, 4)


def test_context_tells_from_and_to_apart_where_the_focus_word_cannot():
    train, test = moves(40, seed=0), moves(30, seed=1)
    assert Tagger.tuned(train).f_score(test) == 1
    assert Tagger(train, FOCUS_WORD_ONLY).f_score(test) < 0.65


def test_a_word_never_seen_is_tagged_from_its_context():
    words = ["put", "the", "king", "of", "clubs", "on", "the", "two", "of", "diamonds"]
    assert Tagger(moves(40, seed=0), TagWindow(left_tags=4, left_words=2)).tag(words) == TAGS


def test_features_are_chosen_on_the_last_quarter():
    """Only the word two places on tells the slot, and the starting context does not look there."""
    pair = [Tagged(("x", "is", end), (f"I_{end}", "O", "O")) for end in ("source", "target")]
    assert Tagger(pair, TagWindow()).f_score(pair) < 1
    tagger = Tagger.tuned(pair * 8)
    assert tagger.context.right_words == 2
    assert tagger.f_score(pair) == 1


def test_with_nothing_learnt_every_word_is_outside():
    assert Tagger.tuned([]).tag(["deal", "again"]) == ("O", "O")
