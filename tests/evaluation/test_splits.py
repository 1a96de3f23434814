from collections import Counter

import pytest

from ownwords.evaluation.corpora import read_truths
from ownwords.evaluation.protocol import Design, Selection
from ownwords.evaluation.schemas import infer_schema
from ownwords.evaluation.splits import Takes, slices, warnings
from ownwords.frames import OwnwordsError

LINES = [
    {"frame": word, "session": take // 3, "start": 10 * index + take}
    for index, word in enumerate(["up", "down", "left"])
    for take in range(6)
]


@pytest.fixture
def speaker(manifest):
    def make(lines=LINES, last=0, teach=(), test=()):
        design = Design(
            [manifest(lines)], last=last, teach_on=Selection.parse(teach), test_on=Selection.parse(test)
        )
        return design.speakers(read_truths)[0]

    return make


def clips(truths):
    return {truth.clip for truth in truths}


def test_each_seed_teaches_k_takes_of_every_word_and_tests_all_counts_on_the_same_others(speaker):
    splits = Takes([1, 3], seeds=4).plan(speaker()).splits
    for few, more in zip(splits[::2], splits[1::2], strict=True):
        assert list(Counter(truth.action for truth in more.teach).values()) == [3, 3, 3]
        assert len(few.teach) == 3 and clips(few.teach) < clips(more.teach)
        assert few.test == more.test and len(clips(more.test) | clips(more.teach)) == len(more.test) + 9 == 18
    assert len({frozenset(clips(split.teach)) for split in splits}) == 8
    assert Takes([1, 3], seeds=4).plan(speaker()).splits == splits


def test_an_untaught_word_is_in_no_demonstration_and_must_be_refused(speaker):
    for split in Takes([2], untaught=1).plan(speaker()).splits:
        (withheld,) = {truth.entry.frame for truth in split.test if not truth.is_command}
        assert len(split.teach) == 4 and withheld not in {truth.action for truth in split.teach}


@pytest.mark.parametrize(
    ("teach", "test"), [(["session=0"], []), ([], ["Session=1"]), (["session=0"], ["session=1"])]
)
def test_teaching_in_one_sitting_tests_only_in_the_other(speaker, teach, test):
    for split in Takes([3]).plan(speaker(teach=teach, test=test)).splits:
        assert [truth.notes.column("session") for truth in (*split.teach, *split.test)] == ["0"] * 9 + [
            "1"
        ] * 9


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"teach": ["session=7"]}, "no clip has session=7 .there are 0, 1"),
        ({"teach": ["sitting=0"]}, "no column 'sitting' .*session"),
        ({"teach": ["session"]}, "COLUMN=VALUE"),
        ({"teach": ["session=0"], "test": ["frame=up"]}, "line 1: both --teach-on and --test-on"),
        ({"teach": ["session=0", "session=1"]}, "no commands to test on"),
        ({"teach": ["session=0"]}, "0 words with the 4 takes that --takes 4 needs"),
    ],
)
def test_a_split_that_cannot_be_made_is_refused(speaker, options, cause):
    with pytest.raises(OwnwordsError, match=cause):
        Takes([4]).plan(speaker(**options))


def said(plan):
    return " ".join(warnings(plan, infer_schema([*plan.speaker.train, *plan.speaker.test])))


def test_a_corpus_sorted_by_word_is_told_that_its_test_words_are_never_taught(speaker):
    assert "6 of 6 test commands have words that are never taught (left)" in said(slices(speaker(last=6)))
    assert said(slices(speaker(last=2))) == said(Takes([2], untaught=1).plan(speaker())) == ""


def test_words_with_too_few_takes_and_clips_on_both_sides_are_told_of(speaker):
    assert "left out: left" in said(Takes([2]).plan(speaker(LINES[:14])))
    assert "has 1 of the clips that are taught" in said(slices(speaker([*LINES, LINES[0]], last=1)))


def test_a_word_that_is_spelt_in_two_ways_is_told_of(speaker):
    lines = [{"frame": "Up.", "start": 99}, *LINES]
    assert "'Up.' and 'up' count as different words" in said(slices(speaker(lines, last=1)))


def test_a_value_that_is_spelt_in_two_ways_is_told_of(manifest):
    ways = [("f01", "Mon", "mild"), ("f01", "mon", "mild."), ("F01", "Mon", "mild"), ("F01", "tue", "mild")]
    lines = [{"frame": "up", "speaker": who, "day": day, "severity": how} for who, day, how in ways]
    design, told = Design([manifest(lines)], teach_on=Selection.parse(["day=Mon"]), by=["severity"]), []
    design.speakers(read_truths, told.append)
    assert told == [
        "'F01' and 'f01' count as different values of 'speaker'",
        "'Mon' and 'mon' count as different values of 'day'",
        "'mild' and 'mild.' count as different values of 'severity'",
    ]


def test_a_slot_that_was_taken_for_a_column_is_told_of(speaker):
    lines = [line | {"frame": "move", "direction": line["frame"]} for line in LINES]
    assert "every command to teach is move" in said(slices(speaker(lines, last=1)))


def test_a_speaker_with_only_one_sitting_is_left_out_and_named(manifest):
    lines = [*(line | {"speaker": "f01"} for line in LINES), LINES[0] | {"speaker": "m01"}]
    design, told = Design([manifest(lines)], teach_on=Selection.parse(["session=0"])), []
    assert [speaker.name for speaker in design.speakers(read_truths, told.append)] == ["f01"]
    assert told == ["speaker 'm01' has no commands to test on, and is left out"]
