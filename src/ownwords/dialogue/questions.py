"""The one question that is open. It waits for a switch for ever, but for a voice only while it is fresh."""

from dataclasses import replace

from ownwords.dialogue import wording
from ownwords.dialogue.records import Heard
from ownwords.dialogue.state import DialogueState, Question, Turn
from ownwords.frames import Seconds

SHOWN = 4
"""Options offered at once. Each costs a switch user a step of scanning; a spoken no brings up the next."""
FRESH: Seconds = 60.0
"""Long enough for a slow speaker. A yes that comes later may be an answer to someone else."""


def ask(turn: Turn, question: Question) -> None:
    close(turn)
    place = question.heard.place if question.heard else turn.state.place
    turn.set(question=(question := replace(question, id=turn.new_id(), asked=turn.now, place=place)))
    options = [
        choice.action.shown
        | {
            "confidence": round(choice.confidence, 4),
            "risky": choice.action.risky and question.kind != "teach",
        }
        for choice in question.choices[:SHOWN]
    ]
    text, words = wording.question(question), list(question.words)
    turn.tell("question", id=question.id, kind=question.kind, text=text, options=options, words=words)


def close(turn: Turn) -> None:
    """A press that was waiting for a yes is dropped with it."""
    if (question := turn.state.question) is None:
        return
    unconfirmed = question.presses if question.kind == "risky" else ()
    turn.set(question=None, presses=tuple(p for p in turn.state.presses if p not in unconfirmed))
    turn.tell("question_closed", id=question.id)


def close_answered(turn: Turn, question: Question) -> None:
    """Whatever was said while it was open may have been the answer, so it is no command."""
    close(turn)
    before = tuple(u for u in turn.state.unpaired if u.heard.start < question.asked or u.id < question.id)
    turn.set(answered=(question.asked, turn.now), unpaired=before)


def may_answer(state: DialogueState, heard: Heard) -> bool:
    """Whether a command began while the open question was fresh, and where it was put."""
    question = state.question
    return (
        question is not None and question.place == heard.place and 0 <= heard.start - question.asked < FRESH
    )


def was_answer(state: DialogueState, heard: Heard) -> bool:
    """Whether speech began while a question was open, and someone answered it before the speech was over."""
    return (
        heard.spoken and state.answered is not None and state.answered[0] <= heard.start < state.answered[1]
    )
