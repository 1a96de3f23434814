"""One probability for each reading, from both recognisers' lists and from what the user has refused."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import replace
from math import exp
from operator import attrgetter
from typing import Literal

from ownwords.decision.hypotheses import Hypotheses, Recognizer
from ownwords.decision.model import calibrated, log_odds_of, probability
from ownwords.frames import Frame, Hearing, Reading
from ownwords.frames.hearing import IMPOSSIBLE_ODDS, gain_of_the_possible

type Resolve = Callable[[Frame], Sequence[Frame]]
"""The whole actions that a command may mean now."""
type Source = Literal["personal", "grammar", "both"]

SURE = 0.9
"""Each recogniser is calibrated on clips that the other has no claim to. Once both are this sure of different
things, their figures do not show which is right."""
FAINT = 0.15
REFUSAL, REFUSAL_REACH = 1.6, 1.5
"""Each refusal divides a frame's odds by five. It says little about clips that fit better than the refused
one did, so it fades over this distance in log odds."""

_confidence = attrgetter("confidence")


def weigh(
    hypotheses: Hypotheses,
    resolve: Resolve | None,
    pointless: Collection[Frame] = (),
    unavailable: Collection[str] = (),
) -> tuple[Hearing, Source | None]:
    """The probability of each reading, and whose best reading it is.

    `pointless` frames are not expected, and `unavailable` ones less than others.
    """
    personal = _less_refusals(alone(hypotheses, "personal"), hypotheses)
    written = _less_refusals(_less_likely(alone(hypotheses, "grammar"), unavailable), hypotheses)
    if hypotheses.speech and written.readings and written.readings[0].frame in pointless:
        written = Hearing()  # short English words are what the grammar makes of many a user's own
    own, theirs = _by_meaning(personal, resolve), _by_meaning(written, resolve)
    if not own:
        return written, "grammar" if written.readings else None
    if not (theirs or written.unknown_words):
        return personal, "personal"
    trust = _trust(hypotheses.trusted, personal, written)
    beliefs = _beside(own, theirs, 1 - trust), _beside(theirs, own, trust)
    best = {key: max((side[key] for side in beliefs if key in side), key=_confidence) for key in own | theirs}
    ranked = sorted(best, key=lambda key: best[key].confidence, reverse=True)
    leader = personal if beliefs[0].get(ranked[0]) is best[ranked[0]] else written
    both = agree(personal, written, resolve)
    source: Source = "both" if both else "personal" if leader is personal else "grammar"
    # A word that the user has taught is not unknown, and the grammar's text for it is noise.
    noise = sum(map(_confidence, written.readings)) < FAINT <= personal.readings[0].confidence
    overruled = hypotheses.trusted == "personal"
    unknown = () if noise or overruled else written.unknown_words
    hearing = replace(
        leader,
        readings=tuple(best[key] for key in ranked),
        text=written.text if source != "personal" or unknown else None,
        unknown_words=unknown,
        repaired=written.repaired and source != "personal" and not overruled,
        finished=(personal.finished and written.finished) if both else leader.finished,
    )
    return hearing, source


def alone(hypotheses: Hypotheses, recognizer: Recognizer) -> Hearing:
    """What one recogniser heard, as if the other had not run and nothing had ever been refused."""
    hearing = hypotheses.personal if recognizer == "personal" else hypotheses.grammar
    return calibrated(hearing or Hearing(), recognizer, hypotheses.surroundings)


def meaning(frame: Frame, resolve: Resolve | None) -> Hashable:
    """Equal for two frames that come to the same thing, such as "the red queen" and that very card."""
    return (resolve and frozenset(resolve(frame))) or frame


def agree(first: Hearing, second: Hearing, resolve: Resolve | None) -> bool:
    return bool(first.readings and second.readings) and (
        meaning(first.readings[0].frame, resolve) == meaning(second.readings[0].frame, resolve)
    )


def _less_likely(hearing: Hearing, unavailable: Collection[str]) -> Hearing:
    """Probability moves among the readings, and its total stays."""
    if not (impossible := sum(r.confidence for r in hearing.readings if r.frame.name in unavailable)):
        return hearing
    gain = gain_of_the_possible(sum(map(_confidence, hearing.readings)) - impossible, impossible)
    return _reranked(
        hearing, lambda r: gain * r.confidence * (IMPOSSIBLE_ODDS if r.frame.name in unavailable else 1)
    )


def _less_refusals(hearing: Hearing, hypotheses: Hypotheses) -> Hearing:
    """What would have been sure stays worth a question, so that nobody can refuse a real word out of
    reach."""

    def lessened(reading: Reading) -> float:
        odds, refusals = log_odds_of(reading.confidence), hypotheses.refusals.get(reading.frame, ())
        lost = sum(REFUSAL * exp(-((max(0, odds - refused) / REFUSAL_REACH) ** 2)) for refused in refusals)
        return max(probability(odds - lost), 0.5 * (reading.confidence > SURE))

    return _reranked(hearing, lessened) if hypotheses.refusals else hearing


def _reranked(hearing: Hearing, confidence: Callable[[Reading], float]) -> Hearing:
    readings = (Reading(reading.frame, confidence(reading)) for reading in hearing.readings)
    return replace(hearing, readings=tuple(sorted(readings, key=_confidence, reverse=True)))


def _trust(trusted: Recognizer | None, personal: Hearing, written: Hearing) -> float:
    """The probability that the personal recogniser is the right one, if they differ."""
    if trusted or not written.readings:
        return float(trusted != "grammar")
    own, theirs = (log_odds_of(min(side.readings[0].confidence, SURE)) for side in (personal, written))
    return probability(own - theirs)


def _beside(
    own: dict[Hashable, Reading], rival: dict[Hashable, Reading], rival_wins: float
) -> dict[Hashable, Reading]:
    """p(reading) (1 - p(the rival means something else) p(it is then right)).

    Agreement adds nothing: the recognisers share an encoder, and so its mistakes.
    """
    total = sum(reading.confidence for reading in rival.values())
    against = {key: total - (rival[key].confidence if key in rival else 0) for key in own}
    return {key: Reading(r.frame, r.confidence * (1 - against[key] * rival_wins)) for key, r in own.items()}


def _by_meaning(hearing: Hearing, resolve: Resolve | None) -> dict[Hashable, Reading]:
    merged: dict[Hashable, Reading] = {}
    for reading in hearing.readings:
        first = merged.setdefault(key := meaning(reading.frame, resolve), replace(reading, confidence=0.0))
        merged[key] = replace(first, confidence=first.confidence + reading.confidence)
    return merged
