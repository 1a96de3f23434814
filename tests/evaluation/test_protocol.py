import pytest

from ownwords.evaluation.corpora import read_truths
from ownwords.evaluation.protocol import Design
from ownwords.evaluation.schemas import check_schema, infer_schema
from ownwords.frames import Frame, OwnwordsError, Schema


def commands(numbers, **keys):
    return [{"frame": "count", "slots": {"n": number}, **keys} for number in numbers]


def numbers(lines):
    return [line.action and int(line.action.slots["n"]) for line in lines]


def test_the_last_fifty_commands_are_the_test_set_and_slices_grow_in_order(manifest):
    path = manifest([{"frame": None}, *commands(range(110))])
    (speaker,) = Design([path]).speakers(read_truths)
    assert numbers(speaker.train) == list(range(60))
    assert numbers(speaker.test) == [*range(60, 110), None]
    assert speaker.sizes == [25, 50, 60]


def test_speakers_come_from_a_key_in_one_manifest(manifest):
    train = manifest(commands([1], speaker="ann") + commands([2], speaker=7) + commands([3], speaker="ann"))
    test = manifest(commands([4], speaker=7) + commands([5], speaker="ann"), "test.jsonl")
    found = {
        s.name: (numbers(s.train), numbers(s.test)) for s in Design([train], [test]).speakers(read_truths)
    }
    assert found == {"ann": ([1, 3], [5]), "7": ([2], [4])}


def test_speakers_come_from_one_manifest_each(manifest):
    train = [manifest(commands([n]), f"s{n}/train.jsonl") for n in (1, 2)]
    test = [manifest(commands([10 * n]), f"s{n}/test.jsonl") for n in (1, 2)]
    assert {s.name: numbers(s.test) for s in Design(train, test).speakers(read_truths)} == {
        "s1": [10],
        "s2": [20],
    }
    with pytest.raises(OwnwordsError, match="one --test for each manifest"):
        Design(train, test[:1]).speakers(read_truths)


def test_a_repeated_test_command_can_be_counted_once(manifest):
    (speaker,) = Design([manifest(commands([1, 1, 2, 3, 2]))], last=3, distinct=True).speakers(read_truths)
    assert numbers(speaker.train) == [1, 1]
    assert sorted(numbers(speaker.test)) == [2, 3]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (commands(range(50)), "50 commands, too few"),
        (commands([1], speaker="ann") + commands([2]), 'line 2: the line must name its "speaker"'),
        (commands([1], audio="gone.wav"), "line 1: there is no recording"),
        (commands([1], words=[{"start": "soon"}]), "line 1: words.0.start"),
        (commands([1], spoken={"m": 1}), "line 1: \"spoken\" has the slot 'm'"),
    ],
)
def test_a_faulty_corpus_is_refused_with_the_cause(manifest, lines, cause):
    with pytest.raises(OwnwordsError, match=cause):
        Design([manifest(lines)]).speakers(read_truths)


def test_the_three_kinds_of_frame_are_those_of_the_papers_example(truths):
    slots = {"from_suit": "c", "from_value": 11, "from_column": 3, "to_suit": "h"}
    spoken = {"from_suit": "c", "from_value": [11], "to_suit": ["h", "d"]}
    (truth,) = truths({"frame": "move", "slots": slots, "spoken": spoken})
    assert truth.action.slots["from_column"] == "3"
    assert truth.oracle_action == Frame("move", {"from_suit": "c", "from_value": "11", "to_suit": "h"})
    assert truth.oracle_command.slots == {"from_suit": {"c"}, "from_value": {"11"}, "to_suit": {"h", "d"}}


def test_an_inferred_device_shares_a_type_only_between_slots_named_alike(truths):
    schema = infer_schema(
        truths(
            {"frame": "move", "slots": {"from_value": 1, "to_value": 2, "to_column": 1}},
            {"frame": "move", "slots": {"from_value": 2, "to_value": 3}, "candidates": [{"frame": "deal"}]},
        )
    )
    move = schema.frames["move"]
    assert move["from_value"] == move["to_value"] != move["to_column"]
    assert schema.types[move["to_value"]] == ("1", "2", "3")
    assert schema.frames["deal"] == {}


def test_a_value_that_the_given_device_lacks_names_its_line(truths):
    with pytest.raises(OwnwordsError, match="line 2: slot 'n' has no value '2'"):
        check_schema(Schema("d", {"n": ("1",)}, {"count": {"n": "n"}}), truths(*commands([1, 2])))
