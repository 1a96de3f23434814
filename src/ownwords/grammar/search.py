"""Beam searches through Whisper's decoder, held to the grammar or free. They step together, in one batch."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ownwords.grammar.automaton import Cursor
from ownwords.grammar.speller import Speller, as_letters, may_begin
from ownwords.whisper.decoder import Floats, Node, Tree

LEAST_LIKELY = -20.0
"""No token with a lower log probability is considered."""
TOKENS_TRIED = 48
MERGE_MARGIN = 4.0
"""A spelling this far below a hypothesis adds under 2% to it."""
HOPELESS = 30.0
"""A grammar path this far below the free one is no reading of the clip."""
RETREATS = 3
RETREAT_GAIN = 3.0
"""A held search goes back this often, to a token that was this much likelier than where it has got to."""
RETREAT_TOKENS = 3
"""From further back, or from the start, Whisper would recite its prompt instead of listening."""
MOST_REPEATS = 4
"""Whisper loops on noise. No command repeats itself this often."""


@dataclass(eq=False, slots=True)
class Hypothesis:
    """A transcript so far.

    `score` is Whisper's log probability, summed over the spellings that differ only in case, punctuation
    or tokens; `node` is the likeliest of them. `unfinished` holds the first bytes of a character.
    """

    node: Node
    cursor: Cursor | None
    parent: Hypothesis | None = None
    text: str = ""
    letters: str = ""
    unfinished: bytes = b""
    score: float = 0.0
    bonus: float = 0.0
    ended: bool = False

    @property
    def total(self) -> float:
        return self.score + self.bonus

    @property
    def key(self) -> tuple[str, bytes, bool, bool]:
        paused = self.parent is not None and not self.ended and self.letters == self.parent.letters
        return self.letters, self.unfinished, paused, self.ended

    def path(self) -> list[Hypothesis]:
        """Itself after its ancestors, from the empty transcript on."""
        path = [self]
        while (parent := path[-1].parent) is not None:
            path.append(parent)
        return path[::-1]


type _Proposal = tuple[float, Hypothesis, int, float]
"""What a hypothesis would score with one more token, the hypothesis, the token and its log probability."""


@dataclass(frozen=True)
class Rules:
    """How one beam searches. It keeps `width` hypotheses, within `margin` of its best.

    `start` holds it to a grammar, and `accepts` has the last word on a whole text. `bonus` is added to the
    score of a text, whole or not, for ranking.
    """

    width: int
    margin: float
    start: Cursor | None = None
    accepts: Callable[[str], object] | None = None
    bonus: Callable[[str, bool], float] | None = None


class Beam:
    def __init__(self, speller: Speller, root: Node, rules: Rules) -> None:
        self._speller, self._rules = speller, rules
        self.live = [Hypothesis(root, rules.start)]
        self._ended: dict[str, Hypothesis] = {}
        self._earlier: dict[object, Hypothesis] = {}
        self._passed_over: deque[list[_Proposal]] = deque(maxlen=RETREAT_TOKENS)
        self._retreats = RETREATS if rules.start else 0

    @property
    def ended(self) -> list[Hypothesis]:
        return sorted(self._ended.values(), key=lambda hypothesis: -hypothesis.total)

    @property
    def best(self) -> float:
        return max((hypothesis.total for hypothesis in (*self.live, *self._ended.values())), default=-np.inf)

    def advance(self, following: Mapping[Node, Floats], floor: float) -> None:
        """Extend the live hypotheses by a token, dropping any that fall below `floor`."""
        if not self.live:
            return
        self._choose(list(self._proposals(following, floor)))
        # A likely token can lead nowhere: "m" begins "medium" when "mocha" was said. Then go back.
        needed = max(self.best + RETREAT_GAIN, floor)
        if self._retreats and (better := [p for step in self._passed_over for p in step if p[0] > needed]):
            live = self.live
            self._passed_over.clear()
            self._choose(better)
            self._retreats -= bool(self.live)
            self.live = (self.live + live)[: self._rules.width]

    def _choose(self, proposals: list[_Proposal]) -> None:
        best = max((hypothesis.total for hypothesis in self._ended.values()), default=-np.inf)
        fresh: dict[object, Hypothesis] = {}
        late: list[Hypothesis] = []
        proposals.sort(key=lambda proposal: proposal[0])
        while proposals:
            full = len(fresh) >= 2 * self._rules.width
            if proposals[-1][0] < best - (
                min(MERGE_MARGIN, self._rules.margin) if full else self._rules.margin
            ):
                break
            _, parent, token, log = proposals.pop()
            if (new := self._extend(parent, token, log)) is None:
                continue
            best = max(best, new.total)
            if (earlier := self._earlier.get(new.key)) and earlier.score > new.score:
                late.append(new)
            elif new.ended:
                _add(self._ended, new.letters, new)
            else:
                _add(fresh, new.key, new)
        for new in late:
            self._credit(new, [*fresh.values(), *self._ended.values()])
        ranked = sorted(fresh.values(), key=lambda hypothesis: -hypothesis.total)[: self._rules.width]
        self.live = [hypothesis for hypothesis in ranked if hypothesis.total > best - self._rules.margin]
        self._earlier |= {hypothesis.key: hypothesis for hypothesis in self.live}
        self._passed_over.append([p for p in proposals if p[1].letters])

    def _credit(self, late: Hypothesis, current: list[Hypothesis]) -> None:
        """A longer spelling caught up with one that has already gone on: its descendants gain the mass."""
        earlier = self._earlier[late.key]
        gain = float(np.logaddexp(0, late.score - earlier.score))
        for hypothesis in current:
            if hypothesis.letters.startswith(earlier.letters) and earlier in hypothesis.path():
                hypothesis.score += gain

    def _proposals(self, predictions: Mapping[Node, Floats], floor: float) -> Iterator[_Proposal]:
        for parent in self.live:
            following = predictions[parent.node]
            if parent.cursor is None:
                least = float(following[: self._speller.tokens.end].max()) - 3 * self._rules.margin
                tokens = self._speller.likeliest(following, least, 3 * self._rules.width, None)
            else:
                least = max(LEAST_LIKELY, floor - parent.total)
                tokens = self._speller.likeliest(following, least, TOKENS_TRIED, parent.cursor.next_letters)
            for token, log in zip(tokens.tolist(), following[tokens].tolist(), strict=True):
                yield parent.total + log, parent, token, log

    def _extend(self, parent: Hypothesis, token: int, log: float) -> Hypothesis | None:
        ended = token == self._speller.tokens.end
        if (spelt := ("", b"") if ended else self._speller.spell(parent.unfinished, token)) is None:
            return None
        (more, unfinished), cursor = spelt, parent.cursor
        spaced = as_letters(more)
        letters, text = parent.letters + spaced.replace(" ", ""), parent.text + more
        idle = not ended and not unfinished and letters == parent.letters
        if (ended and (parent.unfinished or not letters)) or (idle and _idle_tokens(parent) >= 2):
            return None
        if cursor is not None:
            cursor = cursor.read(spaced)
            if cursor is None or (unfinished and not may_begin(unfinished, cursor.next_letters)):
                return None
            if ended and not (cursor.accepts and self._rules.accepts and self._rules.accepts(text)):
                return None
        bonus = self._rules.bonus(text, ended) if self._rules.bonus else 0.0
        node = parent.node.child(token)
        return Hypothesis(node, cursor, parent, text, letters, unfinished, parent.score + log, bonus, ended)


def search(tree: Tree, free: Sequence[Beam], held: Sequence[Beam], most_tokens: int) -> None:
    """Run the beams until they end. The first free beam has the same root as the held ones."""
    beams = [*free, *held]
    for _ in range(most_tokens):
        if not any(beam.live for beam in beams):
            return
        following = dict(tree.following([hypothesis.node for beam in beams for hypothesis in beam.live]))
        for beam in free:
            beam.advance(following, -np.inf)
        for beam in held:
            beam.advance(following, free[0].best - HOPELESS)
        for beam in beams:
            beam.live = [hypothesis for hypothesis in beam.live if not _loops(hypothesis.letters)]


def _add[Key](pool: dict[Key, Hypothesis], key: Key, new: Hypothesis) -> None:
    if (old := pool.get(key)) is not None:
        both = float(np.logaddexp(old.score, new.score))
        new = max(old, new, key=lambda hypothesis: hypothesis.score)
        new.score = both
    pool[key] = new


def _idle_tokens(hypothesis: Hypothesis) -> int:
    """How many tokens at the end spelt no letter."""
    parent = hypothesis.parent
    idle = parent is not None and parent.letters == hypothesis.letters and not hypothesis.unfinished
    return 1 + _idle_tokens(parent) if parent is not None and idle else 0


def _loops(letters: str) -> bool:
    """Short units may repeat for longer, as in a stammer or in 1000000."""
    return any(
        letters.endswith(letters[-length:] * max(MOST_REPEATS + 1, 24 // length))
        for length in range(1, len(letters) // MOST_REPEATS + 1)
    )
