"""Audio that is still being written, such as a recorder's output through a pipe."""

import warnings
from collections.abc import Iterator
from typing import BinaryIO

import av

from ownwords.audio.files import SEALED, sound_track
from ownwords.audio.mixing import Mixer
from ownwords.frames import OwnwordsError, Samples

MOST_FAULTS = 500
"""In a row. That is about ten seconds of MP3 or AAC, and no longer a glitch."""

_PROMPT = {"probesize": "4096", "analyzeduration": "1", "max_probe_packets": "1", "max_size": "2048"}
"""Left alone, FFmpeg reads seconds ahead before it gives anything, and reads WAV in large blocks."""
_ENDLESS = {"ignore_length": "1"}
"""A recorder cannot go back along a pipe to correct the length that it guessed in a WAV header."""


def stream_audio(file: BinaryIO, name: str) -> Iterator[Samples]:
    """Decode audio of any length as it arrives, passing over glitches. Errors call it `name`."""
    mixer, options = Mixer(), SEALED | _PROMPT | ({} if file.seekable() else _ENDLESS)
    try:
        # Some of the options are for WAV alone.
        with warnings.catch_warnings(action="ignore", category=av.UnusedOptionWarning):
            container = av.open(file, "r", container_options=options)
        with container:
            yield from map(mixer.mix, _sound_blocks(container))
    except OwnwordsError as error:
        raise OwnwordsError(f"{name}: {error}") from None
    except av.FFmpegError:
        raise OwnwordsError(f"{name}: not audio, or damaged (for raw PCM, give --rate)") from None
    yield mixer.mix(None)


def _sound_blocks(container: av.container.InputContainer) -> Iterator[av.AudioFrame]:
    track, faults, heard = sound_track(container), 0, False
    while True:
        try:
            for block in container.decode(track):
                faults, heard = 0, True
                yield block
        except av.EOFError:  # the last packet was the faulty one
            break
        except av.FFmpegError:
            if (faults := faults + 1) > MOST_FAULTS:
                raise
        else:
            break
    if faults and not heard:
        raise OwnwordsError("none of its sound can be decoded")
