"""Moves as the paper's frames, and frames as words."""

from collections.abc import Mapping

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

VALUE_NAMES = {str(value): name for value, name in VALUES.items()}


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


def subject(slots: Mapping[str, str]) -> str:
    """The card that a whole or partial move is about: "the red queen", "a card from column 3"."""
    if card := _card(slots, "from"):
        return card
    if "from_hand" in slots:
        return "the drawn card"
    return f"a card from column {slots['from_column']}" if "from_column" in slots else "a card"


def destination(slots: Mapping[str, str]) -> str:
    """Where a whole or partial move goes, with a space before it; nothing if that was not said."""
    if "to_foundation" in slots or slots.get("to_pile") == "foundation":
        return " up to the foundation"
    if card := _card(slots, "to"):
        return f" onto {card}"
    if "to_column" in slots:
        return f" to column {slots['to_column']}"
    return " to an empty column" if slots.get("to_pile") == "empty" else ""


def _card(slots: Mapping[str, str], end: str) -> str:
    value, suit = VALUE_NAMES.get(slots.get(f"{end}_value", "")), SUITS.get(slots.get(f"{end}_suit", ""))
    if suit:
        return f"the {value} of {suit}" if value else f"the {suit.removesuffix('s')}"
    words = [word for word in (slots.get(f"{end}_colour"), value) if word]
    return " ".join(["the", *words]) if words else ""
