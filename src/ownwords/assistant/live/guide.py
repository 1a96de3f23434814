"""Guided teaching: ask for one demonstration after another, the most useful first."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from ownwords.assistant import Assistant
from ownwords.assistant.live.events import Events
from ownwords.assistant.live.switchboard import Switchboard
from ownwords.devices.controls import SLEEP, WAKE, Controls
from ownwords.frames import Candidates, Frame

TAKES_OF_A_WORD = 2
"""The second take shows how much this user's word varies. Sentences share words, so one of each will do."""
BEFORE_CONTROLS = 2
"""A couple of commands come first, as a reward; then yes, no and undo, on which all the rest depends."""


@dataclass(frozen=True)
class Prompt:
    action: Frame
    reason: str
    takes: int
    done: int = 0
    since: float = 0.0


def plan(assistant: Assistant, board: Switchboard, device: str | None, controls: bool) -> list[Prompt]:
    """One sitting's worth of prompts for a device, or for all of them."""

    def suggested(names: Iterable[str]) -> list[Prompt]:
        candidates = Candidates()
        for name in names:
            candidates |= board.candidates(name)
        return [
            Prompt(suggestion.frame, suggestion.reason, 1 if suggestion.frame.slots else TAKES_OF_A_WORD)
            for suggestion in assistant.review(candidates, board.resolve).suggestions
        ]

    commands = suggested([device] if device else board.devices)
    own = suggested([Controls.schema.name]) if controls else []
    optional = [prompt for prompt in own if prompt.action in (SLEEP, WAKE)]
    needed = [prompt for prompt in own if prompt not in optional]
    return [*commands[:BEFORE_CONTROLS], *needed, *commands[BEFORE_CONTROLS:], *optional]


class Guide:
    def __init__(self, board: Switchboard, events: Events, clock: Callable[[], float]) -> None:
        self._board, self._events, self._clock = board, events, clock
        self._coming: deque[Prompt] = deque()
        self.prompt: Prompt | None = None

    def start(self, prompts: Iterable[Prompt]) -> None:
        self._coming = deque(prompts)
        self.next("There is nothing more to teach just now.")

    def next(self, farewell: str = "That is all for now. Thank you.") -> None:
        while self._coming:
            if self._board.fault((prompt := self._coming.popleft()).action) is None:
                self._show(replace(prompt, since=self._clock()))
                return
        self.prompt = None
        self._events.forget("prompt")
        self._events.emit("prompt", action=None, text=farewell, reason="", done=0, takes=0)

    def stop(self) -> None:
        if self.prompt is not None:
            self._coming.clear()
            self.next("Teaching has stopped.")

    def count(self, action: Frame) -> None:
        """A take of `action` has been stored."""
        if (prompt := self.prompt) is None or prompt.action != action:
            return
        if prompt.done + 1 < prompt.takes:
            self._show(replace(prompt, done=prompt.done + 1))
        else:
            self.next()

    def discount(self, action: Frame) -> None:
        """A take of `action` has been taken back, so ask for it again."""
        if (prompt := self.prompt) is None:
            return
        if prompt.action == action:
            self._show(replace(prompt, done=max(0, prompt.done - 1)))
        else:
            self._coming.appendleft(prompt)
            self._show(Prompt(action, "taken back", 1, since=self._clock()))

    def _show(self, prompt: Prompt) -> None:
        self.prompt, shown = prompt, self._board.present(prompt.action)
        text = f"{'Once more' if prompt.done else 'Say your words for'}: {shown['label']}"
        self._events.state(
            "prompt", action=shown, text=text, reason=prompt.reason, done=prompt.done, takes=prompt.takes
        )
