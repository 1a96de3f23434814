"""Which speech goes with which action, when one is done by hand.

A wrong demonstration teaches a wrong word. So speech is stored unasked only if it came before the press, is
known to be the user's, and agrees with the action as far as it was understood. Any doubt makes it a question.
A stranger's remark can pass for the user's voice, so a new word must also be addressed to us or be a move.
"""

from collections.abc import Sequence

from ownwords.dialogue import lessons, questions
from ownwords.dialogue.records import Action, Heard, How, Offer
from ownwords.dialogue.state import DialogueState, Press, Question, Turn, Unpaired
from ownwords.frames import Seconds

PROMPTLY: Seconds = 12.0
"""An action within this of the speech goes with it without asking."""
AT_ALL: Seconds = 45.0
"""Reaching a control with one switch can take this long. Later than this, the speech is forgotten."""
CORRECTING = 2
"""Whoever has just said that we were wrong is likely to put it right, so they get this many times as long."""
AFTERWARDS: Seconds = 10.0
"""How soon after an action its words must begin."""
LONGEST_UTTERANCE: Seconds = 70.0
TIDYING: Seconds = 300.0
"""Reversing an action by hand within this time may only be putting things back."""
MOST_KEPT = 4


def expire(turn: Turn) -> None:
    state, now = turn.state, turn.now
    unpaired = tuple(u for u in state.unpaired if now - u.since <= AT_ALL * _leeway(u))
    presses = tuple(p for p in state.presses if now - p.time <= AFTERWARDS + LONGEST_UTTERANCE)
    turn.set(unpaired=unpaired[-MOST_KEPT:], presses=presses[-MOST_KEPT:])


def clear(turn: Turn) -> None:
    turn.set(unpaired=(), presses=())


def is_wanted(state: DialogueState) -> bool:
    return state.teach_by_doing and not (state.asleep or state.prompt or state.satellite)


def new_press(turn: Turn, action: Action, certain: bool = True) -> Press | None:
    """None if the action can teach nothing, as when it puts right one that the user has just disowned."""
    state = turn.state
    disowned = (
        wrong.opposite for unpaired in state.unpaired for wrong in unpaired.refused if unpaired.still_done
    )
    if not (is_wanted(state) and action.teachable) or action.frame in disowned:
        return None
    recent = (done.action.opposite for done in state.history if turn.now - done.time <= TIDYING)
    return Press(turn.new_id(), action, turn.now, certain, reverses=action.frame in recent)


def keep(turn: Turn, heard: Heard) -> bool:
    """Hold a command in case its action follows. What may be urgent is never held."""
    state = turn.state
    if not is_wanted(state) or heard.urgent or not (heard.plausible or heard.wordlike):
        return False
    earlier = [press for press in state.presses if 0 <= heard.start - press.time <= AFTERWARDS][-1:]
    named = next((press for press in earlier if _may_be_named(heard, press)), None)
    turn.set(unpaired=(*state.unpaired, Unpaired(turn.new_id(), heard, heard.end, earlier_press=named)))
    return True


def correct(
    turn: Turn, heard: Heard, wrong: Sequence[Action], *, doubtful: bool = False, still_done: bool = False
) -> None:
    """The user says that a command did not mean these. What they do next may be what it did mean."""
    clear(turn)
    if is_wanted(turn.state):
        speech = Unpaired(turn.new_id(), heard, turn.now, tuple(wrong), None, doubtful, still_done)
        turn.set(unpaired=(speech,))


def is_correcting(state: DialogueState) -> bool:
    return any(unpaired.refused for unpaired in state.unpaired)


def for_speech(turn: Turn) -> bool:
    """Pair the command just kept with presses since it began, or else ask about one just before it."""
    speech = turn.state.unpaired[-1]
    if any(_follows(press, speech) for press in turn.state.presses):
        for_press(turn)
        return True
    if speech.earlier_press is None or speech.heard.may_answer:
        return False
    turn.set(presses=())
    _ask(turn, speech, [speech.earlier_press])
    return True


def for_press(turn: Turn) -> None:
    """Pair what has been done by hand with the speech before it."""
    state = turn.state
    if not (spoken := _before_the_presses(state)):
        return
    *earlier, speech = spoken
    following = [press for press in state.presses if _follows(press, speech)]
    if any(press.job is None for press in following):
        return  # it is still under way
    heard, refused = speech.heard, [action.frame for action in speech.refused]
    worth_asking = [p for p in following if _is_worth_asking(state, speech, p.action)]
    turn.set(working=state.working - {press.action.frame for press in following})
    if not (presses := [press for press in worth_asking if press.action.frame not in refused]):
        turn.set(unpaired=())
        return
    clear(turn)
    recognised = [press for press in presses if heard.best and press.action.frame == heard.best.frame]
    presses = recognised or [*presses, *filter(None, [speech.earlier_press])]
    presses = list({press.action.frame: press for press in presses}.values())
    remarks = any(speech.since - other.since < PROMPTLY and not other.refused for other in earlier)
    if len(presses) == 1 and (recognised or not remarks) and _is_beyond_doubt(speech, presses[0]):
        if state.question and state.question.heard == heard:
            questions.close(turn)
        (press,) = presses
        lessons.store(turn, heard, press.action, _how(speech), confirmed=bool(recognised), job=press.job)
    else:
        _ask(turn, speech, presses)


def _before_the_presses(state: DialogueState) -> list[Unpaired]:
    """The speech that they may be for. A helper's "this one?" or an untaught "no" does not displace it."""
    spoken = [u for u in state.unpaired if u.heard.voice != "other"] or list(state.unpaired)
    spoken = [u for u in spoken if any(_follows(press, u) for press in state.presses)]
    if spoken and spoken[-1].heard.may_answer and not spoken[0].heard.may_answer:
        # The last may also be a new command, so the earlier ones count only for what they were taken for.
        return [u for u in spoken if any(map(u.heard.offers, state.done_by_hand()))]
    return spoken


def _is_beyond_doubt(speech: Unpaired, press: Press) -> bool:
    """Whether there is no reason to doubt that the speech was the user's words for the press after it."""
    heard, action = speech.heard, press.action
    return (
        heard.voice == "user"
        and press.certain
        and not (speech.doubtful or heard.may_answer)
        and (heard.start + heard.end) / 2 <= press.time <= speech.since + PROMPTLY * _leeway(speech)
        and lessons.sounds_right(heard, action)
        and lessons.rival(heard, action) is None
        and not lessons.new_words(heard, action)
        and (heard.offers(action.frame) or (not action.taught and (heard.addressed or action.is_move)))
    )


def _is_worth_asking(state: DialogueState, speech: Unpaired, action: Action) -> bool:
    """Speech unlike an action's word is a remark if it is in another voice, or if that word is working.

    A user who was missed tries again, and by then the word no longer counts as working.
    """
    heard = speech.heard
    if heard.voice == "other":
        remark = action.taught and not heard.offers(action.frame)
    else:
        alike = any(reading.action.frame.allows(action.frame) for reading in heard.readings)
        remark = action.frame in state.working and not (alike or heard.addressed or speech.refused)
    return lessons.can_learn(heard, action) and not remark


def _may_be_named(heard: Heard, press: Press) -> bool:
    """Whether speech just after a press may be the words for it, and not a remark or the next command."""
    action = press.action
    return (
        heard.spoken
        and press.job is not None
        and not (press.reverses or action.takes_turns or heard.voice == "other")
        and (heard.offers(action.frame) or not action.taught)
        and lessons.rival(heard, action) is None
    )


def _ask(turn: Turn, speech: Unpaired, presses: Sequence[Press]) -> None:
    """Whether to learn matters less than any open question about something else."""
    heard, action, question = speech.heard, presses[0].action, turn.state.question
    if (
        question
        and question.heard != heard
        and question.kind != "teach"
        and turn.now - question.asked < questions.FRESH
    ):
        return
    choices = tuple(Offer(press.action, 1 / len(presses)) for press in presses)
    warning, words = lessons.warning(heard, lessons.rival(heard, action)), lessons.new_words(heard, action)
    questions.ask(
        turn,
        Question("teach", choices, heard, tuple(presses), how=_how(speech), words=words, warning=warning),
    )


def _follows(press: Press, speech: Unpaired) -> bool:
    return press.id > speech.id or (not speech.refused and press.time > speech.heard.start)


def _how(speech: Unpaired) -> How:
    return "corrected" if speech.refused else "doing"


def _leeway(speech: Unpaired) -> int:
    return CORRECTING if speech.refused else 1
