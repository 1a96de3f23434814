"""Moves as the paper's frames."""

from ownwords.devices.patience.rules import FOUNDATIONS, SUITS, TABLEAU, VALUES, Move
from ownwords.frames import Frame, Schema

DEAL = Frame("dealcard")
NEW_GAME = Frame("newgame")
HINT = Frame("hint")
FINISH = Frame("finishgame")
MOVE = "movecard"

SCHEMA = Schema(
    "patience",
    types={
        "suit": tuple(SUITS),
        "value": tuple(map(str, VALUES)),
        "column": tuple(str(place.number) for place in TABLEAU),
        "foundation": tuple(str(place.number) for place in FOUNDATIONS),
        "hand": ("1",),
    },
    frames={
        DEAL.name: {},
        MOVE: {
            "from_suit": "suit",
            "from_value": "value",
            "from_column": "column",
            "from_hand": "hand",
            "to_suit": "suit",
            "to_value": "value",
            "to_column": "column",
            "to_foundation": "foundation",
        },
        NEW_GAME.name: {},
        HINT.name: {},
        FINISH.name: {},
    },
)


def frame_of(move: Move) -> Frame:
    """The action frame. The paper has no slot for leaving a foundation, so that move has no source."""
    slots = {"from_suit": move.card.suit, "from_value": str(move.card.value)}
    if move.source.kind != "foundation":
        slots["from_column" if move.source.kind == "column" else "from_hand"] = str(move.source.number)
    if move.onto:
        slots |= {"to_suit": move.onto.suit, "to_value": str(move.onto.value)}
    slots[f"to_{move.target.kind}"] = str(move.target.number)
    return Frame(MOVE, slots)


def may_mean(said: Frame, move: Move) -> bool:
    """Whether `move` agrees with all that was said, which may include colours and kinds of pile."""
    facts = {
        *frame_of(move).slots.items(),
        ("from_colour", move.card.colour),
        ("from_pile", move.source.kind),
        ("to_pile", move.target.kind),
    }
    if move.onto:
        facts.add(("to_colour", move.onto.colour))
    elif move.target.kind == "column":
        facts.add(("to_pile", "empty"))
    return facts.issuperset(said.slots.items())
