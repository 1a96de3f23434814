"""The words that a grammar has, including those that it glues together, as in `fan[s]`."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, product

from ownwords.grammar.patterns import Choice, Pattern, Series, Slot, Text, Values, walk

MAX_GLUED = 2000
"""Ways to glue two neighbours. Words past this still match; they only count as unknown beside a real one."""


@dataclass(frozen=True)
class _Ends:
    """What a pattern offers its neighbours.

    `whole` are its texts with no gap in them. Of the others, `heads` come before the first gap and
    `tails` after the last.
    """

    whole: frozenset[str] = frozenset()
    heads: frozenset[str] = frozenset()
    tails: frozenset[str] = frozenset()


_NOTHING = frozenset({""})
_GAP = _Ends(frozenset(), _NOTHING, _NOTHING)


def vocabulary(patterns: Iterable[Pattern]) -> set[str]:
    sentences, collector = list(patterns), _Collector()
    lists = {p.source for p in walk(sentences) if isinstance(p, Slot) and isinstance(p.source, Values)}
    for pattern in {*sentences, *(entry.pattern for values in lists for entry in values.entries)}:
        collector.close(pattern)
    return collector.words - _NOTHING


class _Collector:
    def __init__(self) -> None:
        self.words: set[str] = set()
        self._known: dict[Pattern, _Ends] = {}

    def close(self, pattern: Pattern) -> None:
        ends = self._ends(pattern)
        self.words.update(ends.whole, ends.heads, ends.tails)

    def _ends(self, pattern: Pattern) -> _Ends:
        if pattern not in self._known:
            self._known[pattern] = self._work_out(pattern)
        return self._known[pattern]

    def _work_out(self, pattern: Pattern) -> _Ends:
        if isinstance(pattern, Text):
            pieces = [""] * pattern.before + list(pattern.words) + [""] * pattern.after
            if len(pieces) < 2:
                return _Ends(frozenset(pieces or _NOTHING))
            self.words.update(pieces[1:-1])
            return _Ends(frozenset(), frozenset(pieces[:1]), frozenset(pieces[-1:]))
        if isinstance(pattern, Series):
            ends = _Ends(_NOTHING)
            for item in pattern.items:
                ends = self._join(ends, self._ends(item))
            return ends
        if isinstance(pattern, Choice):
            options = [self._ends(item) for item in pattern.items]
            return _Ends(
                frozenset().union(*(option.whole for option in options)),
                frozenset().union(*(option.heads for option in options)),
                frozenset().union(*(option.tails for option in options)),
            )
        for item in () if isinstance(pattern, Slot) else pattern.items:
            self.close(item)
        return _GAP

    def _join(self, left: _Ends, right: _Ends) -> _Ends:
        self.words |= _glue(left.tails, right.heads)
        return _Ends(
            _glue(left.whole, right.whole),
            left.heads | _glue(left.whole, right.heads),
            right.tails | _glue(left.tails, right.whole),
        )


def _glue(left: frozenset[str], right: frozenset[str]) -> frozenset[str]:
    if _NOTHING in (left, right):
        return left if right == _NOTHING else right
    return frozenset(a + b for a, b in islice(product(sorted(left), sorted(right)), MAX_GLUED))
