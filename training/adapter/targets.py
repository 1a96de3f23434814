"""What the adapter should make of a sound, however it arrives: Whisper's features for the clean original."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ownwords.audio.trim import STEP, step_decibels
from ownwords.whisper import Whisper, window
from ownwords.whisper.adapter import LEVEL_UNIT_DB
from training.adapter.sounds import Sounds

CLIPS = {36: 2400, 48: 3600, 60: 2400, 90: 1000, 200: 320}
"""How many clean clips there are of each length in steps. Most commands are one word."""
BATCH_STEPS = 800
DEEPEST_DB = -45
SLOW_SHARE = 0.17
"""Of the batches, those in which the voice is slowed or hurried."""


@dataclass(frozen=True)
class Batch:
    """`mel` (clips, bands, slices), `targets` (clips, steps, width + 1) and each step's `weights`."""

    mel: NDArray[np.float32]
    targets: NDArray[np.float32]
    weights: NDArray[np.float32]


def encoded(whisper: Whisper, sounds: Sounds) -> dict[int, tuple[np.ndarray, np.ndarray]]:
    """Clean clips by length, with Whisper's features (clips, steps, width)."""
    found = {}
    for steps, count in CLIPS.items():
        clips = np.stack([sounds.clean(steps) for _ in range(count)])
        features = [window.encode(whisper.lower, clip, whisper.sinks).hidden[:steps] for clip in clips]
        found[steps] = clips, np.array(features, np.float16)
    return found


class Targets:
    """Features are whitened softly and scaled to a mean square of 1. The last column is the clean level."""

    def __init__(
        self, whisper: Whisper, sounds: Sounds, clips: dict[int, tuple[np.ndarray, np.ndarray]]
    ) -> None:
        self._sounds, self._clips, self._bands = sounds, clips, whisper.config["num_mel_bins"]
        self._levels = {
            steps: np.stack([_levels(clip) for clip in audio]) for steps, (audio, _) in clips.items()
        }
        longest, width = max(clips), clips[max(clips)][1].shape[2]
        self._usable = ~np.isin(np.arange(longest), whisper.sinks)
        # Whisper's features depend on where in the window a sound is, which says nothing about the sound.
        sums, counts = np.zeros((longest, width), np.float32), np.zeros((longest, 1), np.float32)
        for steps, (_, features) in clips.items():
            loud = (self._levels[steps] > DEEPEST_DB / 2).astype(np.float32)
            sums[:steps] += np.einsum("cs,csw->sw", loud, features, dtype=np.float32)
            counts[:steps, 0] += loud.sum(axis=0)
        self._means = (sums + 50 * sums[self._usable].sum(axis=0) / counts[self._usable].sum()) / (
            counts + 50
        )
        rows = np.concatenate(
            [
                (features[::4] - self._means[:steps])[
                    (self._levels[steps][::4] > DEEPEST_DB / 2) & self._usable[:steps]
                ]
                for steps, (_, features) in clips.items()
            ]
        )
        variances, directions = np.linalg.eigh(np.corrcoef(rows.T))
        self._axes = (directions / np.sqrt(variances + 1) / rows.std(axis=0)[:, None]).astype(np.float32)

    def batch(self, random: Generator) -> Batch:
        shares = np.array([steps * len(audio) for steps, (audio, _) in self._clips.items()], float)
        steps = random.choice(list(self._clips), p=shares / shares.sum())
        pace = random.uniform(0.58, 1.15) if random.random() < SLOW_SHARE else 1.0
        length = int(steps / pace)
        audio, features = self._clips[steps]
        chosen = random.integers(len(audio), size=max(1, BATCH_STEPS // length))
        mel = np.stack(
            [
                window.padded_mel(self._sounds.spoilt(audio[i], pace)[: length * STEP], self._bands)
                for i in chosen
            ]
        )
        places = ((features[chosen] - self._means[:steps]) @ self._axes) * self._usable[:steps, None]
        places[:, 1:-1] += (places[:, :-2] + places[:, 2:]) / 2
        places /= np.sqrt((places**2).mean(axis=2, keepdims=True) + 1e-6)
        levels = self._levels[steps][chosen]
        targets = np.concatenate([places, levels[..., None] / LEVEL_UNIT_DB], axis=2)
        weights = np.interp(levels, [DEEPEST_DB, DEEPEST_DB / 2], [0.15, 1]).astype(np.float32)
        sources = ((np.arange(length) + 0.5) * pace).astype(int)
        return Batch(mel, targets[:, sources], weights[:, sources])


def _levels(clip: NDArray[np.float32]) -> NDArray[np.float32]:
    decibels = step_decibels(clip)
    return np.maximum(decibels - decibels.max(), DEEPEST_DB)
