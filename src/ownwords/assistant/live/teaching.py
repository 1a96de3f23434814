"""Putting what the user has shown or confirmed into the profile, visibly and so that it can be taken back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from ownwords.assistant import Assistant
from ownwords.assistant.background import Worker
from ownwords.assistant.live.events import Events
from ownwords.assistant.live.switchboard import Switchboard
from ownwords.assistant.live.understanding import Heard
from ownwords.frames import Frame, OwnwordsError
from ownwords.listening import Habits, Shape

How: TypeAlias = Literal["doing", "guide", "confirmed", "corrected"]

RECENT_DEMONSTRATIONS = 20
"""Speech changes over months, so only the latest tell how the user speaks now."""
MOST_CANDIDATES = 64
"""A longer list of what else was possible says next to nothing about what was meant, so it is not stored."""


@dataclass(frozen=True)
class Lesson:
    """The ids of what one utterance added to the profile."""

    demonstration: int | None
    words: tuple[int, ...]


class Teacher:
    """Stores at once, so that nothing acknowledged can be lost. Learning follows on another thread."""

    def __init__(self, assistant: Assistant, board: Switchboard, events: Events) -> None:
        self._assistant, self._board, self._events = assistant, board, events
        self.habits = Habits()
        self._shapes: dict[int, Shape] = {}
        events.state("learning", busy=False)
        self._worker = Worker("catching up", self._catch_up)
        self._unsubscribe = assistant.subscribe(self._worker.nudge)
        self._worker.nudge()

    def close(self) -> None:
        self._unsubscribe()
        self._worker.stop()

    def wait(self) -> None:
        self._worker.wait()

    def can_learn(self, heard: Heard, action: Frame) -> bool:
        """A conjunction or a pronoun can be done but is no frame of a schema, so it is no demonstration."""
        return self._board.fault(action) is None and bool(heard.utterance or heard.unknown_words)

    def learn(self, heard: Heard, action: Frame, how: How, candidates: Sequence[Frame] = ()) -> Lesson | None:
        """The user says that `heard` meant `action`."""
        demonstration, shown = None, self._board.present(action)
        if heard.speech is not None and self._board.fault(action) is None:
            possible = tuple(dict.fromkeys([*candidates, action])) if candidates else ()
            stored = self._assistant.demonstrate(
                heard.speech, action, possible if len(possible) <= MOST_CANDIDATES else (), source=how
            )
            demonstration = stored.id
            text = f"Learnt your words for: {shown['label']}"
            self._events.emit(
                "taught", id=stored.id, action=shown, how=how, seconds=stored.seconds, text=text
            )
            self._learn_soon()
        words: tuple[int, ...] = ()
        with self._events.reporting():
            words = self._learn_words(heard, action)
        return Lesson(demonstration, words) if demonstration is not None or words else None

    def note_sentence(self, heard: Heard) -> None:
        """Give the back-off a sentence that is known to be right, because it was typed or confirmed."""
        if (text := heard.hearing.text) and not heard.hearing.unknown_words:
            self._assistant.accept_text(text)

    def take_back(self, lesson: Lesson) -> None:
        for word in self._assistant.words():
            if word.id in lesson.words:
                self._assistant.remove_word(word.id)
                self._events.emit("word_unlearnt", word=word.text)
        if any(stored.id == lesson.demonstration for stored in self._assistant.demonstrations()):
            self.delete(lesson.demonstration or 0)

    def delete(self, demonstration: int) -> None:
        self._assistant.delete(demonstration)
        self._events.emit("untaught", id=demonstration)
        self._learn_soon()

    def delete_word(self, text: str) -> None:
        if not (ids := tuple(word.id for word in self._assistant.words() if word.text == text)):
            raise OwnwordsError(f"the word {text!r} was never learnt")
        self.take_back(Lesson(None, ids))

    def _learn_words(self, heard: Heard, action: Frame) -> tuple[int, ...]:
        """Only words that were named to the user are learnt."""
        if not (heard.unknown_words and (text := heard.hearing.text)):
            return ()
        known = {word.id for word in self._assistant.words()}
        words = [word for word in self._assistant.learn_words(text, action) if word.id not in known]
        for word in words:
            shown, told = self._board.present(action), f"I have learnt “{word.text}”."
            self._events.emit("word_learnt", word=word.text, action=shown, text=told)
        return tuple(word.id for word in words)

    def _learn_soon(self) -> None:
        self._events.state("learning", busy=True)
        self._worker.nudge()

    def _catch_up(self) -> None:
        learnt = False
        with self._events.reporting():
            self._study()
            if not (learnt := self._assistant.wait()) and (cause := self._assistant.learning_error):
                raise OwnwordsError(f"Your recordings are safe, but learning from them failed: {cause}")
        self._events.state("learning", busy=learnt and self._assistant.learning)

    def _study(self) -> None:
        shapes = {}
        for demonstration in self._assistant.demonstrations()[-RECENT_DEMONSTRATIONS:]:
            key = demonstration.id
            try:
                shapes[key] = self._shapes.get(key) or Shape.of_clip(self._assistant.audio(key))
            except OwnwordsError:
                continue  # deleted meanwhile
        self._shapes, self.habits = shapes, Habits.of(list(shapes.values()))
