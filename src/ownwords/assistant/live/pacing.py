"""How long a pause ends a command, from what has been understood so far and from this user's own pauses."""

from dataclasses import dataclass, field

from ownwords.assistant import Assistant
from ownwords.assistant.live.controls import NO, YES
from ownwords.assistant.live.understanding import LIKELY, Heard
from ownwords.assistant.live.utterance import Habits, Shape
from ownwords.audio.activity import survey
from ownwords.frames import OwnwordsError, Seconds

QUICK: Seconds = 0.45
"""For a whole command that nothing could extend: long enough to be sure that the user has stopped."""
DEFAULT_PATIENCE: Seconds = 5.5
"""Users report pauses of 3 to 5 s inside a command."""
RECENT_DEMONSTRATIONS = 20
"""Speech changes over months, so only the latest tell how the user speaks now."""


@dataclass
class Pacing:
    """`least_patience` is the user's setting. Their demonstrations can only lengthen it."""

    least_patience: Seconds = DEFAULT_PATIENCE
    habits: Habits = field(default_factory=Habits)
    _shapes: dict[int, Shape] = field(default_factory=dict)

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

    def pause_needed(self, heard: Heard) -> Seconds:
        finished = heard.result.hearing.finished
        if heard.clear and finished:
            return QUICK
        if heard.whole and heard.clear:
            return self.usual
        if heard.plausible and (finished or heard.best in (YES, NO)):
            return self.usual
        if heard.plausible and (heard.unknown_words or (heard.whole and heard.confidence >= LIKELY)):
            return self.unhurried
        return self.patience

    def study(self, assistant: Assistant) -> None:
        """Bring the habits up to date with the profile."""
        shapes = {}
        for demonstration in assistant.demonstrations()[-RECENT_DEMONSTRATIONS:]:
            key = demonstration.id
            try:
                shapes[key] = self._shapes.get(key) or Shape.of(survey(assistant.audio(key)))
            except OwnwordsError:
                continue  # deleted meanwhile
        self._shapes, self.habits = shapes, Habits.of(list(shapes.values()))
