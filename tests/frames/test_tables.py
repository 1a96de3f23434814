import csv
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ownwords.frames import OwnwordsError
from ownwords.frames.tables import read_records


def numbered(path):
    return [(place.line, data) for place, data in read_records(path)]


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("f.jsonl", '{"a": 3}\n\n  \n\ufeff{"a": "x\u2028y"}\n', [1, 4]),
        ("f.json", '\n[\n  {\n    "a": 3\n  },\n  {"a": "x\u2028y"}\n]\n', [3, 6]),
        ("f.csv", "\ufeff\r\na;\r\n3;\r\n;\r\nx\u2028y\r\n", [3, 5]),
    ],
)
def test_records_are_numbered_as_an_editor_numbers_them(tmp_path, name, text, lines):
    (path := tmp_path / name).write_bytes(text.encode())
    assert numbered(path) == list(zip(lines, [{"a": "3"}, {"a": "x\u2028y"}], strict=True))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("f.jsonl", '{}\n{"a": {"b": 1, "b": 2}}', "'b' is given twice"),
        ("f.json", '[{},\n{"a": 1, "a ": 2}]', "'a' is given twice"),
        ("f.json", "[{},\n3]", "each item must be one JSON object"),
        ("f.json", "[{},\n{]", "not valid JSON"),
        ("f.csv", "\na,A\n1,2", "'a' is given twice"),
        ("f.csv", "a,b\n1,2,3", "has 3 cells"),
        ("f.csv", "a,b\n1", "has 1 cells"),
        ("f.csv", 'a,b\n1,"2\n3,4', "unexpected end"),
    ],
)
def test_a_faulty_record_is_named_with_its_line(tmp_path, name, text, cause):
    (path := tmp_path / name).write_text(text)
    with pytest.raises(OwnwordsError, match=f"line 2: .*{cause}"):
        numbered(path)


CELL = st.text(" ,;\t\n\"'aé灯", min_size=1).map(lambda text: f"x{text}x")


@settings(max_examples=30)
@given(st.lists(st.fixed_dictionaries({"a": CELL, "b": CELL}), max_size=4), st.sampled_from(",;\t"))
def test_every_form_gives_back_the_same_records(tmp_path_factory, rows, delimiter):
    folder = tmp_path_factory.mktemp("forms")
    (folder / "f.json").write_text(json.dumps(rows, indent=1))
    (folder / "f.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with (folder / "f.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([["a", "b"], *([row["a"], row["b"]] for row in rows)])
    assert [[data for _, data in read_records(path)] for path in folder.iterdir()] == [rows] * 3
