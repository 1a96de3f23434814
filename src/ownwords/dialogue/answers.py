"""What follows from a yes or a no, and from the controls."""

from dataclasses import replace

from ownwords.devices.controls import (
    ALWAYS,
    CONTROLS,
    HELP,
    REPEATS,
    SKIP,
    SLEEP,
    STOP,
    TEACH,
    UNDO,
    VIEWS,
    WAKE,
)
from ownwords.dialogue import acting, guide, lessons, pairing, questions, repeating, undoing, wording
from ownwords.dialogue.effects import Advise, Interrupt, PlanGuide, Refuse, Say, Store, Trust
from ownwords.dialogue.records import Heard, Trigger
from ownwords.dialogue.state import Question, Turn
from ownwords.frames import Frame
from ownwords.locale import msg


def by_hand(turn: Turn, id: int, index: int | None) -> None:
    if (question := turn.state.question) is None or question.id != id:
        turn.notice(msg("That question is no longer open."))
    elif index is None:
        _refuse(turn, question, len(question.choices))
    elif 0 <= index < min(questions.SHOWN, len(question.choices)):
        _accept(turn, question, index, explicit=question.kind == "risky" or not turn.by_sound)
    else:
        turn.tell("error", text=msg("The question has no such option."))


def in_words(turn: Turn, heard: Heard, yes: bool) -> None:
    """Yes takes the first option, and no drops it."""
    if (question := turn.state.question) is None or question.place != heard.place:
        if heard.addressed:
            turn.notice(wording.NOTHING_TO_CONFIRM)
    elif heard.start < question.asked:
        return
    elif not yes:
        _refuse(turn, question, len(question.choices) if question.kind == "risky" else 1)
    elif (heard.spoken or heard.place) and not questions.may_answer(turn.state, heard):
        questions.ask(turn, question)
    elif heard.amid_talk and not heard.own_words and _mistake_would_cost(question):
        turn.notice(wording.OTHERS_TALKING)
    else:
        named = (
            index for index, choice in enumerate(question.choices) if choice.action.frame == heard.control
        )
        _accept(turn, question, next(named, 0), explicit=question.kind == "risky")


def control(turn: Turn, frame: Frame, source: Trigger = "hand") -> None:
    spoken = source != "hand"
    if frame == UNDO and spoken and turn.state.question is not None:
        questions.close(turn)  # the question is the latest thing that we did
    elif frame == UNDO:
        undoing.undo(turn, spoken or turn.by_sound)
    elif frame in REPEATS:
        pairing.clear(turn)
        repeating.begin(turn, frame, source)
    elif frame == SLEEP:
        guide.stop(turn)
        pairing.clear(turn)
        _set_asleep(turn, True)
    elif frame == WAKE:
        _set_asleep(turn, False)
    elif frame == TEACH:
        turn.do(PlanGuide())
    elif frame == SKIP and turn.state.prompt:
        guide.advance(turn)
    elif frame == SKIP:
        turn.notice(msg("There is nothing to skip."))
    elif frame == HELP:
        turn.do(Advise())
    elif frame in VIEWS:
        turn.tell("steer", control=frame.name)
    elif frame == STOP:
        state = turn.state
        if not (state.question or state.prompt or state.jobs):
            turn.notice(msg("There is nothing to stop."))
        questions.close(turn)
        guide.stop(turn)
        turn.do(Interrupt(None))


def _set_asleep(turn: Turn, asleep: bool) -> None:
    if asleep != turn.state.asleep:
        turn.set(asleep=asleep)
        turn.tell("asleep", asleep=asleep)
        turn.do(Say(msg("Going to sleep.") if asleep else msg("I am listening.")))


def _mistake_would_cost(question: Question) -> bool:
    return question.kind == "teach" or question.choices[0].action.risky


def _accept(turn: Turn, question: Question, index: int, explicit: bool) -> None:
    """An `explicit` answer names the action. A bare yes to a guess is not enough for a risky one."""
    questions.close_answered(turn, question)
    if question.kind == "risky" and question.choices[index].action.frame == ALWAYS:
        index = 0
        turn.do(Trust(question.choices[index].action))
    action, heard = question.choices[index].action, question.heard
    press = question.presses[index] if question.presses else None
    if question.kind == "undo":
        undoing.confirmed(turn, question)
    elif question.kind == "teach" and heard:
        pairing.clear(turn)
        words = lessons.new_words(heard, action) if question.words else ()
        job = press.job if press else None
        lessons.store(turn, heard, action, question.how, confirmed=True, job=job, words=words)
    elif action.frame in CONTROLS:
        pairing.clear(turn)
        control(turn, action.frame, "answer")
        if heard and heard.spoken and not heard.by_helper:
            # It stays out of the history, or the next undo would be about it.
            turn.do(Store(turn.new_id(), heard.id, action, "confirmed", confirmed=True))
    else:
        if press is None:
            pairing.clear(turn)
        (acting.start if explicit else acting.request)(turn, action, "answer", heard, press)


def _refuse(turn: Turn, question: Question, number: int) -> None:
    refused = (*question.refused, *(choice.action for choice in question.choices[:number]))
    heard, pressed = question.heard, question.presses
    if rest := question.choices[number:]:
        questions.ask(turn, replace(question, choices=rest, presses=pressed[number:], refused=refused))
        return
    questions.close_answered(turn, question)
    if question.skips:
        guide.advance(turn)
        return
    turn.notice(msg("Nothing was learnt.") if question.kind == "teach" else msg("Nothing was done."))
    if heard is not None and not turn.state.satellite:
        if heard.spoken:
            turn.do(Refuse(heard.id, tuple(action.frame for action in refused)))
        pairing.clear(turn)
        if question.kind != "teach":
            pairing.correct(turn, heard, refused)
        elif any(press.time >= heard.start for press in pressed):  # the press may have been the mistake
            pairing.correct(turn, heard, refused, doubtful=True, still_done=True)
