"""Notice what would otherwise leave the user unheard with no sign."""

from collections import deque

import numpy as np

from ownwords.audio.activity import ticks
from ownwords.frames import Samples
from ownwords.locale import msg

TEXTS = {
    "dead": msg("The microphone gives only silence. It may be muted or unplugged."),
    "clipping": msg("The sound is too strong for the microphone. Turn it down, or move it further away."),
    "loud": msg("The room is too loud for me to hear you well."),
    "gap": msg("Some sound was lost on its way to me. If you gave a command, please say it again."),
}
DEAD = ticks(10)
"""A working microphone always hisses a little, unless it has a noise gate."""
GATED = 6
"""So each time that sound comes back, we wait this many times longer before saying so again."""
WINDOW, EVERY = ticks(10), ticks(1)
FULL_SCALE, CLIPPED_SHARE, CLIPPED_TICKS = 0.99, 0.02, 6
LOUD_VOICE_DB = -12.0
"""Until a command has been heard, the user's voice is taken to peak at no more than this."""
TOO_NEAR_DB, HYSTERESIS_DB = 9.0, 3.0
"""Most commands are missed once the room's median level is this near to the voice's peak."""


class Health:
    """`troubles` are the kinds that hold now."""

    def __init__(self) -> None:
        self.troubles: set[str] = set()
        self.voice_db = LOUD_VOICE_DB
        self._recent: deque[tuple[float, bool]] = deque(maxlen=WINDOW)
        self._count = self._flat_for = 0
        self._lost_at = -WINDOW
        self._patience = DEAD

    def lose(self) -> None:
        """Audio was dropped, or has stopped coming."""
        self._lost_at = self._count
        self.troubles.add("gap")

    def push(self, samples: Samples, decibels: float) -> None:
        low, high = samples.min(), samples.max()
        self._count += 1
        self._flat_for = self._flat_for + 1 if low == high else 0
        clipped = max(high, -low) >= FULL_SCALE and (np.abs(samples) >= FULL_SCALE).mean() > CLIPPED_SHARE
        self._recent.append((decibels, bool(clipped)))
        if self._count % EVERY:
            return
        levels, clips = zip(*self._recent, strict=True)
        limit = self.voice_db - TOO_NEAR_DB - HYSTERESIS_DB * ("loud" in self.troubles)
        holding = {
            "dead": self._flat_for >= self._patience,
            "clipping": sum(clips) >= (1 if "clipping" in self.troubles else CLIPPED_TICKS),
            "loud": len(levels) == WINDOW and np.median(levels) > limit,
            "gap": self._count - self._lost_at < WINDOW,
        }
        if "dead" in self.troubles and not holding["dead"]:
            self._patience *= GATED
        self.troubles = {kind for kind, holds in holding.items() if holds}
