"""One Whisper checkpoint, whose graphs are prepared and opened when they are first needed."""

import hashlib
import json
import threading
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ownwords.frames import SAMPLE_RATE, OwnwordsError, Samples
from ownwords.whisper import adapter, encoder, store
from ownwords.whisper.runtime import open_prepared
from ownwords.whisper.speech import Speech
from ownwords.whisper.window import find_sinks

if TYPE_CHECKING:
    from onnx import ModelProto
    from onnxruntime import InferenceSession

    from ownwords.whisper.graph import Graph

DEFAULT_MODEL = "base"
GRAPHS = 5
"""Raise this when the encoder's graphs change, so that prepared copies and cached features are remade."""


class Whisper:
    """`model` is tiny, base, small, or a folder with a checkpoint in Hugging Face's layout."""

    def __init__(self, model: str | Path = DEFAULT_MODEL) -> None:
        self.model = str(model)
        self.key = f"{store.model_key(self.model)}.{GRAPHS}"
        self._sessions: dict[str, InferenceSession] = {}
        self._opening = threading.RLock()

    @cached_property
    def folder(self) -> Path:
        with self._opening:
            return store.checkpoint_folder(self.model)

    @cached_property
    def config(self) -> dict[str, Any]:
        path = self.folder / "config.json"
        try:
            config = dict(json.loads(path.read_bytes()))
        except (OSError, TypeError, ValueError) as error:
            raise OwnwordsError(f"{path} cannot be read: {error}") from error
        if config.get("model_type") != "whisper":
            raise OwnwordsError(f"{path} does not describe a Whisper model")
        return config

    def hear(self, samples: Samples) -> Speech:
        """A clip, which is encoded when a recogniser first asks."""
        return Speech(self, samples)

    def warm(self) -> None:
        """Download, prepare and open now, so that the first command does not wait."""
        silence = self.hear(np.zeros(SAMPLE_RATE, np.float32))
        _ = silence.middle, silence.features

    @cached_property
    def adapter_key(self) -> str:
        """Names the room adapter's weights. It is empty for a model that has none."""
        path = adapter.weights_path(self.model)
        found = self.model in store.SIZES and path.exists()
        return f"adapter-{hashlib.sha256(path.read_bytes()).hexdigest()[:12]}" if found else ""

    @property
    def adapted(self) -> InferenceSession:
        path = adapter.weights_path(self.model)
        return self.session(
            self.adapter_key, lambda graph: adapter.build(graph, self.config["encoder_layers"], path)
        )

    @property
    def lower(self) -> InferenceSession:
        return self.session("lower", lambda graph: encoder.build_lower(graph, self.config["encoder_layers"]))

    @property
    def upper(self) -> InferenceSession:
        return self.session("upper", lambda graph: encoder.build_upper(graph, self.config["encoder_layers"]))

    @cached_property
    def sinks(self) -> NDArray[np.int64]:
        """Found once and kept beside the graphs, because it takes a whole window to find them."""
        path = store.models_folder() / "prepared" / f"{self.key}.sinks.json"
        try:
            return np.array(json.loads(path.read_bytes()), np.int64)
        except OSError, TypeError, ValueError:
            sinks = find_sinks(self.lower)
            store.prepare(path, json.dumps(sinks.tolist()).encode())
            return sinks

    def session(self, name: str, build: Callable[[Graph], None]) -> InferenceSession:
        """Open the graph called `name`. `build` fills it in if there is no sound copy on disk."""
        with self._opening:
            if name not in self._sessions:
                self._sessions[name] = open_prepared(f"{self.key}.{name}", lambda: self._built(build))
            return self._sessions[name]

    def _built(self, build: Callable[[Graph], None]) -> ModelProto:
        from safetensors import SafetensorError

        from ownwords.whisper.graph import Graph

        weights = self.folder / store.WEIGHTS
        try:
            build(graph := Graph(weights))
            return graph.model()
        except SafetensorError as error:
            advice = "; delete it and run this again" if self.model in store.SIZES else ""
            raise OwnwordsError(f"{weights} is damaged or is not Whisper ({error}){advice}") from error
