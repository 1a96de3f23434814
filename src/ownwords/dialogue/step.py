"""The dialogue's one entry."""

from dataclasses import replace
from typing import assert_never

from ownwords.devices.controls import CONTROLS, WAKE
from ownwords.dialogue import (
    acting,
    answers,
    commands,
    guide,
    inputs,
    lessons,
    pairing,
    questions,
    repeating,
    undoing,
)
from ownwords.dialogue.effects import Effect, Say
from ownwords.dialogue.state import DialogueState, Done, Job, Turn


def step(state: DialogueState, event: inputs.Input) -> tuple[DialogueState, list[Effect]]:
    turn = Turn(state, event.time)
    pairing.expire(turn)
    undoing.expire(turn)
    match event:
        case inputs.Said():
            commands.take(turn, event.heard)
        case inputs.Requested():
            _requested(turn, event)
        case inputs.Derived():
            repeating.derived(turn, event)
        case inputs.Noticed():
            _noticed(turn, event)
        case inputs.Unrepeatable():
            if turn.state.unpaired:  # or the words would go with whatever is done next
                pairing.clear(turn)
                turn.notice(event.why_not)
        case inputs.Answered():
            answers.by_hand(turn, event.question, event.choice)
        case inputs.Finished():
            _finished(turn, event)
        case inputs.Stored(succeeded=False):
            undoing.drop_lesson(turn, event.lesson)
        case inputs.Stored():
            for done in (done for done in state.history if done.lesson == event.lesson):
                guide.count(turn, done.action)
        case inputs.Forgotten():
            undoing.forgotten(turn, event.lesson)
        case inputs.Guided(prompts=None):
            guide.stop(turn)
        case inputs.Guided():
            answers.control(turn, WAKE)
            guide.start(turn, event.prompts or ())
        case inputs.Configured():
            turn.set(teach_by_doing=event.teach_by_doing)
            if not event.teach_by_doing:
                pairing.clear(turn)
        case inputs.Removed():
            _removed(turn, event.device)
        case inputs.Tick():
            pass
        case _:
            assert_never(event)
    if (undoable := undoing.undoable(turn.state)) != undoing.undoable(state):
        turn.tell("undoable", **undoable)
    return turn.state, turn.effects


def _requested(turn: Turn, event: inputs.Requested) -> None:
    action, question = event.action, turn.state.question
    turn.set(place=None)
    for stop in event.stops:
        acting.start(turn, stop, "hand")
    if action.frame in CONTROLS:
        answers.control(turn, action.frame)
        return
    turn.set(hand_moved=turn.now)
    # A helper who presses something else has not answered a call for help.
    if question and (
        not question.choices[0].action.urgent or question.choices[0].action.frame == action.frame
    ):
        questions.close(turn)
    acting.request(turn, action, "hand", press=pairing.new_press(turn, action) if event.teach else None)


def _noticed(turn: Turn, event: inputs.Noticed) -> None:
    if event.certain:
        turn.set(hand_moved=turn.now)
    if press := pairing.new_press(turn, event.action, event.certain):
        acting.await_words(turn, replace(press, job=press.id))
        pairing.for_press(turn)


def _finished(turn: Turn, event: inputs.Finished) -> None:
    """Success is told only now."""
    if (job := next((job for job in turn.state.jobs if job.id == event.job), None)) is None:
        return
    waiting = job.press in turn.state.presses
    turn.set(
        jobs=tuple(other for other in turn.state.jobs if other is not job),
        presses=tuple(press for press in turn.state.presses if press != job.press),
    )
    done = Done(job.id, job.action, turn.now, reversible=event.reversible, undo_label=event.undo_label)
    if event.now_risky and job.undoes is not None:
        undoing.now_risky(turn, job)
    elif event.now_risky:
        acting.request(turn, replace(job.action, risky=True), job.source, job.heard, job.press)
    elif event.failed:
        turn.tell("error", text=event.reply, spoken=event.speak)
        if job.undoes is None:
            acting.remember(turn, replace(done, failed=True))
    elif job.undoes is not None:
        undoing.reversed_by(turn, job, event.reply)
    else:
        if event.changed:
            acting.remember(turn, replace(done, performed=True, heard=job.heard, obeyed=bool(job.heard)))
        _succeeded(turn, job, event)
        if job.press and waiting:
            acting.await_words(turn, replace(job.press, job=job.id))
            pairing.for_press(turn)


def _succeeded(turn: Turn, job: Job, event: inputs.Finished) -> None:
    action, heard = job.action, job.heard
    turn.tell("acted", source=job.source, action=action.shown, reply=event.reply)
    if event.speak or not (event.spoken or job.source == "hand"):
        turn.do(Say(event.reply, always=event.speak))
    if job.source == "answer" and heard and not heard.by_helper and (heard.spoken or not heard.clear):
        words = lessons.new_words(heard, action)
        lessons.store(turn, heard, action, "confirmed", confirmed=True, job=job.id, words=words)


def _removed(turn: Turn, device: str) -> None:
    questions.close(turn)
    guide.stop(turn)
    pairing.clear(turn)
    kept = [done for done in turn.state.history if done.action.device != device]
    if kept and kept[-1] is not turn.state.history[-1]:
        kept[-1] = replace(kept[-1], asks_first=True)
    turn.set(history=tuple(kept), latest=None)
