"""A command as the dialogue is told of it: decided, and as data."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

from ownwords.assistant.live.devices import Devices
from ownwords.decision import Context, Decision, Hypotheses, decide
from ownwords.decision.decide import WORTH_OFFERING
from ownwords.dialogue import DialogueState, Heard, Offer
from ownwords.frames import Reading
from ownwords.listening import Situation, Utterance
from ownwords.locale import msg

MOST_READINGS = 4
TOO_VAGUE = msg("That could mean many things. Please say more.")

_ids = count(1)


@dataclass(frozen=True)
class Origin:
    """The voice satellite that a command came from. `situation` is `Loop.situation_for`, from there."""

    place: str
    situation: Callable[[DialogueState, float], Situation]


@dataclass(frozen=True)
class Command:
    """With no `utterance` it was typed."""

    hypotheses: Hypotheses
    utterance: Utterance | None = None
    origin: Origin | None = None


def decided(command: Command, situation: Situation, devices: Devices, now: float) -> Heard:
    hypotheses, utterance, context = command.hypotheses, command.utterance, situation.context
    if utterance is not None:
        context = replace(context, addressed=utterance.pressed, amid_talk=utterance.amid_talk)
    decision = decide(hypotheses, context, situation.caution)
    heard = Heard(
        next(_ids),
        now,
        now,
        spoken=utterance is not None,
        status=decision.status,
        clear=decision.clear,
        options=tuple(Offer(devices.action(o.action), float(o.confidence), o.said) for o in decision.options),
        obstacle=_obstacle(decision, devices),
        halts=decision.urgent and decision.best in context.stops,
        readings=_readings(hypotheses, decision, context, situation.caution, devices),
        written=_partly_understood(decision),
        own_words=decision.source == "personal",
        text=decision.hearing.text if decision.plausible or utterance is None else None,
        unknown_words=decision.unknown_words,
        voice=hypotheses.voice,
        addressed=context.addressed,
        amid_talk=context.amid_talk,
        wordlike=bool(decision.unknown_words),
        place=command.origin.place if command.origin else None,
    )
    return heard if utterance is None else _with_sound(heard, utterance, situation)


def _obstacle(decision: Decision, devices: Devices) -> str | None:
    understood = decision.clear or (decision.plausible and decision.source == "personal")
    if not understood and (text := decision.hearing.text) and (why := devices.out_of_reach(text)):
        return why
    if (said := decision.obstacle) is None or (device := devices.owner(said)) is None:
        return None
    return device.why_not(said) if decision.clear else TOO_VAGUE


def _readings(
    hypotheses: Hypotheses, decision: Decision, context: Context, caution: float, devices: Devices
) -> tuple[Offer, ...]:
    """A clear "yes" with no question open is no command, but neither is it a new word for one."""
    readings = decision.hearing.readings[:MOST_READINGS]
    if not decision.clear and context.pointless:
        literal = decide(hypotheses, replace(context, pointless=frozenset()), caution)
        if literal.control in context.pointless:
            readings = literal.hearing.readings[:1]
    return tuple(
        Offer(devices.action(reading.frame), float(reading.confidence))
        for reading in readings
        if reading.confidence >= WORTH_OFFERING and devices.owner(reading.frame)
    )


def _partly_understood(decision: Decision) -> tuple[Reading, ...]:
    """The grammar's readings of a sentence that has both known and unknown words."""
    known = (decision.hearing.text or "").casefold()
    for word in decision.unknown_words:
        known = known.replace(word.casefold(), "")
    if decision.source == "personal" or not (decision.unknown_words and any(map(str.isalnum, known))):
        return ()
    return tuple(Reading(reading.frame, float(reading.confidence)) for reading in decision.hearing.readings)


def _with_sound(heard: Heard, utterance: Utterance, situation: Situation) -> Heard:
    shape, habits = utterance.shape, situation.habits
    unvoiced = habits.voiced and not shape.voiced
    clatter = unvoiced and (utterance.cut or shape.pause > 0.5)
    return replace(
        heard,
        start=utterance.start,
        end=utterance.end,
        wordlike=utterance.pressed or not (utterance.amid_talk or utterance.click or clatter),
        typical=not (unvoiced or utterance.cut) and shape.pause <= situation.unhurried,
        long_sound=shape.sound if shape.sound > 1.5 * habits.longest else 0.0,
    )
