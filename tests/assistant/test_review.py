from datetime import UTC, datetime

from ownwords.assistant.review import Confusion, review
from ownwords.frames import Candidates, Frame, Schema
from ownwords.personal.interface import Trial
from ownwords.profile import Demonstration

GAME = Schema(
    "game",
    {"suit": ("clubs", "hearts", "spades"), "column": ("1", "2", "3", "4")},
    {"deal": {}, "move": {"suit": "suit", "column": "column"}},
)
DEAL = Frame("deal")


def move(suit, column="1"):
    return Frame("move", {"suit": suit, "column": column})


def said(frame):
    """This user never says the column."""
    return Frame(frame.name, {slot: value for slot, value in frame.slots.items() if slot != "column"})


def reviewed(frames, misheard=None, **options):
    misheard = misheard or {}
    stored = [
        Demonstration(id, f, (), "shown", None, datetime.now(UTC), 1.0, "") for id, f in enumerate(frames)
    ]
    trials = [
        Trial(
            d.id,
            said(d.frame),
            misheard.get(d.id, said(d.frame)),
            d.id not in misheard,
            0.95,
            misheard.get(d.id),
        )
        for d in stored
    ]
    return review(GAME, stored, trials, **options)


def test_an_empty_profile_is_asked_for_every_word():
    found = reviewed([])
    assert all(item.needs_more and item.reliability is None for item in (*found.commands, *found.values))
    suggested = [suggestion.frame for suggestion in found.suggestions]
    assert DEAL in suggested and all(GAME.fault(frame) is None for frame in suggested)
    assert {frame.slots["suit"] for frame in suggested if frame.slots} == set(GAME.types["suit"])


def test_only_what_the_user_says_needs_examples():
    found = reviewed([DEAL, move("clubs"), move("hearts")] * 3)
    assert {(v.value, v.needs_more) for v in found.values} == {
        ("clubs", False),
        ("hearts", False),
        ("spades", True),
    }
    assert {suggestion.frame.slots["suit"] for suggestion in found.suggestions} == {"spades"}
    assert found.suggestions[0].reason == "“spades” is not taught yet"


def test_suggestions_are_things_that_can_be_done_now():
    possible = Candidates((move("clubs", "2"), move("spades", "4")))
    found = reviewed([move("clubs")] * 4, candidates=possible)
    assert [suggestion.frame for suggestion in found.suggestions] == [move("spades", "4")]


def test_mistakes_lower_reliability_and_name_the_confusable_pair():
    clubs, hearts = said(move("clubs")), said(move("hearts"))
    found = reviewed([move("clubs"), move("hearts")] * 4, {0: hearts, 2: hearts})
    assert [(v.reliability, v.needs_more) for v in found.values[:2]] == [(0.5, True), (1.0, False)]
    assert (found.confusions, found.doubtful) == ((Confusion(clubs, hearts, 2),), (0, 2))


def test_one_pair_of_words_is_one_confusion_whatever_the_sentence():
    frames = [move(suit, column) for suit in ("clubs", "hearts") for column in "12"]
    stored = [
        Demonstration(id, f, (), "shown", None, datetime.now(UTC), 1.0, "") for id, f in enumerate(frames)
    ]
    rivals = frames[2:] + frames[:2]
    trials = [
        Trial(d.id, d.frame, d.frame, True, 0.6, rival) for d, rival in zip(stored, rivals, strict=True)
    ]
    assert review(GAME, stored, trials).confusions == (
        Confusion(said(move("clubs")), said(move("hearts")), 4),
    )


def test_a_words_only_demonstration_is_not_suspected():
    found = reviewed([DEAL, move("clubs")], {0: said(move("clubs"))})
    assert found.doubtful == found.confusions == ()


def test_a_demonstration_that_fits_no_device_is_listed_as_unused():
    assert reviewed([DEAL, Frame("resign")]).unused == (1,)
