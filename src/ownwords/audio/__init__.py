"""Audio from files and streams, as mono samples at one rate."""

from ownwords.audio.files import MAX_AUDIO_BYTES, MAX_CLIP_SECONDS, encode_audio, read_audio
from ownwords.audio.mixing import Resampler

__all__ = ["MAX_AUDIO_BYTES", "MAX_CLIP_SECONDS", "Resampler", "encode_audio", "read_audio"]
