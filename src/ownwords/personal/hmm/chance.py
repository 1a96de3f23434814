"""What could be guessed about an action without hearing a word: the baseline that a word must beat."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from ownwords.personal.hmm.clips import Clip


class Chance:
    """Chance knows which other slots were said.

    So "on" is no word for "any column" if the card to lie on is named as well, while "up" is a word for
    "any foundation".
    """

    def __init__(self, clips: Sequence[Clip]) -> None:
        self._said = {clip: frozenset(span.label.slot for span in clip.spans) for clip in clips}
        self._sizes = Counter(self._said.values())
        self._outcomes: dict[frozenset[str], Counter[tuple[str, str | None]]] = defaultdict(Counter)
        self._alike: dict[frozenset[str], tuple[list[Counter[tuple[str, str | None]]], int]] = {}
        for clip, said in self._said.items():
            self._outcomes[said].update((label.slot, v) for label in clip.labels for v in (label.value, None))

    def of(self, clip: Clip, slot: str, values: Collection[str] | None) -> float:
        """The probability that `slot` holds one of `values` (None: any), among commands said like `clip`."""
        others = self._said[clip] - {slot}
        if others not in self._alike:
            shapes = [shape for shape in self._sizes if others <= shape]
            self._alike[others] = [self._outcomes[s] for s in shapes], sum(self._sizes[s] for s in shapes)
        outcomes, total = self._alike[others]
        wanted: Collection[str | None] = [None] if values is None else values
        return sum(outcome[slot, value] for outcome in outcomes for value in wanted) / total
