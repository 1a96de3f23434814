import os
import re
import shlex
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from support.programs import running
from support.web import PATIENCE_SECONDS, client

FAN = Path(__file__).parents[2] / "examples" / "fan.py"


def test_serve_makes_its_own_profile_runs_every_device_and_stops_cleanly(cli):
    options = ["--port", "0", "--no-open", "--wyoming", "tcp://127.0.0.1:0", "--caution", "0.8"]
    command = [sys.executable, "-m", "ownwords", "serve", *options, "--device", f"{FAN}:Fan"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            printed = ""
            while not (re.search(r"ownwords is at http://127\.0\.0\.1:\d+/ ", printed)):
                line = process.stdout.readline()
                assert line, printed
                printed += line
            link = cli(*shlex.split(re.search("run: ownwords (link .*)", printed)[1])).out.strip()
            with client(link) as page:
                assert {"patience", "house", "my-buttons", "fan"} == set(page.of("hello")[0]["devices"])
                assert page.of("settings")[-1]["caution"] == 0.8
                page.ask("type", text="fan slow")
                assert page.of("acted")[-1]["reply"] == "Fan slow."
                process.terminate()
                rest, _ = process.communicate(timeout=PATIENCE_SECONDS)
        finally:
            process.kill()
    assert "Wyoming is at tcp://127.0.0.1:" in printed
    assert link.partition("?key=")[2] not in printed + rest
    assert "Traceback" not in rest
    assert os.name == "nt" or process.returncode == 0
    assert Path(os.environ["OWNWORDS_PROFILE"]).exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no pseudo-terminals")
def test_a_terminal_is_shown_the_link_with_its_key(cli):
    screen, terminal = os.openpty()
    arguments = ("-m", "ownwords", "serve", "--port", 0, "--no-open")
    with os.fdopen(screen) as shown, running(sys.executable, *arguments, stdout=terminal):
        os.close(terminal)
        link = next(found for line in shown if (found := re.search(r"http://[\d.]+:(\d+)/\?key=\S+", line)))
        assert cli("link", "--port", link[1]).out.strip() == link[0]


def test_a_port_in_use_is_explained(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = cli("serve", "--no-open", "--port", taken.getsockname()[1])
    assert ran.code == 1
    assert "is in use" in ran.err


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--wyoming", "kitchen", "tcp://"),
        ("--house", "missing.yaml", "missing.yaml"),
        ("--tablet-address", "everywhere", "this computer's addresses"),
    ],
)
def test_a_bad_option_is_explained(cli, option, value, cause):
    ran = cli("serve", "--no-open", "--port", 0, option, value)
    assert ran.code == 1
    assert cause in ran.err
