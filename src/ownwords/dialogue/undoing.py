"""Undo is about the last thing that was asked for, and never about an earlier one without saying so."""

from dataclasses import replace

from ownwords.dialogue import acting, guide, pairing, questions, wording
from ownwords.dialogue.effects import Forget, Refuse, Reverse, Say
from ownwords.dialogue.records import Offer
from ownwords.dialogue.state import DialogueState, Done, Job, Question, Turn
from ownwords.frames import Seconds
from ownwords.locale import msg, sentences

RECENT: Seconds = 120.0
"""A spoken undo of anything older is more likely to have been misheard, so it is asked about."""


def undoable(state: DialogueState) -> dict[str, str | None]:
    """For the undo button: the `label` of what it would take back, or of what is `final`."""
    if (done := _last(state)) is None:
        return {"label": None, "final": None}
    if done.reversible:
        return {"label": done.action.label, "final": None}
    if done.lesson is not None:
        return {"label": msg("Teaching: {label}", label=done.action.label), "final": None}
    return {"label": None, "final": done.action.label}


def expire(turn: Turn) -> None:
    """The audio of the last command is held only while it may still be corrected."""
    if (done := _last(turn.state)) and done.heard and turn.now - done.time > pairing.AT_ALL:
        acting.remember(turn, replace(done, heard=None))


def undo(turn: Turn, spoken: bool) -> None:
    question, done = turn.state.question, _last(turn.state)
    questions.close(turn)
    if question and done and any(press.job == done.id for press in question.presses):
        acting.remember(turn, done := replace(done, heard=question.heard))  # the words are still to be placed
    if later := [job for job in turn.state.jobs if done is None or job.id > done.id]:
        turn.notice(msg("“{label}” is still under way.", label=later[-1].action.label))
    elif done is None:
        turn.notice(msg("There is nothing to undo."))
    elif _needs_a_yes(done, spoken, spoken and turn.now - done.time > RECENT):
        _ask(turn, done)
    else:
        _take_back(turn, done)


def confirmed(turn: Turn, question: Question) -> None:
    done = _last(turn.state)
    if done is None or done.id != question.undoes or any(job.id > done.id for job in turn.state.jobs):
        turn.tell("error", text=msg("Things have changed since I asked. Please undo again."))
    else:
        _take_back(turn, replace(done, action=replace(done.action, risky=question.choices[0].action.risky)))


def now_risky(turn: Turn, job: Job) -> None:
    if (done := _last(turn.state)) and done.id == job.undoes:
        acting.remember(turn, done := replace(done, action=replace(done.action, risky=True)))
        _ask(turn, done)


def reversed_by(turn: Turn, job: Job, caveat: str) -> None:
    """The device has put things back. Had it failed, the action would have stayed the one to undo."""
    if done := next((done for done in turn.state.history if done.id == job.undoes), None):
        undone = msg("Undone: {label}", label=done.action.label)
        _finish(turn, done, sentences(msg("{sentence}.", sentence=undone), caveat) if caveat else undone)


def forgotten(turn: Turn, lesson: int) -> None:
    """The speech may have been meant for something else, or for nothing."""
    if (done := next((done for done in turn.state.history if done.lesson == lesson), None)) is None:
        return
    drop_lesson(turn, lesson)
    guide.discount(turn, done.action)
    if done.heard:
        pairing.correct(turn, done.heard, [done.action], doubtful=True, still_done=True)


def drop_lesson(turn: Turn, lesson: int) -> None:
    kept = (done for done in turn.state.history if done.performed or done.lesson != lesson)
    turn.set(history=tuple(replace(d, lesson=None, heard=None) if d.lesson == lesson else d for d in kept))


def _last(state: DialogueState) -> Done | None:
    return state.history[-1] if state.history else None


def _needs_a_yes(done: Done, spoken: bool, stale: bool) -> bool:
    possible = done.reversible or done.lesson is not None
    risky = done.action.risky and (spoken or not done.action.unfamiliar)
    return (done.reversible and risky) or (possible and (done.asks_first or stale))


def _ask(turn: Turn, done: Done) -> None:
    action = replace(done.action, label=wording.undoing(done), risky=done.action.risky and done.reversible)
    questions.ask(turn, Question("undo", (Offer(action),), undoes=done.id))


def _take_back(turn: Turn, done: Done) -> None:
    label = done.action.label
    if done.reversible:
        job = Job(turn.new_id(), done.action, "hand", undoes=done.id)
        turn.set(jobs=(*turn.state.jobs, job))
        turn.do(Reverse(job.id, done.id, done.action))
    elif done.lesson is not None:
        final = msg("“{label}” itself cannot be taken back.", label=label) if done.performed else ""
        _finish(turn, done, sentences(msg("Forgot your words for: {label}.", label=label), final))
    else:
        _finish(turn, done, None)
        turn.notice(
            msg("“{label}” failed, so there is nothing to undo.", label=label)
            if done.failed
            else msg("“{label}” cannot be taken back.", label=label)
        )


def _finish(turn: Turn, done: Done, reply: str | None) -> None:
    history = [other for other in turn.state.history if other.id != done.id]
    if history and not done.reversible and (done.performed or done.failed):
        history[-1] = replace(history[-1], asks_first=True)
    turn.set(history=tuple(history))
    disowned = tuple(unpaired for unpaired in turn.state.unpaired if done.action in unpaired.refused)
    turn.set(unpaired=disowned, presses=(), latest=None)
    if done.lesson is not None:
        turn.do(Forget(done.lesson))
        guide.discount(turn, done.action)
    if reply:
        turn.tell("undone", action=done.action.shown, reply=reply)
        turn.do(Say(reply))
    if (heard := done.heard) is None or done.failed:
        return
    if done.obeyed and heard.spoken:
        turn.do(Refuse(heard.id, (done.action.frame,)))
    if not heard.urgent:  # a false alarm is still the word for the alarm
        pairing.correct(turn, heard, [done.action], still_done=not done.reversible)
