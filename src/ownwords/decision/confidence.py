"""Joining what the personal recogniser and the grammar heard in the same clip.

Each recogniser gives some probability to its readings, and keeps the rest for "nothing that I know", which is
no evidence against the other. That is the setting of Dempster's rule of combination.
"""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import replace
from typing import Literal, TypeAlias

from ownwords.decision.hypotheses import Hypotheses
from ownwords.frames import Frame, Hearing, Reading, Status

Resolve: TypeAlias = Callable[[Frame], Sequence[Frame]]
"""The whole actions that a command may mean now."""
Source: TypeAlias = Literal["personal", "grammar", "both"]

DOUBT = 1e-4
"""No recogniser is surer than this allows, so that two certainties can still be weighed."""


def weigh(
    hypotheses: Hypotheses, resolve: Resolve | None, pointless: Collection[Frame] = ()
) -> tuple[Hearing, Source | None]:
    """The probability of each reading, and whose best reading it is. `pointless` frames are not expected."""
    hearing, source = _joint(hypotheses, resolve, pointless)
    best = max((reading.confidence for reading in _by_meaning(hearing, resolve).values()), default=0.0)
    if hypotheses.amid_talk and not is_sure(replace(hearing, readings=(Reading(Frame(""), best),))):
        # Only what would have been carried out in a quiet room is worth a question here.
        return replace(hearing, readings=()), None
    if hypotheses.doubt != 1:
        hearing = _scaled(hearing, 1 / (best + hypotheses.doubt * (1 - min(best, 1))))
    if hypotheses.replays:
        hearing = _scaled(hearing, sum(hypotheses.replays) / len(hypotheses.replays))
    if hypotheses.ending:
        readings = (*hearing.readings[:1], *weigh(hypotheses.ending, resolve, pointless)[0].readings)
        ranked = tuple(sorted(readings, key=lambda reading: -reading.confidence))
        hearing = _scaled(replace(hearing, readings=ranked), 1 / 2)
    return hearing, source if hearing.readings else None


def _joint(
    hypotheses: Hypotheses, resolve: Resolve | None, pointless: Collection[Frame]
) -> tuple[Hearing, Source]:
    personal, written = hypotheses.personal, hypotheses.grammar
    if hypotheses.speech and written and written.readings and written.readings[0].frame in pointless:
        written = None  # short English words are what the grammar makes of many a user's own
    if written is None or hypotheses.overruled:
        return personal or Hearing(), "personal"
    if personal is None:
        return written, "grammar"
    if hypotheses.out_of_its_depth:
        personal = _scaled(personal, 1 - written.readings[0].confidence)
    return combine(personal, written, resolve)


def _scaled(hearing: Hearing, factor: float) -> Hearing:
    readings = (replace(reading, confidence=reading.confidence * factor) for reading in hearing.readings)
    return replace(hearing, readings=tuple(reading for reading in readings if reading.confidence))


def is_sure(hearing: Hearing) -> bool:
    return hearing.status() is Status.ACCEPTED


def meaning(frame: Frame, resolve: Resolve | None) -> Hashable:
    """Equal for two frames that come to the same thing, such as "the red queen" and that very card."""
    return (resolve and frozenset(resolve(frame))) or frame


def agree(first: Hearing, second: Hearing, resolve: Resolve | None) -> bool:
    return bool(first.readings and second.readings) and (
        meaning(first.readings[0].frame, resolve) == meaning(second.readings[0].frame, resolve)
    )


def combine(personal: Hearing, written: Hearing, resolve: Resolve | None = None) -> tuple[Hearing, Source]:
    """One hearing, and whose best reading it has.

    - What only one recogniser knows keeps its confidence.
    - A rival reading lowers it, the more so the surer the rival is.
    - Agreement never raises it above the surer of the two: they share an encoder, and so its mistakes.
    - If each alone would act, and differently, neither gets more than a half, so the user is asked.
    """
    if written.unknown_words and is_sure(personal):
        # A word that the user has taught is not unknown, and the grammar has read only part of the clip.
        return personal, "personal"
    own, theirs = _by_meaning(personal, resolve), _by_meaning(written, resolve)
    beliefs = _dempster(*({key: r.confidence for key, r in side.items()} for side in (own, theirs)))
    deadlock = is_sure(personal) and is_sure(written) and not agree(personal, written, resolve)
    ranked = sorted(beliefs, key=beliefs.__getitem__, reverse=True)
    readings = []
    for key in ranked:
        surer = max((side[key] for side in (own, theirs) if key in side), key=lambda r: r.confidence)
        shared = sum(side[key].confidence for side in (own, theirs) if key in side) / 2
        readings.append(
            Reading(surer.frame, min(shared, 0.5) if deadlock else min(beliefs[key], surer.confidence))
        )
    readings.sort(key=lambda reading: -reading.confidence)

    best = meaning(readings[0].frame, resolve) if readings else None
    support = [side[best].confidence if best in side else 0.0 for side in (own, theirs)]
    leader = personal if support[0] > support[1] else written
    source: Source = "personal" if leader is personal else "grammar"
    if agree(personal, written, resolve):
        source = "both"
    hearing = replace(
        leader,
        readings=tuple(readings),
        # The grammar's text for a clip that it did not understand is noise.
        text=written.text if source != "personal" or written.unknown_words else None,
        unknown_words=written.unknown_words,
        finished=leader.finished and (source != "both" or (personal.finished and written.finished)),
    )
    return hearing, source


def _by_meaning(hearing: Hearing, resolve: Resolve | None) -> dict[Hashable, Reading]:
    merged: dict[Hashable, Reading] = {}
    for reading in hearing.readings:
        first = merged.setdefault(key := meaning(reading.frame, resolve), replace(reading, confidence=0.0))
        merged[key] = replace(first, confidence=first.confidence + reading.confidence)
    return merged


def _dempster(p: dict[Hashable, float], q: dict[Hashable, float]) -> dict[Hashable, float]:
    """belief(f) = (p(f) q(f) + p(f) q(none) + p(none) q(f)) / (the same summed over f, + p(none) q(none))"""
    p_none, q_none = (max(1 - sum(side.values()), DOUBT) for side in (p, q))
    mass = {f: p.get(f, 0) * (q.get(f, 0) + q_none) + p_none * q.get(f, 0) for f in p | q}
    total = sum(mass.values()) + p_none * q_none
    return {f: share / total for f, share in mass.items()}
