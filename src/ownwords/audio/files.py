"""Audio files in, and lossless files out, all through FFmpeg."""

import io
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from av.stream import Disposition

from ownwords.audio.mixing import Mixer, format_of, join
from ownwords.frames import SAMPLE_RATE, OwnwordsError, Samples, Seconds
from ownwords.frames.text import open_file, read_bytes

MAX_CLIP_SECONDS = 120
MAX_AUDIO_BYTES = 100_000_000

_SUFFIXES = {
    "aac": ".aac",
    "ac3": ".ac3",
    "aiff": ".aiff",
    "amr": ".amr",
    "asf": ".wma",
    "au": ".au",
    "avi": ".avi",
    "caf": ".caf",
    "flac": ".flac",
    "matroska": ".webm",
    "mov": ".m4a",
    "mp3": ".mp3",
    "mpegts": ".ts",
    "nistsphere": ".sph",
    "ogg": ".ogg",
    "w64": ".w64",
    "wav": ".wav",
    "wv": ".wv",
}
"""The containers that recorders write, by FFmpeg's names. Playlists and scripts are left out on purpose."""

AUDIO_SUFFIXES = {*_SUFFIXES.values(), ".aif", ".mka", ".mkv", ".mov", ".mp4", ".oga", ".opus", ".3gp"}
"""What recordings are called, for telling them from the other files in a folder."""

SEALED = {"format_whitelist": ",".join(_SUFFIXES), "protocol_whitelist": "none"}
"""With no protocol allowed, nothing inside a file can make FFmpeg open another file or an address."""

_FULL_SCALE = 2**15
_GATHERED = 2**14
_OVERRUN: Seconds = 0.5
"""How far a segment may end past its recording, as in Kaldi."""
_RUN_UP: Seconds = 0.5
"""Decoded before a segment, because a compressed block depends on those before it."""


@dataclass(frozen=True)
class Excerpt:
    """A stretch of a recording."""

    start: Seconds = 0.0
    end: Seconds = math.inf

    def __post_init__(self) -> None:
        if not 0 <= self.start < self.end:
            raise OwnwordsError(f"a segment cannot start at {self.start:g} s and end at {self.end:g} s")


def read_audio(source: Path | str | bytes, max_seconds: Seconds = MAX_CLIP_SECONDS) -> Samples:
    """Decode a file, or a file's bytes, in any format that recorders write."""
    if isinstance(source, bytes):
        return decode_audio(source, "the recording", max_seconds)
    return decode_audio(read_bytes(source, MAX_AUDIO_BYTES), str(source), max_seconds)


def decode_audio(data: bytes, name: str, max_seconds: Seconds = MAX_CLIP_SECONDS) -> Samples:
    """Decode a file's bytes. Errors call the file `name`."""
    with _named(name):
        if not data:
            raise OwnwordsError("the file is empty")
        if len(data) > MAX_AUDIO_BYTES:
            raise OwnwordsError(f"larger than the limit of {MAX_AUDIO_BYTES / 1e6:g} MB")
        with _open(io.BytesIO(data)) as container:
            return check_samples(_mixed(_blocks(container), max_seconds), max_seconds)


def read_segment(path: Path, segment: Excerpt) -> Samples:
    """Decode one clip out of a recording of any length. An end a little past the recording's is its end."""
    length = min(segment.end - segment.start, MAX_CLIP_SECONDS + 1)
    with open_file(path) as file, _named(str(path)), _open(file) as container:
        blocks, origin = _blocks_from(container, segment.start)
        lead = max(segment.start - origin, 0)
        samples = _mixed(blocks, lead + length)[round(lead * SAMPLE_RATE) :][: round(length * SAMPLE_RATE)]
        if not len(samples):
            raise OwnwordsError(f"ends before the segment starts, at {segment.start:g} s")
        if segment.end < math.inf and len(samples) / SAMPLE_RATE < length - _OVERRUN:
            raise OwnwordsError(f"ends before the segment does, at {segment.end:g} s")
        return check_samples(samples)


def check_samples(samples: Samples, max_seconds: Seconds = MAX_CLIP_SECONDS) -> Samples:
    """The samples as float32, if they can be a clip."""
    if samples.ndim != 1 or samples.dtype.kind != "f":
        raise OwnwordsError(f"audio must be one channel of floats, not {samples.dtype} {samples.shape}")
    if not len(samples):
        raise OwnwordsError("holds no audio")
    if len(samples) > max_seconds * SAMPLE_RATE:
        raise OwnwordsError(f"longer than the limit of {max_seconds:g} s for one clip")
    # Float files may be scaled like 32-bit integers. Anything beyond that, or not a number, is damage.
    if not np.abs(samples).max() <= 2**32:
        raise OwnwordsError("the audio is damaged: it holds impossible sample values")
    return np.ascontiguousarray(samples, dtype=np.float32)


def encode_audio(samples: Samples) -> bytes:
    """A file that `read_audio` turns back into exactly these samples: FLAC if they are 16-bit, else WAV."""
    whole = np.clip(np.rint(samples * _FULL_SCALE), -_FULL_SCALE, _FULL_SCALE - 1).astype(np.int16)
    # FLAC has no block of fewer than 16 samples.
    if len(samples) >= 16 and np.array_equal(whole / _FULL_SCALE, samples):
        kind, codec = "flac", "flac"
        block = av.AudioFrame.from_ndarray(whole[None], "s16", "mono")
    else:
        kind, codec = "wav", "pcm_f32le"
        block = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples, np.float32)[None], "flt", "mono")
    block.sample_rate, block.pts = SAMPLE_RATE, 0
    file = io.BytesIO()
    with av.open(file, "w", format=kind, container_options={"fflags": "+bitexact"}) as container:
        stream = container.add_stream(codec, rate=SAMPLE_RATE, layout="mono")
        assert isinstance(stream, av.AudioStream)
        container.mux([*stream.encode(block), *stream.encode(None)])
    return file.getvalue()


def audio_suffix(data: bytes) -> str:
    """The usual file name ending for these bytes."""
    try:
        with _open(io.BytesIO(data)) as container:
            return _SUFFIXES[container.format.name.split(",")[0]]
    except av.FFmpegError:
        return ".damaged"


def sound_track(container: av.container.InputContainer) -> av.AudioStream:
    """The track that a player would play."""
    if not (tracks := container.streams.audio):
        raise OwnwordsError("has no sound track")
    return next((track for track in tracks if track.disposition & Disposition.default), tracks[0])


@contextmanager
def _named(name: str) -> Iterator[None]:
    try:
        yield
    except OwnwordsError as error:
        raise OwnwordsError(f"{name}: {error}") from None
    except av.FFmpegError, ValueError, OSError, OverflowError:
        raise OwnwordsError(f"{name}: not an audio file, or a damaged one") from None


def _open(file: BinaryIO) -> av.container.InputContainer:
    return av.open(file, "r", container_options=dict(SEALED))


def _mixed(blocks: Iterable[av.AudioFrame], max_seconds: Seconds) -> Samples:
    """Stops just past `max_seconds`, whatever length the header claims."""
    mixer, parts, seconds = Mixer(), [], 0.0
    for block in _gathered(blocks):
        if block.sample_rate < 1_000:
            raise OwnwordsError(f"its sample rate of {block.sample_rate} Hz cannot hold speech")
        parts.append(mixer.mix(block))
        if (seconds := seconds + block.samples / block.sample_rate) > max_seconds + 1:
            break
    return join([*parts, mixer.mix(None)])


def _gathered(blocks: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """A codec's blocks can be so short that handling each costs more than decoding it."""
    for _, alike in groupby(blocks, format_of):
        queue = av.AudioFifo()
        for block in alike:
            block.pts = None
            queue.write(block)
            if queue.samples >= _GATHERED and (full := queue.read()):
                yield full
        if rest := queue.read():
            yield rest


def _blocks_from(
    container: av.container.InputContainer, start: Seconds
) -> tuple[Iterator[av.AudioFrame], Seconds]:
    """The blocks from a little before `start`, and the time of the first of them."""
    blocks, track = _blocks(container), sound_track(container)
    if start <= _RUN_UP or (opening := next(blocks, None)) is None:
        return blocks, 0.0
    if opening.pts is None or not track.time_base:
        raise OwnwordsError("has no times to find a segment by; convert it to WAV or FLAC")
    container.seek(opening.pts + int((start - _RUN_UP) / track.time_base), stream=track)
    blocks = _blocks(container)
    if (first := next(blocks, None)) is None or first.pts is None:
        return iter(()), start
    return chain([first], blocks), float((first.pts - opening.pts) * track.time_base)


def _blocks(container: av.container.InputContainer) -> Iterator[av.AudioFrame]:
    for packet in container.demux(sound_track(container)):
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            # MP3 has no container, so the tags that editors append arrive here as if they were sound.
            if container.format.name != "mp3":
                raise
