"""From matches to readings: which of a text's parses count, and what the device's candidates make of them."""

import math
from collections.abc import Iterable, Mapping, Sequence

from ownwords.frames import Candidates, Frame, Reading
from ownwords.frames.hearing import gain_of_the_possible
from ownwords.grammar.parser import Match

MAX_READINGS = 8
NEGLIGIBLE = 1e-4


def best_matches(matches: Iterable[Match]) -> tuple[Match, ...]:
    """The exact matches that nothing outranks, one for each frame."""
    ranked = sorted(matches, key=_rank)
    tied = {match.frame: match for match in ranked[::-1] if _rank(match) == _rank(ranked[0])}
    fullest = [
        m for m in tied.values() if not any(m.frame != other and m.frame.fits(other) for other in tied)
    ]
    return tuple(sorted(fullest, key=ranked.index))


def _rank(match: Match) -> tuple[bool, int, int, int, float]:
    """The user's own phrases, then the longest preferred slot, then the least left to wildcards."""
    wildcards = match.wildcards
    named = (b for b in match.bindings if b.slot and b.slot == match.template.prefer_slot)
    preferred = max((b.end - b.start for b in named if b not in wildcards), default=0)
    literal = len(match.line.letters) - sum(b.end - b.start for b in wildcards) if wildcards else 0
    return not match.template.learnt, -preferred, len(wildcards), -literal, round(match.cost, 6)


def shares(matches: Sequence[Match]) -> dict[Frame, float]:
    """Each frame's share of the probability, by its cheapest match."""
    weights: dict[Frame, float] = {}
    for match in matches:
        # Squared, because a slightly dearer repair has many more ways to come about by chance.
        weights[match.frame] = max(weights.get(match.frame, 0), math.exp(-2 * match.cost))
    return {frame: weight / sum(weights.values()) for frame, weight in weights.items()}


def to_readings(probabilities: Mapping[Frame, float], candidates: Candidates | None) -> tuple[Reading, ...]:
    """Rank frames. Candidates move probability among them and never add to the total."""
    if candidates is not None:
        probabilities = _among(probabilities, candidates)
    ranked = sorted(probabilities.items(), key=lambda item: -item[1])[:MAX_READINGS]
    return tuple(
        Reading(frame, min(p, 1.0)) for frame, p in ranked if p >= NEGLIGIBLE or frame is ranked[0][0]
    )


def _among(probabilities: Mapping[Frame, float], candidates: Candidates) -> dict[Frame, float]:
    possible: dict[Frame, float] = {}
    impossible = 0.0
    for frame, probability in probabilities.items():
        fitting = [frame] if frame.name in candidates.open else list(filter(frame.fits, candidates.actions))
        for action in (actions := dict.fromkeys(fitting)):
            possible[action] = possible.get(action, 0) + probability / len(actions)
        impossible += 0 if fitting else probability
    total = sum(possible.values())
    scale = gain_of_the_possible(total, impossible) if total else 0
    return {action: scale * probability for action, probability in possible.items()}
