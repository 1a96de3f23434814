import os
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from ownwords.devices.buttons import program
from ownwords.frames import OwnwordsError


def test_a_program_gets_its_arguments_with_no_shell(tmp_path):
    write = "import sys, pathlib; pathlib.Path(sys.argv[1]).write_text(sys.argv[2])"
    program.run((sys.executable, "-c", write, str(tmp_path / "out"), "$HOME; *"), Event())
    assert (tmp_path / "out").read_text() == "$HOME; *"


@pytest.mark.parametrize(
    ("command", "limit", "cause"),
    [
        ((sys.executable, "-c", "exit(3)"), 60, "ended with status 3"),
        ((sys.executable, "-c", "import time; time.sleep(600)"), 0.1, "did not end within 0.1 seconds"),
        (("no-such-program",), 60, "no-such-program could not be started"),
    ],
)
def test_a_program_that_fails_or_hangs_is_reported(command, limit, cause):
    with pytest.raises(OwnwordsError, match=cause):
        program.run(command, Event(), limit)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no process groups")
def test_a_stop_also_ends_what_a_script_has_started(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor(1) as pool:
        script = ("sh", "-c", '(sleep 30; echo late) > "$0"; true', str(pipe))
        running = pool.submit(program.run, script, stop := Event(), 60)
        with pipe.open() as written:
            stop.set()
            assert written.read() == ""
        assert "sh was stopped" in str(running.exception())
