"""Whisper in ONNX Runtime: finding the model, and running it."""

from ownwords.whisper.model import DEFAULT_MODEL, Whisper
from ownwords.whisper.speech import Speech

__all__ = ["DEFAULT_MODEL", "Speech", "Whisper"]
