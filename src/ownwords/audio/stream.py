"""Audio that is still being written, such as a recorder's output through a pipe."""

from collections.abc import Iterator
from typing import BinaryIO

import av

from ownwords.audio.files import _SEALED, _Mixer
from ownwords.frames import OwnwordsError, Samples

_PROMPT = {"probesize": "4096", "analyzeduration": "1", "max_probe_packets": "1", "max_size": "2048"}
"""Left alone, FFmpeg reads seconds ahead before it gives anything, and reads WAV in large blocks."""


def stream_audio(file: BinaryIO, name: str) -> Iterator[Samples]:
    """Decode audio of any length as it arrives. Errors call it `name`."""
    mixer = _Mixer()
    try:
        with av.open(file, "r", container_options=_SEALED | _PROMPT, metadata_errors="replace") as container:
            if not container.streams.audio:
                raise OwnwordsError(f"{name}: has no sound track")
            for block in container.decode(audio=0):
                yield mixer.mix(block)
    except av.FFmpegError:
        raise OwnwordsError(f"{name}: not audio, or damaged (for raw PCM, give --rate)") from None
    yield mixer.mix(None)
