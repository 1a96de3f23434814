import json
import os
import shutil
import sys

import pytest
from support.home_assistant import eventually
from support.programs import running

FILE = """\
buttons:
  - {name: Next page, steps: [{keys: right}]}
  - {name: Sign, steps: [{type: "Best wishes"}, {click: left}]}
  - {name: Fan, steps: [{mqtt: {broker: "BROKER", topic: fan/set, payload: "ON"}}]}
  - {name: Help, urgent: yes, steps: [{say: Please come}, {webhook: "http://127.0.0.1:9000/s3cret"}]}
  - {name: Bedtime, ask_first: yes, steps: [{do: turn on the hall light}, {wait: "0,1"}, {do: fan}]}
"""


@pytest.fixture
def profile(tmp_path, cli, broker):
    (tmp_path / "buttons.yaml").write_text(FILE.replace("BROKER", broker.url.replace("//", "//ann:s3cret@")))
    ran = cli("buttons", "import", tmp_path / "p", tmp_path / "buttons.yaml")
    assert (ran.code, ran.out.strip()) == (0, "Imported 5 buttons."), ran.err
    return tmp_path / "p"


def kinds(ran):
    return [json.loads(line)["type"] for line in ran.out.splitlines()]


def test_do_exits_0_only_if_it_was_done(cli, profile, broker, screen):
    assert cli("do", "next page", "--profile", profile).code == 0
    assert screen.of("key") == [0xFF53]
    asked = cli("do", "bedtime", "--profile", profile)
    assert (asked.code, kinds(asked), broker.messages) == (1, ["heard", "question"], [])
    done = cli("do", "bedtime", "--profile", profile, "--yes")
    assert (done.code, kinds(done)[-1]) == (0, "acted")
    assert eventually(lambda: broker.messages) == [("fan/set", "ON")]
    for text in ("", "gibberish", "never turn on the kitchen light", "turn on the light"):
        assert cli("do", text, "--profile", profile, "--yes").code == 1


def test_an_export_has_no_secrets_and_yet_imports_unchanged(cli, profile, tmp_path):
    whole = cli("buttons", "export", profile, "--with-secrets").out
    assert whole.count("s3cret") == 2
    assert "is the profile itself" in cli("buttons", "export", profile, profile).err
    ran = cli("buttons", "export", profile, file := tmp_path / "out.yaml")
    assert ran.code == 0 and "--with-secrets" in ran.err
    assert "s3cret" not in file.read_text()
    assert cli("buttons", "import", profile, file).code == 0
    assert cli("buttons", "export", profile, "--with-secrets").out == whole
    assert "Write the whole address" in cli("buttons", "import", tmp_path / "other", file).err


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("{keys: ctrl+rigth}", "no key “rigth”. Did you mean right?"),
        ("{jump: high}", "no step “jump”"),
        ("{keys: a, click: left}", "exactly one"),
        ("{click: thrice}", "'left', 'double'"),
        ("{wait: soon}", "number of seconds from 0 to 3600"),
        ("{wait: '1,500'}", "number of seconds"),
        ("{mqtt: {broker: 'mqtt://hub'}}", "“topic” is missing"),
        ("{mqtt: {broker: 'mqtt://hub', topic: a, qos: 2}}", "“qos” is not known"),
        ("{run: ls -l}", "write a list"),
        ("{do: feed the cat}", "“feed the cat” is no known action"),
        ("{do: turn on the light}", "several things"),
        ("{do: {device: oven, frame: heat}}", "no device called “oven”"),
        ("{do: undo}", "cannot answer a question"),
        ("{do: bad}", "cannot press itself"),
        ("{do: good}", "“Good” presses “Bad” presses “Good”"),
    ],
)
def test_a_fault_is_refused_by_name_and_line_and_changes_nothing(cli, profile, tmp_path, step, cause):
    before = cli("buttons", "export", profile).out
    lines = ["buttons:", "- {name: Good, steps: [{do: bad}]}", "- name: Bad", "  steps:", f"  - {step}"]
    (file := tmp_path / "bad.yaml").write_text("\n".join(lines))
    ran = cli("buttons", "import", profile, file)
    assert ran.code == 1
    assert "line 5: button “Bad”" in ran.err and cause in ran.err
    assert cli("buttons", "export", profile).out == before


def test_a_time_limit_that_would_stop_nothing_is_refused(cli, tmp_path):
    (file := tmp_path / "b.yaml").write_text("buttons:\n- name: Bed up\n  steps: [{keys: up}]\n  limit: 5")
    assert (
        "line 4: button “Bed up”: A limit ends nothing" in cli("buttons", "import", tmp_path / "p", file).err
    )


def test_a_step_may_be_written_in_the_profiles_language(cli, tmp_path):
    (tmp_path / "b.yaml").write_text(
        "buttons: [{name: Koken, steps: [{do: doe het licht in de keuken aan}]}]"
    )
    cli("do", "ja", "--language", "nl")
    ran = cli("buttons", "import", os.environ["OWNWORDS_PROFILE"], tmp_path / "b.yaml")
    assert ran.code == 0, ran.err
    assert cli("do", "koken").code == 0


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("espeak-ng"), reason="needs ALSA's espeak-ng")
@pytest.mark.parametrize(
    ("lacking", "cause"),
    [(["PATH"], "Speaking needs"), (["PULSE_SERVER", "ALSA_CONFIG_PATH"], "Check the loudspeaker")],
)
def test_a_phrase_that_cannot_be_spoken_is_a_failure(cli, tmp_path, monkeypatch, lacking, cause):
    (tmp_path / "b.yaml").write_text("buttons: [{name: Tea, steps: [{say: Tea please}]}]")
    assert cli("buttons", "import", tmp_path / "p", tmp_path / "b.yaml").code == 0
    for variable in lacking:
        monkeypatch.setenv(variable, os.devnull)
    ran = cli("do", "tea", "--profile", tmp_path / "p", "--speak")
    assert ran.code == 1 and cause in ran.out


def test_being_told_to_end_stops_a_movement(cli, tmp_path, broker):
    up, stop = ([{"mqtt": {"broker": broker.url, "topic": "bed", "payload": way}}] for way in ("UP", "STOP"))
    bed = {"name": "Bed up", "steps": up, "stop": stop, "limit": 600}
    (tmp_path / "b.yaml").write_text(json.dumps({"buttons": [bed]}))
    assert cli("buttons", "import", tmp_path / "p", tmp_path / "b.yaml").code == 0
    with running(sys.executable, "-m", "ownwords", "do", "bed up", "--profile", tmp_path / "p"):
        assert broker.payloads(1) == ["UP"]
    assert broker.payloads(2) == ["UP", "STOP"]
