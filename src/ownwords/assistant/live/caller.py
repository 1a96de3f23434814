"""Understanding for another program, which carries the commands out itself.

A caller may be anyone on the network, so it has no dialogue and no way to the profile: it performs nothing,
stores nothing and emits no events.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass

from ownwords.assistant.live.controls import CONTROLS, NO, YES
from ownwords.assistant.live.events import Event, Events
from ownwords.assistant.live.listener import AudioFormat, Listener
from ownwords.assistant.live.pacing import Pacing
from ownwords.assistant.live.switchboard import Switchboard
from ownwords.assistant.live.understanding import Heard, Interpreter
from ownwords.assistant.live.utterance import Habits, Utterance
from ownwords.assistant.live.wording import NOT_UNDERSTOOD, did_you_mean, really, unknown
from ownwords.audio.files import check_samples
from ownwords.frames import Frame, Samples, Seconds, Status

WAIT_FOR_SPEECH: Seconds = 10.0
_NOT_FOR_CALLERS = CONTROLS.keys() - {YES, NO}


@dataclass(frozen=True)
class Advice:
    """What to do about one command.

    `frame` is set only if it may be carried out at once. When the status is CONFIRM, `options` are the whole
    actions to ask about, best first. `answer` is set, with no frame, for a clear yes or no.
    `obstacle` marks a clear command that cannot be done, and `reply` then says why.
    """

    status: Status
    frame: Frame | None = None
    reply: str = ""
    options: tuple[Frame, ...] = ()
    unknown_words: tuple[str, ...] = ()
    text: str | None = None
    answer: bool | None = None
    obstacle: bool = False


class Caller:
    def __init__(self, interpreter: Interpreter, board: Switchboard, pacing: Pacing) -> None:
        self._interpreter, self._board, self._pacing = interpreter, board, pacing

    def hear(self, samples: Samples) -> Advice:
        utterance = Utterance.whole(check_samples(samples), time.monotonic(), pressed=True)
        return self._advise(self._interpreter.spoken(utterance, pointless=_NOT_FOR_CALLERS))

    def type(self, text: str) -> Advice:
        return self._advise(self._interpreter.typed(text))

    def check(self, action: Frame) -> bool:
        """Whether an action that was asked about is still possible."""
        return action in self._board.resolve(action)

    def listen(self, audio: AudioFormat, on_advice: Callable[[Advice], None]) -> Listener:
        """Find one command in a stream. `on_advice` is called once: at its end, or if there is none."""
        request, events = _Request(self._interpreter, self._pacing, self._advise, on_advice), Events()
        events.subscribe(request.notice)
        listener = Listener(request, events, audio, hands_free=False, press_lasts=WAIT_FOR_SPEECH)
        listener.press()
        return listener

    def _advise(self, heard: Heard) -> Advice:
        text, words = heard.result.hearing.text, heard.unknown_words
        if heard.control in (YES, NO):
            return Advice(Status.ACCEPTED, text=text, answer=heard.control == YES)
        options = tuple(option.action for option in heard.options if option.action not in CONTROLS)
        if not (heard.plausible and options) or heard.best in CONTROLS:
            reply = heard.obstacle or (unknown(words) if words else NOT_UNDERSTOOD)
            return Advice(
                Status.REJECTED, reply=reply, unknown_words=words, text=text, obstacle=bool(heard.obstacle)
            )
        label = self._board.describe(options[0])
        if heard.status is Status.CONFIRM:
            return Advice(Status.CONFIRM, None, did_you_mean(label, words), options, words, text)
        if self._board.is_risky(options[0]):
            return Advice(Status.CONFIRM, None, really(label), options[:1], text=text)
        return Advice(Status.ACCEPTED, options[0], label, text=text)


class _Request:
    """The audience of a listener that takes a single command."""

    asleep = False

    def __init__(
        self,
        interpreter: Interpreter,
        pacing: Pacing,
        advise: Callable[[Heard], Advice],
        on_advice: Callable[[Advice], None],
    ) -> None:
        self._interpreter, self._pacing, self._advise = interpreter, pacing, advise
        self._on_advice: Callable[[Advice], None] | None = on_advice

    @property
    def habits(self) -> Habits:
        return self._pacing.habits

    def understand(self, utterance: Utterance) -> Heard:
        return self._interpreter.spoken(utterance, pointless=_NOT_FOR_CALLERS)

    def pause_needed(self, heard: Heard) -> Seconds:
        return self._pacing.pause_needed(heard)

    def wake(self) -> None:
        """It never sleeps."""

    def take(self, heard: Heard) -> None:
        self._reply(self._advise(heard))

    def heard_nothing(self) -> None:
        self._reply(Advice(Status.REJECTED, reply="I heard nothing."))

    def notice(self, event: Event) -> None:
        # The cause may name files on this machine, which are none of a caller's business.
        if event["type"] == "error":
            self._reply(Advice(Status.REJECTED, reply="Recognition failed."))

    def _reply(self, advice: Advice) -> None:
        on_advice, self._on_advice = self._on_advice, None
        if on_advice is not None:
            on_advice(advice)
