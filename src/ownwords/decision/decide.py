"""The one place where act, ask or refuse is decided."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from ownwords.decision.confidence import weigh
from ownwords.decision.hypotheses import Hypotheses
from ownwords.decision.records import Context, Decision, Option, Veto
from ownwords.devices.controls import SLEEP
from ownwords.devices.device import Device
from ownwords.frames import Frame, Hearing, Reading, Status

WORTH_OFFERING = 0.04
"""A reading with less than this share of the best one's confidence only lengthens a question."""
MOST_OPTIONS = 12
MOST_UNKNOWN_WORDS = 3
"""With more, it was not a command with a new word in it but talk about something else."""


def decide(hypotheses: Hypotheses, context: Context, caution: float) -> Decision:
    hearing, source = weigh(hypotheses, context.resolve, context.pointless)
    refusal = Decision(hearing=hearing, source=source, unknown_words=_worth_naming(hearing, context))
    readings = [r for r in hearing.readings if context.devices is None or r.frame.name in context.devices]
    understood = _status(readings, caution) is Status.ACCEPTED and not hearing.unknown_words
    if understood and not _meanings(readings[0].frame, context):
        return replace(refusal, obstacle=readings[0].frame)
    options = _options(readings, context)
    if _status(options, caution) is not Status.ACCEPTED:
        options = [option for option in options if option.action not in context.pointless]
    if (status := _status(options, caution)) is Status.REJECTED:
        return refusal
    best = options[0]
    reasons = {
        Veto.UNKNOWN_WORDS: bool(hearing.unknown_words),
        # Falling asleep by mistake leaves whoever cannot wake us with no voice at all.
        Veto.SLEEP: best.action == SLEEP and _status(options, 1.0) is not Status.ACCEPTED,
    }
    vetoes = frozenset(veto for veto, holds in reasons.items() if holds)
    return replace(
        refusal,
        status=Status.CONFIRM if vetoes else status,
        options=tuple(o for o in options[:MOST_OPTIONS] if o.confidence >= WORTH_OFFERING * best.confidence),
        vetoes=vetoes,
        whole=_is_whole(best, hearing, context),
    )


def _status(ranked: Sequence[Reading | Option], caution: float) -> Status:
    return Hearing(tuple(Reading(Frame(""), each.confidence) for each in ranked)).status(caution)


def _worth_naming(hearing: Hearing, context: Context) -> tuple[str, ...]:
    """A television uses unknown words all the time."""
    words = tuple(word.text for word in hearing.unknown_words)
    return words if context.addressed or (len(words) <= MOST_UNKNOWN_WORDS and not context.amid_talk) else ()


def _options(readings: Sequence[Reading], context: Context) -> list[Option]:
    """A reading that fits several actions is shared among them; those with one effect are added up."""
    options: dict[Hashable, Option] = {}
    for reading in readings:
        meanings = _meanings(reading.frame, context)
        for effect, action in meanings.items():
            known = options.get(effect, Option(action, 0.0, reading.frame))
            options[effect] = replace(known, confidence=known.confidence + reading.confidence / len(meanings))
    return sorted(options.values(), key=lambda option: -option.confidence)


def _meanings(said: Frame, context: Context) -> dict[Hashable, Frame]:
    """Risky actions come last, because a spoken yes takes the first."""
    if context.devices is None:
        return {said: said}
    device = context.devices[said.name]
    actions = device.resolve(said) or [action for action in context.done if said.fits(action)]
    meanings: dict[Hashable, Frame] = {}
    for action in sorted(actions, key=device.is_risky):
        meanings.setdefault((device.schema.name, device.effect(action)), action)
    return meanings


def _is_whole(option: Option, hearing: Hearing, context: Context) -> bool:
    """A device that takes any values cannot tell a command's first words from all of it."""
    if context.devices is None or len(_meanings(option.said, context)) > 1:
        return False
    device = context.devices[option.action.name]
    lacks_slots = len(option.action.slots) < len(device.schema.frames[option.action.name])
    return hearing.finished or not (lacks_slots and type(device).resolve is Device.resolve)
