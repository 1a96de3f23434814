"""Decode a clip twice at once: held to the grammar, and freely with the trigram model's help."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ownwords.frames import OwnwordsError
from ownwords.grammar.grammar import Grammar
from ownwords.grammar.prompt import write_prompt
from ownwords.grammar.rewrites import language_family
from ownwords.grammar.search import Beam, Rules, search
from ownwords.grammar.speller import Speller
from ownwords.grammar.transcripts import STEP_SECONDS, Decoding, transcript_of
from ownwords.grammar.trigram import Trigram
from ownwords.whisper import Speech
from ownwords.whisper.decoder import Node, Tree

TRIGRAM_WEIGHT = 0.2
HELD_WIDTH, HELD_MARGIN = 4, 6.0
"""A reading 6 below the best has a quarter of a percent of its probability."""
FREE_WIDTH, FREE_MARGIN = 3, 3.0
TOKENS_A_SECOND = 30
"""Scripts that Whisper spells byte by byte need this many; English needs five."""


class Transcriber:
    def __init__(self, speller: Speller, grammar: Grammar, texts: Sequence[str], trigram_weight: float):
        self._speller, self._grammar, self._weight = speller, grammar, trigram_weight
        self._codes = list(dict.fromkeys(map(self._code, grammar.languages)))
        self._trigram = Trigram(grammar, texts)
        self._prompt = write_prompt(grammar, speller.tokens)
        _ = grammar.automaton, grammar.closed_automaton

    def _code(self, language: str) -> str:
        if (code := self._speller.tokens.code(language_family(language))) is None:
            raise OwnwordsError(
                f"this Whisper model does not know the grammar's language {language!r}; "
                "commands in it can be typed, or taught by demonstration"
            )
        return code

    def decode(self, speech: Speech) -> Decoding:
        if speech.silent or not self._grammar.templates:
            return Decoding()
        tokens, tree = self._speller.tokens, self._speller.decoder.tree(speech)
        unprompted, prompted = tree.root.child(tokens.start), tree.root.child(*self._prompt, tokens.start)
        roots = {code: prompted.child(*tokens.task(code)) for code in self._codes}
        tree.run([unprompted, *roots.values()])
        assert (first := unprompted.following) is not None
        language = max(roots, key=lambda code: first[tokens.languages.get(code, 0)])
        free, held = self._search(tree, roots[language], len(speech.times) * STEP_SECONDS)
        times = speech.times if len(speech.windows) == 1 else None
        commands = sorted((h for beam in held for h in beam.ended), key=lambda h: -h.score)
        distinct = {h.letters: h for h in commands[::-1]}.values()
        return Decoding(
            tuple(transcript_of(h, times) for h in sorted(distinct, key=lambda h: -h.score)),
            tuple(transcript_of(h, times) for h in free.ended),
            1 - float(np.exp(first[tokens.no_speech])),
        )

    def _search(self, tree: Tree, root: Node, seconds: float) -> tuple[Beam, list[Beam]]:
        """Wildcards get a beam of their own, because they would crowd out the commands that have none."""

        @cache
        def accepts(text: str) -> bool:
            return bool(self._grammar.parse(text))

        def bonus(text: str, whole: bool) -> float:
            return self._weight * self._trigram.score(text, whole=whole)

        automata = dict.fromkeys((self._grammar.closed_automaton, self._grammar.automaton))
        held = [Beam(self._speller, root, Rules(HELD_WIDTH, HELD_MARGIN, a.start, accepts)) for a in automata]
        free = Beam(self._speller, root, Rules(FREE_WIDTH, FREE_MARGIN, bonus=bonus))
        room = self._speller.decoder.positions - root.depth - 1
        search(tree, free, held, min(room, 8 + int(TOKENS_A_SECOND * seconds)))
        return free, held
