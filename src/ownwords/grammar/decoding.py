"""Decode a clip held to the grammar and freely, and have Whisper judge where the two differ."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ownwords.frames import OwnwordsError
from ownwords.grammar.disputes import find_edits
from ownwords.grammar.grammar import Grammar
from ownwords.grammar.parser import Match
from ownwords.grammar.prompt import write_prompt
from ownwords.grammar.rescoring import Dispute, Rescorer
from ownwords.grammar.rewrites import language_family
from ownwords.grammar.search import Beam, Rules, search
from ownwords.grammar.speller import Speller
from ownwords.grammar.transcripts import STEP_SECONDS, Transcript, transcript_of
from ownwords.grammar.trigram import Trigram
from ownwords.whisper import Speech
from ownwords.whisper.decoder import Node, Tree

TRIGRAM_WEIGHT = 0.2
HELD_WIDTH, HELD_MARGIN = 4, 6.0
"""A reading 6 below the best has a quarter of a percent of its probability."""
FREE_WIDTH, FREE_MARGIN = 2, 2.0
TOKENS_A_SECOND = 30
"""Scripts that Whisper spells byte by byte need this many; English needs five."""
WILDCARD_COST = 3.0
"""A wildcard matches any words, so it says less for a command than the grammar's own words do."""
MOST_EDITS = 8


@dataclass(frozen=True)
class Decoding:
    """What Whisper made of a clip.

    `commands` are the grammar's transcripts, best first, with their log probabilities. `prompted` and
    `plain` are the best free transcripts with the prompt and without, and `disputes` are where any free
    one departs from the best command. `voice` is Whisper's probability that anyone spoke, and `opening`
    its log probability, unprompted, of the best command's first words.
    """

    commands: tuple[tuple[Transcript, float], ...] = ()
    prompted: Transcript | None = None
    plain: Transcript | None = None
    disputes: tuple[Dispute, ...] = ()
    voice: float = 0.0
    opening: float = -np.inf


class Transcriber:
    def __init__(self, speller: Speller, grammar: Grammar, texts: Sequence[str], trigram_weight: float):
        self._speller, self._grammar, self._weight = speller, grammar, trigram_weight
        self._codes = list(dict.fromkeys(map(self._code, grammar.languages)))
        self._trigram = Trigram(grammar, texts)
        self._prompt = write_prompt(grammar, speller.tokens)
        # Wildcards get a beam of their own, because they would crowd out the commands that have none.
        self._automata = list(dict.fromkeys((grammar.closed_automaton, grammar.automaton)))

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
        tree, parse = self._speller.decoder.tree(speech), cache(self._grammar.parse)
        voice, prompted, plain = self._begin(tree)
        rules = Rules(FREE_WIDTH, FREE_MARGIN, bonus=self._bonus)
        free = [Beam(self._speller, root, rules) for root in (prompted, plain)]
        held = [
            Beam(self._speller, prompted, Rules(HELD_WIDTH, HELD_MARGIN, automaton.start, parse))
            for automaton in self._automata
        ]
        room = self._speller.decoder.positions - prompted.depth - 1
        search(tree, free, held, min(room, 8 + int(TOKENS_A_SECOND * STEP_SECONDS * len(speech.times))))

        commands = _commands(held, parse, speech)
        rivals = [[transcript_of(hypothesis) for hypothesis in beam.ended] for beam in free]
        firsts = [transcripts[0] if transcripts else None for transcripts in rivals]
        if not commands:
            return Decoding((), *firsts, voice=voice)
        best = commands[0][0].words
        others = (rival.words for transcripts in rivals for rival in transcripts[:FREE_WIDTH])
        edits = dict.fromkeys(e for words in others for e in find_edits(words, best, self._grammar.rewrites))
        rescorer = Rescorer(self._speller, tree, prompted, plain)
        disputes, opening = rescorer.rescore([word.text for word in best], list(edits)[:MOST_EDITS])
        return Decoding(commands, firsts[0], firsts[1], tuple(disputes), voice, opening)

    def _begin(self, tree: Tree) -> tuple[float, Node, Node]:
        """Whether anyone spoke, and where transcripts in the likeliest language start: prompted and plain."""
        tokens = self._speller.tokens
        plain, prompted = tree.root.child(tokens.start), tree.root.child(*self._prompt, tokens.start)
        roots = {code: [node.child(*tokens.task(code)) for node in (prompted, plain)] for code in self._codes}
        tree.run([plain, *(root for pair in roots.values() for root in pair)])
        first = plain.following
        assert first is not None
        chosen = roots[max(roots, key=lambda code: first[tokens.languages.get(code, 0)])]
        return 1 - float(np.exp(first[tokens.no_speech])), chosen[0], chosen[1]

    def _bonus(self, text: str, whole: bool) -> float:
        return self._weight * self._trigram.score(text, whole=whole)


def _commands(
    beams: Sequence[Beam], parse: Callable[[str], tuple[Match, ...]], speech: Speech
) -> tuple[tuple[Transcript, float], ...]:
    found = sorted((hypothesis for beam in beams for hypothesis in beam.ended), key=lambda h: h.score)
    commands = [
        (transcript_of(hypothesis, speech), hypothesis.score - WILDCARD_COST * len(match.wildcards))
        for hypothesis in {hypothesis.letters: hypothesis for hypothesis in found}.values()
        for match in parse(hypothesis.text)[:1]
    ]
    return tuple(sorted(commands, key=lambda command: -command[1]))
