from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ownwords.devices.patience.frames import SCHEMA as PATIENCE
from ownwords.frames import OwnwordsError, Schema
from ownwords.personal.nmf.rules import parse_rules, read_rules, rules_for


def test_a_line_stands_for_every_order_that_it_allows():
    rules = parse_rules("# a comment\ndeal:\nmove: (suit;value) [column|top]  # another\n")
    assert {(rule.frame, " ".join(rule.slots)) for rule in rules} == {("deal", "")} | {
        ("move", card + place) for card in ("suit value", "value suit") for place in ("", " column", " top")
    }


def test_the_shipped_rules_fit_our_patience_and_put_from_before_to():
    rules = rules_for(PATIENCE, parse_rules(read_rules("patience")))
    assert ("from_value", "from_suit", "to_value", "to_suit") in [rule.slots for rule in rules]
    for rule in rules:
        sides = [slot.split("_")[0] for slot in rule.slots]
        assert sides == sorted(sides)


def test_a_file_saved_on_windows_gives_the_same_rules(tmp_path):
    (path := tmp_path / "my.rules").write_bytes("\ufeffdeal:\r\n\r\nmove:\ta  [b]\r\n".encode())
    assert parse_rules(read_rules(path)) == parse_rules("deal:\nmove: a [b]")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("move a b", "colon"),
        ("move: (a b", "brackets"),
        ("move: a []", "brackets"),
        ("move: {a}", "bare slot names"),
        ("move: a [a]", "only once"),
        ("move: " + " ".join(f"[s{n}]" for n in range(40)), "more than 2000"),
        ("move: " + "(" * 5000 + "a" + ")" * 5000, "too intricate"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_rule_names_its_line(line, cause):
    with pytest.raises(OwnwordsError, match=f"my.rules, line 2: .*{cause}"):
        parse_rules(f"deal:\n{line}", "my.rules")


@given(st.text("ab ()[]|;\\", max_size=12))
def test_any_line_is_read_or_refused_cleanly(template):
    with suppress(OwnwordsError):
        assert {rule.frame for rule in parse_rules(f"move: {template}")} == {"move"}


def test_rules_for_another_device_are_refused():
    lamp = Schema("lamp", {"state": ("on",)}, {"switch": {"state": "state"}})
    with pytest.raises(OwnwordsError, match="frames that the device lacks"):
        rules_for(lamp, parse_rules("move: a"))
    with pytest.raises(OwnwordsError, match="slot 'colour'"):
        rules_for(lamp, parse_rules("switch: colour"))
