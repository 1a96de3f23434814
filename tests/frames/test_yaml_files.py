import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

from ownwords.frames import OwnwordsError
from ownwords.frames.yaml_files import parse_yaml, read_yaml


def test_every_scalar_stays_the_word_that_was_written():
    text = "on: [on, off, yes, no, true, null, ~, 3, 007, 1.50, 12:30, 2024-01-01]\nempty:"
    words = ["on", "off", "yes", "no", "true", "null", "~", "3", "007", "1.50", "12:30", "2024-01-01"]
    assert parse_yaml(text, "f").data == {"on": words, "empty": None}


def test_anchors_and_merge_keys_work():
    assert parse_yaml("a: &x {k: v, j: w}\nb: {<<: *x, k: u}", "f").data["b"] == {"k": "u", "j": "w"}


@settings(max_examples=40)
@given(
    st.recursive(st.text(), lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8)
)
def test_what_yaml_writes_is_read_back(data):
    assert parse_yaml(yaml.safe_dump([data]), "f").data == [data]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_byte_order_marks_and_line_endings_change_nothing(tmp_path, ending):
    (path := tmp_path / "f").write_bytes(f"\ufeffa: é{ending}{ending}b: 灯{ending}".encode())
    assert read_yaml(path).data == {"a": "é", "b": "灯"}


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\na: 3", "line 3: 'a' is given twice"),
        ("a:\n\tb: 1", "line 2: .*not tabs"),
        ("a: [1, 2\nb: 3\n", "line 2: .*starts on line 1"),
        ("a: 1\nb: \x00", "line 2: not text"),
        ("a: !!python/object/apply:os.getcwd []", "line 1: .*tag"),
        ("[" * 100_000, "line 1: .*nest"),
        ("- " * 100_000, "line 1: nested deeper"),
        ("a: &a [*a]", "line 1: .*refers to itself"),
        (BOMB, r"line \d+: more than the limit"),
    ],
    ids=lambda text: text[:20],
)
def test_faulty_yaml_is_refused_with_its_line(text, message):
    with pytest.raises(OwnwordsError, match=f"^f, {message}"):
        parse_yaml(text, "f")


def test_a_value_of_the_wrong_shape_is_named_with_its_line():
    class Lamp(BaseModel):
        watts: int

    assert parse_yaml("hall: [{watts: 5}]", "f").validate(dict[str, list[Lamp]]) == {"hall": [Lamp(watts=5)]}
    with pytest.raises(OwnwordsError, match=r"f, line 3: hall\.1\.watts: .*integer"):
        parse_yaml("hall:\n  - watts: 5\n  - watts: many", "f").validate(dict[str, list[Lamp]])
