import json
import re
import shlex
import subprocess
import sys
from itertools import product

import pytest
from support.lamp import CALL, OFF, ON, spoken, write_lines, write_task
from support.speech import say, silence, write_wav

from ownwords.cli import COMMANDS

LEARN = ("learn", "p", "demos.jsonl", "--device", "device.yaml")


@pytest.fixture
def lines(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, frame in {"on": ON, "off": OFF, "call": CALL}.items():
        write_wav(tmp_path / f"{name}.wav", spoken(frame))
    return write_task(tmp_path)


@pytest.fixture(scope="module")
def learnt_once():
    return {}


@pytest.fixture
def learnt(lines, cli, tmp_path, learnt_once):
    if not learnt_once:
        assert "Added 9 demonstrations." in cli(*LEARN).out
        learnt_once["p"] = (tmp_path / "p").read_bytes()
    (tmp_path / "p").write_bytes(learnt_once["p"])
    return tmp_path / "p"


def objects(ran):
    return [json.loads(line) for line in ran.out.splitlines()]


def test_help_loads_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "ownwords", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "recognize" in done.stdout and "numpy" not in done.stderr


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_explains_itself(cli, name):
    ran = cli(name, "--help")
    assert ran.code == 0 and f"ownwords {name}" in ran.out


def test_recognize_prints_the_documented_line_for_each_clip_in_order(learnt, cli):
    first, second = objects(cli("recognize", "off.wav", "call.wav", "--profile", "p", "--json"))
    expected = {
        "audio": "off.wav",
        "status": "accepted",
        "frame": "switch",
        "slots": {"state": "off"},
        "text": None,
    }
    assert first.items() >= (expected | {"unknown_words": []}).items()
    assert first["confidence"] > 0.9 > sum(other["confidence"] for other in first["alternatives"])
    assert first["words"] and all(0 <= word["start"] < word["end"] < 2 for word in first["words"])
    assert (second["audio"], second["frame"]) == ("call.wav", "call")


def test_rules_for_another_device_leave_the_profile_working(learnt, cli):
    before = learnt.read_bytes()
    ran = cli("learn", "p", "--learner", "nmf", "--rules", "patience")
    assert ran.code == 1 and "frames that the device lacks" in ran.err
    assert learnt.read_bytes() == before


def test_one_bad_clip_does_not_lose_the_others(learnt, cli, tmp_path):
    (tmp_path / "empty.wav").touch()
    write_wav(tmp_path / "quiet.wav", silence(1))
    write_lines(
        tmp_path / "m.jsonl", [{"audio": f"{n}.wav"} for n in ("on", "empty", "quiet", "gone", "call")]
    )
    ran = cli("recognize", "m.jsonl", "--profile", "p", "--json")
    assert [result["frame"] for result in objects(ran)] == ["switch", None, None, None, "call"]
    assert ["error" in result for result in objects(ran)] == [False, True, False, True, False]
    assert ran.code == 1 and "m.jsonl, line 2: empty.wav: the file is empty" in ran.err


def test_a_candidate_that_the_device_lacks_is_named(learnt, cli, tmp_path):
    write_lines(tmp_path / "m.jsonl", [{"audio": "on.wav", "candidates": [{"frame": "fly"}]}])
    ran = cli("recognize", "m.jsonl", "--profile", "p")
    assert ran.code == 1 and "m.jsonl, line 1: candidate fly: the device has no frame" in ran.err


def test_learning_the_same_file_twice_adds_nothing(learnt, cli):
    assert "Added 0 demonstrations; 9 already stored" in cli("learn", "p", "demos.jsonl").out


def test_a_recording_given_another_meaning_brings_a_warning(learnt, lines, cli, tmp_path):
    write_lines(tmp_path / "m.jsonl", [lines[0] | {"slots": {"state": "off"}}])
    assert "already stored with other actions" in cli("learn", "p", "m.jsonl").err


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"audio": "gone.wav"}, "gone.wav: no such file"),
        ({"audio": "device.yaml"}, "device.yaml: not an audio file"),
        ({"slots": {"state": "[bold]dim"}}, "slot 'state' has no value '[bold]dim' (it has on, off)"),
        ({"candidates": [{"frame": "fly"}]}, "candidate 1: the device has no frame 'fly'"),
    ],
)
def test_a_faulty_line_is_named_and_leaves_the_profile_as_it_was(learnt, lines, cli, tmp_path, change, cause):
    before = learnt.read_bytes()
    write_lines(tmp_path / "m.jsonl", [{"audio": "call.wav", "frame": "call"}, lines[0] | change])
    for profile in ("p", "new"):
        ran = cli("learn", profile, "m.jsonl", "--device", "device.yaml")
        assert ran.code == 1 and f"m.jsonl, line 2: {cause}" in ran.err
    assert learnt.read_bytes() == before and not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("learn new demos.jsonl", "give a device file"),
        ("learn new demos.jsonl --device device.yaml --model huge", "tiny, base, small"),
        ("learn new demos.jsonl --device device.yaml --learner magic", "magic"),
        ("learn new demos.jsonl --device device.yaml --restarts 2", "nmf learner only"),
        ("learn demos.jsonl new --device device.yaml", "not an ownwords profile"),
        ("recognize on.wav --profile new", "no such profile"),
        ("recognize on.wav", "give --profile, --grammar or both"),
        ("recognize on.wav --grammar gone.yaml", "gone.yaml: no such file"),
    ],
)
def test_a_mistaken_command_says_why_and_creates_nothing(lines, cli, tmp_path, command, cause):
    ran = cli(*command.split())
    assert ran.code == 1 and cause in ran.err
    assert not (tmp_path / "new").exists()


def test_the_profile_remembers_its_learner_and_keeps_its_recordings(learnt, cli):
    assert cli("learn", "p", "--learner", "nmf").code == 0
    (shown,) = objects(cli("show", "p", "--json"))
    assert (shown["learner"], shown["demonstrations"]) == ("nmf", 9)
    assert objects(cli("recognize", "call.wav", "--profile", "p", "--json"))[0]["frame"] == "call"


def test_show_says_what_needs_examples(learnt, cli):
    assert "radio not taught yet" in " ".join(cli("show", "p").out.split())


def test_a_sentence_never_demonstrated_is_tagged_by_the_induced_grammar(lines, cli, tmp_path):
    things = {"lamp": "zibble", "fan": "moona", "door": "krakow", "bed": "shoofy"}
    actions = {"up": "wopper", "down": "nacky", "stop": "lorrin", "go": "teetah"}
    types = {"thing": list(things), "action": list(actions)}
    device = {"types": types, "frames": {"do": {"what": "thing", "how": "action"}}}
    (tmp_path / "device.yaml").write_text(json.dumps(device))
    demos = []
    for n, (thing, action) in enumerate(list(product(things, actions))[1:] * 2):
        write_wav(f"{n}.wav", say(f"{actions[action]} {things[thing]}", speed=140 + n))
        demos.append({"audio": f"{n}.wav", "frame": "do", "slots": {"what": thing, "how": action}})
    write_lines(tmp_path / "demos.jsonl", demos)
    cli(*LEARN)
    tagged = cli("recognize", write_wav("new.wav", say("wopper zibble")), "--profile", "p", "--tags").out
    assert re.findall(r"I_\w+ +\w+", tagged) == ["I_how  up", "I_what  lamp"]
    assert re.search(r"do +<how> <what> +[23]\d", cli("show", "p").out)


def test_delete_removes_only_what_was_chosen(learnt, cli):
    assert cli("delete", "p", 1, 99).code == 1
    assert cli("delete", "p", 1).code == cli("delete", "p", "--frame", "call", "--yes").code == 0
    assert [line["id"] for line in objects(cli("list", "p", "--json"))] == [2, 3, 4, 5, 6]


def test_an_export_holds_the_original_files_and_prints_the_command_that_learns_it(
    learnt, lines, cli, tmp_path
):
    command = shlex.split(cli("export", "p", "my export").out.splitlines()[-1])
    assert (tmp_path / "my export/audio/00001.wav").read_bytes() == (
        tmp_path / lines[0]["audio"]
    ).read_bytes()
    assert "Added 9 demonstrations." in cli(*command[1:]).out
    assert "not empty" in cli("export", "p", "my export").err


def test_users_text_stays_text_in_listings_and_exports(lines, cli, tmp_path):
    name = "../[red]:smile:[/x]"
    (tmp_path / "device.yaml").write_text(json.dumps({"name": name, "frames": {name: {}}}))
    write_lines(tmp_path / "demos.jsonl", [{"audio": "on.wav", "frame": name}])
    cli(*LEARN)
    assert name in cli("list", "p").out and name in cli("show", "p").out
    cli("export", "p", "out")
    written = {path.relative_to(tmp_path / "out").as_posix() for path in (tmp_path / "out").rglob("*.*")}
    assert written == {"audio/00001.wav", "demonstrations.jsonl", "device.yaml"}


def test_words_are_added_used_listed_and_removed(lines, cli):
    def typed():
        command = ("recognize", "--text", "turn the glim off", "--profile", "p", "--grammar", "grammar.yaml")
        return objects(cli(*command, "--json"))[0]

    add = ("words", "add", "p", "glim", "--grammar", "grammar.yaml", "--means")
    assert "has no word 'lump'" in cli(*add, "lump").err
    assert cli(*add, "lamp").code == 0
    assert (typed()["status"], typed()["slots"]) == ("accepted", {"state": "off"})
    assert "glim" in cli("words", "list", "p").out
    assert cli("words", "remove", "p", "glim").code == 0
    assert [word["text"] for word in typed()["unknown_words"]] == ["glim"]


def test_supplied_text_is_kept_once_and_can_be_wiped(lines, cli, tmp_path):
    (tmp_path / "notes.txt").write_text("Aunt Philippa\n\nthe conservatory\nAunt Philippa\n")
    assert "Added 2 lines" in cli("text", "p", "notes.txt").out
    assert "Added 0 lines" in cli("text", "p", "notes.txt").out
    assert "0 supplied lines" in cli("text", "p", "--clear").out
    assert b"Philippa" not in (tmp_path / "p").read_bytes()
