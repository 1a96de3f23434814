"""What stands between a command and an action that it might be learnt for, and storing it if nothing does."""

from dataclasses import replace

from ownwords.decision.decide import LIKELY, WORTH_ASKING, WORTH_OFFERING
from ownwords.dialogue import acting, wording
from ownwords.dialogue.effects import Store
from ownwords.dialogue.records import Action, Heard, How
from ownwords.dialogue.state import Done, Turn
from ownwords.frames import Frame, Seconds

SOUND_OF_A_NAME: Seconds = 2.5
SOUND_PER_SLOT: Seconds = 1.0
MOST_SOUND: Seconds = 5.0
"""Until a user is known to speak slowly, more sound than these allow may be a remark and not a command."""


def store(
    turn: Turn,
    heard: Heard,
    action: Action,
    how: How,
    *,
    confirmed: bool,
    job: int | None = None,
    words: tuple[str, ...] = (),
) -> None:
    """Undoing `job` now takes the lesson back too. With no job, the lesson is undone by itself."""
    lesson = turn.new_id()
    turn.do(Store(lesson, heard.id, action, how, confirmed, job, words))
    done = next((done for done in turn.state.history if done.id == job), Done(lesson, action, turn.now))
    acting.remember(turn, replace(done, lesson=lesson, heard=heard))


def rival(heard: Heard, action: Action) -> Action | None:
    """Something else that the command was understood as.

    It takes less to count if the mistake would be worse: an urgent word lost, or on learnt as off.
    """
    faint = WORTH_OFFERING if heard.own_words else WORTH_ASKING
    for reading in heard.readings:
        other = reading.action
        if other.frame.allows(action.frame) or _stands_for(heard, other.frame, action.frame):
            continue
        costly = other.urgent or (action.opposite is not None and other.frame.allows(action.opposite))
        if reading.confidence >= (faint if costly else LIKELY):
            return other
    if _understood(heard) >= WORTH_ASKING > _understood(heard, action.frame):
        return next((r.action for r in heard.readings if not r.action.frame.allows(action.frame)), None)
    return None


def warning(heard: Heard, other: Action | None) -> str:
    """What to point out before a lesson is stored."""
    if heard.voice == "other":
        return wording.OTHER_VOICE
    if other is not None:
        return wording.sounds_like(other.label)
    return wording.OTHER_TALK if heard.amid_talk or heard.long_sound > MOST_SOUND else ""


def new_words(heard: Heard, action: Action) -> tuple[str, ...]:
    """The words that could join the grammar.

    A transcript is trusted only as part of a sentence that was otherwise understood, and that fits the
    action. Anything else is Whisper's guess at a word of the user's own.
    """
    return heard.unknown_words if not heard.spoken or _understood(heard, action.frame) >= WORTH_ASKING else ()


def can_learn(heard: Heard, action: Action) -> bool:
    return action.teachable and (heard.spoken or bool(heard.unknown_words))


def sounds_right(heard: Heard, action: Action) -> bool:
    """Whether nothing about the sound itself speaks against its being the user's words for `action`."""
    if heard.amid_talk or heard.voice == "other":
        return False
    ordinary = min(SOUND_OF_A_NAME + SOUND_PER_SLOT * len(action.frame.slots), MOST_SOUND)
    return heard.addressed or heard.offers(action.frame) or (heard.typical and heard.long_sound <= ordinary)


def _stands_for(heard: Heard, said: Frame, action: Frame) -> bool:
    return any(option.said == said and option.action.frame == action for option in heard.options)


def _understood(heard: Heard, action: Frame | None = None) -> float:
    """How probable it is that the known words are a command, or one that fits `action`."""
    return sum(
        reading.confidence
        for reading in heard.written
        if action is None or reading.frame.allows(action) or _stands_for(heard, reading.frame, action)
    )
