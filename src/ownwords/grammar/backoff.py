"""Weigh the grammar's transcripts against the free ones, and say what was probably said and meant."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ownwords.frames import Candidates, Frame, Hearing, Word
from ownwords.grammar.disputes import Dispute, find_disputes
from ownwords.grammar.evidence import Evidence, HeardWord
from ownwords.grammar.grammar import Grammar
from ownwords.grammar.parser import Match
from ownwords.grammar.readings import to_readings
from ownwords.grammar.spelling import Written, find_words, join_words
from ownwords.grammar.transcripts import Decoding, Transcript

SHARPNESS = 1.0
WILDCARD_COST = 3.0
"""A wildcard matches any words, so it says less for a command than the grammar's own words do."""
SPELLING_POWER = 0.15
UNLIKELY = 0.02
"""Below this probability, what the free transcript may have meant is not worked out."""


@dataclass(frozen=True)
class _Command:
    transcript: Transcript
    matches: tuple[Match, ...]

    @property
    def score(self) -> float:
        return self.transcript.score - WILDCARD_COST * len(self.matches[0].wildcards)


def weigh(decoding: Decoding, grammar: Grammar, candidates: Candidates | None) -> Evidence:
    commands = sorted((_Command(t, grammar.parse(t.text)) for t in decoding.held), key=lambda c: -c.score)
    free = [transcript for transcript in decoding.free if transcript.words]
    best = commands[0] if commands else None
    disputes = [_disputes(transcript, best, grammar) for transcript in free]
    in_grammar = min((math.prod(1 - d.probability for d in ds) for ds in disputes), default=0.0)
    frames = {frame: decoding.speech * in_grammar * p for frame, p in _posterior(commands).items()}
    primary = Hearing()
    if best:
        words = _slot_words(best.transcript, best.matches[0])
        finished = grammar.is_finished(best.transcript.text)
        primary = Hearing(to_readings(frames, candidates), words, best.transcript.text, (), finished)
    if not free:
        return Evidence(primary)
    heard = _settle(free, disputes[0], best, decoding.speech)
    text = join_words([word for word, _ in heard])
    clarity = decoding.speech * math.exp(free[0].score / len(free[0].logs))
    unknown: Sequence[Written] = [word for word in find_words(text) if not grammar.knows_key(word.key)]
    backoff = primary
    if 1 - in_grammar > UNLIKELY:
        found = grammar.understand(text)
        unknown = found.unknown
        if not found.exact or best is None:
            for frame, share in found.frames.items():
                frames[frame] = max(frames.get(frame, 0), decoding.speech * (1 - in_grammar) * share)
            backoff = Hearing(to_readings(frames, candidates), (), text)
    return Evidence(primary, backoff, _heard_words(text, heard, unknown), clarity)


def _disputes(free: Transcript, best: _Command | None, grammar: Grammar) -> list[Dispute]:
    if best is None:
        return [Dispute(range(len(free.words)), range(0), math.inf, 0, 0, True)]
    return [] if grammar.parse(free.text) else find_disputes(free, best.transcript, grammar)


def _posterior(commands: Sequence[_Command]) -> Mapping[Frame, float]:
    weights: dict[Frame, float] = {}
    for command in commands:
        weight = math.exp(SHARPNESS * (command.score - commands[0].score)) / len(command.matches)
        for match in command.matches:
            weights[match.frame] = weights.get(match.frame, 0) + weight
    return {frame: weight / sum(weights.values()) for frame, weight in weights.items()}


def _settle(
    free: Sequence[Transcript], disputes: Sequence[Dispute], best: _Command | None, speech: float
) -> list[tuple[str, float]]:
    first = free[0]
    heard = [
        (word.text, speech * math.exp(SPELLING_POWER * min(0, log)))
        for word, log in zip(first.words, first.logs, strict=False)
    ]
    for dispute in reversed(disputes):
        place, p = slice(dispute.free.start, dispute.free.stop), dispute.probability
        if p > 0.5 or best is None:
            heard[place] = [(word, confidence * p) for word, confidence in heard[place]]
        else:
            heard[place] = [(best.transcript.words[index].text, speech * (1 - p)) for index in dispute.held]
    return heard


def _heard_words(
    text: str, heard: Sequence[tuple[str, float]], unknown: Sequence[Written]
) -> tuple[HeardWord, ...]:
    """An unknown word in a script without spaces spans several characters, and is as sure as the least."""
    confidences: dict[Written, float] = {}
    for word, (_, confidence) in zip(find_words(text), heard, strict=True):
        whole = next((u for u in unknown if u.start <= word.start < u.end), word)
        confidences[whole] = min(confidence, confidences.get(whole, 1.0))
    return tuple(HeardWord(word.text.lower(), p, word not in unknown) for word, p in confidences.items())


def _slot_words(transcript: Transcript, match: Match) -> tuple[Word, ...]:
    """When each value was said, as one word, and each of the other words."""
    spans = [(match.line.span(b.start, b.end), b) for b in match.bindings if b.slot]
    words: list[Word] = []
    previous = None
    for written, (start, end) in zip(transcript.words, transcript.times, strict=False):
        binding = next(
            (b for (first, last), b in spans if first < written.end and written.start < last), None
        )
        if binding is not None and binding is previous:
            start = words.pop().start
        words.append(Word(start, end, binding.slot, binding.value) if binding else Word(start, end))
        previous = binding
    return tuple(words)
