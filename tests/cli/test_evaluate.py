import csv
import json
import re
import shutil
from itertools import product

import pytest
from support.speech import say, silence, takes, write_wav

from ownwords.personal.nmf import NmfLearner


def write(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def records(ran):
    assert ran.code == 0, ran.err
    return [json.loads(line) for line in ran.out.splitlines()]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Two synthetic speakers in one manifest, each saying three commands four times, and then other talk."""
    folder, lines = tmp_path_factory.mktemp("corpus"), []
    for voice in ("en-us", "en-gb"):
        for take in range(4):
            for word in ("window", "television", "basket"):
                write_wav(folder / (name := f"{voice}-{word}-{take}.wav"), takes(word, 4, voice)[take])
                lines.append({"audio": name, "speaker": voice, "frame": "use", "slots": {"thing": word}})
        write_wav(folder / f"{voice}.wav", say("it may rain again on Thursday", voice))
        lines.append({"audio": f"{voice}.wav", "speaker": voice, "frame": None})
    return write(folder / "corpus.jsonl", lines)


def test_a_manifest_alone_gives_a_curve_for_each_speaker(cli, corpus):
    points = records(cli("evaluate", corpus, "--last", 3, "--size", 1, "--size", 9, "--jobs", 1, "--json"))
    assert [(p["speaker"], p["size"]) for p in points] == [
        (s, n) for s in ("en-us", "en-gb", None) for n in (1, 9)
    ]
    assert points[-2]["whole"] < 34
    assert (points[-1]["whole"], points[-1]["false_accepts"]) == (100, 0)


def test_every_clip_is_decided_as_learn_and_recognize_decide_it(cli, corpus, tmp_path):
    lines = [json.loads(line) | {"speaker": None} for line in corpus.read_text().splitlines()]
    write_wav(corpus.with_name("quiet.wav"), silence(1))
    write_wav(corpus.with_name("stranger.wav"), say("television", "en-us+f3"))
    window = {"frame": "use", "slots": {"thing": "window"}}
    others = [{"audio": name, "frame": None} for name in ("quiet.wav", "stranger.wav")]
    taught = write(corpus.with_name("taught.jsonl"), lines[:6])
    tested = write(
        corpus.with_name("tested.jsonl"),
        [*lines[6:9], lines[10] | {"candidates": [window]}, lines[12], *others],
    )
    (device := tmp_path / "d.yaml").write_text(
        "types: {thing: [basket, television, window]}\nframes: {use: {thing: thing}}"
    )
    assert cli("learn", tmp_path / "profile", taught, "--device", device).code == 0
    recognised = records(cli("recognize", tested, "--profile", tmp_path / "profile", "--json"))
    assert cli("evaluate", taught, "--test", tested, "--device", device, "--out", tmp_path).code == 0
    clips = list(csv.DictReader((tmp_path / "clips.csv").read_text("utf-8-sig").splitlines()))
    assert [(c["status"], float(c["confidence"])) for c in clips] == [
        (r["status"], pytest.approx(r["confidence"], abs=1e-4)) for r in recognised
    ]
    assert {"accepted", "rejected"} <= {c["status"] for c in clips}


def test_speakers_in_parallel_score_the_same_and_each_clip_is_heard_once(cli, corpus, monkeypatch):
    heard, features = [], NmfLearner.features
    monkeypatch.setattr(NmfLearner, "features", lambda *both: heard.append(both) or features(*both))
    command = ("evaluate", "curve", corpus, "--learner", "nmf", "--last", 3, "--slice", 3, "--json")
    alone = records(cli(*command, "--jobs", 1))
    assert len(heard) == 26
    assert alone[-1]["slot_accuracy"] == 100
    assert records(cli(*command, "--jobs", 2)) == alone


def test_the_tagger_needs_only_text_and_tags_and_draws_its_curves(cli, tmp_path):
    pairs = ["ab", "ba", "bc", "ca"] * 4
    lines = [{"text": f"{a} on {b}", "tags": "I_from O I_to", "speaker": "[b]$x^$"} for a, b in pairs]
    ran = cli(
        "evaluate", "tagger", write(tmp_path / "t.jsonl", lines), "--last", 4, "--plot", tmp_path / "t.svg"
    )
    assert "[b]$x^$" in ran.out
    size, tagger, baseline = ran.out.split()[-3:]
    assert (size, tagger) == ("12", "100.0") and float(baseline) < 80
    assert "focus word only" in (tmp_path / "t.svg").read_text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--frames", "oracle"], 'oracle frames need "spoken"'),
        (["--rules", "patience"], "for the nmf learner only"),
        (["--learner", "svm"], "no learner 'svm'"),
        (["--by", "severity"], "no column 'severity'"),
        (["--by", "Speaker", "--share", "Speaker", "--report", "r.md"], "never holds the column"),
        (["--plot", "curves.doc"], "must end in one of"),
    ],
)
def test_options_that_cannot_work_are_refused(cli, corpus, options, cause):
    ran = cli("evaluate", corpus, "--last", 3, *options)
    assert ran.code == 1 and cause in ran.err


def test_a_broken_recording_names_its_line(cli, tmp_path):
    (tmp_path / "a.wav").write_text("not audio")
    manifest = write(tmp_path / "m.jsonl", [{"audio": "a.wav", "frame": "stop"}] * 2)
    ran = cli("evaluate", manifest, "--last", 1, "--learner", "nmf")
    assert ran.code == 1 and "m.jsonl, line 1" in ran.err


def test_a_folder_is_taught_in_one_sitting_tested_in_another_and_reported(cli, corpus, tmp_path):
    for voice, take, word in product(("en-us", "en-gb"), range(4), ("window", "television", "basket")):
        (folder := tmp_path / "corpus" / voice / f"day{take // 2}" / word).mkdir(parents=True, exist_ok=True)
        shutil.copy(corpus.with_name(f"{voice}-{word}-{take}.wav"), folder)
    (tmp_path / "speakers.csv").write_text("Speaker,Severity\nen-us,mild\nen-gb,severe\n")
    ran = cli(
        *("evaluate", tmp_path / "corpus", "--layout", "{speaker}/{session}/{word}/*", "--jobs", 1, "--json"),
        *("--teach-on", "session=day0", "--takes", 2, "--seeds", 2, "--untaught", 1),
        *("--speakers", tmp_path / "speakers.csv", "--by", "severity", "--share", "severity"),
        *("--out", tmp_path / "out", "--report", tmp_path / "r.md", "--plot-tradeoff", tmp_path / "t.svg"),
    )
    points = records(ran)
    assert [p["speaker"] or p["group"] for p in points] == [
        "en-gb",
        "en-us",
        None,
        {"severity": "mild"},
        {"severity": "severe"},
    ]
    assert all(p["whole"] == 100 and p["intervals"]["whole"][0] < 80 and p["non_commands"] for p in points)
    clips = (tmp_path / "out" / "clips.csv").read_text("utf-8-sig").splitlines()[1:]
    assert len(clips) == 24 and all("/day1/" in clip for clip in clips)
    report = (tmp_path / "r.md").read_text()
    assert "severity mild" in report and not re.search("en-us|window|day0|corpus", report)
    assert "False rejects" in (tmp_path / "t.svg").read_text()


def test_words_that_were_never_taught_are_named_beside_the_zero_that_they_score(cli, corpus):
    lines = [json.loads(line) for line in corpus.read_text().splitlines()[:12]]
    path = write(corpus.with_name("sorted.jsonl"), sorted(lines, key=lambda line: line["slots"]["thing"]))
    ran = cli("evaluate", path, "--last", 4, "--learner", "nmf", "--json")
    assert [(point["whole"], point["never_taught"]) for point in records(ran)] == [(0, 100)]
    assert "never taught (thing=window)" in ran.err and "--takes" in ran.err
