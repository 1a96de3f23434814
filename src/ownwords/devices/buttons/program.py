"""Running a program. Its arguments and output may hold a password, so no message repeats either."""

import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, Popen
from threading import Event

from ownwords.frames import OwnwordsError, Seconds
from ownwords.locale import msg

TIME_LIMIT: Seconds = 10
_POLL: Seconds = 0.02


def run(command: tuple[str, ...], interrupted: Event, time_limit: Seconds = TIME_LIMIT) -> None:
    """Raise OwnwordsError unless it ends with status 0 within the time limit."""
    name, deadline = Path(command[0]).name, time.monotonic() + time_limit
    try:
        process = Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)
    except OSError as error:
        raise OwnwordsError(
            msg("{name} could not be started ({cause})", name=name, cause=str(error.strerror))
        ) from None
    with process:
        while (status := process.poll()) is None:
            if (stopped := interrupted.wait(_POLL)) or time.monotonic() > deadline:
                _kill(process)
                raise OwnwordsError(
                    msg("{name} was stopped", name=name)
                    if stopped
                    else msg("{name} did not end within {seconds} seconds", name=name, seconds=time_limit)
                )
    if status:
        raise OwnwordsError(msg("{name} ended with status {status}", name=name, status=status))


def _kill(process: Popen[bytes]) -> None:
    """With whatever it has started, since a script leaves its work to other programs."""
    if sys.platform != "win32":
        with suppress(OSError):  # they have all just ended
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
