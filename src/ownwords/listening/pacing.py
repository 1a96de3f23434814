"""How long a pause ends a command, from what has been understood so far and from this user's own pauses."""

from dataclasses import dataclass, field

from ownwords.decision import Context, Decision
from ownwords.decision.decide import LIKELY
from ownwords.devices.controls import NO, YES
from ownwords.frames import DEFAULT_CAUTION, Frame, Seconds
from ownwords.listening.utterance import Habits, Utterance
from ownwords.locale import ENGLISH

QUICK: Seconds = 0.25
"""For a whole command that nothing could extend: just long enough to show that no sentence goes on from
it."""
DEFAULT_PATIENCE: Seconds = 5.5
"""Users report pauses of 3 to 5 s inside a command."""


@dataclass(frozen=True)
class Situation:
    """All that a listener knows of the dialogue.

    `prompt` is the action whose words are being taught, and `hand_moved` is when, on the session's clock,
    something was last done by hand. `least_patience` is the user's setting, which habits can only lengthen.
    """

    context: Context = field(default_factory=Context)
    caution: float = DEFAULT_CAUTION
    asleep: bool = False
    prompt: Frame | None = None
    hand_moved: float = -float("inf")
    least_patience: Seconds = DEFAULT_PATIENCE
    habits: Habits = field(default_factory=Habits)
    language: str = ENGLISH
    """That of our own speech."""

    @property
    def patience(self) -> Seconds:
        return max(self.least_patience, self.habits.patience)

    @property
    def usual(self) -> Seconds:
        return min(self.habits.usual_pause, self.patience)

    @property
    def unhurried(self) -> Seconds:
        """For words that are probably, but not certainly, all there is."""
        return min(self.usual + 1, self.patience)

    def pause_needed(self, utterance: Utterance) -> Seconds:
        decision, prompt = utterance.decision, self.prompt
        if decision.urgent:
            return 0.0
        needed = self._pause_after(decision)
        if prompt and not decision.control and decision.best != prompt:
            # New words may begin with old ones, and nothing tells when they are complete.
            needed = self.patience if prompt.slots else self.unhurried
        elif prompt and not prompt.slots:
            needed = min(needed, self.unhurried)
        if self.hand_moved >= utterance.start:
            needed = min(needed, self.usual)  # whoever acted on it thought it complete
        return needed

    def _pause_after(self, decision: Decision) -> Seconds:
        # The grammar ends every sentence somehow, so an unlikely ending may be one that it has made up.
        likely = any(reading.confidence >= LIKELY for reading in decision.hearing.readings)
        finished = decision.hearing.finished and (likely or decision.source == "personal")
        if decision.clear and finished:
            return QUICK
        if decision.whole and decision.clear:
            return self.usual
        if decision.plausible and (finished or decision.best in (YES, NO)):
            return self.usual
        if decision.plausible and (
            decision.unknown_words or (decision.whole and decision.confidence >= LIKELY)
        ):
            return self.unhurried
        return self.patience
