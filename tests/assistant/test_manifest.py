import os

import pytest
from support.fuzz import mutations

from ownwords.assistant.manifest import read_manifest
from ownwords.frames import Frame, OwnwordsError

LINE = (
    '{"audio": "صوت/a b.wav", "frame": "dim", "slots": {"level": 3}, '
    '"candidates": [{"frame": "off"}], "x": []}'
)


def test_a_line_gives_its_clip_action_and_candidates(tmp_path):
    (path := tmp_path / "m.jsonl").write_bytes(f"\ufeff\r\n{LINE}\r\n\r\n".encode())
    (entry,) = read_manifest(path, labelled=True)
    assert entry.audio == tmp_path / "صوت" / "a b.wav"
    assert (entry.frame, entry.candidates) == (Frame("dim", {"level": "3"}), (Frame("off"),))
    assert (entry.place.line, entry.data["x"]) == (2, [])


def test_a_path_written_on_windows_is_found(tmp_path):
    (path := tmp_path / "m.jsonl").write_text(r'{"audio": "clips\\a.wav"}')
    assert read_manifest(path)[0].audio == tmp_path / "clips" / "a.wav"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"audio": "a.wav", "frame": "x",}', "not valid JSON"),
        ("[]", "one JSON object"),
        ("[" * 100_000, "nested too deeply"),
        ('{"frame": "x"}', '"audio" must give'),
        ('{"audio": "a.wav"}', '"frame" must say'),
        ('{"audio": "a.wav", "frame": "x", "slots": ["on"]}', '"slots" must map'),
        ('{"audio": "a.wav", "frame": "x", "slots": {"a": ["on"]}}', "slot 'a' must be one word"),
        ('{"audio": "a.wav", "frame": "x", "candidates": ["x"]}', 'needs a "frame"'),
    ],
    ids=lambda text: text[:60],
)
def test_a_malformed_line_is_named(tmp_path, line, cause):
    (path := tmp_path / "m.jsonl").write_text(f"{LINE}\n{line}\n", "utf-8")
    with pytest.raises(OwnwordsError, match=f"m.jsonl, line 2: .*{cause}"):
        read_manifest(path, labelled=True)


def test_a_damaged_manifest_gives_sound_entries_or_names_the_file(tmp_path):
    path = tmp_path / "m.jsonl"
    for damaged in mutations(f"{LINE}\n{LINE}\n".encode(), 20 * int(os.environ.get("OWNWORDS_FUZZ", 25))):
        path.write_bytes(damaged)
        try:
            entries = read_manifest(path, labelled=True)
        except OwnwordsError as error:
            assert str(error).startswith(str(path))
        else:
            frames = [
                frame for entry in entries for frame in (entry.frame, *(entry.candidates or ())) if frame
            ]
            assert all(isinstance(word, str) and word for f in frames for word in (f.name, *f.slots.values()))
