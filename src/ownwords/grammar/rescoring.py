"""Score edits of a command as minimal pairs, with the grammar in Whisper's prompt and without.

The prompt carries a command through noise, but it also lets Whisper hear "nurse" for "doctor". Without
it Whisper is impartial, and knows nothing of the domain. It takes both to tell noise from a new word.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from os.path import commonprefix

import numpy as np

from ownwords.grammar.disputes import Edit, as_sentence
from ownwords.grammar.speller import Speller
from ownwords.grammar.spelling import kind
from ownwords.whisper.decoder import Node, Tree

WORDS_AFTER = 2
"""A wrong word also shows in how badly the next ones follow it."""


@dataclass(frozen=True)
class Dispute:
    """An edit with Whisper's opinions of it.

    `prompted` and `plain` are how much log probability it gains. `clarity` is the edited passage's own
    log probability without the prompt.
    """

    edit: Edit
    prompted: float
    plain: float
    clarity: float


@dataclass(frozen=True)
class _Passage:
    """Tokens that are scored from number `start`, and whether the sentence then ends."""

    tokens: tuple[int, ...]
    start: int
    ends: bool

    def nodes(self, root: Node) -> list[Node]:
        return [root.child(*self.tokens[:n]) for n in range(self.start, len(self.tokens) + self.ends)]


class Rescorer:
    """`prompted` and `plain` are the nodes that transcripts follow."""

    def __init__(self, speller: Speller, tree: Tree, prompted: Node, plain: Node) -> None:
        self._speller, self._tree, self._prompted, self._plain = speller, tree, prompted, plain

    def rescore(self, words: Sequence[str], edits: Sequence[Edit]) -> tuple[list[Dispute], float]:
        """The disputes, and the log probability of the command's opening words without the prompt."""
        pairs = [self._pair(words, edit) for edit in edits]
        opening = _Passage(self._encode(words[:WORDS_AFTER]), 0, len(words) < WORDS_AFTER)
        roots = (self._prompted, self._plain)
        nodes = [node for pair in pairs for passage in pair for root in roots for node in passage.nodes(root)]
        self._tree.run([*nodes, *opening.nodes(self._plain)])
        disputes = []
        for edit, (old, new) in zip(edits, pairs, strict=True):
            prompted, plain = (self._score(new, root) - self._score(old, root) for root in roots)
            disputes.append(Dispute(edit, prompted, plain, self._score(new, self._plain)))
        return disputes, self._score(opening, self._plain)

    def _pair(self, words: Sequence[str], edit: Edit) -> tuple[_Passage, _Passage]:
        kept = words[: edit.stop + WORDS_AFTER]
        old, new = self._encode(kept), self._encode(edit.applied_to(kept))
        start, ends = len(commonprefix([old, new])), edit.stop + WORDS_AFTER > len(words)
        return _Passage(old, start, ends), _Passage(new, start, ends)

    def _encode(self, words: Sequence[str]) -> tuple[int, ...]:
        text = as_sentence(words)
        tokens = self._speller.tokens.encode(text if not text or kind(text[0]) == "u" else f" {text}")
        return tuple(tokens[: self._speller.decoder.positions - self._prompted.depth - 1])

    def _score(self, passage: _Passage, root: Node) -> float:
        choices = [[token] for token in passage.tokens[passage.start :]] + [
            self._speller.endings
        ] * passage.ends
        total = 0.0
        for node, tokens in zip(passage.nodes(root), choices, strict=True):
            assert node.following is not None
            total += float(np.logaddexp.reduce(node.following[tokens]))
        return total
