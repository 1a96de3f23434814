"""Score edits of a command as minimal pairs, with the grammar in Whisper's prompt and without.

The prompt carries a command through noise, but it also lets Whisper hear "nurse" for "doctor". Without
it Whisper is impartial, and knows nothing of the domain. It takes both to tell noise from a new word.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ownwords.grammar.edits import Edit, as_sentence, shared_length
from ownwords.grammar.speller import Speller
from ownwords.grammar.spelling import kind
from ownwords.whisper.decoder import Node, Tree

OPENING_WORDS = 2
WORDS_AFTER = 3
"""A wrong word also shows in how badly the next ones follow it."""


@dataclass(frozen=True)
class MinimalPair:
    """An edit with Whisper's opinions of it.

    `prompted` and `plain` are how much log probability it gains. `clarity` is the edited passage's own
    log probability without the prompt. `again` has its gains under further prompts, if it was close.
    """

    edit: Edit
    prompted: float
    plain: float
    clarity: float
    again: tuple[float, ...] = ()


@dataclass(frozen=True)
class Support:
    """A command's log probability without the prompt: its first words', and if it has edits, its whole."""

    opening: float = -np.inf
    whole: float | None = None


@dataclass(frozen=True)
class _Passage:
    """Tokens that are scored from number `start`, and whether the sentence then ends."""

    tokens: tuple[int, ...]
    start: int
    ends: bool

    def steps(self, root: Node) -> Iterator[tuple[Node, int | None]]:
        """Each node with the token that follows it, or None for any of the ways to end."""
        node = root.child(*self.tokens[: self.start])
        for token in self.tokens[self.start :]:
            yield node, token
            node = node.child(token)
        if self.ends:
            yield node, None


class Rescorer:
    """Scores edits of the command `words`. A root is the node that transcripts follow, after some prompt."""

    def __init__(self, speller: Speller, tree: Tree, words: Sequence[str]) -> None:
        self._speller, self._tree, self._words = speller, tree, words
        self._logs: dict[tuple[Node, int | None], float] = {}

    def rescore(
        self, edits: Sequence[Edit], prompted: Node, plain: Node
    ) -> tuple[list[MinimalPair], Support]:
        opening = _Passage(self._encode(self._words[:OPENING_WORDS]), 0, len(self._words) < OPENING_WORDS)
        whole = _Passage(self._encode(self._words), 0, ends=True) if edits else opening
        self._run(edits, (prompted, plain), [(opening, plain), (whole, plain)])
        pairs = [
            MinimalPair(
                e, self._gain(e, prompted), self._gain(e, plain), self._score(self._passages(e)[1], plain)
            )
            for e in edits
        ]
        return pairs, Support(self._score(opening, plain), self._score(whole, plain) if edits else None)

    def look_again(self, pairs: Sequence[MinimalPair], roots: Sequence[Node]) -> list[MinimalPair]:
        """Add the opinions under more prompts, which averages out what any one prompt happens to favour."""
        self._run([pair.edit for pair in pairs], roots, [])
        return [replace(p, again=tuple(self._gain(p.edit, root) for root in roots)) for p in pairs]

    def _run(self, edits: Sequence[Edit], roots: Sequence[Node], more: list[tuple[_Passage, Node]]) -> None:
        passages = [(passage, root) for root in roots for edit in edits for passage in self._passages(edit)]
        wanted = defaultdict(set)
        for passage, root in (*more, *passages):
            for node, token in passage.steps(root):
                wanted[node].add(token)
        for node, following in self._tree.following(list(wanted)):
            for token in wanted[node]:
                choices = self._speller.endings if token is None else [token]
                self._logs[node, token] = float(np.logaddexp.reduce(following[choices]))

    def _gain(self, edit: Edit, root: Node) -> float:
        old, new = self._passages(edit)
        return self._score(new, root) - self._score(old, root)

    def _passages(self, edit: Edit) -> tuple[_Passage, _Passage]:
        kept = self._words[: edit.stop + WORDS_AFTER]
        old, new = self._encode(kept), self._encode(edit.applied_to(kept))
        start, ends = shared_length(old, new), edit.stop + WORDS_AFTER > len(self._words)
        return _Passage(old, start, ends), _Passage(new, start, ends)

    def _encode(self, words: Sequence[str]) -> tuple[int, ...]:
        text = as_sentence(words)
        tokens = self._speller.tokens.encode(text if not text or kind(text[0]) == "u" else f" {text}")
        return tuple(tokens[: self._speller.longest_transcript])

    def _score(self, passage: _Passage, root: Node) -> float:
        return sum(self._logs[step] for step in passage.steps(root))
