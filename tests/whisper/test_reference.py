"""Our encoder against OpenAI's implementation, whose activations scripts/reference_activations.py
recorded."""

from pathlib import Path

import numpy as np
import pytest

from ownwords.whisper import window

REFERENCE = {
    name: array.astype(np.float32)
    for name, array in np.load(Path(__file__).with_name("reference.npz")).items()
}
STEPS, KEPT = REFERENCE["middle"].shape


def likeness(ours, name):
    """The median correlation of a step with the reference, beyond what all steps have in common."""
    centre = np.median(REFERENCE[name], axis=0)
    pairs = zip(ours[:STEPS, :: ours.shape[1] // KEPT] - centre, REFERENCE[name] - centre, strict=True)
    return np.median([np.corrcoef(*pair)[0, 1] for pair in pairs])


def test_the_spectrogram_is_whispers():
    mel = window.padded_mel(REFERENCE["samples"], 80)
    assert mel[::4, : 2 * STEPS] == pytest.approx(REFERENCE["mel"], abs=0.01)


@pytest.mark.parametrize(
    ("whole", "least"), [(True, 0.98), (False, 0.93)], ids=["whole window", "short window"]
)
def test_both_graphs_give_whispers_activations(whisper, whole, least):
    if whole:
        every, weights = np.arange(window.POSITIONS), np.zeros(window.POSITIONS, np.float32)
        hidden = window.run_lower(whisper.lower, REFERENCE["samples"], every, every, weights)
    else:
        _, hidden, weights = vars(window.encode(whisper.lower, REFERENCE["samples"], whisper.sinks)).values()
    last = whisper.upper.run(None, {"hidden": hidden, "weights": weights})[0]
    assert min(likeness(hidden, "middle"), likeness(last, "last")) > least
