"""Audio files and raw PCM in, and lossless files out, all through FFmpeg."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path

import av
import numpy as np

from ownwords.frames import SAMPLE_RATE, OwnwordsError, Samples, Seconds
from ownwords.frames.text import read_bytes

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

_SEALED = {"format_whitelist": ",".join(_SUFFIXES), "protocol_whitelist": "none"}
"""With no protocol allowed, nothing inside a file can make FFmpeg open another file or an address."""

_FULL_SCALE = 2**15
_SAMPLE_BYTES = {"u8": 1, "s16": 2, "s32": 4, "flt": 4}


class _Mixer:
    """Turns decoded audio of any rate, depth and channel count into Samples."""

    def __init__(self) -> None:
        self._resampler = av.AudioResampler("flt", rate=SAMPLE_RATE)

    def mix(self, block: av.AudioFrame | None) -> Samples:
        """None ends the stream and gives what the filter still holds."""
        parts = self._resampler.resample(block)
        return _join(part.to_ndarray().reshape(part.samples, -1).mean(axis=1) for part in parts)


class Resampler:
    """Turns a stream of interleaved PCM, cut anywhere, into Samples."""

    def __init__(self, rate: int, channels: int = 1, format: str = "s16") -> None:
        if not (4_000 <= rate <= 384_000 and 1 <= channels <= 8 and format in _SAMPLE_BYTES):
            raise OwnwordsError(f"cannot take {format} audio at {rate} Hz with {channels} channels")
        self._rate, self._layout, self._format = rate, f"{channels}c", format
        self._stride = channels * _SAMPLE_BYTES[format]
        self._rest = b""
        self._mixer = _Mixer()

    def feed(self, pcm: bytes) -> Samples:
        pcm = self._rest + pcm
        count = len(pcm) // self._stride
        pcm, self._rest = pcm[: count * self._stride], pcm[count * self._stride :]
        if not count:
            return _join([])
        block = av.AudioFrame(self._format, self._layout, count)
        block.sample_rate = self._rate
        memoryview(block.planes[0])[: len(pcm)] = pcm
        return np.nan_to_num(self._mixer.mix(block), posinf=0, neginf=0)

    def flush(self) -> Samples:
        """End the stream. The next `feed` starts a new one."""
        mixer, self._mixer, self._rest = self._mixer, _Mixer(), b""
        return np.nan_to_num(mixer.mix(None), posinf=0, neginf=0)


def read_audio(source: Path | str | bytes, max_seconds: Seconds = MAX_CLIP_SECONDS) -> Samples:
    """Decode a file, or a file's bytes, in any format that recorders write."""
    if isinstance(source, bytes):
        return decode_audio(source, "the recording", max_seconds)
    return decode_audio(read_bytes(source, MAX_AUDIO_BYTES), str(source), max_seconds)


def decode_audio(data: bytes, name: str, max_seconds: Seconds = MAX_CLIP_SECONDS) -> Samples:
    """Decode a file's bytes. Errors call the file `name`."""
    try:
        return check_samples(_decode(data, max_seconds), max_seconds)
    except OwnwordsError as error:
        raise OwnwordsError(f"{name}: {error}") from None
    except (av.FFmpegError, ValueError, OSError):
        raise OwnwordsError(f"{name}: not an audio file, or a damaged one") from None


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
    block.sample_rate = SAMPLE_RATE
    file = io.BytesIO()
    with av.open(file, "w", format=kind, container_options={"fflags": "+bitexact"}) as container:
        stream = container.add_stream(codec, rate=SAMPLE_RATE, layout="mono")
        assert isinstance(stream, av.AudioStream)
        container.mux([*stream.encode(block), *stream.encode(None)])
    return file.getvalue()


def audio_suffix(data: bytes) -> str:
    """The usual file name ending for these bytes."""
    try:
        with _open(data) as container:
            return _SUFFIXES[container.format.name.split(",")[0]]
    except av.FFmpegError:
        return ".damaged"


def _open(data: bytes) -> av.container.InputContainer:
    return av.open(io.BytesIO(data), "r", container_options=dict(_SEALED), metadata_errors="replace")


def _decode(data: bytes, max_seconds: Seconds) -> Samples:
    """Stops just past `max_seconds`, whatever length the header claims."""
    if not data:
        raise OwnwordsError("the file is empty")
    if len(data) > MAX_AUDIO_BYTES:
        raise OwnwordsError(f"larger than the limit of {MAX_AUDIO_BYTES / 1e6:g} MB")
    mixer, parts, seconds = _Mixer(), [], 0.0
    with _open(data) as container:
        if not container.streams.audio:
            raise OwnwordsError("has no sound track")
        for block in _blocks(container):
            if block.sample_rate < 1_000:
                raise OwnwordsError(f"its sample rate of {block.sample_rate} Hz cannot hold speech")
            parts.append(mixer.mix(block))
            if (seconds := seconds + block.samples / block.sample_rate) > max_seconds + 1:
                break
    return _join([*parts, mixer.mix(None)])


def _blocks(container: av.container.InputContainer) -> Iterator[av.AudioFrame]:
    for packet in container.demux(container.streams.audio[0]):
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            # MP3 has no container, so the tags that editors append arrive here as if they were sound.
            if container.format.name != "mp3":
                raise


def _join(parts: Iterable[Samples]) -> Samples:
    return np.concatenate([np.zeros(0, np.float32), *parts], dtype=np.float32)
