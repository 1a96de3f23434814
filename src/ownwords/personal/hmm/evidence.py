"""Measures of how well a reading fits its clip. What they are worth is for the confidence model to say."""

from collections.abc import Mapping, Sequence
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from ownwords.personal.hmm.clips import FRAME, WHOLE
from ownwords.personal.hmm.emissions import Emissions
from ownwords.personal.hmm.parser import Hit, Parse, Parser
from ownwords.personal.hmm.readings import Ranked
from ownwords.personal.hmm.space import unit
from ownwords.personal.hmm.usage import NEW
from ownwords.personal.hmm.vocabulary import STATES_PER_STEP

STRETCH = 5
"""Steps in a syllable, which is the least by which one word differs from another."""
FAINT_WEIGHT = 0.3
"""A step in a pause counts for this much of a loud one."""
LEAST_SHARE = 0.003
LEAST_LEAD, MOST_LEAD = 0.3, 3.0
"""A lead over other words, in summed cosines, is told apart within this range."""
USUAL, STRANGER, PRIOR_TRIALS = 0.6, 0.3, 4
"""How a take matches its word, and the nearest other word, until the user's own trials outnumber these."""
NOVICE = 12
"""With this many demonstrations of a slot and no word found, it is as likely missed by us as not said."""


class _Fit(NamedTuple):
    """One word's mean cosines: along its best path, with its `nearest` states in any order, with the best
    `filler`, and of the `contour` that is left when what stays the same throughout the word is taken away.

    `rivals` is how far other words' states beat its own.
    """

    length: float
    match: float
    nearest: float
    contour: float
    filler: float
    rivals: float
    dip: float
    clarity: float
    pace: float
    takes: int


def measure(parser: Parser, emissions: Emissions, ranked: Sequence[Ranked]) -> dict[str, float]:
    """Evidence for the first of the readings. There is none if it has no known word."""
    parse = ranked[0].parse
    if not (hits := [hit for hit in parse.hits if hit.word != NEW]):
        return {}
    fits, kinds = [_fit(parser, emissions, hit) for hit in hits], parser.slots(parse.pattern)
    lengths = [fit.length for fit in fits]
    mean, length = _Fit(*np.average(fits, axis=0, weights=lengths).tolist()), sum(lengths)
    words = {hit.word for hit in parse.hits}
    scores = {r.parse.score for r in ranked if {hit.word for hit in r.parse.hits} != words}
    lead = max(0.0, parse.score - max([0.0, *scores]))
    most_untaught = max(untaught := [parser.untaught(kinds[hit.slot]) for hit in hits])
    found = {
        "match": mean.match,
        "weakest_word": min(fit.match for fit in fits) - mean.match,
        "dip": max(fit.dip for fit in fits),
        "nearest": mean.nearest,
        "contour": mean.contour,
        "rivals": mean.rivals,
        "fillers": mean.filler,
        "clarity": mean.clarity,
        "lead": log(LEAST_LEAD + min(lead, MOST_LEAD)),
        "length": log(length),
        "pace": abs(mean.pace),
        "more_words": log(len(hits)),
        "new_words": float(len(parse.hits) - len(hits)),
        "few_takes": 1 / min(fit.takes for fit in fits),
        "takes": log(min(fit.takes for fit in fits)),
        "vocabulary": log(len(parser.vocabulary.words)),
        "sentence": float(len(parse.hits) > 1),
        "untaught_values": log(LEAST_SHARE + most_untaught),
        "least_known_word": min(
            fit.nearest for fit, share in zip(fits, untaught, strict=True) if share == most_untaught
        ),
        "stray": _stray(parser, emissions, parse, mean.nearest),
        "impossible": log(LEAST_SHARE + max(0.0, 1 - sum(reading.share for reading in ranked))),
    }
    return {name: round(value, 3) for name, value in found.items()}


def omissions(parser: Parser, parse: Parse) -> float:
    """From 0 to 1, how far the slots that a parse leaves empty are ones that this user says.

    After a few demonstrations, a slot with no words may only be one whose words have not been found yet.
    """
    phrasings = parser.phrasings
    empty = parser.slots(parse.pattern).keys() - {FRAME, WHOLE, *(hit.slot for hit in parse.hits)}
    doubts = (
        (1 - phrasings.said[slot] / filled) / (1 + (filled / NOVICE) ** 3)
        for slot in empty
        if (filled := phrasings.filled[slot])
    )
    return 1.0 if empty & phrasings.required(parse.pattern) else max(doubts, default=0.0)


def norms(own: Sequence[Mapping[str, float]], strangers: Sequence[float]) -> dict[str, float]:
    """How this user's demonstrations match their words when left out, and the nearest word that is not
    theirs."""
    return {
        "usual_match": float(np.median([trial["match"] for trial in own] + [USUAL] * PRIOR_TRIALS)),
        "stranger_match": float(np.median([*strangers, *[STRANGER] * PRIOR_TRIALS])),
    }


def _fit(parser: Parser, emissions: Emissions, hit: Hit) -> _Fit:
    where, vocabulary = slice(hit.start, hit.end), parser.vocabulary
    weights, (states, along) = (
        np.maximum(emissions.loudness[where], FAINT_WEIGHT),
        parser.pass_through(emissions, hit),
    )
    columns, weights = vocabulary.columns(hit.word), weights / (length := float(weights.sum()))
    heard, expected = (
        unit(rows - (weights @ rows).astype(np.float32))
        for rows in (emissions.steps[where], vocabulary.words[hit.word].means[states])
    )
    nearest_own = emissions.scores[where, columns].max(axis=1)
    match, nearest, contour, filler, rivals, clarity = (
        float(weights @ each)
        for each in (
            along,
            nearest_own,
            np.vecdot(heard, expected),
            emissions.fillers[where],
            emissions.known[where] - nearest_own,
            emissions.clarity[where],
        )
    )
    shortfalls = np.convolve((match - along) * emissions.loudness[where], np.ones(STRETCH)) / STRETCH
    pace = log(len(along) / (columns.stop - columns.start) * STATES_PER_STEP)
    takes = max(1, vocabulary.words[hit.word].takes)
    dip = float(shortfalls.max())
    return _Fit(length, match, nearest, contour, filler, rivals, dip, clarity, pace, takes)


def _stray(parser: Parser, emissions: Emissions, parse: Parse, match: float) -> float:
    """The root of the share of the sound that is neither the words, nor pieces of them, nor the usual
    fillers.

    It counts as far as it varies, which other words do and an "ah" or a hum does not.
    """
    familiar, inside = emissions.fillers, np.zeros(len(emissions.loudness), bool)
    for hit in parse.hits:
        inside[hit.start : hit.end] = True
        if hit.word != NEW:
            familiar = np.maximum(
                familiar, emissions.scores[:, parser.vocabulary.columns(hit.word)].max(axis=1)
            )
    # Wholly strange at a third of the words' own match, and wholly familiar at two thirds.
    strange = np.clip(2 - 3 * familiar / max(match, 0.1), 0, 1) * emissions.loudness * ~inside
    centre = strange @ emissions.steps / (strange.sum() + 1e-6)
    strange, own = strange * max(0, 1 - centre @ centre), float(emissions.loudness[inside].sum()) + 1
    return sqrt((total := float(strange.sum())) / (total + own))
