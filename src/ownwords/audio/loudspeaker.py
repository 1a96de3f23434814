"""This machine's loudspeaker: sounds, and speech with a voice that works offline."""

import re
import shutil
import subprocess
import sys
from contextlib import suppress

from ownwords.audio.microphone import PORTAUDIO
from ownwords.frames import SAMPLE_RATE, OwnwordsError, Samples, Seconds
from ownwords.locale import msg

SLOWEST_LETTER: Seconds = 0.2
START_UP: Seconds = 5.0


def play(samples: Samples) -> None:
    """Returns once it has been played."""
    with PORTAUDIO:
        try:
            import sounddevice
        except OSError:
            raise OwnwordsError("playing a sound needs the PortAudio library") from None
        try:
            with sounddevice.OutputStream(SAMPLE_RATE, channels=1, dtype="float32") as stream:
                stream.write(samples)
        except sounddevice.PortAudioError as error:
            raise OwnwordsError(f"cannot play a sound: {error}") from None


def speak(text: str, voice: str = "en") -> None:
    """Returns once it has been said. The text is piped, so that it cannot pass for an option."""
    command = (
        ["say"] if sys.platform == "darwin" else ["espeak-ng", "--stdin", "-b", "1", "-s", "150", "-v", voice]
    )
    if not shutil.which(command[0]):
        raise OwnwordsError(msg("Speaking needs espeak-ng (on Debian or Ubuntu: apt install espeak-ng)."))
    with suppress(OSError, subprocess.SubprocessError):
        limit = START_UP + SLOWEST_LETTER * len(text)
        ended = subprocess.run(
            command, input=text.encode(errors="replace"), capture_output=True, timeout=limit, check=True
        )
        if not re.search(rb"^error:", ended.stderr, re.MULTILINE):  # with no loudspeaker, its status is 0
            return
    raise OwnwordsError(msg("I could not speak. Check the loudspeaker."))
