"""The dialogue of voice satellites, whose server carries the commands out itself.

It is the same `step` as the page's, with a state for each satellite. A satellite may be anyone on the
network, so nothing here performs an action, stores anything or emits an event.
"""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from ownwords.assistant import Assistant
from ownwords.assistant.live.commands import Command, decided
from ownwords.assistant.live.devices import Devices
from ownwords.assistant.live.events import Events
from ownwords.assistant.live.loop import Loop
from ownwords.audio.files import check_samples
from ownwords.dialogue import DialogueState, Heard, effects, inputs, step
from ownwords.dialogue.wording import NOT_UNDERSTOOD
from ownwords.frames import Frame, OwnwordsError, Samples, Seconds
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
MOST_SATELLITES = 1024
_AT_REST = DialogueState(satellite=True)


@dataclass(frozen=True)
class Reply:
    """The `action` to carry out, or else the `text` to say, which may be `asking` about an action."""

    action: Frame | None = None
    text: str = ""
    asking: Frame | None = None


class Satellites:
    """For the commands of one `device`. Hearing comes first, because only later is it known who spoke."""

    def __init__(
        self,
        assistant: Assistant,
        devices: Devices,
        loop: Loop,
        events: Events,
        device: str,
        clock: Callable[[], float],
    ) -> None:
        self._assistant, self._devices, self._loop = assistant, devices, loop
        self._device, self._clock = device, clock
        self._states: OrderedDict[Hashable, DialogueState] = OrderedDict()

    def hear(self, samples: Samples) -> Heard:
        situation, hypothesize = self._situation(), self._assistant.hypothesize
        utterance = hear_clip(check_samples(samples), hypothesize, situation, self._clock(), pressed=True)
        return self._decided(Command(utterance.hypotheses, utterance))

    def type(self, text: str) -> Heard:
        return self._decided(Command(self._assistant.read(text, self._situation().context)))

    def listen(self, audio: AudioFormat, on_heard: Callable[[Heard | None], None]) -> Listener:
        """Find one command in a stream. `on_heard` is called once, with None if there is none."""
        waiting, situation = [on_heard], self._situation()

        def deliver(report: Report) -> None:
            if waiting and isinstance(report, Utterance | NothingHeard | Failed):
                heard = (
                    self._decided(Command(report.hypotheses, report))
                    if isinstance(report, Utterance)
                    else None
                )
                waiting.pop()(heard)

        listener = Listener(
            self._assistant.hypothesize,
            lambda: situation,
            deliver,
            audio,
            hands_free=False,
            press_lasts=WAIT_FOR_SPEECH,
            clock=self._clock,
        )
        listener.press()
        return listener

    def reply(self, heard: Heard, speaker: Hashable | None) -> Reply:
        """A `speaker` that cannot be told from others can confirm nothing."""
        return self._loop.call(lambda: self._reply(heard, speaker))

    def forget(self, speaker: Hashable | None) -> None:
        """Drop the question that was put to a speaker."""
        self._loop.call(lambda: self._states.pop(speaker, None))

    def _situation(self) -> Situation:
        return self._loop.situation_for(_AT_REST, only=self._device)

    def _decided(self, command: Command) -> Heard:
        return decided(command, self._situation(), self._devices, self._clock())

    def _reply(self, heard: Heard, speaker: Hashable | None) -> Reply:
        state, caused = step(self._states.pop(speaker, _AT_REST), inputs.Said(self._clock(), heard))
        if state.question and speaker is not None:
            self._states[speaker] = state
            if len(self._states) > MOST_SATELLITES:
                self._states.popitem(last=False)
        for action in (effect.action for effect in caused if isinstance(effect, effects.Perform)):
            try:
                if self._devices.checked(action).risky and not action.risky:
                    return Reply(text="That has to be confirmed now. Please say it again.")
            except OwnwordsError as error:
                return Reply(text=str(error))
            return Reply(action.frame)
        told = [effect for effect in caused if isinstance(effect, effects.Tell) and effect.kind != "heard"]
        text = next((each.fields["text"] for each in reversed(told) if "text" in each.fields), NOT_UNDERSTOOD)
        return Reply(text=text, asking=state.question.choices[0].action.frame if state.question else None)
