"""Starting actions, and remembering what came of them."""

from dataclasses import replace

from ownwords.devices.controls import ALWAYS, CONTROLS, Controls
from ownwords.dialogue import questions
from ownwords.dialogue.effects import Asking, Interrupt, Perform
from ownwords.dialogue.records import Action, Heard, Offer, Trigger
from ownwords.dialogue.state import Done, Job, Press, Question, Turn

REMEMBERED = 200
_ALWAYS = Offer(Action(ALWAYS, Controls.schema.name, CONTROLS[ALWAYS]))


def request(
    turn: Turn, action: Action, source: Trigger, heard: Heard | None = None, press: Press | None = None
) -> None:
    """Start an action or, if it is risky, ask for its own yes."""
    typed = heard is not None and not (heard.spoken or heard.place)
    unmistakable = typed or (source == "hand" and not turn.by_sound)
    if not action.risky or (action.unfamiliar and unmistakable and not turn.state.satellite):
        start(turn, action, source, heard, press)
        return
    said = next((option for option in heard.options if option.action == action), None) if heard else None
    if said and said.said:
        turn.do(Asking(said.said))
    always = (_ALWAYS,) if action.unfamiliar and not turn.state.satellite else ()
    questions.ask(turn, Question("risky", (said or Offer(action), *always), heard, (press,) if press else ()))
    await_words(turn, press)


def start(
    turn: Turn, action: Action, source: Trigger, heard: Heard | None = None, press: Press | None = None
) -> None:
    """An urgent action cuts short whatever its device is doing, unless that is this very action."""
    if action.urgent:
        if any(job.action.frame == action.frame and job.undoes is None for job in turn.state.jobs):
            return
        turn.do(Interrupt(action.device))
    job = Job(turn.new_id(), action, source, heard, press)
    if not turn.state.satellite:
        turn.set(
            jobs=(*turn.state.jobs, job), latest=turn.state.latest if action.urgent else (action, turn.now)
        )
    await_words(turn, press)
    turn.do(Perform(job.id, action))


def await_words(turn: Turn, press: Press | None) -> None:
    if press is not None:
        others = [other for other in turn.state.presses if other.id != press.id]
        turn.set(presses=tuple(sorted([*others, press], key=lambda each: each.id)))


def remember(turn: Turn, done: Done) -> None:
    """In the order in which things were begun. Only the last command may still be corrected."""
    history = sorted([*(d for d in turn.state.history if d.id != done.id), done], key=lambda d: d.id)
    *earlier, last = history[-REMEMBERED:]
    turn.set(history=(*(replace(d, heard=None) if d.heard else d for d in earlier), last))
