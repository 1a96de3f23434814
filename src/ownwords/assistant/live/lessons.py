"""Putting lessons into the profile, visibly and so that they can be taken back."""

from collections.abc import Sequence
from dataclasses import dataclass

from ownwords.assistant import Assistant
from ownwords.assistant.background import Worker
from ownwords.assistant.live.events import Events
from ownwords.decision import PAIRED, Hypotheses
from ownwords.dialogue import wording
from ownwords.dialogue.effects import Store
from ownwords.frames import Frame, OwnwordsError, Seconds
from ownwords.listening import Habits, Shape
from ownwords.locale import msg

RECENT_DEMONSTRATIONS = 20
"""Speech changes over months, so only the latest tell how the user speaks now."""
MOST_CANDIDATES = 64
"""A longer list of what else was possible says next to nothing about what was meant, so it is not stored."""


@dataclass(frozen=True)
class _Stored:
    """The ids of what one lesson added to the profile."""

    demonstration: int | None
    words: tuple[int, ...]


class Lessons:
    """Stores at once, so that nothing acknowledged can be lost. The trainer follows on its own thread."""

    def __init__(self, assistant: Assistant, events: Events) -> None:
        self._assistant, self._events = assistant, events
        self.habits = Habits()
        self._shapes: dict[int, Shape] = {}
        self._stored: dict[int, _Stored] = {}
        events.state("learning", busy=False)
        self._follower = Worker("following the trainer", self._follow)
        self._unsubscribe = assistant.subscribe(self._follower.nudge)
        self._follower.nudge()

    def close(self) -> None:
        self._unsubscribe()
        self._follower.stop()

    def wait(self) -> None:
        self._follower.wait()

    def store(self, lesson: Store, hypotheses: Hypotheses, candidates: Sequence[Frame], at: Seconds) -> bool:
        """Says whether anything was stored."""
        action, demonstration = lesson.action, None
        if hypotheses.speech is not None and action.teachable:
            possible = tuple(dict.fromkeys([*candidates, action.frame])) if candidates else ()
            stored = self._assistant.demonstrate(
                hypotheses.speech,
                action.frame,
                possible if len(possible) <= MOST_CANDIDATES else (),
                source=lesson.how if lesson.confirmed else PAIRED,
            )
            demonstration, text = stored.id, wording.learnt(action.label)
            self._stored[lesson.lesson] = _Stored(demonstration, ())
            self._events.emit(
                "taught",
                at=at,
                id=stored.id,
                action=action.shown,
                how=lesson.how,
                seconds=stored.seconds,
                text=text,
            )
            self.learn_soon()
        with self._events.reporting():
            if words := self._store_text(lesson, hypotheses, demonstration, at):
                self._stored[lesson.lesson] = _Stored(demonstration, words)
        return lesson.lesson in self._stored

    def _store_text(
        self, lesson: Store, hypotheses: Hypotheses, demonstration: int | None, at: Seconds
    ) -> tuple[int, ...]:
        """Gives the new words' ids. A whole spoken phrase may be a guess, and is not added."""
        assistant, written, meant = self._assistant, hypotheses.grammar, lesson.action.frame
        if not (lesson.confirmed and assistant.grammar and written and (text := written.text)):
            return ()
        if not lesson.words:
            read_as = written.readings[0].frame.name if written.readings else None
            if read_as == meant.name and not written.unknown_words:
                self._confirm_sentence(text, meant, demonstration)
            return ()
        additions = [a for a in assistant.grammar.lessons(text, meant) if not (hypotheses.speech and a.frame)]
        known = {word.id for word in assistant.words()}
        words = [word for word in assistant.add_words(additions, demonstration) if word.id not in known]
        for word in words:
            told = msg("I have learnt “{word}”.", word=word.text)
            self._events.emit("word_learnt", at=at, word=word.text, action=lesson.action.shown, text=told)
        return tuple(word.id for word in words)

    def _confirm_sentence(self, text: str, meant: Frame, demonstration: int | None) -> None:
        """If the grammar read it rightly, its doubtful words are confirmed, and the back-off gets it."""
        assistant = self._assistant
        if assistant.grammar is None or assistant.grammar.lessons(text, meant):
            return
        doubted = assistant.unconfirmed.phrases_in(text)
        assistant.add_words(a for a in assistant.grammar.additions if a.phrase in doubted)
        assistant.accept_text(text, demonstration)

    def forget(self, lesson: int) -> None:
        if stored := self._stored.pop(lesson, None):
            self._remove_words(stored.words)
            if any(kept.id == stored.demonstration for kept in self._assistant.demonstrations()):
                self.delete(stored.demonstration or 0)

    def delete(self, demonstration: int) -> int | None:
        """Delete a demonstration with all that came from it. Gives its lesson, if that was this session's."""
        before = self._assistant.words()
        self._assistant.delete(demonstration)
        kept = self._assistant.words()
        for word in (word for word in before if word not in kept):
            self._events.emit("word_unlearnt", word=word.text)
        self._events.emit("untaught", id=demonstration)
        self.learn_soon()
        return next(
            (key for key, stored in self._stored.items() if stored.demonstration == demonstration), None
        )

    def delete_word(self, text: str) -> None:
        if not (ids := [word.id for word in self._assistant.words() if word.text == text]):
            raise OwnwordsError(f"the word {text!r} was never learnt")
        self._remove_words(ids)

    def _remove_words(self, ids: Sequence[int]) -> None:
        for word in self._assistant.words():
            if word.id in ids:
                self._assistant.remove_word(word.id)
                self._events.emit("word_unlearnt", word=word.text)

    def learn_soon(self) -> None:
        self._events.state("learning", busy=True)
        self._follower.nudge()

    def _follow(self) -> None:
        learnt = False
        with self._events.reporting():
            self._study_habits()
            if not (learnt := self._assistant.wait()) and (cause := self._assistant.learning_error):
                raise OwnwordsError(
                    msg("Your recordings are safe, but learning from them failed: {cause}", cause=cause)
                )
        self._events.state("learning", busy=learnt and self._assistant.learning)

    def _study_habits(self) -> None:
        shapes = {}
        for demonstration in self._assistant.demonstrations()[-RECENT_DEMONSTRATIONS:]:
            key = demonstration.id
            try:
                shapes[key] = self._shapes.get(key) or Shape.of_clip(self._assistant.audio(key))
            except OwnwordsError:
                continue  # deleted meanwhile
        self._shapes, self.habits = shapes, Habits.of(list(shapes.values()))
