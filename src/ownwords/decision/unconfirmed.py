"""What was learnt without the user ever saying that it is right."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ownwords.frames import Frame
from ownwords.profile import Demonstration, StoredWord

PAIRED = "paired"
"""The source of a demonstration that was stored unasked, on no evidence but a press after the words."""


@dataclass(frozen=True)
class Unconfirmed:
    """`actions` have only paired demonstrations, and the `words` of frames and values have just one.

    `phrases` were added to the grammar, and may be Whisper's guesses at words of another language.
    """

    actions: frozenset[Frame] = frozenset()
    words: frozenset[str] = frozenset()
    phrases: tuple[str, ...] = ()

    @staticmethod
    def of(demonstrations: Sequence[Demonstration], words: Iterable[StoredWord] = ()) -> Unconfirmed:
        paired = {d.frame for d in demonstrations if d.source == PAIRED}
        deliberate = {d.frame for d in demonstrations if d.source != PAIRED}
        counts = Counter(word for d in demonstrations for word in _words(d.frame))
        actions = frozenset(paired - deliberate)
        return Unconfirmed(
            actions,
            frozenset(word for action in actions for word in _words(action) if counts[word] == 1),
            tuple(word.text for word in words if not word.confirmed),
        )

    def covers(self, said: Frame, action: Frame) -> bool:
        """Whether hearing the user's own words as `said`, for `action`, rests on a pairing alone."""
        return action in self.actions or not self.words.isdisjoint(_words(said))

    def phrases_in(self, text: str | None) -> tuple[str, ...]:
        return tuple(phrase for phrase in self.phrases if _spaced(phrase) in _spaced(text or ""))


def _words(frame: Frame) -> set[str]:
    return {frame.name, *frame.slots.values()}


def _spaced(text: str) -> str:
    """Every word between spaces. Outside the Latin alphabet each letter counts, as spaces may not be used."""
    words = re.findall(r"[a-z0-9]+|\w", text.casefold())
    return f" {' '.join(words)} "
