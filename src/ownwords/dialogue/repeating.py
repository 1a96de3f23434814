"""Again, more and less, which are about the last action."""

from ownwords.dialogue import acting, inputs, questions
from ownwords.dialogue.effects import Derive
from ownwords.dialogue.records import Offer, Trigger
from ownwords.dialogue.state import Question, Turn
from ownwords.frames import Frame, Seconds
from ownwords.locale import msg

RECENT: Seconds = 300.0
"""Long enough to read a page. Later, the user may have forgotten what the last action was, so we ask."""


def begin(turn: Turn, control: Frame, source: Trigger) -> None:
    if turn.state.latest is None:
        turn.notice(msg("There is nothing to repeat or change yet."))
    else:
        turn.do(Derive(control, turn.state.latest[0], source))


def derived(turn: Turn, event: inputs.Derived) -> None:
    """The action comes with no speech, so the word for "again" is never learnt as that action."""
    if (latest := turn.state.latest) is None:
        return
    questions.close(turn)
    if event.action is None:
        turn.notice(msg("There is no more or less of “{label}”.", label=latest[0].label))
    elif turn.now - latest[1] > RECENT and not event.action.risky:
        questions.ask(turn, Question("choose", (Offer(event.action),)))
    else:
        acting.request(turn, event.action, event.source)
