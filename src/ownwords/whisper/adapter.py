"""The room adapter: small changes to Whisper's lower blocks that make them hear the nearest voice alone.

It was trained (`training/adapter`) to give, for a sound that has been through a room, under other talk, or in
a tired voice, the features that Whisper gives for the clean sound. It needs no silent window around the
sound.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from ownwords.audio.trim import STEP, step_decibels
from ownwords.frames import Samples
from ownwords.whisper import encoder
from ownwords.whisper.window import run_lower

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

    from ownwords.whisper.graph import Graph

FIRST_POSITION, MOST_STEPS = 600, 400
"""The sound is placed in the longest stretch of Whisper's window that has no attention sink."""
SINKS = (296, 1024, 1372, 1446)
"""A few are kept, for attention to rest on."""
MARGIN_STEPS, LOUD_DB = 6, 12.0
"""It was trained with a quiet margin on each side of the sound, so a closely cut clip is given one."""
USUAL_CLARITY = 0.6
"""The root mean square of its features in an ordinary room. A model with no adapter has its own scaled to
this."""
LEVEL_UNIT_DB = 15.0


def weights_path(model: str) -> Path:
    """Where the adapter of a size of Whisper is, if it has one."""
    return Path(__file__).with_name(f"adapter-{Path(model).name}.safetensors")


def build(graph: Graph, blocks: int, weights: Path) -> None:
    """As the lower graph, with the adapter's changes, and its head after it."""
    arrays: Mapping[str, NDArray[np.float32]] = {
        n: a.astype(np.float32) for n, a in load_file(weights).items()
    }
    for layer in (name.removesuffix(".up") for name in arrays if name.endswith(".up")):
        graph.changes[layer] = arrays[f"{layer}.up"] @ arrays[f"{layer}.down"]
    hidden = encoder.lower(graph, blocks)
    even = graph.op("LayerNormalization", hidden, graph.constant(np.ones_like(arrays["head.weight"][0])))
    graph.output("hidden", graph.affine(even, arrays["head.weight"], arrays["head.bias"]))


def encode(adapted: InferenceSession, samples: Samples) -> NDArray[np.float32]:
    """(steps, width + 1), for at most MOST_STEPS: features, then the nearest voice's level in dB.

    The features shrink as they become a guess.
    """
    levels = step_decibels(samples)
    loud = np.flatnonzero(levels > levels.max() - LOUD_DB)
    before, after = max(0, MARGIN_STEPS - loud[0]), max(0, MARGIN_STEPS + loud[-1] + 1 - len(levels))
    samples = np.pad(samples[: len(levels) * STEP], (before * STEP, after * STEP))
    steps = len(samples) // STEP
    positions = np.r_[FIRST_POSITION + np.arange(steps), SINKS]
    sources = np.r_[np.arange(steps), [2 * MOST_STEPS] * len(SINKS)]
    values = run_lower(adapted, samples, sources, positions, np.zeros(len(positions), np.float32))
    values = values[before : steps - after]
    values[:, -1] *= LEVEL_UNIT_DB
    return values
