"""The usual names of rooms and things, in the forms that other languages need. In English all are alike.

A noun stands alone on a tile, `definite` in a sentence ("het licht"), and a room is mostly `within` ("in de
keuken"). So the templates' translations leave out "the" and "in the". Any other name stays as it was written.
"""

from collections.abc import Mapping

from ownwords.locale import msg

_THINGS = {
    str(forms[0]): forms
    for forms in (
        (msg("thing|light"), msg("the|light")),
        (msg("thing|lights"), msg("the|lights")),
        (msg("thing|lamp"), msg("the|lamp")),
        (msg("thing|lamps"), msg("the|lamps")),
        (msg("thing|door"), msg("the|door")),
        (msg("thing|doors"), msg("the|doors")),
        (msg("thing|front door"), msg("the|front door")),
        (msg("thing|TV"), msg("the|TV")),
        (msg("thing|stereo"), msg("the|stereo")),
        (msg("thing|vacuum"), msg("the|vacuum")),
        (msg("thing|cooker"), msg("the|cooker")),
        (msg("thing|microwave"), msg("the|microwave")),
        (msg("thing|radio"), msg("the|radio")),
        (msg("thing|coffee machine"), msg("the|coffee machine")),
        (msg("thing|blind"), msg("the|blind")),
        (msg("thing|heater"), msg("the|heater")),
        (msg("thing|washing machine"), msg("the|washing machine")),
        (msg("thing|computer"), msg("the|computer")),
        (msg("thing|plug"), msg("the|plug")),
    )
}
_ROOMS = {
    str(forms[0]): forms
    for forms in (
        (msg("room|living room"), msg("in the|living room")),
        (msg("room|kitchen"), msg("in the|kitchen")),
        (msg("room|bedroom"), msg("in the|bedroom")),
        (msg("room|bathroom"), msg("in the|bathroom")),
        (msg("room|hall"), msg("in the|hall")),
        (msg("room|office"), msg("in the|office")),
        (msg("room|garage"), msg("in the|garage")),
        (msg("room|garden"), msg("in the|garden")),
        (msg("room|house"), msg("in the|house")),
    )
}


def thing(written: str) -> str:
    return _form(_THINGS, written, 0) or written


def definite(written: str) -> str:
    return _form(_THINGS, written, 1) or written


def room(written: str) -> str:
    return _form(_ROOMS, written, 0) or written


def within(written: str) -> str:
    return _form(_ROOMS, written, 1) or msg("in the|{room}", room=written)


def _form(known: Mapping[str, tuple[str, str]], written: str, which: int) -> str | None:
    """A name in other capitals is the user's own way of writing it."""
    return known[written][which] if written in known else None
