from itertools import product

from ownwords.frames import Frame, Schema
from ownwords.personal.hmm.compounds import Compounds

THINGS = ("milk", "soy milk", "cream")
VALUES = (*THINGS, *map(" ".join, product(("some", "lots of", "a bit of"), THINGS)))
SCHEMA = Schema(
    "cafe", {"extra": VALUES, "room": ("living room", "hall")}, {"add": {"e": "extra", "r": "room"}}
)


def test_only_values_that_form_a_table_are_split():
    parts = Compounds.of(SCHEMA).parts
    assert list(parts) == ["extra"]
    assert parts["extra"]["lots of soy milk"] == ("lots of", "soy milk")
    assert "soy milk" not in parts["extra"]


def test_every_action_survives_splitting_and_joining():
    compounds = Compounds.of(SCHEMA)
    for value in VALUES:
        action = Frame("add", {"e": value, "r": "living room"})
        assert compounds.learnt.fault(compounds.split(action)) is None
        assert compounds.join(compounds.split(action)) == action


def test_a_first_part_alone_is_no_value():
    compounds = Compounds.of(SCHEMA)
    slots = dict(compounds.split(Frame("add", {"e": "some milk"})).slots)
    del slots["e"]
    assert compounds.join(Frame("add", slots)) is None
