import os

import numpy as np
import pytest
from support.fuzz import mutations
from support.speech import noise, write_wav

from ownwords.assistant.manifest import read_manifest
from ownwords.audio import read_audio
from ownwords.frames import Frame, OwnwordsError, Schema

LAMP = Schema("lamp", {"level": ("3",)}, {"dim": {"level": "level"}, "off": {}})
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
        ('{"audio": "a.wav", "frame": "x", "slot": {"a": "on"}}', "no key 'slot'; did you mean 'slots'"),
        ('{"audio": "a.wav", "frame": "x", "slots": {}, "solts": {"a": "on"}}', "no key 'solts'"),
        ('{"audio": "a.wav", "frame": null, "Frame": "x"}', "no key 'Frame'"),
        ('{"audio": "a.wav", "frame": "x", "candidate": [{"frame": "x"}]}', "no key 'candidate'"),
        ('{"audio": "a.wav", "frame": "x", "candidates": [{"frame": "x", "Slots": {}}]}', "no key 'Slots'"),
        ('{"audio": "a.wav", "frame": "x", "frame": "y"}', "'frame' is given twice"),
        ('{"audio": "a.wav", "frame": "dim", "level": 3}', "'level' is a slot, so it belongs inside"),
        (r'{"audio": "clips\a.wav", "frame": "x"}', "each single backslash"),
        (r'{"audio": "clips\new.wav", "frame": "x"}', "each single backslash"),
        (r'{"audio": "C:\users.wav", "frame": "x"}', "each single backslash"),
        ('{"audio": "a.wav", "frame": "x", "start": "0:03"}', '"start" must be in seconds'),
        ('{"audio": "a.wav", "frame": "x", "start": 3, "end": 2}', "cannot start at 3 s and end at 2 s"),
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
        read_manifest(path, labelled=True, devices=[LAMP])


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


def test_other_programs_keys_are_passed_over(tmp_path):
    (path := tmp_path / "m.jsonl").write_text('{"audio": "a.wav", "frame": "off", "frames": 800, "id": 1}')
    assert read_manifest(path)[0].frame == Frame("off")


@pytest.mark.parametrize(
    "text",
    [
        "audio,frame,slots.level\na.wav,dim,3\nb.wav,off,\nc.wav,,",
        "Audio;Frame;Level;Room\na.wav;dim;3;x\nb.wav;off;;x\nc.wav;;;x",
        'audio,frame,slots\na.wav,dim,"{""level"": 3}"\nb.wav,off,{}\nc.wav,,',
    ],
)
def test_a_spreadsheet_gives_its_slots_in_any_of_three_ways(tmp_path, text):
    (path := tmp_path / "m.csv").write_text(text)
    frames = [entry.frame for entry in read_manifest(path, labelled=True, devices=[LAMP])]
    assert frames == [Frame("dim", {"level": "3"}), Frame("off"), None]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("audio,frame,levl\na.wav,dim,3", "no slot 'levl'; did you mean 'level'"),
        ("audio,frame,slot\na.wav,dim,3", "did you mean 'slots'"),
        ("audio,frame,slots\na.wav,dim,level=3", "must hold JSON"),
    ],
)
def test_a_column_that_would_lose_a_slot_is_named(tmp_path, text, cause):
    (path := tmp_path / "m.csv").write_text(text)
    with pytest.raises(OwnwordsError, match=f"line 2: .*{cause}"):
        read_manifest(path, labelled=True, devices=[LAMP])


def test_start_and_end_cut_the_clip_out_of_its_recording(tmp_path):
    whole = read_audio(write_wav(tmp_path / "a.wav", noise(4)))
    (path := tmp_path / "m.csv").write_text("audio,start,end\na.wav,1.5,2\na.wav,3,\na.wav,,")
    for entry, part in zip(read_manifest(path), [whole[24000:32000], whole[48000:], whole], strict=True):
        assert np.array_equal(entry.samples(), part) and np.array_equal(read_audio(entry.recording()), part)


def test_a_comma_in_a_time_is_a_decimal_mark_only_between_semicolons(tmp_path):
    (path := tmp_path / "m.csv").write_text("audio;Start;End\na,1.wav;0,5;1,200")
    assert [(e.name, e.segment.start, e.segment.end) for e in read_manifest(path)] == [("a,1.wav", 0.5, 1.2)]
    path.write_text('audio,start,end\na.wav,0.5,"1,200"')
    with pytest.raises(OwnwordsError, match=r"line 2: .*must be in seconds"):
        read_manifest(path)
