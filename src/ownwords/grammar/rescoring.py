"""Score edits of a command as minimal pairs, with the grammar in Whisper's prompt and without.

The prompt carries a command through noise, but it also lets Whisper hear "nurse" for "doctor". Without
it Whisper is impartial, and knows nothing of the domain. It takes both to tell noise from a new word.
"""

from collections.abc import Sequence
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
class Dispute:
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
    """A command's log probability without the prompt: its first words', and if it is disputed, its whole."""

    opening: float = -np.inf
    whole: float | None = None


@dataclass(frozen=True)
class _Passage:
    """Tokens that are scored from number `start`, and whether the sentence then ends."""

    tokens: tuple[int, ...]
    start: int
    ends: bool

    def nodes(self, root: Node) -> list[Node]:
        return [root.child(*self.tokens[:n]) for n in range(self.start, len(self.tokens) + self.ends)]


class Rescorer:
    """Scores edits of the command `words`. A root is the node that transcripts follow, after some prompt."""

    def __init__(self, speller: Speller, tree: Tree, words: Sequence[str]) -> None:
        self._speller, self._tree, self._words = speller, tree, words

    def rescore(self, edits: Sequence[Edit], prompted: Node, plain: Node) -> tuple[list[Dispute], Support]:
        opening = _Passage(self._encode(self._words[:OPENING_WORDS]), 0, len(self._words) < OPENING_WORDS)
        whole = _Passage(self._encode(self._words), 0, ends=True) if edits else opening
        self._run(edits, (prompted, plain), opening.nodes(plain) + whole.nodes(plain))
        disputes = [
            Dispute(e, self._gain(e, prompted), self._gain(e, plain), self._score(self._pair(e)[1], plain))
            for e in edits
        ]
        return disputes, Support(self._score(opening, plain), self._score(whole, plain) if edits else None)

    def look_again(self, disputes: Sequence[Dispute], roots: Sequence[Node]) -> list[Dispute]:
        """Add the opinions under more prompts, which averages out what any one prompt happens to favour."""
        self._run([dispute.edit for dispute in disputes], roots, [])
        return [replace(d, again=tuple(self._gain(d.edit, root) for root in roots)) for d in disputes]

    def _run(self, edits: Sequence[Edit], roots: Sequence[Node], more: list[Node]) -> None:
        passages = [passage for edit in edits for passage in self._pair(edit)]
        self._tree.run([*more, *(node for p in passages for root in roots for node in p.nodes(root))])

    def _gain(self, edit: Edit, root: Node) -> float:
        old, new = self._pair(edit)
        return self._score(new, root) - self._score(old, root)

    def _pair(self, edit: Edit) -> tuple[_Passage, _Passage]:
        kept = self._words[: edit.stop + WORDS_AFTER]
        old, new = self._encode(kept), self._encode(edit.applied_to(kept))
        start, ends = shared_length(old, new), edit.stop + WORDS_AFTER > len(self._words)
        return _Passage(old, start, ends), _Passage(new, start, ends)

    def _encode(self, words: Sequence[str]) -> tuple[int, ...]:
        text = as_sentence(words)
        tokens = self._speller.tokens.encode(text if not text or kind(text[0]) == "u" else f" {text}")
        return tuple(tokens[: self._speller.longest_transcript])

    def _score(self, passage: _Passage, root: Node) -> float:
        choices = [[token] for token in passage.tokens[passage.start :]] + [
            self._speller.endings
        ] * passage.ends
        total = 0.0
        for node, tokens in zip(passage.nodes(root), choices, strict=True):
            assert node.following is not None
            total += float(np.logaddexp.reduce(node.following[tokens]))
        return total
