"""What the user has said No to. Only the frame and how sure we were is kept, and nothing of the sound."""

from collections.abc import Sequence
from typing import NamedTuple

from ownwords.decision import Hypotheses
from ownwords.decision.confidence import alone
from ownwords.decision.model import log_odds_of
from ownwords.frames import Frame
from ownwords.profile import Demonstration, Profile

SETTING = "refusals"
PER_FRAME, IN_ALL = 3, 300
LEAST_CONFIDENCE = 0.1
"""A fainter reading is not what the question was about."""


class _Refusal(NamedTuple):
    """`after` is the id of the newest demonstration at the time."""

    name: str
    slots: dict[str, str]
    log_odds: float
    after: int


class Refusals:
    """They are held in memory, so that hearing a command never waits for the disk."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self.update()

    def update(self) -> None:
        """Take up what other programs have stored."""
        with self._profile.transaction(writing=False):
            self._stored = self._profile.get(SETTING, [])

    def note(self, hypotheses: Hypotheses, refused: Sequence[Frame]) -> None:
        """The user says that this speech meant none of the actions `refused`."""
        newest = max((member.id for member in self._profile.demonstrations()), default=0)
        readings = (*alone(hypotheses, "personal").readings, *alone(hypotheses, "grammar").readings)
        new = {
            r.frame: _Refusal(r.frame.name, dict(r.frame.slots), round(log_odds_of(r.confidence), 2), newest)
            for r in sorted(readings, key=lambda r: r.confidence)
            if r.confidence >= LEAST_CONFIDENCE and any(map(r.frame.fits, refused))
        }
        if new and hypotheses.speech is not None:
            with self._profile.transaction():
                self._stored = [*self._profile.get(SETTING, []), *new.values()][-IN_ALL:]
                self._profile.set(SETTING, self._stored)

    def standing(self, members: Sequence[Demonstration]) -> dict[Frame, tuple[float, ...]]:
        """The log odds of each frame's latest refusals. Each later demonstration of it cancels the oldest."""
        by_frame: dict[Frame, list[_Refusal]] = {}
        for refusal in map(_Refusal._make, self._stored):
            by_frame.setdefault(Frame(refusal.name, refusal.slots), []).append(refusal)
        for member in members if by_frame else ():
            if (refusals := by_frame.get(member.frame)) and refusals[0].after < member.id:
                del refusals[0]
        return {
            frame: tuple(r.log_odds for r in refusals[-PER_FRAME:])
            for frame, refusals in by_frame.items()
            if refusals
        }
