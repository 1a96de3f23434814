"""The voices in a user's demonstrations, and how a new clip compares with them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

NEAREST = 8
"""A clip is compared with the embeddings most like it, so a profile may hold several voices and moods."""


@dataclass(frozen=True)
class Enrolment:
    """`embeddings` (demonstrations, conditions, width): each as it was recorded, and then as simulated."""

    embeddings: NDArray[np.float32]

    @cached_property
    def cohesion(self) -> float:
        """The mean cosine between demonstrations: low for a profile that many people have taught."""
        recorded, count = self.embeddings[:, 0], len(self.embeddings)
        total = recorded.sum(axis=0)
        return float(total @ total - count) / (count * (count - 1)) if count > 1 else 1.0

    def compare(self, embedding: NDArray[np.float32], takes: Sequence[int]) -> dict[str, float]:
        """Evidence of whose voice it is. `takes` are the demonstrations that seem to have the same words."""
        if not (embedding.any() and self.embeddings.any()):
            return {}
        nearest = float(np.sort(self.embeddings @ embedding, axis=None)[-NEAREST:].mean())
        same_words = self.embeddings[list(takes)].sum(axis=0)
        cosines = same_words @ embedding / (np.linalg.norm(same_words, axis=1) + 1e-9)
        return {
            "voice": nearest,
            "voice_in_these_words": float(cosines.max()) if takes else nearest,
            "voices_alike": self.cohesion if len(self.embeddings) > 1 else nearest,
            "few_voices": len(self.embeddings) ** -0.5,
        }
