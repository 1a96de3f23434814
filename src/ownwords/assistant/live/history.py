"""Doing actions, and remembering them so that they can be taken back, last first."""

from collections import deque
from collections.abc import Callable
from typing import Literal, TypeAlias

from ownwords.assistant.live.events import Events
from ownwords.assistant.live.pairing import AT_ALL, Deed
from ownwords.assistant.live.switchboard import Switchboard
from ownwords.assistant.live.teaching import Lesson, Teacher
from ownwords.frames import Frame

Source: TypeAlias = Literal["voice", "typed", "hand", "answer"]

REMEMBERED = 200


class History:
    def __init__(
        self, board: Switchboard, events: Events, teacher: Teacher, clock: Callable[[], float]
    ) -> None:
        self._board, self._events, self._teacher, self._clock = board, events, teacher, clock
        self._deeds: deque[Deed] = deque(maxlen=REMEMBERED)
        self._announce()

    def perform(self, action: Frame, source: Source) -> Deed:
        """Do an action once. If the device fails, its error is raised and nothing is kept to try again."""
        shown, now = self._board.present(action), self._clock()
        with self._board.using(shown["device"]) as device:
            possible = device.candidates()
            deed = Deed(action, now, now, () if action.name in possible.open else possible.actions)
            deed.risky, deed.label = device.is_risky(action), shown["label"]
            outcome = device.perform(action)
            deed.undo = outcome.undo
        self._events.emit("acted", source=source, action=shown, reply=outcome.reply)
        if outcome.speak or source != "hand":
            self._events.say(outcome.reply, always=outcome.speak)
        self._add(deed)
        return deed

    def attach(self, deed: Deed, lesson: Lesson | None) -> None:
        """Undoing the deed now takes the lesson back too. If the deed was not ours, that is all it does."""
        if lesson is not None:
            deed.lesson = lesson
            if deed.undo is None:
                deed.label = f"Teaching: {self._board.describe(deed.action)}"
            if deed not in self._deeds:
                self._add(deed)
            self._announce()

    def detach(self, demonstration: int) -> Deed | None:
        """Take back the whole lesson that a demonstration came with, and leave the action done."""
        deed = next((d for d in self._deeds if d.lesson and d.lesson.demonstration == demonstration), None)
        if deed is None:
            self._teacher.delete(demonstration)
        else:
            self._unteach(deed)
            self._announce()
        return deed

    def last(self, spoken: bool = False) -> Deed | None:
        """What undo applies to. Said after a command, it is that command, even if that is for good."""
        if spoken and self._deeds and self._deeds[-1].heard is not None:
            return self._deeds[-1]
        return next((deed for deed in reversed(self._deeds) if deed.undo or deed.lesson), None)

    def is_risky(self, deed: Deed) -> bool:
        return deed.undo is not None and (deed.risky or self._board.is_risky(deed.action))

    def take_back(self, deed: Deed) -> None:
        while self._deeds and self._deeds.pop() is not deed:
            pass
        shown, possible = self._board.present(deed.action), deed.undo or deed.lesson
        try:
            self._unteach(deed)
            if deed.undo is not None:
                with self._board.using(shown["device"]):
                    deed.undo()
        finally:
            self._announce()
        if possible:
            self._events.emit("undone", action=shown, reply=(reply := f"Undone: {deed.label}"))
            self._events.say(reply)
        else:
            self._events.emit("notice", text=f"“{deed.label}” cannot be taken back.")

    def forget(self, device: str) -> None:
        kept = [deed for deed in self._deeds if self._board.owner(deed.action) != device]
        self._deeds = deque(kept, maxlen=REMEMBERED)
        self._announce()

    def expire(self, now: float) -> None:
        """The audio of the last command is held only while it may still be corrected."""
        if self._deeds and now - self._deeds[-1].end > AT_ALL:
            self._deeds[-1].heard = None

    def _add(self, deed: Deed) -> None:
        if self._deeds:
            self._deeds[-1].heard = None
        self._deeds.append(deed)
        self._announce()

    def _unteach(self, deed: Deed) -> None:
        if deed.lesson is not None:
            self._teacher.take_back(deed.lesson)
            deed.lesson = None

    def _announce(self) -> None:
        self._events.state("undoable", label=deed.label if (deed := self.last()) else None)
