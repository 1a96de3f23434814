"""The rules of Klondike: one card is drawn at a time, and the stock may be turned any number of times."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from ownwords.locale import msg

SUITS = {"c": msg("clubs"), "d": msg("diamonds"), "h": msg("hearts"), "s": msg("spades")}
VALUES = {
    **{1: msg("ace"), 2: msg("two"), 3: msg("three"), 4: msg("four"), 5: msg("five")},
    **{6: msg("six"), 7: msg("seven"), 8: msg("eight"), 9: msg("nine"), 10: msg("ten")},
    **{11: msg("jack"), 12: msg("queen"), 13: msg("king")},
}
ACE, KING = 1, 13
COLUMNS = 7


class Card(NamedTuple):
    suit: str
    value: int

    @property
    def id(self) -> str:
        return f"{self.suit}{self.value}"

    @property
    def colour(self) -> str:
        return "red" if self.suit in "dh" else "black"

    @property
    def name(self) -> str:
        return msg("{value} of {suit}", value=VALUES[self.value], suit=SUITS[self.suit])


type Pile = tuple[Card, ...]
"""Bottom to top."""

DECK: Pile = tuple(Card(suit, value) for suit in SUITS for value in VALUES)


class Place(NamedTuple):
    """A pile of face-up cards. Numbers count from 1, as the player sees them."""

    kind: Literal["waste", "column", "foundation"]
    number: int = 1

    @property
    def id(self) -> str:
        return self.kind if self.kind == "waste" else f"{self.kind}-{self.number}"


WASTE = Place("waste")
TABLEAU = tuple(Place("column", number + 1) for number in range(COLUMNS))
FOUNDATIONS = tuple(Place("foundation", number + 1) for number in range(len(SUITS)))
PLACES = (WASTE, *FOUNDATIONS, *TABLEAU)


@dataclass(frozen=True)
class Move:
    """`card`, and all that lies on it, goes from `source` to `target`, where `onto` is on top."""

    card: Card
    source: Place
    target: Place
    onto: Card | None


@dataclass(frozen=True)
class Game:
    """A position. `hidden` holds the face-down cards under each column."""

    stock: Pile
    piles: Mapping[Place, Pile]
    hidden: Mapping[Place, Pile]
    move_count: int = 0

    @staticmethod
    def shuffled(rng: random.Random) -> Game:
        deck = rng.sample(DECK, len(DECK))
        hidden = {column: tuple(deck.pop() for _ in range(column.number - 1)) for column in TABLEAU}
        piles: dict[Place, Pile] = {place: (deck.pop(),) if place in hidden else () for place in PLACES}
        return Game(tuple(deck), piles, hidden)

    @property
    def won(self) -> bool:
        return all(len(self.piles[foundation]) == KING for foundation in FOUNDATIONS)

    @property
    def can_deal(self) -> bool:
        return bool(self.stock or self.piles[WASTE])

    @property
    def can_finish(self) -> bool:
        """With nothing face down, the lowest card left is always within reach, so the game cannot be lost."""
        return not self.won and not any(self.hidden.values())

    def moves(self) -> Iterator[Move]:
        """Every legal move. A game that is won is over."""
        if self.won:
            return
        for source in (*TABLEAU, WASTE, *FOUNDATIONS):
            pile = self.piles[source]
            for card in pile if source.kind == "column" else pile[-1:]:
                may_go_up = card == pile[-1] and source.kind != "foundation"
                for target in (*FOUNDATIONS, *TABLEAU) if may_go_up else TABLEAU:
                    onto = self.piles[target][-1] if self.piles[target] else None
                    if target != source and _fits(card, target, onto):
                        yield Move(card, source, target, onto)

    def play(self, move: Move) -> Game:
        """Make a legal move, and turn over the card that it uncovers."""
        pile, hidden = self.piles[move.source], dict(self.hidden)
        cut = pile.index(move.card)
        left = pile[:cut]
        if not left and (under := hidden.get(move.source)):
            left, hidden[move.source] = under[-1:], under[:-1]
        piles = {**self.piles, move.source: left, move.target: self.piles[move.target] + pile[cut:]}
        return Game(self.stock, piles, hidden, self.move_count + 1)

    def deal(self) -> Game:
        """Turn up the next card, first turning the waste over if the stock has run out."""
        stock, waste = (self.stock, self.piles[WASTE]) if self.stock else (self.piles[WASTE][::-1], ())
        piles = {**self.piles, WASTE: waste + stock[-1:]}
        return replace(self, stock=stock[:-1], piles=piles, move_count=self.move_count + 1)

    def finish(self) -> Game:
        """Play out a game that `can_finish`."""
        game = self
        while game.can_finish:
            up = next((move for move in game.moves() if move.target.kind == "foundation"), None)
            game = game.play(up) if up else game.deal()
        return game

    def is_backward(self, move: Move) -> bool:
        """Whether a move is legal but seldom meant: off a foundation, or a king between empty columns."""
        if move.source.kind == "column" and move.target.kind == "column":
            return move.onto is None and not self.hidden[move.source]
        return move.source.kind == "foundation"

    def useful_moves(self) -> list[Move]:
        """Moves that get somewhere, best first. Following them never goes round in a circle."""

        def worth(move: Move) -> int:
            clears = move.source.kind == "column" and self.piles[move.source][0] == move.card
            if self.is_backward(move):
                return 0
            if clears and self.hidden[move.source]:
                return 3 + len(self.hidden[move.source])
            return 3 if move.target.kind == "foundation" else 2 if move.source == WASTE else int(clears)

        return sorted(filter(worth, self.moves()), key=worth, reverse=True)

    def dealing_helps(self) -> bool:
        """Whether any card in the stock or the waste could be played once it was on top."""
        tops = {place: (self.piles[place] or (None,))[-1] for place in (*FOUNDATIONS, *TABLEAU)}
        return any(_fits(card, *top) for card in self.stock + self.piles[WASTE] for top in tops.items())

    def to_json(self) -> dict[str, Any]:
        return {
            "stock": [card.id for card in self.stock],
            "piles": {place.id: [card.id for card in pile] for place, pile in self.piles.items()},
            "hidden": {place.id: [card.id for card in pile] for place, pile in self.hidden.items()},
            "move_count": self.move_count,
        }

    @staticmethod
    def from_json(saved: Mapping[str, Any]) -> Game:
        cards = {card.id: card for card in DECK}

        def pile(ids: list[str]) -> Pile:
            return tuple(cards[card] for card in ids)

        return Game(
            pile(saved["stock"]),
            {place: pile(saved["piles"][place.id]) for place in PLACES},
            {place: pile(saved["hidden"][place.id]) for place in TABLEAU},
            saved["move_count"],
        )


def _fits(card: Card, target: Place, onto: Card | None) -> bool:
    if target.kind == "foundation":
        return card.value == ACE if onto is None else onto == (card.suit, card.value - 1)
    return card.value == KING if onto is None else onto.value == card.value + 1 and onto.colour != card.colour
