"""Guided teaching: ask for one demonstration after another."""

from dataclasses import replace

from ownwords.devices.controls import CONTROLS, NO
from ownwords.dialogue import lessons, pairing, questions, wording
from ownwords.dialogue.records import Action, Heard, Offer, Prompt
from ownwords.dialogue.state import Question, Turn
from ownwords.locale import msg

RECOGNISED_IN_A_ROW, MOST_TAKES = 2, 10
"""An urgent word has to work when it is needed, so it is taught until fresh takes of it are recognised."""
_THANKS = msg("That is all for now. Thank you.")


def start(turn: Turn, prompts: tuple[Prompt, ...]) -> None:
    pairing.clear(turn)
    turn.set(coming=prompts)
    advance(turn, msg("There is nothing more to teach just now."))


def advance(turn: Turn, farewell: str = _THANKS) -> None:
    questions.close(turn)
    if coming := turn.state.coming:
        turn.set(coming=coming[1:])
        _show(turn, replace(coming[0], since=turn.now))
    else:
        turn.set(prompt=None)
        turn.tell("prompt", action=None, text=farewell, reason="", done=0, takes=0)


def stop(turn: Turn) -> None:
    if turn.state.prompt is not None:
        turn.set(coming=())
        advance(turn, msg("Teaching has stopped."))


def count(turn: Turn, action: Action) -> None:
    """A take of `action` has been stored."""
    if (prompt := turn.state.prompt) is None or prompt.action.frame != action.frame:
        return
    if prompt.done + 1 < prompt.takes:
        _show(turn, replace(prompt, done=prompt.done + 1))
    elif not prompt.until_recognised or prompt.recognised >= RECOGNISED_IN_A_ROW:
        advance(turn)
    elif prompt.takes < MOST_TAKES:
        _show(turn, replace(prompt, done=prompt.done + 1, takes=prompt.takes + 1))
    else:
        advance(turn)
        turn.notice(
            msg(
                "I still miss your word for “{label}”. Please teach a longer or clearer one.",
                label=action.label,
            )
        )


def discount(turn: Turn, action: Action) -> None:
    """A take of `action` has been taken back, so ask for it again."""
    if (prompt := turn.state.prompt) is None:
        return
    if prompt.action.frame == action.frame:
        _show(turn, replace(prompt, done=max(0, prompt.done - 1)))
    else:
        turn.set(coming=(prompt, *turn.state.coming))
        _show(turn, Prompt(action, msg("taken back"), since=turn.now))


def is_asked_for(prompt: Prompt, heard: Heard) -> bool:
    """Whether the command was understood as the very one that is being taught."""
    return any(prompt.action.frame in (best.action.frame, best.said) for best in heard.options[:1])


def take(turn: Turn, prompt: Prompt, heard: Heard) -> None:
    """While a prompt waits, speech is its answer and is not carried out."""
    action, expected = prompt.action, is_asked_for(prompt, heard)
    if heard.start < prompt.since or (questions.was_answer(turn.state, heard) and not expected):
        return
    declines = heard.control == NO and action.frame not in CONTROLS
    if declines and heard.own_words:  # the grammar may hear "no" in a new word, so that is asked about
        advance(turn)
    elif questions.may_answer(turn.state, heard) and not expected:
        turn.notice(wording.YES_OR_NO)
    elif heard.offers(action.frame) or heard.wordlike:
        turn.set(prompt=replace(prompt, recognised=prompt.recognised + 1 if expected and heard.clear else 0))
        # The grammar finds something in many a new word, so it has to be sure.
        counts = heard.clear or heard.own_words or heard.urgent
        other = lessons.rival(heard, action) if counts and not expected else None
        if other is None and lessons.sounds_right(heard, action):
            questions.close(turn)
            lessons.store(turn, heard, action, "guide", confirmed=True)
        else:
            warning = lessons.warning(heard, other)
            questions.ask(
                turn,
                Question("teach", (Offer(action),), heard, how="guide", warning=warning, skips=declines),
            )
    elif heard.amid_talk:
        turn.notice(msg("Others are talking. Press the switch, and then say your words."))


def _show(turn: Turn, prompt: Prompt) -> None:
    turn.set(prompt=prompt)
    turn.tell(
        "prompt",
        action=prompt.action.shown,
        text=wording.prompt(prompt.action.label, again=prompt.done > 0),
        reason=prompt.reason,
        done=prompt.done,
        takes=prompt.takes,
    )
