"""How well each thing that might have been said explains each step of a clip."""

from dataclasses import dataclass, replace

import numpy as np

from ownwords.personal.hmm.clips import Sound
from ownwords.personal.hmm.space import QUIET_DB, Floats

NEW_STATES = 3
"""The last columns of the scores are a word not yet learnt. With a skip, it lasts at least two steps."""
FLOOR = 0.35
"""A word must match by this share of the user's level to be heard at all."""
MARGIN = 0.6
"""And come within this share of the level of the best state. So a false start, whose sounds are known but
which is no whole word, passes as a gap."""
HANDICAP = 0.03
"""Taken from the fillers on loud steps, so that a word wins a tie with a filler that has learnt it."""
FAMILIAR = 0.85
"""A filler that matches by this share of the level is no new word."""
EXPECTED = 0.6
"""The share of the level at which unfamiliar sound matches a word that is known to be missing."""


@dataclass(frozen=True)
class Emissions:
    """Cosines for each state, `scores` (steps, columns), and the rest for each step (steps,).

    `gaps` is the score of no word, `fillers` of the best filler, and `known` of the best state of any word.
    `loudness` runs from 0 in a pause to 1 in speech, and `clarity` is the encoder's.
    `steps` (steps, dimensions) are what was scored.
    """

    scores: Floats
    gaps: Floats
    fillers: Floats
    known: Floats
    loudness: Floats
    clarity: Floats
    steps: Floats

    @staticmethod
    def of(scores: Floats, filler_columns: int, sound: Sound, level: float) -> Emissions:
        fillers = scores[:, :filler_columns].max(axis=1)
        known = scores[:, filler_columns:].max(axis=1, initial=0)
        loudness = np.clip(2 - 2 * sound.decibels / QUIET_DB, 0, 1)
        gaps = np.maximum(fillers - HANDICAP * loudness, np.maximum(known - MARGIN * level, FLOOR * level))
        # A new word just beats a gap on unfamiliar sound, so that the grammar decides and it takes all of it.
        new = gaps + np.clip(FAMILIAR * level - fillers, -0.1, 0.02)
        return Emissions(
            np.column_stack([scores, *[new] * NEW_STATES]),
            gaps,
            fillers,
            known,
            loudness,
            sound.clarity,
            sound.steps,
        )

    def expecting_new_words(self, level: float) -> Emissions:
        """For values that have no word yet: unfamiliar sound fits those better than a poor match does."""
        scores = self.scores.copy()
        strange = (self.fillers < FAMILIAR * level) * self.loudness
        scores[:, -NEW_STATES:] = np.maximum(scores[:, -1], EXPECTED * level * strange)[:, None]
        return replace(self, scores=scores)
