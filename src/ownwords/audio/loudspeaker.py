"""Speaking through this machine's loudspeaker, with a voice that works offline."""

import shutil
import subprocess
import sys

from ownwords.frames import OwnwordsError, Seconds

SLOWEST_LETTER: Seconds = 0.2
START_UP: Seconds = 5.0


def speak(text: str) -> None:
    """Returns once it has been said. The text is piped, so that it cannot pass for an option."""
    command = ["say"] if sys.platform == "darwin" else ["espeak-ng", "--stdin", "-b", "1", "-s", "150"]
    if not shutil.which(command[0]):
        raise OwnwordsError("Speaking needs espeak-ng (on Debian or Ubuntu: apt install espeak-ng).")
    try:
        limit = START_UP + SLOWEST_LETTER * len(text)
        subprocess.run(
            command, input=text.encode(errors="replace"), capture_output=True, timeout=limit, check=True
        )
    except (OSError, subprocess.SubprocessError):
        raise OwnwordsError("I could not speak. Check the loudspeaker.") from None
