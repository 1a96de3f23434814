import pytest
from hypothesis import given
from hypothesis import strategies as st

from ownwords.decision import Context, Decision, Hypotheses, decide
from ownwords.evaluation.metrics import ClipResult, chunk_f, score, word_errors
from ownwords.evaluation.points import Point, means
from ownwords.evaluation.tagging import score_found_words
from ownwords.frames import Frame, Hearing, Reading, Schema, Word
from ownwords.personal.interface import LearntWord, Lexicon, Take

RED_QUEEN = {
    "frame": "move",
    "slots": {"suit": "h", "value": "12", "column": "3"},
    "spoken": {"suit": ["h", "d"], "value": ["12"]},
}


def heard(*readings):
    return decide(Hypotheses(Hearing(tuple(Reading(*reading) for reading in readings))), Context(), 0.5)


def move(**slots):
    return Frame("move", slots)


def test_scores_match_a_count_by_hand(truths):
    queen, deal, chatter = truths(RED_QUEEN, {"frame": "deal"}, {"frame": None})
    results = [
        ClipResult(queen, heard((move(suit="d", value="12"), 0.95))),
        ClipResult(
            queen, heard((move(suit="c", value="12", column="1"), 0.95), (move(suit="h", value="12"), 0.01))
        ),
        ClipResult(queen, heard()),
        ClipResult(deal, heard((Frame("deal"), 0.6))),
        ClipResult(chatter, heard((Frame("deal"), 0.99))),
        ClipResult(chatter, heard((Frame("deal"), 0.5))),
    ]
    assert score(results, n_best=2) == {
        "never_taught": 0,
        "slot_accuracy": pytest.approx(100 * 4 / 7),
        "slot_f": pytest.approx(100 * 2 * 4 / (7 + 6)),
        "chunk_f": None,
        "whole": 50,
        "n_best": 75,
        "among_candidates": None,
        "acted_rightly": 25,
        "acted_wrongly": 25,
        "false_accepts": 50,
    }


def test_an_invented_slot_spoils_a_whole_command(truths):
    (queen,) = truths(RED_QUEEN)
    assert queen.means(move(suit="h", value="12", column="3"))
    assert not queen.means(move(suit="h", value="12", column="4"))


def test_acting_is_judged_with_the_candidates_where_there_are_any(truths):
    (queen,) = truths(RED_QUEEN)
    guided = heard((move(suit="h", value="12", column="3"), 0.99))
    scores = score([ClipResult(queen, heard((move(suit="c"), 0.99)), guided)], 5)
    assert [scores[name] for name in ("whole", "among_candidates", "acted_wrongly")] == [0, 100, 0]


def test_a_chunk_needs_the_right_slot_at_the_right_time(truths):
    words = [
        {"start": 0, "end": 1, "slot": "suit"},
        {"start": 1, "end": 2},
        {"start": 2, "end": 3, "slot": "value"},
    ]
    (truth,) = truths(RED_QUEEN | {"words": words})
    assert chunk_f([(truth, [Word(0.2, 1.2, "suit"), Word(1.2, 2.2, "value")])]) == 50


def test_the_tagger_learns_from_found_words_and_corrects_their_slots(truths):
    schema = Schema("d", {"place": ("a", "b")}, {"move": {"from": "place", "to": "place"}})
    takes = {value: [] for value in "ab"}
    for key, (first, second) in enumerate(["ab", "ba"] * 4):
        takes[first].append(Take(key, Word(0, 1, "from", first)))
        takes[second].append(Take(key, Word(1, 2, "to", second)))
    lexicon = Lexicon(tuple(LearntWord(None, "place", (value,), tuple(t)) for value, t in takes.items()))
    words = [{"start": 0, "end": 1, "slot": "from"}, {"start": 1, "end": 2, "slot": "to"}]
    (truth,) = truths({"frame": "move", "slots": {"from": "a", "to": "a"}, "words": words})
    swapped = Hearing((Reading(move(), 1),), (Word(0, 1, "to", "a"), Word(1, 2, "from", "a")))
    scores = score_found_words(schema, lexicon, [ClipResult(truth, Decision(hearing=swapped))])
    assert scores["tagger_f"] == 100 > scores["baseline_f"]


def test_the_mean_covers_only_sizes_that_every_speaker_reaches():
    points = [Point("a", 25, {"whole": 40}), Point("a", 50, {"whole": 90}), Point("b", 25, {"whole": 60})]
    assert means(points) == [Point(None, 25, {"whole": 50}, speakers=2)]


@given(st.text("abc", max_size=5), st.text("abc", max_size=5))
def test_word_errors_are_the_edit_distance(reference, guess):
    def distance(a, b):
        if not a or not b:
            return len(a) + len(b)
        return min(distance(a[1:], b[1:]) + (a[0] != b[0]), distance(a[1:], b) + 1, distance(a, b[1:]) + 1)

    assert word_errors(reference, guess) == distance(reference, guess)
