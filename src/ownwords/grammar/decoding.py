"""Decode a clip held to the grammar and freely, and have Whisper judge where the two differ."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from ownwords.frames import OwnwordsError
from ownwords.grammar import calibration
from ownwords.grammar.edits import Edit, as_sentence, find_edits, rival_matches, whole_edit
from ownwords.grammar.grammar import Grammar
from ownwords.grammar.parser import Match
from ownwords.grammar.prompt import prompt_of, write_prompt
from ownwords.grammar.rescoring import MinimalPair, Rescorer, Support
from ownwords.grammar.rewrites import language_family
from ownwords.grammar.search import Beam, Rules, search
from ownwords.grammar.speller import Speller
from ownwords.grammar.spelling import keys
from ownwords.grammar.transcripts import STEP_SECONDS, Transcript, transcript_of
from ownwords.grammar.trigram import Trigram
from ownwords.whisper import Speech
from ownwords.whisper.decoder import Node, Tree

TRIGRAM_WEIGHT = 0.2
"""Enough to put misheard words right. With more, real unknown words start to be overruled."""
HELD_WIDTH, HELD_MARGIN = 4, 6.0
"""A reading 6 below the best has a quarter of a percent of its probability."""
FREE_WIDTH, FREE_MARGIN = 2, 2.0
TOKENS_A_SECOND = 30
"""Scripts that Whisper spells byte by byte need this many; English needs five."""
WILDCARD_COST = 3.0
"""A wildcard matches any words, so it says less for a command than the grammar's own words do."""
MOST_EDITS = 10
LONGEST_EDIT = 24
SHORT_COMMAND = 4
"""Both in words."""
SHORTEST_SEARCH = 8
"""Tokens."""

type _Commands = tuple[tuple[Transcript, float], ...]
type _Prompts = Sequence[Sequence[int]]
type _Parse = Callable[[str], tuple[Match, ...]]


@dataclass(frozen=True)
class Decoding:
    """What Whisper made of a clip.

    `commands` are the grammar's transcripts, best first, with their log probabilities. `prompted` and
    `plain` are the best free transcripts with the prompt and without, and `pairs` are where any free
    one departs from the best command. `voice` is Whisper's probability that anyone spoke, and
    `language` the log probability that it was in the grammar's language.
    """

    commands: _Commands = ()
    prompted: Transcript | None = None
    plain: Transcript | None = None
    pairs: tuple[MinimalPair, ...] = ()
    voice: float = 0.0
    support: Support = field(default_factory=Support)
    language: float = 0.0


class Transcriber:
    def __init__(self, speller: Speller, grammar: Grammar, texts: Sequence[str], trigram_weight: float):
        self._speller, self._grammar, self._weight = speller, grammar, trigram_weight
        self._codes = _language_codes(grammar, speller)
        self._trigram = Trigram(grammar, texts)
        self._prompts_for = cache(self._write_prompts)
        self._prompts_for(None)
        # Wildcards get a beam of their own, because they would crowd out the commands that have none.
        self._automata = list(dict.fromkeys((grammar.closed_automaton, grammar.automaton)))

    def decode(self, speech: Speech, frame: str | None = None) -> Decoding:
        """Whisper is prompted with the commands of `frame`, or of all. Any command can be heard."""
        if speech.silent or not (self._grammar.templates and self._codes):
            return Decoding()
        return self._decode(self._speller.decoder.tree(speech), speech, self._prompts_for(frame))

    def _write_prompts(self, frame: str | None) -> _Prompts:
        return [write_prompt(self._grammar, self._speller.tokens, seed, frame) for seed in range(2)]

    def _decode(self, tree: Tree, speech: Speech, prompts: _Prompts) -> Decoding:
        parse = self._grammar.parse
        voice, code, language = self._begin(tree, prompts[0])
        prompted, plain = (self._root(tree, prompt, code) for prompt in (prompts[0], []))
        rules = Rules(FREE_WIDTH, FREE_MARGIN, bonus=self._bonus)
        free = [Beam(self._speller, root, rules) for root in (prompted, plain)]
        held = [
            Beam(self._speller, prompted, Rules(HELD_WIDTH, HELD_MARGIN, automaton.start, parse))
            for automaton in self._automata
        ]
        enough = SHORTEST_SEARCH + int(TOKENS_A_SECOND * STEP_SECONDS * len(speech.times))
        search(tree, free, held, min(enough, self._speller.longest_transcript))

        commands = _commands(held, parse, speech)
        rivals = [[transcript_of(hypothesis) for hypothesis in beam.ended[:FREE_WIDTH]] for beam in free]
        first, second = (transcripts[0] if transcripts else None for transcripts in rivals)
        if not commands or not (first or second) or all(_outruns(t, commands) for t in (first, second) if t):
            return Decoding((), first, second, voice=voice, language=language)
        others = [*rivals[0], *rivals[1]]
        pairs, support = self._judge(tree, prompts, code, commands, others, second)
        if (reordered := self._with_winner_first(commands, pairs)) is not None:
            commands = reordered
            pairs, support = self._judge(tree, prompts, code, commands, others, second)
        return Decoding(commands, first, second, tuple(pairs), voice, support, language)

    def _judge(
        self,
        tree: Tree,
        prompts: _Prompts,
        code: str,
        commands: _Commands,
        free: Sequence[Transcript],
        heard_plain: Transcript | None,
    ) -> tuple[list[MinimalPair], Support]:
        """Score every departure from the first command, and look again at those that are close."""
        words = commands[0][0].texts
        rescorer = Rescorer(self._speller, tree, words)
        prompted, plain = (self._root(tree, prompt, code) for prompt in (prompts[0], []))
        pairs, support = rescorer.rescore(self._edits(commands, free), prompted, plain)
        if close := calibration.close_pairs(pairs, commands[0][0], self._grammar, heard_plain):
            further = prompts[1], *self._contending(words, close)
            roots = [self._root(tree, prompt, code) for prompt in further]
            pairs = [p for p in pairs if p not in close] + rescorer.look_again(close, roots)
        return pairs, support

    def _with_winner_first(self, commands: _Commands, pairs: Sequence[MinimalPair]) -> _Commands | None:
        """The commands in a new order, if rescoring preferred another meaning to the search's best."""
        (best, top), grammar = commands[0], self._grammar
        words, own = best.texts, grammar.parse(best.text)[0].frame
        rivals = [(p, found[0]) for p in pairs if (found := rival_matches(p.edit, words, grammar))]
        log_odds = calibration.fitted().rival_log_odds
        others = [(log_odds(calibration.rescored_rival(p)), m) for p, m in rivals if m.frame != own]
        lead, match = max(others, key=lambda other: other[0], default=(0, None))
        if match is None or lead <= 0:
            return None
        searched = (t for t, _ in commands if grammar.parse(t.text)[0].frame == match.frame)
        winner = next(searched, None) or Transcript.of_text(match.line.text)
        return (winner, top), *(command for command in commands if command[0] is not winner)

    def _begin(self, tree: Tree, prompt: Sequence[int]) -> tuple[float, str, float]:
        """Whether anyone spoke, in which of the grammar's languages, and that one's log share among all."""
        tokens, start = self._speller.tokens, tree.root.child(self._speller.tokens.start)
        roots = (self._root(tree, p, code) for p in (prompt, []) for code in self._codes)
        first = dict(tree.following([start, *roots]))[start]
        code = max(self._codes, key=lambda code: first[tokens.languages.get(code, 0)])
        every = first[list(tokens.languages.values())]
        language = first[tokens.languages[code]] - np.logaddexp.reduce(every) if len(every) else 0.0
        return 1 - float(np.exp(first[tokens.no_speech])), code, float(language)

    def _root(self, tree: Tree, prompt: Sequence[int], code: str) -> Node:
        return tree.root.child(*prompt, self._speller.tokens.start, *self._speller.tokens.task(code))

    def _edits(self, commands: _Commands, free: Sequence[Transcript]) -> list[Edit]:
        """Edits of the best command towards close rivals that mean something else, and free transcripts."""
        (best, top), parse, edits = commands[0], self._grammar.parse, []
        meant = {parse(best.text)[0].frame}
        for other, score in commands[1 : 1 + HELD_WIDTH]:
            if score > top - calibration.CLOSE_GAP and (frame := parse(other.text)[0].frame) not in meant:
                meant.add(frame)
                edits.append(whole_edit(other.words, best.words))
        edits += [
            edit for rival in free for edit in find_edits(rival.words, best.words, self._grammar.rewrites)
        ]
        if len(best.words) <= SHORT_COMMAND:  # which other talk can contain, with edits on every side
            longer = (rival.words for rival in free if len(rival.words) > len(best.words) + 1)
            edits[:0] = [Edit(0, len(best.words), tuple(word.text for word in rival)) for rival in longer][:2]
        distinct = {(e.start, e.stop, keys(" ".join(e.words))): e for e in reversed(edits)}
        brief = (
            replace(edit, words=edit.words[:LONGEST_EDIT]) for edit in edits if edit in distinct.values()
        )
        return list(dict.fromkeys(brief))[:MOST_EDITS]

    def _contending(self, words: Sequence[str], close: Sequence[MinimalPair]) -> list[list[int]]:
        """Prompts of the contenders themselves, in both orders to favour none."""
        contenders = [as_sentence(words), *(as_sentence(pair.edit.applied_to(words)) for pair in close)]
        tokens = self._speller.tokens
        return [prompt_of(contenders, tokens), prompt_of(reversed(contenders), tokens)]

    def _bonus(self, text: str, whole: bool) -> float:
        return self._weight * self._trigram.score(text, whole=whole)


def _language_codes(grammar: Grammar, speller: Speller) -> list[str]:
    """One device in a language that Whisper lacks must not silence the others."""
    codes = [speller.tokens.code(language_family(language)) for language in grammar.languages]
    if codes and not any(codes):
        raise OwnwordsError(
            f"this Whisper model does not know the grammar's language {grammar.languages[0]!r}; "
            "commands in it can be typed, or taught by demonstration"
        )
    return list(dict.fromkeys(filter(None, codes)))


def _outruns(free: Transcript, commands: _Commands) -> bool:
    """Whether far more was said than any command accounts for, even with false starts."""
    return len(free.words) > 2 * max(len(command.words) for command, _ in commands) + 8


def _commands(beams: Sequence[Beam], parse: _Parse, speech: Speech) -> _Commands:
    found = sorted((hypothesis for beam in beams for hypothesis in beam.ended), key=lambda h: h.score)
    commands = [
        (transcript_of(hypothesis, speech), hypothesis.score - WILDCARD_COST * len(match.wildcards))
        for hypothesis in {hypothesis.letters: hypothesis for hypothesis in found}.values()
        for match in parse(hypothesis.text)[:1]
    ]
    return tuple(sorted(commands, key=lambda command: -command[1]))
