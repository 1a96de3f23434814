"""The docs' commands, files and links. The API's and the devices' Python runs in their own tests."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support.speech import say, silence, takes, write_wav

from ownwords.devices.buttons.file import ButtonsFile
from ownwords.devices.house.file import read_house
from ownwords.evaluation.corpora import read_truths
from ownwords.frames.documents import read_schema
from ownwords.frames.yaml_files import read_yaml
from ownwords.grammar import Grammar, read_grammar
from ownwords.personal.nmf.rules import parse_rules
from ownwords.profile import Profile

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
READERS = {
    "buttons": ButtonsFile,
    "rooms": read_house,
    "frames": read_schema,
    "intents": lambda path: Grammar({"grammar": read_grammar(path)}),
}
"""A YAML example is known by one of its keys."""


def blocks(page, language):
    return re.findall(f"^```{language}\n(.*?)^```", PAGES[page].read_text("utf-8"), re.S | re.M)


def commands(page):
    """The arguments of each `ownwords` command that the page sets apart from its prose."""
    fenced = "".join(blocks(page, "(?:sh|console)"))
    indented = "".join(re.findall(r"^    (.*\n)", PAGES[page].read_text("utf-8"), re.M))
    found = re.findall(r"^(?:\$ |.*\| )?ownwords (.*)", (fenced + indented).replace("\\\n", ""), re.M)
    return [shlex.split(line, comments=True) for line in found]


def runs_here(command):
    """Not those that wait for a microphone, a home or Ctrl+C, nor those for corpora that we do not ship."""
    live = command[0] in ("serve", "homeassistant", "wyoming") or (
        command[0] == "listen" and "-" not in command
    )
    return not live and not any(re.match(r"(grid|coffee|patience-\*)/", part) for part in command)


@pytest.mark.parametrize("page", PAGES)
def test_every_command_and_option_exists(cli, page):
    for command in commands(page):
        ran = cli(*command, "--help")
        assert ran.code == 0, (command, ran.err)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "yaml")])
def test_every_yaml_file_can_be_read(page, tmp_path):
    for text in blocks(page, "yaml"):
        (path := tmp_path / "example.yaml").write_text(text, "utf-8")
        for key in read_yaml(path).data.keys() & READERS.keys():
            assert READERS[key](path)


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", PAGES[page].read_text("utf-8")):
        target = PAGES[page].parent / name if name else PAGES[page]
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_the_example_message_is_translated():
    exec(blocks("languages.md", "python")[0], {})  # it asserts what it shows


def test_the_example_rules_give_the_orders_that_they_describe():
    rules = parse_rules(blocks("papers.md", "text")[0])
    assert [rule.frame for rule in rules] == ["dealcard", *["movecard"] * 6]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The files that the commands name: the docs' own where they show them, and synthetic speech."""
    monkeypatch.chdir(tmp_path)
    for name in ("clips", "f01"):
        Path(name).mkdir()
    shown = {
        ("lamp.yaml",): blocks("cli.md", "yaml")[0],
        ("demos.jsonl", "clips.jsonl"): blocks("cli.md", "json")[0],
        ("lights.yaml", "home.yaml"): blocks("grammars.md", "yaml")[0],
        ("buttons.yaml",): blocks("buttons.md", "yaml")[0],
        ("speakers.csv",): blocks("evaluation.md", "csv")[0],
    }
    for names, text in shown.items():
        for name in names:
            Path(name).write_text(text, "utf-8")
    for name in ("clips/1.m4a", "a.wav", "command.m4a"):  # recordings are known by their contents
        write_wav(name, say("abracadabra"))
    for name in ("clips/2.wav", "b.mp3"):
        write_wav(name, say("come here"))
    write_wav("command.wav", say("turn on the kitchen light"))
    return tmp_path


def run_all(cli, page):
    """Each command's output, by the first two words of the command."""
    printed = {}
    for command in filter(runs_here, commands(page)):
        if "-" in command:
            pcm = (np.r_[silence(1), say("abracadabra"), silence(2)] * 2**15).astype("<i2").tobytes()
            piped = subprocess.run(
                [sys.executable, "-m", "ownwords", *command], input=pcm, capture_output=True
            )
            code, out, err = piped.returncode, piped.stdout.decode(), piped.stderr
        else:
            code, out, err = vars(cli(*command)).values()
        assert code == 0, (command, out, err)
        printed[" ".join(command[:2])] = out
    return printed


@pytest.fixture
def used_profile(folder, cli):
    """`my.profile` and `dialogue.jsonl`, as after a first visit to the app."""
    Profile("my.profile").close()
    assert cli("listen", "command.wav", "--profile", "my.profile", "--log", "dialogue.jsonl").code == 0


def test_the_readmes_commands_teach_and_recognise(cli, folder):
    assert json.loads(run_all(cli, "README.md")["recognize command.m4a"])["slots"] == {"state": "on"}


def test_the_command_lines_examples_run_and_print_what_is_shown(cli, used_profile):
    printed = run_all(cli, "cli.md")
    shown = [json.loads(text) for text in blocks("cli.md", "json")[1:]]
    assert json.loads(printed["recognize clips.jsonl"].splitlines()[0]).keys() == shown[0].keys()
    events = [
        json.loads(line)
        for command, out in printed.items()
        if command.startswith("do ")
        for line in out.splitlines()
    ]
    assert next(event for event in events if event["type"] == "acted").keys() >= shown[1].keys()
    assert '"heard"' in printed["listen -"] and "telly" in printed["words list"]


def test_the_example_grammar_understands_its_examples(cli, folder):
    printed = run_all(cli, "grammars.md")
    assert "room=kitchen" in printed["recognize command.wav"]
    assert "room=living_room" in printed["recognize --text"]


def test_the_example_buttons_are_imported_and_pressed(cli, used_profile, screen):
    assert '"acted"' in run_all(cli, "buttons.md")["do next page"]


def test_the_example_corpora_are_evaluated(cli, folder):
    for word in ("yes", "no"):
        Path("corpus/f01", word).mkdir(parents=True)
        for take, samples in enumerate(takes(word, 3)):
            write_wav(f"corpus/f01/{word}/{take}.wav", samples)
    said = [
        np.pad(take, (0, 24000 - len(take)))
        for pair in zip(takes("yes", 2), takes("no", 2), strict=True)
        for take in pair
    ]
    write_wav("f01.wav", np.concatenate(said))
    second = "f01.wav,3.0,4.5,f01,2,yes\nf01.wav,4.5,6.0,f01,2,no\n"
    Path("sittings.csv").write_text(blocks("evaluation.md", "csv")[1] + second)
    assert "severity mild" in run_all(cli, "evaluation.md")["evaluate sittings.csv"]
    assert "speaker 1" in Path("report.md").read_text() and Path("results/clips.csv").exists()

    Path("f01/17.wav").touch()
    Path("cards.jsonl").write_text(blocks("evaluation.md", "json")[0].replace("\n", ""))
    assert read_truths(Path("cards.jsonl"))[0].oracle_command.slots["to_suit"] == {"h", "d"}
