import json

import pytest
from support.speech import say, takes, write_wav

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
