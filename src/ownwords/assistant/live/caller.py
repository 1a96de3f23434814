"""Understanding for another program, which carries the commands out itself.

A caller may be anyone on the network, so it has no dialogue and no way to the profile: it performs nothing,
stores nothing and emits no events.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from ownwords.assistant import Assistant
from ownwords.assistant.live.switchboard import Switchboard
from ownwords.assistant.live.wording import NOT_UNDERSTOOD, did_you_mean, really, unknown
from ownwords.audio.files import check_samples
from ownwords.decision import Decision, decide
from ownwords.devices.controls import CONTROLS, NO, YES
from ownwords.frames import Frame, Samples, Seconds, Status
from ownwords.listening import (
    AudioFormat,
    Failed,
    Listener,
    NothingHeard,
    Report,
    Situation,
    Utterance,
    hear_clip,
)

WAIT_FOR_SPEECH: Seconds = 10.0
_NOT_FOR_CALLERS = frozenset(CONTROLS.keys() - {YES, NO})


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
    def __init__(
        self, assistant: Assistant, board: Switchboard, device: str, situation: Callable[[], Situation]
    ) -> None:
        self._assistant, self._board, self._device, self._shared = assistant, board, device, situation

    def _situation(self) -> Situation:
        shared, context = (
            self._shared(),
            replace(self._board.context(self._device), pointless=_NOT_FOR_CALLERS),
        )
        return Situation(context, shared.caution, least_patience=shared.least_patience, habits=shared.habits)

    def hear(self, samples: Samples) -> Advice:
        hypothesize = self._assistant.hypothesize
        return self._advise(
            hear_clip(check_samples(samples), hypothesize, self._situation(), time.monotonic(), True).decision
        )

    def type(self, text: str) -> Advice:
        context = self._situation().context
        return self._advise(decide(self._assistant.read(text, context), context, self._assistant.caution))

    def check(self, action: Frame) -> bool:
        """Whether an action that was asked about is still possible."""
        return action in self._board.resolve(action)

    def listen(self, audio: AudioFormat, on_advice: Callable[[Advice], None]) -> Listener:
        """Find one command in a stream. `on_advice` is called once: at its end, or if there is none."""
        waiting = [on_advice]

        def deliver(report: Report) -> None:
            if not waiting:
                return
            match report:
                case Utterance():
                    waiting.pop()(self._advise(report.decision))
                case NothingHeard():
                    waiting.pop()(Advice(Status.REJECTED, reply="I heard nothing."))
                case Failed():  # the cause may name files, which are none of a caller's business
                    waiting.pop()(Advice(Status.REJECTED, reply="Recognition failed."))

        listener = Listener(
            self._assistant.hypothesize,
            self._situation,
            deliver,
            audio,
            hands_free=False,
            press_lasts=WAIT_FOR_SPEECH,
        )
        listener.press()
        return listener

    def _advise(self, heard: Decision) -> Advice:
        text, words = heard.hearing.text, heard.unknown_words
        if heard.control in (YES, NO):
            return Advice(Status.ACCEPTED, text=text, answer=heard.control == YES)
        options = tuple(option.action for option in heard.options if option.action not in CONTROLS)
        if not (heard.plausible and options) or heard.best in CONTROLS:
            reply = unknown(words) if words else NOT_UNDERSTOOD
            reply = self._board.why_not(heard.obstacle) if heard.obstacle else reply
            return Advice(
                Status.REJECTED, reply=reply, unknown_words=words, text=text, obstacle=bool(heard.obstacle)
            )
        label = self._board.describe(options[0])
        if heard.status is Status.CONFIRM:
            return Advice(Status.CONFIRM, None, did_you_mean(label, words), options, words, text)
        if self._board.is_risky(options[0]):
            return Advice(Status.CONFIRM, None, really(label), options[:1], text=text)
        return Advice(Status.ACCEPTED, options[0], label, text=text)
