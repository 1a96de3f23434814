"""What is done about a command, once it has been decided."""

from dataclasses import replace

from ownwords.decision.decide import LIKELY
from ownwords.devices.controls import (
    ALWAYS,
    CONTROLS,
    HELP,
    NO,
    REPEATS,
    SCANNING,
    SKIP,
    SLEEP,
    STOP,
    TEACH,
    UNDO,
    VIEWS,
    WAKE,
    YES,
)
from ownwords.dialogue import acting, answers, guide, pairing, questions, wording
from ownwords.dialogue.effects import Asking, Interrupt, KeepText, Say
from ownwords.dialogue.records import Heard, Prompt, Trigger
from ownwords.dialogue.state import DialogueState, Question, Turn
from ownwords.frames import Frame, Status
from ownwords.locale import msg, sentences

SPOKEN_OPTIONS = 3
"""A satellite has no screen, so it can offer only a few, one after another."""
_NEVER_OFFERED = frozenset({YES, NO, ALWAYS, WAKE, *SCANNING})


def pointless(state: DialogueState) -> frozenset[Frame]:
    """The controls that nobody would say now."""
    if state.satellite:
        return frozenset(CONTROLS.keys() - {YES, NO, STOP})
    if state.asleep:
        return frozenset(CONTROLS.keys() - {WAKE, STOP})
    unexpected = {WAKE} if state.question else {WAKE, YES, NO}
    unexpected |= set() if state.question and state.question.choices[0].action.unfamiliar else {ALWAYS}
    unexpected |= set() if state.latest else set(REPEATS)
    unexpected |= {TEACH, HELP, *VIEWS} if state.prompt else {SKIP}
    return frozenset(unexpected - ({state.prompt.action.frame, NO} if state.prompt else set()))


def take(turn: Turn, heard: Heard) -> None:
    state, answer = turn.state, heard.control in (YES, NO, ALWAYS)
    if heard.addressed or heard.clear:
        turn.set(place=heard.place)
    if state.satellite and not (answer and questions.may_answer(state, heard)):
        questions.close(turn)  # whatever is said next, the question is over
    prompt = state.prompt if heard.spoken else None
    practice = prompt is not None and guide.is_asked_for(prompt, heard) and not heard.halts
    if heard.urgent and heard.status is Status.ACCEPTED and not practice:
        _act_urgently(turn, heard)
    elif state.asleep and heard.spoken and not heard.place:
        _take_asleep(turn, heard)
    elif heard.control in SCANNING and not practice:
        _scan(turn, heard)
    elif answer and (state.question or not prompt):
        _show(turn, heard)
        answers.in_words(turn, heard, heard.control != NO)
    elif prompt and (practice or heard.control not in _obeyed_during(prompt)):
        _show(turn, heard, as_take=True)
        guide.take(turn, prompt, heard)
    elif heard.best and heard.best.frame in SCANNING and heard.options[0].confidence >= LIKELY:
        _show(turn, heard, as_take=True)  # a question would move the highlight away
    elif heard.obstacle is not None:
        _show(turn, heard)
        turn.notice(heard.obstacle)
    elif heard.clear and heard.best:
        _obey(turn, heard)
    elif questions.was_answer(state, heard) and not heard.urgent:
        _show(turn, heard, as_take=True)
    else:
        heard = replace(heard, may_answer=questions.may_answer(state, heard) and not heard.plausible)
        kept = pairing.keep(turn, heard)
        _show(turn, heard, teachable=kept)
        if not (kept and pairing.for_speech(turn)):
            _ask_about(turn, heard)


def _show(turn: Turn, heard: Heard, teachable: bool = False, as_take: bool = False) -> None:
    """What was not meant for us is not written out either."""
    options = () if as_take else heard.options[: questions.SHOWN]
    status = Status.REJECTED if not options else Status.ACCEPTED if heard.clear else Status.CONFIRM
    turn.tell(
        "heard",
        source=_source(heard),
        status=status.value,
        text=None if as_take else heard.text,
        readings=[option.action.shown | {"confidence": round(option.confidence, 4)} for option in options],
        teachable=teachable,
    )


def _obeyed_during(prompt: Prompt) -> tuple[Frame, ...]:
    """Any other speech is a take. The user may want to teach a control the very word that another has."""
    return (SKIP,) if prompt.action.frame in CONTROLS else (SKIP, UNDO, SLEEP)


def _scan(turn: Turn, heard: Heard) -> None:
    """A sound for a switch. Others like it may have been missed, so none is now learnt unasked."""
    question = turn.state.question
    if heard.control and not (question and heard.start < question.asked):
        doubted = tuple(replace(each, doubtful=True) for each in turn.state.unpaired)
        turn.set(unpaired=doubted, scanned=turn.now)
        turn.tell("steer", control=heard.control.name, ago=round(turn.now - heard.start, 3))


def _source(heard: Heard) -> Trigger:
    return "voice" if heard.spoken else "typed"


def _act_urgently(turn: Turn, heard: Heard) -> None:
    """The actions go first: nothing that is shown may delay them."""
    actions = [option.action for option in heard.options if option.action.frame != STOP]
    if actions and any(reading.action.frame == STOP for reading in heard.readings):
        turn.do(Interrupt(None))  # a bare stop is meant for every device
    for action in actions:
        acting.start(turn, action, _source(heard), heard)
    _show(turn, heard)
    pairing.clear(turn)
    if not actions:
        answers.control(turn, STOP)
    questions.close(turn)
    guide.stop(turn)


def _take_asleep(turn: Turn, heard: Heard) -> None:
    """Asleep, only the wake sound counts, and whatever is probably urgent."""
    if heard.control == WAKE:
        answers.control(turn, WAKE)
    elif heard.urgent and heard.options[0].confidence >= LIKELY:
        answers.control(turn, WAKE)
        take(turn, heard)


def _obey(turn: Turn, heard: Heard) -> None:
    action = heard.options[0].action
    _show(turn, heard)
    if action.frame in CONTROLS:
        answers.control(turn, action.frame, _source(heard))
    elif heard.spoken and action.frame in turn.state.done_by_hand(since=heard.start):
        if pairing.keep(turn, heard):  # someone was quicker than we were
            pairing.for_press(turn)
    else:
        questions.close(turn)
        corrects = not heard.spoken and pairing.is_correcting(turn.state)
        press = pairing.new_press(turn, action) if corrects else None
        if not corrects:
            pairing.clear(turn)
        if not heard.spoken and heard.text and not turn.state.satellite:
            turn.do(KeepText(heard.text))
        if heard.own_words and not action.is_move:
            turn.set(working=turn.state.working | {action.frame})
        acting.request(turn, action, _source(heard), heard, press)


def _ask_about(turn: Turn, heard: Heard) -> None:
    """Ask about an unclear command, unless it may be about the question that is open."""
    state, words = turn.state, heard.unknown_words
    question = state.question
    options = [option for option in heard.options if option.action.frame not in _NEVER_OFFERED]
    screenless = state.satellite or heard.place is not None
    if screenless and words and len(options) > SPOKEN_OPTIONS:
        options = []  # any guess would be one of many
    if question and heard.spoken and not heard.urgent:
        if heard.start < question.asked:
            return
        awaits_yes = question.kind in ("risky", "undo") or question.choices[0].action.urgent
        if heard.best and (
            heard.best.frame in (YES, NO, ALWAYS) or (awaits_yes and questions.may_answer(state, heard))
        ):
            turn.notice(wording.YES_OR_NO)
            return
    if words:
        offer = msg("Do the action by hand now, and I will learn it.")
        told = sentences(wording.unknown(words), offer if pairing.is_wanted(state) and not options else "")
        turn.tell("unknown_words", words=list(words), text=told)
        if not options and heard.addressed:
            turn.do(Say(told))
    if options and heard.best == options[0].action:
        turn.do(Asking(options[0].said or options[0].action.frame))
        options = options[:SPOKEN_OPTIONS] if screenless else options
        # Yes takes the first.
        options.sort(key=lambda option: option.action.risky and not option.action.urgent)
        questions.ask(turn, Question("word" if words else "choose", tuple(options), heard, words=words))
    elif heard.addressed and not words:
        turn.notice(wording.NOT_UNDERSTOOD)
