"""Patience as a device."""

import random
import time
from collections.abc import Hashable, Iterable, Mapping
from pathlib import Path
from typing import Any

from ownwords.devices.device import Device, Outcome
from ownwords.devices.patience import wording
from ownwords.devices.patience.frames import (
    DEAL,
    FINISH,
    HINT,
    MOVE,
    NEW_GAME,
    SCHEMA,
    frame_of,
    may_mean,
)
from ownwords.devices.patience.rules import FOUNDATIONS, TABLEAU, WASTE, Game, Move, Pile
from ownwords.devices.recent import Clock, Recent
from ownwords.frames import Candidates, Frame, OwnwordsError
from ownwords.frames.yaml_files import read_yaml
from ownwords.locale import Language, msg, plural, sentences
from ownwords.profile import Profile

STATE_KEY = "patience.game"
EXAMPLES = (
    "Next card",
    "Put the red five on the black six",
    "Ace up",
    "King to column three",
    "Give me a hint",
)
_LABELS = {
    DEAL: msg("Deal a card"),
    NEW_GAME: msg("Start a new game"),
    HINT: msg("Give a hint"),
    FINISH: msg("Finish the game"),
}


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
        return _LABELS.get(frame) or msg("Move {move}", move=wording.move(frame.slots))

    def name_of(self, kind: str, value: str) -> str:
        return wording.name_of(kind, value)

    def name_of_slot(self, slot: str) -> str:
        return wording.SLOTS[slot]

    def why_not(self, frame: Frame) -> str:
        if self.game.won:
            return msg("This game is won. Start a new one to play again.")
        if frame == DEAL:
            return msg("There are no cards left to deal.")
        if frame == FINISH:
            return msg("The game can be finished for you once every card in the columns is face up.")
        return msg("You cannot move {move} now.", move=wording.move(frame.slots))

    def perform(self, frame: Frame) -> Outcome:
        actions = self.resolve(frame)
        if len(actions) != 1:
            raise OwnwordsError(msg("That fits more than one move.") if actions else self.why_not(frame))
        if frame == HINT:
            return Outcome(self._hint(), changed=False)
        before = self.game
        after, reply = self._play(actions[0])
        self.set_game(after)

        def undo() -> None:
            if self.game != after:  # another program has played on
                raise OwnwordsError(msg("“{label}” cannot be taken back.", label=self.describe(frame)))
            self.set_game(before)

        won = plural("You have won, in {count} move!", "You have won, in {count} moves!", after.move_count)
        return Outcome(sentences(reply, won if after.won else ""), undo=undo)

    def grammar(self) -> Mapping[str, Any]:
        return self._grammar

    def grammar_in(self, language: Language) -> Mapping[str, Any] | None:
        return language.sentences("patience")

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
            return Game.shuffled(self._rng), msg("New game.")
        if action == FINISH:
            return self.game.finish(), msg("Every card is up.")
        if action == DEAL:
            dealt = self.game.deal()
            again = "" if self.game.stock else msg("Back to the start of the stock.")
            return dealt, sentences(again, msg("{text:capital}.", text=dealt.piles[WASTE][-1].name))
        (move,) = self._meant(action)
        played = self.game.play(move)
        reply = msg("{text:capital}.", text=wording.going(move.card.name, action.slots))
        if played.hidden != self.game.hidden:
            turned = played.piles[move.source][-1].name
            return played, sentences(reply, msg("That turns up the {card}.", card=turned))
        return played, reply

    def _hint(self) -> str:
        if self.game.can_finish:
            return msg("You cannot lose now. Say “finish the game”.")
        if moves := self.game.useful_moves():
            return msg("{sentence}.", sentence=self.describe(frame_of(moves[0])))
        if self.game.dealing_helps():
            return msg("Keep dealing: there is a card that you can play.")
        return msg("I can see no useful move. You could undo, or start a new game.")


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
