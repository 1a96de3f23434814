"""One user's live use of their devices. The page, Wyoming and `ownwords listen` are thin layers over this."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, Self, TextIO

from ownwords.assistant import Assistant, voices
from ownwords.assistant.background import Worker
from ownwords.assistant.live.button_steps import SessionDevices
from ownwords.assistant.live.commands import Command
from ownwords.assistant.live.devices import Devices
from ownwords.assistant.live.events import Events, Subscriber
from ownwords.assistant.live.lessons import Lessons
from ownwords.assistant.live.loop import Loop
from ownwords.assistant.live.planning import TAKES_OF_A_WORD, prompt_for
from ownwords.assistant.live.satellites import Satellites
from ownwords.assistant.live.settings import SETTINGS_KEY, LiveSettings
from ownwords.assistant.live.streams import Streams
from ownwords.assistant.transfer import Imported
from ownwords.audio.files import check_samples
from ownwords.devices.buttons import Buttons
from ownwords.devices.controls import SKIP, SLEEP, STOP, UNDO, WAKE, Controls
from ownwords.devices.device import Device
from ownwords.dialogue import inputs
from ownwords.dialogue.guide import MOST_TAKES
from ownwords.frames import Frame, OwnwordsError, Samples, Seconds
from ownwords.listening import AudioFormat, Listener, hear_clip
from ownwords.locale import Language, language, msg
from ownwords.profile import Profile

TICK_EVERY: Seconds = 2.0


class Session:
    """Threads may share it. Bad arguments raise OwnwordsError; whatever fails later is an `error` event.

    A call that starts an action returns once a quick device has done it, or at once if told not to `wait`.
    Subscribers are called from any thread, and must not call back into the session. Whatever happens to the
    dialogue is written to `log`, for `ownwords.dialogue.log.replay`. With no screen to read, replies are
    spoken `aloud` unless the user has turned that off. A `language` is remembered in the profile.
    """

    def __init__(
        self,
        assistant: Assistant,
        devices: Iterable[Device] = (),
        *,
        clock: Callable[[], float] = time.monotonic,
        log: TextIO | None = None,
        aloud: bool = False,
        language: str | None = None,
    ) -> None:
        self.assistant, self._wall_clock, self._recorded = assistant, clock, False
        self._events, self._defaults = Events(), LiveSettings(speak_replies=aloud)
        self._events.state("ready", ready=False)
        self._devices = Devices(assistant, self._events, self._clock)
        self._lessons = Lessons(assistant, self._events)
        self._loop = Loop(assistant, self._devices, self._lessons, self._events, self._clock, log)
        self._streams = Streams(assistant, self._loop, self._events, self.wake, self._await_learning)
        self._ticker = Worker("ticking", self._tick, TICK_EVERY)
        self._controls = Controls()
        self._applied: tuple[LiveSettings, float] | None = None
        self._closed = False
        try:
            _leave_language_open(assistant.profile)
            self._apply()
            if language is not None:
                self.configure(language=language)
            for device in (self._controls, *devices):
                self.add_device(device)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the listeners and the devices, but not the assistant."""
        if self._closed:
            return
        self._closed = True
        self._streams.close()
        self._ticker.stop()
        self._devices.close()
        self._loop.settle()
        self._loop.close()
        self._lessons.close()
        self._look_for_trouble()

    def subscribe(self, subscriber: Subscriber) -> Callable[[], None]:
        """Send the present state and then every event, until the function returned is called."""
        return self._events.subscribe(subscriber)

    def warm(self) -> None:
        """Load the models now, so that the first command is as quick as any."""
        self.assistant.warm()
        self._await_learning()
        self._look_for_trouble()
        self._events.state("ready", ready=True)

    def settle(self, patient: bool = False) -> None:
        """Until quick devices have finished, or all if `patient`, and lessons are stored."""
        self._loop.settle(patient)

    def wait(self) -> None:
        """Until the devices have finished, and all that the profile holds has been learnt and taken up."""
        self._loop.settle(patient=True)
        self._follow_profile()
        self._await_learning()

    # Devices

    @property
    def devices(self) -> Mapping[str, Device]:
        queues = self._devices.queues
        return {name: queue.own for name, queue in queues.items() if name != Controls.schema.name}

    def add_device(self, device: Device) -> None:
        if isinstance(device, Buttons):
            device.others = SessionDevices(self.assistant, self._devices)
        queue, loop = self._devices.add(device), self._loop
        device.on_observed = partial(loop.observe, queue)
        device.on_changed = lambda: loop.expect(queue.changed())
        device.on_say = partial(self._events.say, always=True)
        device.on_notice = lambda text: self._events.emit("notice", text=text)
        device.on_failed = lambda cause: self._events.emit("error", text=cause, spoken=True)
        device.changed()  # it may have, before it could tell us
        loop.settle()

    def remove_device(self, name: str) -> None:
        """Close a device. Its demonstrations stay in the profile."""
        if name == Controls.schema.name:
            raise OwnwordsError("the controls cannot be removed")
        self._devices.remove(name)
        self._send(inputs.Removed(self._clock(), name))

    @contextmanager
    def device(self, name: str) -> Iterator[Device]:
        """A device, for calling its own methods between its actions."""
        with self._devices.named(name).held() as device:
            yield device
        self._send(inputs.Tick(self._clock()), wait=False)

    def focus(self, device: str | None) -> None:
        """Say which device is in view. The guide asks about that one."""
        self._loop.focus = device

    def use_screen(self) -> None:
        """There is a page, so listen for the commands that steer it. They become `steer` events."""
        self._controls.has_screen = self._loop.has_screen = True
        self._controls.changed()
        self._loop.settle()

    def describe(self, frame: Frame) -> str:
        return device.describe(frame) if (device := self._devices.owner(frame)) else str(frame)

    def name_of(self, kind: str, value: str) -> str:
        return self._devices.name_of(kind, value)

    # Commands

    def listen(
        self, audio: AudioFormat, hands_free: bool | None = None, recorded: bool = False, piped: bool = False
    ) -> Listener:
        """Start on a stream. Unless told whether it is `hands_free`, it follows the setting.

        A `recorded` stream may be fed at any speed: from now on, the session keeps time by it. If it is
        `piped`, it may also be live, so nothing waits for a device or for learning.
        """
        self._recorded |= recorded
        return self._streams.open(audio, hands_free, None if recorded else self._clock, piped)

    def report_microphone(self, fault: str | None) -> None:
        """Say why a microphone cannot be opened or, with None, that it now can."""
        self._streams.trouble("microphone", fault and msg("I cannot hear you: {cause}.", cause=fault))

    def report_loudspeaker(self, fault: str | None) -> None:
        """Say why something could not be spoken or, with None, that it could."""
        self._events.trouble("loudspeaker", fault)

    def hear(self, samples: Samples) -> None:
        """Take a whole clip as if it had just been said."""
        self._send(inputs.Tick(now := self._clock()), wait=False)
        utterance = hear_clip(check_samples(samples), self.assistant.hypothesize, self._loop.situation, now)
        if utterance.shape.sound:
            self._take(Command(utterance.hypotheses, utterance), wait=True)

    def type(self, text: str, *, wait: bool = True) -> None:
        if text.strip():
            self._take(Command(self.assistant.read(text, self._loop.situation.context)), wait)

    def act(self, action: Frame, teach: bool = True, *, device: str | None = None, wait: bool = True) -> None:
        """Do an action by hand, which may teach the words just said. `device` tells namesakes apart."""
        owner = self._devices.owner(action := self._devices.find(action, device))
        if owner and owner.takes_anything and (fault := owner.schema.fault(action)):
            raise OwnwordsError(fault)
        stops = tuple(map(self._devices.action, self._devices.context().stops)) if action == STOP else ()
        self._send(inputs.Requested(self._clock(), self._devices.action(action), teach, stops), wait)

    def answer(self, question: int, choice: int | None, *, wait: bool = True) -> None:
        """Take one of a question's options, by its index, or refuse them all with None."""
        self._send(inputs.Answered(self._clock(), question, choice), wait)

    def undo(self, *, wait: bool = True) -> None:
        self.act(UNDO, wait=wait)

    def sleep(self) -> None:
        """Ignore all speech but the wake sound and urgent commands."""
        self.act(SLEEP, wait=False)

    def wake(self) -> None:
        self.act(WAKE, wait=False)

    def satellites(self, device: str, clock: Callable[[], float] | None = None) -> Satellites:
        """The way in for voice satellites, which command one device."""
        return Satellites(
            self.assistant, self._devices, self._loop, self._events, device, clock or self._clock
        )

    # Teaching

    def teach(self, action: Frame, takes: int = TAKES_OF_A_WORD, *, device: str | None = None) -> None:
        """Take the next utterances as demonstrations of `action`, which is not carried out."""
        owner = self._devices.owner(action := self._devices.find(action, device))
        if owner and (fault := owner.schema.fault(action)):
            raise OwnwordsError(fault)
        if not 1 <= takes <= MOST_TAKES:
            raise OwnwordsError(f"takes must be between 1 and {MOST_TAKES}, not {takes}")
        self._send(inputs.Guided(self._clock(), (prompt_for(self._devices, action, takes),)), wait=False)

    def guide(self, device: str | None = None) -> None:
        """Ask for the most useful demonstrations: yes, no, stop and undo, and then `device`'s."""
        self._loop.guide(device)

    def skip_prompt(self) -> None:
        self.act(SKIP, wait=False)

    def stop_guide(self) -> None:
        self._send(inputs.Guided(self._clock(), None), wait=False)

    def unlearn(self, demonstration: int) -> None:
        """Delete a demonstration, with all that came from it."""
        if (lesson := self._loop.on_disk(partial(self._lessons.delete, demonstration))) is not None:
            self._send(inputs.Forgotten(self._clock(), lesson), wait=False)

    def unlearn_word(self, text: str) -> None:
        self._loop.on_disk(partial(self._lessons.delete_word, text))

    # A helper's voice

    @property
    def lately_said(self) -> list[str]:
        """The latest first."""
        return list(self._events.recent)[::-1]

    def record_voice(self, text: str, audio: bytes | None) -> None:
        """Have an audio file played whenever `text` is to be said or, with None, no longer."""
        if audio is None:
            self.assistant.profile.remove_voice(voices.key_of(text))
        else:
            voices.record(self.assistant.profile, text, audio)
        self._apply()

    # Settings

    @property
    def language(self) -> Language:
        """That of its events. What its other calls give or raise can be put into it with `translate`."""
        return self._events.language

    def configure(self, *, caution: float | None = None, **settings: Any) -> None:
        """Change and store the caution, and any of the `LiveSettings` that are not None."""
        changes = {name: value for name, value in settings.items() if value is not None}
        replace(self._defaults, **changes)  # refuses what is unknown or out of range
        if "language" in changes:
            changes["language"] = language(changes["language"]).code
        if caution is not None:
            self.assistant.caution = caution
        self.assistant.profile.update(SETTINGS_KEY, changes)
        self._apply()

    def import_export(self, archive: Path) -> Imported:
        """Take in a zip file that `export_zip` made, here or on another computer."""
        imported = self.assistant.import_export(archive)
        for queue in self._devices.queues.values():
            with queue.held():
                pass  # which brings it up to date
        self._apply()
        self._lessons.learn_soon()
        return imported

    def _apply(self) -> None:
        """Take up the settings and a helper's recordings, as the profile has them."""
        self._loop.on_disk(self._read_settings)

    def _read_settings(self) -> None:
        profile, caution = self.assistant.profile, self.assistant.read_caution()
        settings = self._defaults.but(profile.get(SETTINGS_KEY, {}))
        self._events.recorded = set(profile.voices())
        if (settings, caution) == self._applied:
            return
        self._loop.settings, self._events.speak_replies = settings, settings.speak_replies
        self._events.use_language(settings.spoken)  # first, as new sentences take seconds to load
        self._devices.follow(settings)
        self._streams.follow_settings()
        self._loop.send(inputs.Configured(self._clock(), settings.teach_by_doing))
        self._events.state("settings", caution=caution, **asdict(settings))
        self._applied = settings, caution

    # To the loop

    def _clock(self) -> float:
        return self._events.at if self._recorded else self._wall_clock()

    def _send(self, event: inputs.Input, wait: bool = True) -> None:
        self._loop.send(event)
        if wait:
            self._loop.settle()

    def _take(self, command: Command, wait: bool) -> None:
        self._loop.take(command)
        if wait:
            self._loop.settle()

    def _await_learning(self) -> None:
        self._lessons.wait()
        self._send(inputs.Tick(self._clock()))

    def _look_for_trouble(self) -> None:
        """Each of these disables one part, and the rest goes on."""
        unsaved, unheard = self.assistant.profile.save(), self.assistant.grammar_error
        self._events.trouble(
            "profile",
            unsaved and msg("Commands still work, but nothing can be saved: {cause}.", cause=unsaved),
        )
        self._events.trouble(
            "grammar",
            unheard and msg("I can hear only the words that you have taught: {cause}.", cause=unheard),
        )

    def _follow_profile(self) -> None:
        self._look_for_trouble()
        with suppress(OwnwordsError):  # the settings stay as they were
            self._apply()

    def _tick(self) -> None:
        """Audio that can no longer become a demonstration is dropped; other programs' changes are seen."""
        self._follow_profile()
        for queue in self._devices.queues.values():
            queue.poll()
        self._loop.send(inputs.Tick(self._clock()))


def _leave_language_open(profile: Profile) -> None:
    """Only in a new profile. One that has been in use keeps to English."""
    used = profile.frame_names(Controls.schema.name) or profile.demonstrations()
    if not used and "language" not in profile.get(SETTINGS_KEY, {}):
        profile.update(SETTINGS_KEY, {"language": None})
