import numpy as np
import pytest
from support.speech import noise, write_wav

from ownwords.audio import read_audio
from ownwords.evaluation.corpora import read_speaker_columns, read_truths
from ownwords.frames import Frame, OwnwordsError

KALDI = {
    "wav.scp": "day1 audio/day one.wav\n",
    "segments": "u1 day1 0.5 1.0\nu2 day1 2 -1\nu3\tday1 0 0.5\n",
    "text": "u1 lights  on\nu2 stop\nu3\n",
    "utt2spk": "u1 f01\nu2 f01\nu3 f01\n",
    "spk2utt": "f01 u1 u2 u3\n",
    "spk2severity": "f01 mild\n",
    "utt2session": "u1 1\nu2 2\n",
}


def files(folder, contents):
    for name, text in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def kaldi(tmp_path, **changed):
    (tmp_path / "audio").mkdir()
    write_wav(tmp_path / "audio" / "day one.wav", noise(3))
    return files(tmp_path / "data" / "all", KALDI | changed)


def test_a_folder_has_a_folder_for_each_speaker_and_word(tmp_path):
    names = ["f01/yes/10.wav", "f01/yes/2.FLAC", "f01/yes/._2.FLAC", "m01/cafe\u0301/1.wav", "README.txt"]
    truths = read_truths(files(tmp_path, dict.fromkeys(names, "")))
    assert [(t.notes.speaker, t.action.name, t.entry.audio.name) for t in truths] == [
        ("f01", "yes", "2.FLAC"),
        ("f01", "yes", "10.wav"),
        ("m01", "café", "1.wav"),
    ]


def test_a_layout_takes_columns_from_folders_and_file_names(tmp_path):
    folder = files(tmp_path, {"mild/F02/F02_B1_C12_M5.wav": ""})
    (truth,) = read_truths(folder, layout="{severity}/{speaker}/{speaker}_{session}_{word}_*")
    assert [truth.notes.column(c) for c in ("severity", "speaker", "session", "word")] == [
        "mild",
        "F02",
        "B1",
        "C12",
    ]
    for layout, cause in [
        ("{word}/*", "M5.wav: does not fit"),
        ("*/*/*", "must have {word}"),
        ("{a b}", "name"),
    ]:
        with pytest.raises(OwnwordsError, match=cause):
            read_truths(folder, layout=layout)


def test_a_spreadsheet_needs_only_audio_and_word(tmp_path):
    files(
        tmp_path, {"a.wav": "", "c.csv": "Audio;Word;Speaker;severity\na.wav;yes;f01;mild\na.wav;;f01;mild"}
    )
    word, cough = read_truths(tmp_path / "c.csv")
    assert (word.action, word.notes.speaker, word.notes.column("severity")) == (Frame("yes"), "f01", "mild")
    assert not cough.is_command


def test_a_kaldi_directory_gives_segments_speakers_and_columns(tmp_path):
    first, second, third = read_truths(kaldi(tmp_path))
    whole = read_audio(tmp_path / "audio" / "day one.wav")
    assert np.array_equal(first.samples(), whole[8000:16000])
    assert np.array_equal(second.samples(), whole[32000:])
    assert (first.action, second.action, third.action) == (Frame("lights on"), Frame("stop"), None)
    assert [second.notes.column(name) for name in ("speaker", "severity", "session")] == ["f01", "mild", "2"]
    assert first.clip != second.clip


@pytest.mark.parametrize(
    ("changed", "cause"),
    [
        ({"wav.scp": "day1 sox a.wav -t wav - |"}, "wav.scp, line 1: this is a command"),
        ({"wav.scp": "day1 gone.wav"}, "wav.scp, line 1: there is no recording"),
        ({"text": "u1 go\nu3"}, "segments, line 2: 'u2' is not in text"),
        ({"text": "u1 go\nu1 stop"}, "text, line 2: 'u1' is given twice"),
        ({"segments": "u1 day1 0.5"}, "segments, line 1: a segment is"),
        ({"segments": "u1 day1 0,5 1"}, 'segments, line 1: "start" must be in seconds'),
    ],
)
def test_a_faulty_kaldi_directory_is_refused_with_the_line(tmp_path, changed, cause):
    with pytest.raises(OwnwordsError, match=cause):
        read_truths(kaldi(tmp_path, **changed))


def test_a_misspelt_key_for_scoring_is_named(truths):
    with pytest.raises(OwnwordsError, match="did you mean 'speaker'"):
        truths({"frame": "go", "speaker_id": "f01"})


def test_a_speaker_has_one_row_in_the_table_of_speakers(tmp_path):
    with pytest.raises(OwnwordsError, match="line 3: the speaker 'f01' is given twice"):
        read_speaker_columns(files(tmp_path, {"s.csv": "Speaker,age\nf01,3\nf01,4"}) / "s.csv")
