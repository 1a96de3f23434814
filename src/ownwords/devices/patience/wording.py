"""Whole and partial moves in words."""

from collections.abc import Mapping

from ownwords.devices.patience.rules import SUITS, VALUES
from ownwords.locale import msg

SLOTS = {
    "from_suit": msg("suit"),
    "from_value": msg("value"),
    "from_column": msg("column"),
    "from_hand": msg("the drawn card"),
    "to_suit": msg("target suit"),
    "to_value": msg("target value"),
    "to_column": msg("target column"),
    "to_foundation": msg("foundation"),
}
_VALUES = {str(value): name for value, name in VALUES.items()}
_OF_SUIT = {"c": msg("the club"), "d": msg("the diamond"), "h": msg("the heart"), "s": msg("the spade")}
_OF_COLOUR = {"red": msg("the red card"), "black": msg("the black card")}


def name_of(kind: str, value: str) -> str:
    names: Mapping[str, str | None] = {
        "suit": SUITS.get(value),
        "value": _VALUES.get(value),
        "hand": msg("the drawn card"),
        "column": msg("column {number}", number=value),
        "foundation": msg("foundation {number}", number=value),
    }
    return names.get(kind) or value


def move(slots: Mapping[str, str]) -> str:
    """As much as was said: "the red queen onto the king", "a card from column 3"."""
    if card := _card(slots, "from"):
        return going(card, slots)
    if "from_hand" in slots:
        return going(msg("the drawn card"), slots)
    column = slots.get("from_column")
    return going(msg("a card from column {number}", number=column) if column else msg("a card"), slots)


def going(card: str, slots: Mapping[str, str]) -> str:
    """The card with where it goes, if that was said."""
    if "to_foundation" in slots or slots.get("to_pile") == "foundation":
        return msg("{card} up to the foundation", card=card)
    if target := _card(slots, "to"):
        return msg("{card} onto {target}", card=card, target=target)
    if "to_column" in slots:
        return msg("{card} to column {number}", card=card, number=slots["to_column"])
    return msg("{card} to an empty column", card=card) if slots.get("to_pile") == "empty" else card


def _card(slots: Mapping[str, str], end: str) -> str:
    suit, colour = slots.get(f"{end}_suit", ""), slots.get(f"{end}_colour", "")
    if (value := _VALUES.get(slots.get(f"{end}_value", ""))) is None:
        return _OF_SUIT.get(suit) or _OF_COLOUR.get(colour, "")
    if suit in SUITS:
        return msg("the {value} of {suit}", value=value, suit=SUITS[suit])
    coloured = {"red": msg("the red {value}", value=value), "black": msg("the black {value}", value=value)}
    return coloured.get(colour) or msg("card|the {value}", value=value)
