import csv
import json
from random import Random

import pytest
from scipy import stats

from ownwords.decision import Context, Hypotheses, decide
from ownwords.evaluation.findings import Findings, Run
from ownwords.evaluation.intervals import across_speakers, wilson
from ownwords.evaluation.metrics import ClipResult, score
from ownwords.evaluation.notes import Notes
from ownwords.evaluation.report import write_report
from ownwords.evaluation.sheets import write_sheets
from ownwords.evaluation.tradeoff import equal_error_rate, tradeoff
from ownwords.frames import Frame, Hearing, Reading


@pytest.fixture
def results(truths):
    def make(*clips, voice="user"):
        """Each is what was said, what was heard and how surely."""
        lines = truths(*({"frame": said, "room": f"ward{n % 2}"} for n, (said, _, _) in enumerate(clips)))
        heard = (Hypotheses(Hearing((Reading(Frame(c[1]), c[2]),)), voice=voice) for c in clips)
        return [
            ClipResult(t, decide(h, Context(), 0.5), voice=voice) for t, h in zip(lines, heard, strict=True)
        ]

    return make


@pytest.fixture
def findings(results):
    right, wrong, cough = (
        ("=philippa", "=philippa", 0.99),
        ("=philippa", "tablets", 0.6),
        (None, "tablets", 0.7),
    )
    speakers = {
        "zelda": ("severe", results(right, wrong, wrong, wrong, cough)),
        "yusuf": ("mild", results(right, right, right, right, cough)),
        "xenia": ("mild", results(right, wrong, cough)),
    }
    runs = [
        Run(name, 1, seed, clips, notes=Notes(speaker=name, severity=severity))
        for name, (severity, clips) in speakers.items()
        for seed in range(3)
    ]
    return Findings(runs, 5, ["severity", "room"])


def test_intervals_are_wilsons_and_students():
    random = Random(0)
    for _ in range(20):
        right = random.randint(0, count := random.randint(1, 300))
        expected = stats.binomtest(right, count).proportion_ci(method="wilson")
        assert wilson(100 * right / count, count) == pytest.approx([100 * end for end in expected], abs=1e-6)
    scores = [40, 55, 60, 70]
    assert across_speakers(scores, 10_000) == pytest.approx(
        tuple(stats.ttest_1samp(scores, 0).confidence_interval())
    )
    assert across_speakers([100, 100], 20) == wilson(100, 20)


def test_more_seeds_on_the_same_clips_do_not_narrow_an_interval(findings):
    point = findings.points[0]
    assert (point.scores["whole"], point.intervals["whole"], point.seeds) == (25, wilson(25, 4), [25] * 3)


def test_a_group_is_the_mean_of_its_speakers_whether_the_column_is_theirs_or_a_clips(findings):
    assert {p.group: (p.speakers, round(p.scores["whole"], 1)) for p in findings.points if p.group} == {
        ("severity", "mild"): (2, 75),
        ("severity", "severe"): (1, 25),
        ("room", "ward0"): (3, 83.3),
        ("room", "ward1"): (3, 33.3),
    }


def test_a_wrong_action_is_a_false_reject_at_every_threshold(results):
    clips = results(
        ("a", "a", 0.9), ("a", "a", 0.4), ("a", "a", 0.8), ("a", "b", 0.7), (None, "a", 0.5), (None, "a", 0.1)
    )
    rates = [
        (p.false_accepts, p.false_rejects, p.acted_wrongly) for p in tradeoff(clips, [0, 0.3, 0.5, 0.85, 1])
    ]
    assert rates == [(100, 25, 25), (50, 25, 25), (0, 50, 25), (0, 75, 0), (0, 100, 0)]
    assert (equal_error_rate(clips), equal_error_rate(clips[:4])) == (50, None)


def test_a_sure_clip_that_would_be_asked_about_is_accepted_neither_in_the_table_nor_on_the_curve(results):
    clips = results(("a", "a", 0.99)) + results(("a", "a", 0.99), (None, "a", 0.99), voice="other")
    scores, (point,) = score(clips, 5), tradeoff(clips, [0.9])
    assert (scores["whole"], scores["acted_rightly"], scores["false_accepts"]) == (100, 50, 0)
    assert (point.false_rejects, point.false_accepts) == (50, 0)


def test_another_voice_is_vetoed_also_where_it_is_too_unsure_to_be_asked_about(results):
    clips = results(("a", "a", 0.2)) + results((None, "a", 0.99), (None, "a", 0.25), voice="other")
    assert equal_error_rate(clips) == 0


def test_the_sheets_hold_every_clip_and_confusion_as_text(findings, tmp_path):
    write_sheets(findings, tmp_path)
    clips, confusions = (
        list(csv.DictReader((tmp_path / name).read_text("utf-8-sig").splitlines()))
        for name in ("clips.csv", "confusions.csv")
    )
    assert len(clips) == 39
    expected = {
        "said": "'=philippa",
        "heard": "tablets",
        "status": "confirm",
        "right": "0",
        "severity": "severe",
    }
    assert clips[1].items() >= expected.items()
    assert confusions[0] == {"speaker": "zelda", "said": "'=philippa", "heard": "tablets", "count": "9"}


@pytest.mark.parametrize("name", ["report.md", "report.json"])
def test_the_report_has_nothing_that_the_corpus_wrote_but_a_shared_column(findings, tmp_path, name):
    private = ["zelda", "yusuf", "xenia", "philippa", "tablets", "ward", "room", "empty.wav", tmp_path.name]
    for shared, hidden in [((), [*private, "severe", "severity"]), (["severity"], private)]:
        write_report(findings, {}, shared, path := tmp_path / name)
        assert [word for word in hidden if word in path.read_text()] == []
    assert "severe" in path.read_text()


def test_the_report_does_not_show_the_corpuss_order_of_speakers(findings, tmp_path):
    write_report(findings, {}, (), path := tmp_path / "report.json")
    points = json.loads(path.read_text())["points"]
    assert [(p["speaker"], p["whole"]) for p in points[:3]] == [
        ("speaker 1", 100),
        ("speaker 2", 50),
        ("speaker 3", 25),
    ]
