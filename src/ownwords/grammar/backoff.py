"""Weigh the grammar's transcripts against the free ones, and say what was probably said and meant."""

import math
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from ownwords.frames import Candidates, Frame, Hearing, Word
from ownwords.grammar import calibration
from ownwords.grammar.calibration import Calibration, Features
from ownwords.grammar.decoding import Decoding
from ownwords.grammar.edits import Edit, as_sentence, rival_matches
from ownwords.grammar.evidence import Evidence, HeardWord
from ownwords.grammar.grammar import Grammar
from ownwords.grammar.parser import Match
from ownwords.grammar.readings import to_readings
from ownwords.grammar.rescoring import MinimalPair
from ownwords.grammar.rewrites import in_words
from ownwords.grammar.spelling import WrittenWord, find_words
from ownwords.grammar.transcripts import Transcript

NEAR_MISS, NEAR_MISS_ODDS = 0.85, 0.15
"""A word spelt this much like one of the grammar's is this often a word of its own."""
WORTH_NAMING = 0.1
"""An edit this probable goes into the back-off's transcript, for the word threshold to judge."""

type _Rivals = dict[MinimalPair, tuple[Match, ...]]
"""The pairs whose edits lead to another command."""


class _Heard(NamedTuple):
    word: str
    confidence: float


class _Doubt(NamedTuple):
    """An edit that leaves the grammar, the probability that it is right, and of its being so spelt."""

    edit: Edit
    probability: float
    spellings: tuple[float, ...]


class Contest(NamedTuple):
    """What tells against the best command.

    `frames` has each way in which a frame was found, with the share of it that the frame has. `rivals` are
    the edits that lead to another command, and `departures` those that leave the grammar.
    """

    frames: dict[Frame, list[tuple[Features, float]]]
    rivals: _Rivals
    departures: dict[MinimalPair, Features]

    @staticmethod
    def of(decoding: Decoding, grammar: Grammar) -> Contest:
        """Rescoring overrules the search, and can add a command that only a free search found."""
        best, top = decoding.commands[0]
        rivals = {p: found for p in decoding.pairs if (found := rival_matches(p.edit, best.texts, grammar))}
        frames: dict[Frame, list[tuple[Features, float]]] = {}
        for transcript, score in decoding.commands:
            for match in (matches := grammar.parse(transcript.text)):
                way = calibration.searched_rival(score - top), 1 / len(matches)
                frames.setdefault(match.frame, []).append(way)
        own = {match.frame for match in grammar.parse(best.text)}
        for pair, matches in sorted(rivals.items(), key=lambda item: bool(item[0].again)):
            for frame in (match.frame for match in matches if match.frame not in own):
                frames[frame] = [(calibration.rescored_rival(pair), 1 / len(matches))]
        others = (pair for pair in decoding.pairs if pair not in rivals)
        departures = {p: calibration.departure(p, best, grammar, decoding.plain) for p in others}
        return Contest(frames, rivals, departures)

    def shares(self, weights: Calibration) -> dict[Frame, float]:
        odds = {
            frame: sum(share * math.exp(min(30, weights.rival_log_odds(way))) for way, share in ways)
            for frame, ways in self.frames.items()
        }
        return {frame: own / sum(odds.values()) for frame, own in odds.items()}


def weigh(
    decoding: Decoding, grammar: Grammar, candidates: Candidates | None, weights: Calibration
) -> Evidence:
    opening = max(decoding.support.opening, sum(decoding.plain.logs[:2]) if decoding.plain else -math.inf)
    spoken = calibration.spoken(decoding.voice, opening)
    if not decoding.commands:
        return _back_off(Hearing(), {}, _free_words(decoding, grammar), spoken, spoken, grammar, candidates)
    best, contest = decoding.commands[0][0], Contest.of(decoding, grammar)
    doubts = _doubts({p: weights.departure_log_odds(f) for p, f in contest.departures.items()}, grammar)
    by_parts, unrelated = math.prod(1 - doubt.probability for doubt in doubts), _unrelated(decoding)
    in_grammar = min(by_parts, 1 - unrelated)
    frames = {frame: spoken * in_grammar * p for frame, p in contest.shares(weights).items()}
    primary = _primary(frames, decoding, contest.rivals, grammar, candidates)
    lost = sum(edit.stop - edit.start for edit, probability, _ in doubts if probability > 0.5)
    # Then the free transcript is nearer to what was said than the edited command is.
    unlike = (len(doubts) > 1 and 2 * lost > len(best.words)) or min(unrelated, by_parts) > 0.5
    heard = _free_words(decoding, grammar) if unlike else _edited_words(best, doubts)
    return _back_off(primary, frames, heard, spoken, spoken * (1 - in_grammar), grammar, candidates)


def _unrelated(decoding: Decoding) -> float:
    """The probability that the best command, taken whole, is not what was said."""
    (best, score), whole = decoding.commands[0], decoding.support.whole
    prompted = decoding.prompted.score - score if decoding.prompted else 0.0
    plain = decoding.plain.score - whole if decoding.plain and whole is not None else 0.0
    return calibration.unrelated(best.score, prompted, plain, len(best.words))


def _primary(
    frames: dict[Frame, float],
    decoding: Decoding,
    rivals: _Rivals,
    grammar: Grammar,
    candidates: Candidates | None,
) -> Hearing:
    """The grammar recogniser's result, with the words of the transcript that won."""
    readings = to_readings(frames, candidates)
    ranked = sorted(frames, key=lambda frame: -frames[frame])
    winner = next((frame for frame in ranked if readings and frame.fits(readings[0].frame)), ranked[0])
    for transcript, _ in decoding.commands:
        for match in grammar.parse(transcript.text):
            if match.frame == winner:
                finished = grammar.is_finished(transcript.text)
                return Hearing(readings, _slot_words(transcript, match), transcript.text, (), finished)
    text = next(m.line.text for matches in rivals.values() for m in matches if m.frame == winner)
    return Hearing(readings, (), text, (), grammar.is_finished(text))


def _edited_words(command: Transcript, doubts: Sequence[_Doubt]) -> list[_Heard]:
    heard = [
        _Heard(w.text, calibration.spelt(log)) for w, log in zip(command.words, command.logs, strict=False)
    ]
    for edit, probability, spellings in sorted(doubts, key=lambda doubt: -doubt.edit.start):
        place = slice(edit.start, edit.stop)
        if probability > WORTH_NAMING:
            heard[place] = [_Heard(w, probability * p) for w, p in zip(edit.words, spellings, strict=True)]
        else:
            heard[place] = [_Heard(word, (1 - probability) * p) for word, p in heard[place]]
    return heard


def _back_off(
    primary: Hearing,
    frames: dict[Frame, float],
    heard: Sequence[_Heard],
    spoken: float,
    outside: float,
    grammar: Grammar,
    candidates: Candidates | None,
) -> Evidence:
    """Add what the transcript means, which counts as far as the speaker was `outside` the grammar."""
    heard = [_Heard(part, p) for word, p in heard for part in _as_said(word, grammar)]
    text = as_sentence([word for word, _ in heard])
    found = grammar.understand(text)
    backoff = primary
    if not found.exact or not primary.text:
        meant = {frame: calibration.MOST_UNHELD * outside * share for frame, share in found.frames.items()}
        # The larger of the two, not their sum: a doubtful "don't" must not add up to an action.
        both = {frame: max(frames.get(frame, 0), meant.get(frame, 0)) for frame in frames | meant}
        backoff = Hearing(to_readings(both, candidates), (), text or None, repaired=not found.exact)
    confidence = spoken * sum(p for _, p in heard) / len(heard) if heard else 0.0
    return Evidence(primary, backoff, _transcript(text, heard, spoken, found.unknown), confidence)


def _as_said(word: str, grammar: Grammar) -> tuple[str, ...]:
    """Whisper writes "20", but the unknown word that the user said is "twenty"."""
    return (not grammar.knows(word) and in_words(word, grammar.languages[0])) or (word,)


def _doubts(odds: Mapping[MinimalPair, float], grammar: Grammar) -> list[_Doubt]:
    """One doubt for each place, from each edit's log odds. Edits of one place are rival spellings."""
    left, doubts = sorted(odds, key=lambda pair: -odds[pair]), []
    while left:
        rivals = [pair for pair in left if pair.edit.overlaps(left[0].edit)]
        shares = {p.edit: math.exp(odds[p] - odds[left[0]]) for p in rivals}
        spellings = tuple(
            calibration.spelt(left[0].clarity / len(left[0].edit.words))
            * sum(share for edit, share in shares.items() if _has(edit, word, grammar))
            / sum(shares.values())
            for word in left[0].edit.words
        )
        doubts.append(_Doubt(left[0].edit, calibration.probability(odds[left[0]]), spellings))
        left = [pair for pair in left if pair not in rivals]
    return doubts


def _has(edit: Edit, word: str, grammar: Grammar) -> bool:
    return _as_said(word.lower(), grammar) in (_as_said(other.lower(), grammar) for other in edit.words)


def _free_words(decoding: Decoding, grammar: Grammar) -> list[_Heard]:
    """With no command to edit: the prompted transcript if it is mostly the grammar's, or else the plain."""
    chosen = decoding.plain
    if (prompted := decoding.prompted) and chosen:
        known = sum(grammar.knows_key(word.key) for word in chosen.words)
        chosen = prompted if 2 * known > len(chosen.words) else chosen
    pairs = zip(chosen.words, chosen.logs, strict=False) if chosen else ()
    return [_Heard(word.text, calibration.spelt(log) * _distinct(word.key, grammar)) for word, log in pairs]


def _distinct(key: str, grammar: Grammar) -> float:
    """Nothing has tested this word against the grammar's, so a near miss ("ice" for "iced") is suspect."""
    near = not grammar.knows_key(key) and get_close_matches(key, grammar.words, 1, NEAR_MISS)
    return NEAR_MISS_ODDS if near else 1.0


def _transcript(
    text: str, heard: Sequence[_Heard], spoken: float, unknown: Sequence[WrittenWord]
) -> tuple[HeardWord, ...]:
    """An unknown word in a script without spaces spans several characters, and is as sure as the least."""
    confidences: dict[WrittenWord, float] = {}
    for word, (_, confidence) in zip(find_words(text), heard, strict=False):
        whole = next((u for u in unknown if u.start <= word.start < u.end), word)
        confidences[whole] = min(spoken * confidence, confidences.get(whole, 1.0))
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
