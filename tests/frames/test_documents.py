import os

import pytest
from support.fuzz import mutations

from ownwords.frames import Frame, OwnwordsError, Schema
from ownwords.frames.documents import frame_from_data, read_schema, schema_from_data, schema_to_data

DEVICE = """\
name: lamp
types:
  state: [on, off]
  level: [1, 2, 3]
frames:
  no:
  switch: {state: state, level: level}
"""


def test_a_device_file_keeps_on_off_no_and_numbers_as_words(tmp_path):
    (path := tmp_path / "d.yaml").write_text(DEVICE)
    types = {"state": ("on", "off"), "level": ("1", "2", "3")}
    assert read_schema(path) == Schema(
        "lamp", types, {"no": {}, "switch": {"state": "state", "level": "level"}}
    )


def test_a_device_needs_only_its_frames(tmp_path):
    (path := tmp_path / "bell.yaml").write_text("frames: {ring: {}}")
    assert read_schema(path) == Schema("bell", {}, {"ring": {}})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("level: level", "level: height", "line 7: slot 'level' has the type 'height'"),
        ("[1, 2, 3]", "1, 2, 3", "line 4: type 'level' must be a list"),
        ("[on, off]", "[on, [off]]", "line 3: .*must be one word"),
        ("  no:", "  no: [state]", "line 6: frame 'no' must map"),
        ("frames:", "commands:", "line 1: a device needs at least one frame"),
        ("name:", "Name:", "line 1: there is no key 'Name'; did you mean 'name'"),
        ("  no:", '  "switch ":', "line 7: 'switch' is given twice"),
        ("lamp", r'"C:\lamp"', "line 1: .*belongs in 'single quotes'"),
        (DEVICE, "", "line 1: the file is empty"),
    ],
)
def test_a_faulty_device_file_is_refused_with_its_line(tmp_path, old, new, message):
    (path := tmp_path / "d.yaml").write_text(DEVICE.replace(old, new))
    with pytest.raises(OwnwordsError, match=f"d.yaml, {message}"):
        read_schema(path)


def test_a_value_is_the_same_however_it_was_saved():
    written = {"frame": "go ", "slots": {"to": "cafe\u0301", "floor": 3, "fast": True, "via": None}}
    assert frame_from_data(written) == Frame("go", {"to": "café", "floor": "3", "fast": "true"})


def test_a_damaged_device_file_gives_a_sound_schema_or_names_its_line(tmp_path):
    path = tmp_path / "d.yaml"
    for damaged in mutations(DEVICE.encode(), 20 * int(os.environ.get("OWNWORDS_FUZZ", 25))):
        path.write_bytes(damaged)
        try:
            schema = read_schema(path)
        except OwnwordsError as error:
            assert str(error).startswith(f"{path}, line ")
        else:
            assert schema.frames and schema_from_data(schema_to_data(schema)) == schema
