import json
import random

import pytest
from support.talk import Clock, Talk

from ownwords.devices.patience import Patience
from ownwords.devices.patience.rules import FOUNDATIONS, PLACES, TABLEAU, WASTE, Card, Game
from ownwords.frames import Frame, OwnwordsError
from ownwords.profile import Profile


def cards(text):
    return tuple(Card(word[0], int(word[1:])) for word in text.split())


def table(columns, waste="", foundations=(), hidden="c9", clock=None):
    """A position with only the cards that matter. `hidden` lies under the first column."""
    piles = dict.fromkeys(PLACES, ()) | {WASTE: cards(waste)}
    piles |= zip(TABLEAU, map(cards, columns), strict=False)
    piles |= zip(FOUNDATIONS, map(cards, foundations), strict=False)
    patience = Patience(Profile.in_memory(), clock=clock or Clock())
    patience.set_game(Game((), piles, dict.fromkeys(TABLEAU, ()) | {TABLEAU[0]: cards(hidden)}))
    return Talk(patience)


def move(**slots):
    return Frame("movecard", {slot: str(value) for slot, value in slots.items()})


def test_moves_fill_the_papers_slots():
    talk = table(["h2", "", "c11", "h12", "s1", "c3", "d7"], waste="s13", foundations=["h1"])
    assert {action for action in talk.device.candidates().actions if action.slots} == {
        move(from_suit="c", from_value=11, from_column=3, to_suit="h", to_value=12, to_column=4),
        move(from_suit="h", from_value=2, from_column=1, to_suit="h", to_value=1, to_foundation=1),
        move(from_suit="h", from_value=2, from_column=1, to_suit="c", to_value=3, to_column=6),
        move(from_suit="s", from_value=1, from_column=5, to_foundation=2),
        move(from_suit="s", from_value=1, from_column=5, to_suit="h", to_value=2, to_column=1),
        move(from_suit="s", from_value=13, from_hand=1, to_column=2),
    }


@pytest.mark.parametrize(
    "text",
    [
        "Put the jack of clubs on the red queen.",
        "black jack on queen of hearts",
        "jack on queen",
        "move the jack",
        "the jack of clubs",
        "jack to column four",
        "column 3 to column 4",
        "could you move the jack from column three onto the queen please",
    ],
)
def test_a_move_can_be_said_in_many_ways(text):
    talk = table(["h7", "d4", "c11", "h12"])
    assert talk.options(text) == ["Move the jack of clubs onto the queen of hearts"]


def test_a_colour_rules_out_the_other_cards():
    talk = table(["h5", "c5", "s6", "d6"])
    assert talk.options("red five on the six") == ["Move the five of hearts onto the six of spades"]
    assert talk.refusal("red five on red six") == "You cannot move the red five onto the red six now."


def test_nobody_is_asked_which_empty_foundation_or_column():
    talk = table(["h13", "s1"])
    assert talk.do("ace up").reply == "Ace of spades up to the foundation."
    kings = [action for action in talk.device.candidates().actions if action.slots.get("from_value") == "13"]
    assert len(kings) == 6
    assert len(set(map(talk.device.effect, kings))) == 1
    assert talk.options("king to an empty column") == ["Move the king of hearts to column 2"]
    reply = talk.do("king to column five").reply
    assert reply == "King of hearts to column 5. That turns up the nine of clubs."


def test_a_vague_move_is_a_question_that_the_next_words_can_answer():
    clock = Clock()
    talk = table(["h5", "s6", "c6", "d5"], clock=clock)
    assert len(talk.options("move the five of hearts")) == 2
    with pytest.raises(OwnwordsError, match="more than one move"):
        talk.device.perform(talk.frame("move the five of hearts"))
    (answer,) = talk.actions("to column three")
    assert answer.slots["from_suit"] == "h"
    clock.now += 600
    assert len(talk.actions("to column three")) == 2


def test_a_card_leaves_a_foundation_only_when_nothing_else_fits():
    talk = table(["s3", "d2"], foundations=["h1 h2"])
    assert talk.options("red two on the three") == ["Move the two of diamonds onto the three of spades"]
    assert talk.do("two of hearts on the three").reply == "Two of hearts onto the three of spades."
    assert [card["id"] for card in talk.device.view()["foundations"][0]] == ["h1"]


def test_an_illegal_move_changes_nothing():
    patience = table(["h5", "d6"]).device
    before = patience.view()
    with pytest.raises(OwnwordsError, match="cannot move the five of hearts"):
        patience.perform(move(from_suit="h", from_value=5, to_column=2))
    with pytest.raises(OwnwordsError, match="no cards left"):
        patience.perform(Frame("dealcard"))
    assert patience.view() == before


@pytest.mark.parametrize("seed", range(3))
def test_all_that_is_offered_can_be_said_done_and_undone(seed):
    rng, talk = random.Random(seed), Talk(Patience(Profile.in_memory(), seed))
    patience, history = talk.device, []
    for _ in range(50):
        view = json.loads(json.dumps(patience.view()))
        offered = [Frame(offer["frame"], offer["slots"]) for offer in (*view["moves"], view["deal"])]
        for action in (*offered, *patience.candidates().actions):
            assert patience.schema.fault(action) is None
            assert patience.resolve(action) == (action,)
        action = rng.choice(offered)
        (said,) = talk.actions(patience.describe(action))
        assert patience.effect(said) == patience.effect(action)
        history.append((view, patience.perform(action).undo))
    for view, undo in reversed(history):
        undo()
        assert patience.view() == view


def test_the_view_does_not_give_away_hidden_cards():
    patience = Patience(Profile.in_memory(), seed=3)
    shown = json.dumps(patience.view())
    secret = [*patience.game.stock, *(card for pile in patience.game.hidden.values() for card in pile)]
    assert not [card for card in secret if card.name in shown]


def test_a_new_game_asks_first_only_while_one_is_under_way():
    talk = Talk(Patience(Profile.in_memory(), seed=0))
    assert not talk.device.is_risky(talk.frame("new game"))
    talk.do("next card")
    assert talk.device.is_risky(talk.frame("new game"))
    before = talk.device.game
    outcome = talk.do("start a new game")
    assert talk.device.game.stock != before.stock
    outcome.undo()
    assert talk.device.game == before


@pytest.mark.parametrize("text", ["king up", "finish the game"])
def test_the_last_card_wins(text):
    suits = [" ".join(f"{suit}{value}" for value in range(1, 14)) for suit in "cdhs"]
    talk = table(["s13"], foundations=[*suits[:3], suits[3].removesuffix(" s13")], hidden="")
    assert "You have won" in talk.do(text).reply
    assert talk.device.view()["won"]
    assert talk.device.candidates().actions == (Frame("newgame"),)
    assert not talk.device.is_risky(Frame("newgame"))


def test_a_hint_names_the_move_that_turns_up_a_card():
    talk = table(["h5", "s6", "d8", "c9"])
    assert talk.do("give me a hint").reply == "Move the five of hearts onto the six of spades."
    assert talk.device.game.move_count == 0


@pytest.mark.parametrize("deals", [0, 3])
def test_the_game_survives_a_restart(tmp_path, deals):
    with Profile(tmp_path / "p") as profile:
        patience = Patience(profile)
        for _ in range(deals):
            patience.perform(Frame("dealcard"))
    with Profile(tmp_path / "p") as profile:
        assert Patience(profile).game == patience.game


@pytest.mark.parametrize("text", ["five", "the king", "up", "it's a deal", "put it on the table", "red"])
def test_ordinary_words_are_not_moves(text):
    assert not table([]).frames(text)


def test_the_examples_are_in_the_grammar():
    talk = table([])
    assert all(len(talk.frames(text)) == 1 for text in talk.device.view()["examples"])
