"""The one question that is open. It waits for a switch for ever, but for a voice only while it is fresh."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal, TypeAlias

from ownwords.assistant.live.events import Event, Events
from ownwords.assistant.live.switchboard import Switchboard
from ownwords.assistant.live.understanding import Heard
from ownwords.assistant.live.wording import did_you_mean, really
from ownwords.frames import Frame, OwnwordsError, Seconds

Kind: TypeAlias = Literal["choose", "risky", "undo", "word", "teach"]
OnNo: TypeAlias = Callable[[Sequence[Frame]], None]

SHOWN = 4
"""Options offered at once. Each costs a switch user a step of scanning; a spoken no brings up the next."""
FRESH: Seconds = 60.0
"""A yes that comes later than this may be an answer to someone else, so the question is put again."""


@dataclass(frozen=True)
class Choice:
    """An action, and how it was `shown` when the question was put."""

    action: Frame
    shown: Event


@dataclass(frozen=True)
class _Question:
    kind: Kind
    choices: tuple[Choice, ...]
    on_yes: Callable[[Choice], None]
    on_no: OnNo | None
    words: tuple[str, ...]
    refused: tuple[Frame, ...] = ()
    id: int = 0
    asked: float = 0.0


class Questions:
    def __init__(self, board: Switchboard, events: Events, clock: Callable[[], float]) -> None:
        self._board, self._events, self._clock = board, events, clock
        self._ids = count(1)
        self._open: _Question | None = None

    @property
    def asked(self) -> float | None:
        """When the open question was put, if there is one."""
        return self._open.asked if self._open else None

    def ask(
        self,
        kind: Kind,
        options: Sequence[tuple[Frame, float]],
        on_yes: Callable[[Choice], None],
        on_no: OnNo | None = None,
        words: tuple[str, ...] = (),
    ) -> None:
        """Offer actions, each with its confidence. `on_no` is given all that the user refused."""
        choices = []
        for action, confidence in options:
            risky = kind in ("risky", "undo") or (kind != "teach" and self._board.is_risky(action))
            shown = self._board.present(action) | {"confidence": round(confidence, 4), "risky": risky}
            choices.append(Choice(action, shown))
        self._put(_Question(kind, tuple(choices), on_yes, on_no, words))

    def close(self) -> None:
        if (question := self._open) is not None:
            self._open = None
            self._events.forget("question")
            self._events.emit("question_closed", id=question.id)

    def answer(self, id: int, index: int | None) -> None:
        """By switch: one of the options shown, or None for none of them."""
        if (question := self._open) is None or question.id != id:
            self._events.emit("notice", text="That question is no longer open.")
        elif index is None:
            self._refuse(question, len(question.choices))
        elif 0 <= index < min(SHOWN, len(question.choices)):
            self.close()
            question.on_yes(question.choices[index])
        else:
            raise OwnwordsError(f"the question has no option {index}")

    def reply(self, yes: bool, heard: Heard) -> None:
        """In words: yes takes the first option, and no drops it."""
        if (question := self._open) is None:
            return
        start = heard.utterance.start if heard.utterance else question.asked
        if start < question.asked:
            return
        if not yes:
            self._refuse(question, 1)
        elif start - question.asked > FRESH:
            self._put(question)
        elif question.choices[0].shown["risky"] and heard.amid_talk and heard.source == "grammar":
            self._events.emit(
                "notice", text="Others are talking, so please press the switch and say it again."
            )
        else:
            self.answer(question.id, 0)

    def _refuse(self, question: _Question, number: int) -> None:
        refused = (*question.refused, *(choice.action for choice in question.choices[:number]))
        if rest := question.choices[number:]:
            self._put(replace(question, choices=rest, refused=refused))
            return
        self.close()
        if question.on_no:
            question.on_no(refused)

    def _put(self, question: _Question) -> None:
        self.close()
        self._open = question = replace(question, id=next(self._ids), asked=self._clock())
        self._events.state(
            "question",
            id=question.id,
            kind=question.kind,
            text=_text(question),
            options=[choice.shown for choice in question.choices[:SHOWN]],
            words=list(question.words),
        )


def _text(question: _Question) -> str:
    """It names the first option, which is the one that a spoken yes takes."""
    label = question.choices[0].shown["label"]
    match question.kind:
        case "risky":
            return really(label)
        case "undo":
            return really(f"Undo “{label}”")
        case "teach":
            return f"Shall I learn what I just heard as: {label}?"
        case _:
            return did_you_mean(label, () if question.refused else question.words)
