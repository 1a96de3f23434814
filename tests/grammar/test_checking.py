import pytest
from support.grammars import frame, home

from ownwords.frames import OwnwordsError
from ownwords.grammar import Addition
from ownwords.grammar.checking import check_addition

HOME = home()


@pytest.mark.parametrize(
    ("addition", "cause"),
    [
        (Addition("flick", means="swatch"), "has no word 'swatch'"),
        (Addition("den", list_name="rooms"), "no list of values called 'rooms' .*room, state"),
        (Addition("lots", list_name="level", value="90"), "no list of values called 'level'"),
        (Addition("galley", list_name="room", value="kitchn"), "no value 'kitchn' .*kitchen"),
        (Addition("cosy", frame=frame("swich")), "no intent 'swich'"),
        (Addition("cosy", frame=frame("switch", stat="on")), "no slot 'stat' .*room, state"),
        (Addition("cosy", frame=frame("switch", state="of")), "no value 'of'"),
        (Addition("cosy living room", frame=frame("switch", room="living room")), "no value 'living room'"),
        (Addition("cosy", frame=frame("dim", level="101")), "no value '101'"),
        (Addition("cosy", frame=frame("dim", level="low")), "no value 'low'"),
    ],
    ids=str,
)
def test_what_the_grammar_lacks_is_named(addition, cause):
    with pytest.raises(OwnwordsError, match=cause):
        check_addition(addition, HOME)


@pytest.mark.parametrize(
    ("addition", "said", "meant"),
    [
        (Addition("sun room", list_name="room", value="sun_room"), "turn on the sun room light", "sun_room"),
        (Addition("galley", list_name="room", value="kitchen"), "turn on the galley light", "kitchen"),
        (Addition("cosy den", frame=frame("dim", level="30", room="den")), "cosy den", "den"),
        (Addition("pills", frame=frame("note", task="take my pills")), "pills", "take my pills"),
    ],
)
def test_known_values_and_new_ones_that_the_phrase_says_are_taken(addition, said, meant):
    check_addition(addition, HOME)
    assert meant in HOME.with_additions([addition]).parse(said)[0].frame.slots.values()
