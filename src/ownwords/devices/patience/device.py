"""Patience as a device."""

import random
import time
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any

from ownwords.devices.device import Device, Outcome
from ownwords.devices.patience.frames import (
    DEAL,
    FINISH,
    HINT,
    MOVE,
    NEW_GAME,
    SCHEMA,
    VALUE_NAMES,
    destination,
    frame_of,
    may_mean,
    subject,
)
from ownwords.devices.patience.rules import FOUNDATIONS, SUITS, TABLEAU, WASTE, Game, Move, Pile
from ownwords.devices.recent import Clock, Recent
from ownwords.frames import Candidates, Frame, OwnwordsError
from ownwords.frames.text import read_yaml
from ownwords.profile import Profile

STATE_KEY = "patience.game"
EXAMPLES = (
    "Next card",
    "Put the red five on the black six",
    "Ace up",
    "King to column three",
    "Give me a hint",
)
_LABELS = {DEAL: "Deal a card", NEW_GAME: "Start a new game", HINT: "Give a hint", FINISH: "Finish the game"}


class Patience(Device):
    """A game of Klondike that is kept in the profile. `seed` makes the deals repeatable."""

    schema = SCHEMA
    takes_turns = True

    def __init__(self, profile: Profile, seed: int | None = None, clock: Clock = time.time) -> None:
        self._profile = profile
        self._rng = random.Random(seed)
        self._grammar: Mapping[str, Any] = read_yaml(Path(__file__).with_name("grammar.yaml")).data
        self._offered: Recent[list[Move]] = Recent(clock)
        if saved := profile.get(STATE_KEY):
            self.game = Game.from_json(saved)
        else:
            self.set_game(Game.shuffled(self._rng))

    def set_game(self, game: Game) -> None:
        """Put this position on the table."""
        self._profile.update(STATE_KEY, game.to_json())
        self.game = game
        self._offered.set(None)
        self.changed()

    def refresh(self) -> None:
        if (saved := self._profile.get(STATE_KEY)) and (game := Game.from_json(saved)) != self.game:
            self.game = game
            self.changed()

    def candidates(self) -> Candidates:
        # An ace is offered one empty foundation. Columns are all listed, since people name them.
        moves = list(self.game.moves())
        distinct = _distinct(moves)
        kept = [move for move in moves if move.target.kind == "column" or move in distinct]
        return Candidates((*self._commands(), *map(frame_of, kept)))

    def resolve(self, frame: Frame) -> tuple[Frame, ...]:
        if frame.name == MOVE:
            return tuple(map(frame_of, self._meant(frame)))
        return (frame,) if frame in self._commands() else ()

    def asking(self, frame: Frame) -> None:
        self._offered.set(self._meant(frame) if frame.name == MOVE else None)

    def effect(self, frame: Frame) -> Hashable:
        moves = self._meant(frame) if frame.name == MOVE else []
        return _effect(moves[0]) if len(moves) == 1 else frame

    def is_risky(self, frame: Frame) -> bool:
        return frame == NEW_GAME and self._under_way

    def describe(self, frame: Frame) -> str:
        return _LABELS.get(frame) or f"Move {subject(frame.slots)}{destination(frame.slots)}"

    def name_of(self, kind: str, value: str) -> str:
        names = {"suit": SUITS, "value": VALUE_NAMES, "hand": {"1": "the drawn card"}}
        return names.get(kind, {}).get(value, f"{kind} {value}")

    def why_not(self, frame: Frame) -> str:
        if self.game.won:
            return "This game is won. Start a new one to play again."
        if frame == DEAL:
            return "There are no cards left to deal."
        if frame == FINISH:
            return "The game can be finished for you once every card in the columns is face up."
        return f"You cannot move {subject(frame.slots)}{destination(frame.slots)} now."

    def perform(self, frame: Frame) -> Outcome:
        actions = self.resolve(frame)
        if len(actions) != 1:
            raise OwnwordsError("That fits more than one move." if actions else self.why_not(frame))
        if frame == HINT:
            return Outcome(self._hint(), changed=False)
        before = self.game
        after, reply = self._play(actions[0])
        self.set_game(after)
        won = f" You have won, in {after.move_count} moves!" if after.won else ""
        return Outcome(reply + won, undo=lambda: self.set_game(before))

    def grammar(self) -> Mapping[str, Any]:
        return self._grammar

    def view(self) -> Mapping[str, Any]:
        game, commands = self.game, self._commands()
        buttons = {"deal": DEAL, "new_game": NEW_GAME, "hint": HINT, "finish": FINISH}
        return {
            "stock": len(game.stock),
            "waste": _cards(game.piles[WASTE]),
            "foundations": [_cards(game.piles[place]) for place in FOUNDATIONS],
            "columns": [
                {"hidden": len(game.hidden[place]), "cards": _cards(game.piles[place])} for place in TABLEAU
            ],
            "moves": [
                {
                    "card": move.card.id,
                    "from": move.source.id,
                    "to": move.target.id,
                    **self.offer(frame_of(move)),
                }
                for move in game.moves()
            ],
            **{key: self.offer(frame) if frame in commands else None for key, frame in buttons.items()},
            "under_way": self._under_way,
            "won": game.won,
            "move_count": game.move_count,
            "examples": list(EXAMPLES),
        }

    @property
    def _under_way(self) -> bool:
        return self.game.move_count > 0 and not self.game.won

    def _commands(self) -> list[Frame]:
        """What can be done now, apart from moving a card."""
        game = self.game
        possible = {DEAL: game.can_deal, NEW_GAME: True, HINT: not game.won, FINISH: game.can_finish}
        return [frame for frame, allowed in possible.items() if allowed]

    def _meant(self, said: Frame) -> list[Move]:
        """The different moves that fit what was said, the most useful first."""
        fitting = [move for move in self.game.moves() if may_mean(said, move)]
        fitting = [move for move in fitting if not self.game.is_backward(move)] or fitting
        offered = set(map(_effect, self._offered.get() or ()))
        fitting = [move for move in fitting if _effect(move) in offered] or fitting
        return _distinct(move for move in (*self.game.useful_moves(), *fitting) if move in fitting)

    def _play(self, action: Frame) -> tuple[Game, str]:
        if action == NEW_GAME:
            return Game.shuffled(self._rng), "New game."
        if action == FINISH:
            return self.game.finish(), "Every card is up."
        if action == DEAL:
            dealt = self.game.deal()
            again = "" if self.game.stock else "Back to the start of the stock. "
            return dealt, f"{again}{dealt.piles[WASTE][-1].name.capitalize()}."
        (move,) = self._meant(action)
        played = self.game.play(move)
        reply = f"{move.card.name.capitalize()}{destination(action.slots)}."
        if played.hidden != self.game.hidden:
            reply += f" That turns up the {played.piles[move.source][-1].name}."
        return played, reply

    def _hint(self) -> str:
        if self.game.can_finish:
            return "You cannot lose now. Say “finish the game”."
        if moves := self.game.useful_moves():
            return f"{self.describe(frame_of(moves[0]))}."
        if self.game.dealing_helps():
            return "Keep dealing: there is a card that you can play."
        return "I can see no useful move. You could undo, or start a new game."


def _effect(move: Move) -> Hashable:
    """All empty columns are alike, and so are all empty foundations."""
    return move.card, move.target.kind, move.onto


def _distinct(moves: Iterable[Move]) -> list[Move]:
    first: dict[Hashable, Move] = {}
    for move in moves:
        first.setdefault(_effect(move), move)
    return list(first.values())


def _cards(pile: Pile) -> list[dict[str, Any]]:
    return [
        {
            "id": card.id,
            "suit": card.suit,
            "value": card.value,
            "red": card.colour == "red",
            "name": card.name,
        }
        for card in pile
    ]
