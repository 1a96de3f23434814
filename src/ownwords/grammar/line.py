"""The ways to take a text before it is parsed: as written, with phrases rewritten, with words left open."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from ownwords.grammar.automaton import DEAD, Term
from ownwords.grammar.patterns import Template
from ownwords.grammar.rewrites import Rewrites
from ownwords.grammar.spelling import WrittenWord, fold, kind, letters

OPEN = "\0"
HOLE = 3 * OPEN
"""Stands where unknown words were. Each of its characters can take the place of one word of a template."""

REWRITE_COST = 0.01
"""Only breaks ties, in favour of what was literally said."""
FILLER_COST = 2.0
"""Costs are negative log odds. An unknown word more often replaces a known one than adds nothing."""
KEPT_COST = 0.5
"""To keep an unknown word as it is, for a wildcard or because it is only spaced differently."""
STRAY_COST = 3.0
"""To pass over a word that the grammar has, but not here."""
MAX_HOLES = 3
MAX_LINES = 40
MAX_STEPS = 4000


class Piece(NamedTuple):
    """A word to be matched, and the words `first` up to `last` of the text that it stands for."""

    key: str
    first: int
    last: int


@dataclass(frozen=True)
class Segmentation:
    """One way to take a text. `unknown` and `strays` number the words taken as unknown or out of place."""

    pieces: tuple[Piece, ...] = ()
    unknown: tuple[int, ...] = ()
    strays: tuple[int, ...] = ()
    cost: float = 0.0

    def __add__(self, rest: Segmentation) -> Segmentation:
        return Segmentation(
            self.pieces + rest.pieces,
            self.unknown + rest.unknown,
            self.strays + rest.strays,
            self.cost + rest.cost,
        )


class Line:
    """Pieces run together as `letters`. Positions in it are what the parser works with."""

    def __init__(
        self, text: str, words: Sequence[WrittenWord], segmentation: Segmentation, templates: list[int] | None
    ) -> None:
        self.text, self.words, self.segmentation = text, words, segmentation
        self._templates = templates
        self.letters = "".join(piece.key for piece in segmentation.pieces)
        self.owners = [piece for piece in segmentation.pieces for _ in piece.key]
        self.word_ends: dict[int, int] = {}
        self.edges = {0}
        """Where a word may end: between pieces, inside a hole, and at an apostrophe."""
        self._places: list[tuple[int, int]] = []
        for piece in segmentation.pieces:
            start = len(self._places)
            self._place(piece)
            self.word_ends[start] = len(self._places)
            self.edges.add(len(self._places))

    def _place(self, piece: Piece) -> None:
        """Note the characters of the text behind each letter."""
        word, start = self.words[piece.first], len(self._places)
        if piece.last - piece.first > 1 or letters(word.text) != piece.key:
            self._places += [(word.start, self.words[piece.last - 1].end)] * len(piece.key)
            self.edges.update(range(start, len(self._places)) if piece.key == HOLE else ())
            return
        for place, character in enumerate(word.text, word.start):
            self._places += [(place, place + 1)] * len(fold(character))
            if kind(character) == "'":
                self.edges.add(len(self._places))

    def possible(self, templates: Sequence[Template]) -> Sequence[Template]:
        """Those of all the grammar's that can match, as far as the automaton could tell."""
        return templates if self._templates is None else [templates[number] for number in self._templates]

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The characters of the text behind `letters[start:end]`."""
        return (self._places[start][0], self._places[end - 1][1]) if end > start else (0, 0)

    def said(self, start: int, end: int) -> str:
        return self.text[slice(*self.span(start, end))]


def lines(
    text: str,
    words: Sequence[WrittenWord],
    start: Term,
    rewrites: Rewrites,
    knows: Callable[[str], bool] | None = None,
) -> Iterator[Line]:
    """The cheapest ways to take a text that could match. Given `knows`, words may be left out or open."""
    keys, order, found = [word.key for word in words], count(), 0
    heap: list[tuple[float, int, int, int, Term | None, Segmentation]] = [(0, 0, 0, 0, start, Segmentation())]
    for _ in range(MAX_STEPS):
        if not heap or found == MAX_LINES:
            return
        *_, index, term, so_far = heapq.heappop(heap)
        if index == len(keys):
            if so_far.pieces and (term is None or term.ends):
                found += 1
                yield Line(text, words, so_far, term.ends if term else None)
            continue
        for end, option in _options(keys, index, rewrites, knows):
            longer = so_far + option
            holes = sum(piece.key == HOLE for piece in longer.pieces)
            said = letters("".join(piece.key for piece in option.pieces))
            reached = None if holes or term is None else term.read(said)
            if reached is not DEAD and holes <= MAX_HOLES and longer.cost <= MAX_HOLES * FILLER_COST:
                heapq.heappush(heap, (longer.cost, -end, next(order), end, reached, longer))


def _options(
    keys: Sequence[str], index: int, rewrites: Rewrites, knows: Callable[[str], bool] | None
) -> Iterator[tuple[int, Segmentation]]:
    """Each way to take the words from `index`, with the word before which it ends."""
    strange = knows is not None and not knows(keys[index])
    yield index + 1, Segmentation((Piece(keys[index], index, index + 1),), cost=KEPT_COST * strange)
    for end, meaning in rewrites.at(keys, index):
        yield end, Segmentation(tuple(Piece(key, index, end) for key in meaning), cost=REWRITE_COST)
    if knows is not None and strange:
        end = next((later for later in range(index, len(keys)) if knows(keys[later])), len(keys))
        yield end, Segmentation((Piece(HOLE, index, end),), unknown=tuple(range(index, end)))
        yield end, Segmentation(unknown=tuple(range(index, end)), cost=FILLER_COST)
    elif knows is not None:
        yield index + 1, Segmentation(strays=(index,), cost=STRAY_COST)
