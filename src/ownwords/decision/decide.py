"""The one place where act, ask or refuse is decided."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from ownwords.decision.confidence import weigh
from ownwords.decision.hypotheses import Hypotheses
from ownwords.decision.records import Context, Decision, Option, Veto
from ownwords.devices.controls import SLEEP
from ownwords.frames import Frame, Hearing, Reading, Status
from ownwords.frames.hearing import needed_to_act

LIKELY = 0.5
"""More probable than everything else together."""
WORTH_ASKING = 0.15
"""No question is put about a reading less probable than this, however many others there are."""
WORTH_OFFERING = 0.03
"""A less probable option only lengthens a question."""
WORTH_NAMING = 0.05
"""Unknown words are named if the rest is at least this likely to be a command."""
MOST_OPTIONS = 12
MOST_UNKNOWN_WORDS = 3
"""With more, it was not a command with a new word in it but talk about something else."""


def decide(hypotheses: Hypotheses, context: Context, caution: float) -> Decision:
    """Act if the best action is probable enough and nothing vetoes it; ask if it is plausible; or refuse."""
    needed = needed_to_act(caution)
    hearing, source = weigh(hypotheses, context.resolve, context.pointless, context.unavailable)
    refusal = Decision(hearing=hearing, source=source, unknown_words=_worth_naming(hearing, context))
    readings = [
        reading
        for reading in hearing.readings
        if reading.frame not in context.pointless
        and (context.devices is None or reading.frame.name in context.devices)
    ]
    if not readings:
        return refusal
    said = readings[0]
    exact = not (hearing.unknown_words or hearing.repaired)
    if said.confidence > needed and exact and not _meanings(said.frame, context):
        return replace(refusal, obstacle=said.frame, clear=True)

    options = _options(readings, context)
    if stopping := _stopping(options, context, needed):
        return replace(refusal, status=Status.ACCEPTED, options=stopping, clear=True, whole=True, urgent=True)
    offered = [option for option in options[:MOST_OPTIONS] if option.confidence >= WORTH_OFFERING]
    if not offered:
        too_vague = said.confidence > needed and exact
        return replace(refusal, obstacle=said.frame if too_vague else None)
    best, urgent = offered[0], _is_urgent(offered[0], context)
    plausible = urgent or sum(option.confidence for option in options) >= needed / 3
    if not plausible or max(said.confidence, best.confidence) < WORTH_ASKING:
        return refusal

    vetoes = _vetoes(best, refusal, hypotheses, context)
    clear = best.confidence > needed and vetoes <= {Veto.RISKY}
    acts = clear and not vetoes
    if Veto.UNCONFIRMED in vetoes:  # a pairing never outvotes what was taught on purpose
        offered.sort(
            key=lambda o: o.confidence < WORTH_ASKING or context.unconfirmed.covers(o.said, o.action)
        )
    return replace(
        refusal,
        status=Status.ACCEPTED if acts else Status.CONFIRM,
        options=(best,) if clear else tuple(offered),
        vetoes=vetoes,
        clear=clear,
        whole=_is_whole(best, hearing, context),
        urgent=urgent and acts,
    )


def _vetoes(best: Option, weighed: Decision, hypotheses: Hypotheses, context: Context) -> frozenset[Veto]:
    hearing, own_words = weighed.hearing, weighed.source == "personal"
    doubted = context.unconfirmed
    reasons = {
        Veto.RISKY: context.devices is not None and context.devices[best.action.name].is_risky(best.action),
        Veto.UNKNOWN_WORDS: bool(hearing.unknown_words),
        Veto.REPAIRED: hearing.repaired,
        Veto.SLEEP: best.action == SLEEP and best.confidence <= needed_to_act(caution=1),
        Veto.OTHER_VOICE: hypotheses.voice == "other" and (own_words or context.only_my_voice),
        Veto.UNCONFIRMED: (
            doubted.covers(best.said, best.action) if own_words else bool(doubted.phrases_in(hearing.text))
        ),
    }
    return frozenset(veto for veto, holds in reasons.items() if holds)


def _stopping(options: Sequence[Option], context: Context, needed: float) -> tuple[Option, ...]:
    """While something is moving, whatever may have been a stop stops it, in anyone's voice."""
    if context.devices is None or not context.stops:
        return ()
    stops = [option for option in options if context.devices[option.action.name].is_stop(option.action)]
    if (confidence := sum(option.confidence for option in stops)) < WORTH_ASKING:
        return ()
    if stops[0].confidence > needed and stops[0].action not in context.stops:
        return ()  # it clearly names something else
    named = [stops[0].action] if stops[0].confidence > needed else context.stops
    return tuple(Option(action, confidence, stops[0].said) for action in named)


def _worth_naming(hearing: Hearing, context: Context) -> tuple[str, ...]:
    """A television uses unknown words all the time, and a word of another language is no English word."""
    words = tuple(word.text for word in hearing.unknown_words)
    command = len(words) <= MOST_UNKNOWN_WORDS and sum(r.confidence for r in hearing.readings) >= WORTH_NAMING
    return words if context.addressed or (command and not context.amid_talk) else ()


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
    """The whole actions that a reading may mean, one for each effect."""
    if context.devices is None:
        return {said: said}
    resolve = context.resolve or context.devices[said.name].resolve
    meanings: dict[Hashable, Frame] = {}
    for action in resolve(said) or [action for action in context.done if said.fits(action)]:
        device = context.devices[action.name]
        meanings.setdefault((device.schema.name, device.effect(action)), action)
    return meanings


def _is_urgent(option: Option, context: Context) -> bool:
    return context.devices is not None and context.devices[option.action.name].is_urgent(option.action)


def _is_whole(option: Option, hearing: Hearing, context: Context) -> bool:
    """A device that takes any values cannot tell a command's first words from all of it."""
    if context.devices is None or len(_meanings(option.said, context)) > 1:
        return False
    device = context.devices[option.action.name]
    lacks_slots = len(option.action.slots) < len(device.schema.frames[option.action.name])
    return hearing.finished or not (lacks_slots and device.takes_anything)
