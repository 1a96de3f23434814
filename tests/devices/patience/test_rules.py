import json
import random

import pytest

from ownwords.devices.patience.rules import DECK, FOUNDATIONS, TABLEAU, WASTE, Game


def positions(seed, turns=150):
    """A game played at random, but mostly with useful moves, so that it gets somewhere."""
    rng = random.Random(seed)
    game = Game.shuffled(rng)
    for _ in range(turns):
        yield game
        moves = game.useful_moves() if rng.random() < 0.8 else list(game.moves())
        if moves:
            game = game.play(rng.choice(moves))
        elif game.can_deal:
            game = game.deal()


def well_formed(piles):
    def builds_down(pile):
        return all(
            a.value == b.value + 1 and (a.suit in "dh") != (b.suit in "dh")
            for a, b in zip(pile, pile[1:], strict=False)  # noqa: RUF007
        )

    def builds_up(pile):
        return [tuple(card) for card in pile] == [(pile[0].suit, n + 1) for n in range(len(pile))]

    return all(builds_down(piles[p]) for p in TABLEAU) and all(builds_up(piles[p]) for p in FOUNDATIONS)


def test_a_deal_has_columns_of_one_to_seven_cards_with_the_last_face_up():
    game = Game.shuffled(random.Random(0))
    assert [(len(game.hidden[c]), len(game.piles[c])) for c in TABLEAU] == [(n, 1) for n in range(7)]
    assert len(game.stock) == 24


@pytest.mark.parametrize("seed", range(10))
def test_play_keeps_every_card_and_every_pile_in_order(seed):
    for game in positions(seed):
        piles = [game.stock, *game.piles.values(), *game.hidden.values()]
        assert sorted(card for pile in piles for card in pile) == sorted(DECK)
        assert well_formed(game.piles)
        assert all(game.piles[column] or not game.hidden[column] for column in TABLEAU)
        assert Game.from_json(json.loads(json.dumps(game.to_json()))) == game


@pytest.mark.parametrize("seed", range(4))
def test_the_legal_moves_are_exactly_those_that_leave_the_table_in_order(seed):
    for game in [game for game in positions(seed) if not game.won][::5]:
        expected = set()
        for source, pile in game.piles.items():
            for cut in range(len(pile))[0 if source in TABLEAU else -1 :]:
                for target in {*TABLEAU, *FOUNDATIONS} - {source}:
                    if target in FOUNDATIONS and (source in FOUNDATIONS or len(pile[cut:]) > 1):
                        continue
                    if target in TABLEAU and not game.piles[target] and pile[cut].value != 13:
                        continue
                    if well_formed({**game.piles, target: game.piles[target] + pile[cut:]}):
                        expected.add((pile[cut], source, target))
        assert {(move.card, move.source, move.target) for move in game.moves()} == expected


def test_the_stock_comes_round_again_in_the_same_order():
    game, seen = Game.shuffled(random.Random(1)), []
    for _ in range(48):
        game = game.deal()
        seen.append(game.piles[WASTE][-1])
    assert len(set(seen)) == 24
    assert seen[:24] == seen[24:]


def test_following_hints_always_ends_and_a_game_with_nothing_hidden_is_always_won():
    finished = 0
    for seed in range(30):
        game = Game.shuffled(random.Random(seed))
        while not game.can_finish and ((moves := game.useful_moves()) or game.dealing_helps()):
            game = game.play(moves[0]) if moves else game.deal()
            assert game.move_count < 1000
        if game.can_finish:
            finished += 1
            assert game.finish().won
            assert well_formed(game.finish().piles)
    assert finished >= 5
