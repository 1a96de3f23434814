"""Voice satellites: microphones and loudspeakers in other rooms.

One that can be vouched for joins the session's own dialogue, so it acts, teaches and undoes as the page does.
Any other may be anyone on the network. It gets the same `step` with a state of its own, and is only told what
to do: nothing is performed, stored or shown for it.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from cachetools import LRUCache

from ownwords.assistant import Assistant
from ownwords.assistant.live.commands import Command, Origin, decided
from ownwords.assistant.live.devices import Devices
from ownwords.assistant.live.events import Event, Events
from ownwords.assistant.live.loop import Loop
from ownwords.audio.files import check_samples
from ownwords.decision import Context, Hypotheses
from ownwords.devices.controls import REPEATS, SLEEP, UNDO, WAKE
from ownwords.dialogue import DialogueState, Heard, effects, inputs, step
from ownwords.dialogue.questions import FRESH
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
from ownwords.locale import msg, sentences

WAIT_FOR_SPEECH: Seconds = 10.0
WAIT_FOR_OUTCOME: Seconds = 40.0
MOST_SATELLITES = 1024
_AT_REST = DialogueState(satellite=True)

Locate = Callable[[Frame], Frame]
"""Adds to one of the device's commands where it was given, for "the lights in here"."""


@dataclass(frozen=True)
class Reply:
    """The `text` to say, after which the satellite `listens` for an answer.

    One that is only told what to do may get an `action` instead, or be `asking` about one.
    """

    text: str = ""
    listens: bool = False
    action: Frame | None = None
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
        self._assistant, self._devices, self._loop, self._events = assistant, devices, loop, events
        self._device, self._clock = device, clock
        self._states = LRUCache[str, DialogueState](MOST_SATELLITES)
        self._conversing: list[str] = []

    @property
    def teaching(self) -> bool:
        """Whether the next words are asked for as a demonstration."""
        return self._loop.state.prompt is not None

    # Hearing

    def hear(self, samples: Samples) -> Command:
        situation, hypothesize = self._anywhere(), self._assistant.hypothesize
        utterance = hear_clip(check_samples(samples), hypothesize, situation, self._clock(), pressed=True)
        return Command(utterance.hypotheses, utterance)

    def type(self, text: str) -> Command:
        return Command(self._assistant.read(text, self._anywhere().context))

    def listen(self, audio: AudioFormat, on_heard: Callable[[Command | None], None]) -> Listener:
        """Find one command in a stream. `on_heard` is called once, with None if there is none."""
        waiting, situation = [on_heard], self._anywhere()

        def deliver(report: Report) -> None:
            if waiting and isinstance(report, Utterance):
                waiting.pop()(Command(report.hypotheses, report))
            elif waiting and isinstance(report, NothingHeard | Failed):
                waiting.pop()(None)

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

    def listen_for_wake(self, audio: AudioFormat, on_wake: Callable[[Seconds], None]) -> Listener:
        """`on_wake` gets the time in the stream of the user's sound for "wake up", or until they have taught
        one, of those words."""

        def hypothesize(samples: Samples, context: Context, /, *, use_grammar: bool = True) -> Hypotheses:
            untaught = not self._assistant.has_words_for(WAKE)
            return self._assistant.hypothesize(samples, context, use_grammar=use_grammar and untaught)

        def deliver(report: Report) -> None:
            if isinstance(report, Utterance) and report.decision.control == WAKE:
                on_wake(report.at)

        asleep = self._loop.situation_for(DialogueState(asleep=True), only=self._device)

        def situation() -> Situation:
            """A stream lasts for hours, in which the sound may be taught and the settings changed."""
            now = self._loop.situation
            context = replace(
                asleep.context, unconfirmed=now.context.unconfirmed, only_my_voice=now.context.only_my_voice
            )
            return replace(asleep, context=context, caution=now.caution, habits=now.habits)

        return Listener(hypothesize, situation, deliver, audio, clock=self._clock)

    def decide(self, command: Command, locate: Locate) -> Heard:
        return decided(command, self._located(self._anywhere(), locate), self._devices, self._clock())

    def may_be_words(self, command: Command) -> bool:
        """Whether a sound that meant nothing could be taught, and is not just noise."""
        voiced = command.utterance is not None and command.utterance.shape.voiced
        return voiced or self.teaching or not self._loop.situation.habits.voiced

    # In the session's dialogue

    def converse(self, command: Command, place: str, locate: Locate) -> Reply:
        """Take a command as the page's would be, and wait for what comes of it."""
        said: list[str] = []
        before, origin = self._loop.state, Origin(place, partial(self._situation_at, locate))
        self._conversing.append(place)
        try:
            with self._events.diverted(said.append):
                self._loop.take(replace(command, origin=origin))
                self._await_outcome(after=before.serial)
        finally:
            self._conversing.remove(place)
        # It listens on only for so long, or a television could keep it talking for ever.
        question, prompt = self._loop.state.question, self._loop.state.prompt
        asks = question is not None and question.place == place and self._clock() - question.asked < FRESH
        return Reply(sentences(*said), listens=asks or prompt not in (None, before.prompt))

    def subscribe(self, tell: Callable[[str, Reply], object]) -> Callable[[], None]:
        """`tell` gets what a satellite must say between turns, as when a press follows its words.

        It is called from any thread, and must not wait.
        """

        def take(event: Event) -> None:
            state, asks = self._loop.state, event["type"] == "question"
            place = state.question.place if asks and state.question else state.place
            if place and place not in self._conversing and (asks or event["type"] == "taught"):
                tell(place, Reply(event["text"], listens=asks))

        return self._events.subscribe(take)

    # With a dialogue of its own

    def advise(self, command: Command, speaker: str | None, locate: Locate) -> Reply:
        """A `speaker` that cannot be told from others can confirm nothing."""
        situation = self._located(self._loop.situation_for(_AT_REST, only=self._device), locate)
        heard = decided(command, situation, self._devices, self._clock())
        return self._loop.call(lambda: self._advise(heard, speaker))

    def forget(self, speaker: str | None) -> None:
        """Drop the question that was put to a speaker."""
        self._loop.call(lambda: self._states.pop(speaker or "", None))

    def _anywhere(self) -> Situation:
        """For words that may be the answer to anyone's question."""
        state = self._loop.state
        situation = self._loop.situation_for(replace(state, asleep=False), only=self._device)
        return replace(situation, context=replace(situation.context, pointless=_never(state)))

    def _situation_at(self, locate: Locate, state: DialogueState, since: float) -> Situation:
        """Undo and again would reach whichever device acted last, and a satellite may command only ours."""
        situation = self._loop.situation_for(replace(state, asleep=False), self._device, since)
        pointless = situation.context.pointless | _never(state)
        if state.history and state.history[-1].performed and state.history[-1].action.device != self._device:
            pointless |= {UNDO}
        if state.latest and state.latest[0].device != self._device:
            pointless |= set(REPEATS)
        return self._located(
            replace(situation, context=replace(situation.context, pointless=pointless)), locate
        )

    def _located(self, situation: Situation, locate: Locate) -> Situation:
        context = situation.context

        def resolve(frame: Frame) -> tuple[Frame, ...]:
            owner = self._devices.owner(frame)
            said = locate(frame) if owner and owner.schema.name == self._device else frame
            return tuple((context.resolve or self._devices.resolve)(said))

        return replace(situation, context=replace(context, resolve=resolve))

    def _await_outcome(self, after: int) -> None:
        def is_busy() -> bool:
            return any(job.id > after for job in self._loop.state.jobs)

        deadline, news = time.monotonic() + WAIT_FOR_OUTCOME, threading.Event()
        unsubscribe = self._events.subscribe(lambda _: news.set())
        try:
            self._loop.settle()
            while self._loop.call(is_busy) and news.wait(deadline - time.monotonic()):
                news.clear()
            self._loop.settle()
        finally:
            unsubscribe()

    def _advise(self, heard: Heard, speaker: str | None) -> Reply:
        name, event = speaker or "", inputs.Said(self._clock(), heard)
        if name not in self._states:
            self._loop.record(None, name)
        self._loop.record(event, name)
        state, caused = step(self._states.pop(name, _AT_REST), event)
        if state.question and name:
            self._states[name] = state
        for action in (effect.action for effect in caused if isinstance(effect, effects.Perform)):
            try:
                if self._devices.checked(action).risky and not action.risky:
                    return Reply(msg("That has to be confirmed now. Please say it again."))
            except OwnwordsError as error:
                return Reply(error.args[0])
            return Reply(action=action.frame)
        told = [effect for effect in caused if isinstance(effect, effects.Tell) and effect.kind != "heard"]
        text = next((each.fields["text"] for each in reversed(told) if "text" in each.fields), NOT_UNDERSTOOD)
        asking = state.question.choices[0].action.frame if state.question else None
        return Reply(text, listens=asking is not None, asking=asking)


def _never(state: DialogueState) -> frozenset[Frame]:
    """A satellite is woken for each command, so it has no use for sleep, except to teach its words."""
    return frozenset({SLEEP, WAKE} - {state.prompt.action.frame if state.prompt else None})
