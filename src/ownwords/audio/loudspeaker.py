"""This machine's loudspeaker: sounds, and speech with a voice that works offline."""

import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

from ownwords.audio import portaudio
from ownwords.frames import SAMPLE_RATE, OwnwordsError, Samples, Seconds
from ownwords.locale import msg

SLOWEST_LETTER: Seconds = 0.2
START_UP: Seconds = 10.0


def play(samples: Samples) -> None:
    """Returns once it has been played."""
    _sound([*portaudio.COMMAND, "play", str(SAMPLE_RATE)], samples.tobytes(), len(samples) / SAMPLE_RATE)


def speak(text: str, voice: str = "en") -> None:
    """Returns once it has been said. The text is piped, so that it cannot pass for an option."""
    command = (
        ["say"] if sys.platform == "darwin" else ["espeak-ng", "--stdin", "-b", "1", "-s", "150", "-v", voice]
    )
    if not shutil.which(command[0]):
        raise OwnwordsError(msg("Speaking needs espeak-ng (on Debian or Ubuntu: apt install espeak-ng)."))
    _sound(command, text.encode(errors="replace"), SLOWEST_LETTER * len(text))


def _sound(command: Sequence[str], data: bytes, longest: Seconds) -> None:
    with suppress(OSError, subprocess.SubprocessError):
        ran = subprocess.run(command, input=data, capture_output=True, timeout=START_UP + longest, check=True)
        if not re.search(rb"^error:", ran.stderr, re.MULTILINE):  # espeak-ng exits with 0 all the same
            return
    raise OwnwordsError(msg("I could not speak. Check the loudspeaker."))
