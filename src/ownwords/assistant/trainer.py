"""The one place where models are brought up to date with the profile."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ownwords.assistant.background import Worker
from ownwords.assistant.grammars import Grammars
from ownwords.assistant.learning import Learning
from ownwords.assistant.recognition import Recognition

if TYPE_CHECKING:
    from ownwords.grammar import Grammar

WATCH_SECONDS = 1.0
"""How often a background trainer looks for what other processes have stored."""


class Trainer:
    """It publishes each model whole, so recognition never waits for it.

    In the `background`, a new demonstration is added at once, even while a longer relearning is under way.
    """

    def __init__(
        self, learning: Learning, grammars: Grammars, recognition: Recognition, background: bool
    ) -> None:
        self._learning, self._grammars, self._recognition = learning, grammars, recognition
        self._subscribers: list[Callable[[], None]] = []
        self._to_rehearse = False
        self._consulted: Grammar | None = None
        self.background = background
        if background:
            self._slow = Worker("relearning", self._settle)
            self._quick = Worker("learning", self.learn, WATCH_SECONDS)
            self.nudge()

    def close(self) -> None:
        self._learning.abandoned = True
        if self.background:
            self._quick.stop()
            self._slow.stop()

    @property
    def error(self) -> str | None:
        return (self._quick.error or self._slow.error) if self.background else None

    def subscribe(self, callback: Callable[[], None]) -> Callable[[], None]:
        self._subscribers.append(callback)
        return lambda: self._subscribers.remove(callback) if callback in self._subscribers else None

    def nudge(self) -> None:
        """The profile has changed."""
        if self.background:
            self._quick.nudge()

    def catch_up(self) -> None:
        """Before the model is used: without a background, now is the only time to learn."""
        if not self.background:
            self.learn()

    def wait(self, timeout: float | None = None) -> bool:
        self.catch_up()
        return not self.background or (self._quick.wait(timeout) and self._quick.error is None)

    def warm(self) -> None:
        self.learn()
        self._grammars.warm()
        self._to_rehearse = True
        if self.background:
            self._slow.nudge()  # the very first rehearsal compiles code, and the grammar need not wait
        else:
            self._rehearse()

    def learn(self, afresh: bool = False) -> None:
        self._grammars.update(patient=self.background)
        self._recognition.refusals.update()
        if self._learning.update(hurry=self.background, afresh=afresh):
            self._announce()
            if self.background:
                self._slow.nudge()
            else:
                self._learning.cache()
        elif self.background and self._consulted not in (None, self._grammars.grammar):
            self._slow.nudge()  # a changed grammar has to hear the demonstrations again

    def _rehearse(self) -> None:
        if self._to_rehearse:
            self._to_rehearse = False
            self._learning.rehearse()

    def _settle(self) -> None:
        learning = self._learning
        learning.cache()
        self._rehearse()
        if learning.settle():
            self._announce()
            learning.cache()
        self._consulted = self._grammars.grammar
        while not learning.abandoned and self._recognition.look_ahead(
            learning.learnt, self._grammars.recognizer
        ):
            pass

    def _announce(self) -> None:
        for callback in tuple(self._subscribers):
            callback()
