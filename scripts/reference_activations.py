"""Record what OpenAI's own implementation of Whisper base makes of a made-up sound, for the tests to compare
with.

It needs the `openai-whisper` package, and writes tests/whisper/reference.npz.
"""

from pathlib import Path

import numpy as np
import torch
import whisper
from safetensors.torch import load_file
from whisper.model import AudioEncoder

from ownwords.audio.trim import STEP, levelled
from ownwords.frames import SAMPLE_RATE
from ownwords.whisper import Whisper
from ownwords.whisper.encoder import middle_block
from ownwords.whisper.store import WEIGHTS

EVERY = 8
"""One dimension in this many is kept."""
NAMES = {
    "model.encoder.": "",
    "layers.": "blocks.",
    "self_attn_layer_norm": "attn_ln",
    "final_layer_norm": "mlp_ln",
    "layer_norm": "ln_post",
    "self_attn.q_proj": "attn.query",
    "self_attn.k_proj": "attn.key",
    "self_attn.v_proj": "attn.value",
    "self_attn.out_proj": "attn.out",
    "fc1": "mlp.0",
    "fc2": "mlp.2",
    "embed_positions.weight": "positional_embedding",
}
"""From the names in Hugging Face's copy of the checkpoint to OpenAI's, in this order."""


def vowels() -> np.ndarray:
    """A second of a buzz whose pitch and two formants glide, in three syllables."""
    times = np.arange(SAMPLE_RATE) / SAMPLE_RATE
    harmonics = np.arange(1, 30)[:, None] * (120 + 30 * np.sin(5 * times))
    formants = 500 + 250 * np.sin(9 * times), 1600 + 600 * np.cos(13 * times)
    gains = sum(1 / (1 + ((harmonics - formant) / 120) ** 2) for formant in formants)
    buzz = (gains * np.sin(2 * np.pi * np.cumsum(harmonics, axis=1) / SAMPLE_RATE)).sum(axis=0)
    return levelled(buzz * np.sin(3 * np.pi * times) ** 2).astype(np.float16).astype(np.float32)


def renamed(name: str) -> str:
    for theirs, ours in NAMES.items():
        name = name.replace(theirs, ours)
    return name


def main() -> None:
    model, samples, middle = Whisper(), vowels(), []
    sizes = ("num_mel_bins", "max_source_positions", "d_model", "encoder_attention_heads", "encoder_layers")
    encoder = AudioEncoder(*(model.config[size] for size in sizes))
    stored = load_file(model.folder / WEIGHTS)
    encoder.load_state_dict({renamed(name): value for name, value in stored.items() if ".encoder." in name})
    encoder.blocks[middle_block(len(encoder.blocks)) - 1].register_forward_hook(
        lambda *call: middle.append(call[2])
    )
    mel, steps = whisper.log_mel_spectrogram(whisper.pad_or_trim(samples)), len(samples) // STEP
    with torch.no_grad():
        last = encoder(mel[None])
    kept = {
        "middle": middle[0][0, :steps, ::EVERY],
        "last": last[0, :steps, ::EVERY],
        "mel": mel[::4, : 2 * steps],
    }
    arrays = {name: np.asarray(value, np.float16) for name, value in (kept | {"samples": samples}).items()}
    np.savez_compressed(Path(__file__).parent.parent / "tests/whisper/reference.npz", **arrays)


if __name__ == "__main__":
    main()
