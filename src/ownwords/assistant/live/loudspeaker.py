"""A session's replies and short sounds, through this machine's loudspeaker."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from ownwords.assistant.live.events import Event, Subscriber
from ownwords.audio import read_audio
from ownwords.audio.cues import cue
from ownwords.audio.loudspeaker import play, speak
from ownwords.frames import OwnwordsError, Seconds
from ownwords.locale import language
from ownwords.profile import Profile

CUE_DELAY: Seconds = 0.12
"""One command can cause several events, and only the last one's cue is played."""

Playing = Callable[[bool, str], None]


@contextmanager
def speaking(
    profile: Profile, playing: Playing, report: Callable[[str | None], None]
) -> Iterator[Subscriber]:
    """Gives each `say` event in turn. `playing` is told while it does, so that we do not hear ourselves.

    `report` is told why something could not be said, or None once it has been.
    """
    with ThreadPoolExecutor(1, "ownwords voice") as thread:
        yield _Loudspeaker(profile, playing, report, thread).take


def cue_for(event: Event) -> str | None:
    """Other talk in the room gets no sound."""
    match event:
        case {"type": "acted" | "undone"}:
            return "done"
        case {"type": "question"} | {"type": "prompt", "action": dict()}:
            return "asking"
        case {"type": "error"}:
            return "failed"
        case {"type": "heard", "status": "rejected"} if event["teachable"] or event["source"] != "voice":
            return "missed"
    return None


class _Loudspeaker:
    def __init__(
        self,
        profile: Profile,
        playing: Playing,
        report: Callable[[str | None], None],
        thread: ThreadPoolExecutor,
    ) -> None:
        self._profile, self._playing, self._report, self._thread = profile, playing, report, thread
        self._states: dict[str, Event] = {"settings": {}, "state": {}, "microphone": {}}
        self._cues = 0

    def take(self, event: Event) -> None:
        if event["type"] in self._states:
            self._states[event["type"]] = event
        elif event["type"] == "say":
            for part in event.get("parts") or [event]:
                self._thread.submit(self._say, part["text"], part.get("recording"), event["language"])
        elif (name := cue_for(event)) and self._states["settings"].get("speak_replies"):
            self._cues += 1
            self._thread.submit(self._cue, name, self._cues)

    @contextmanager
    def _sounding(self, words: str) -> Iterator[None]:
        self._playing(True, words)
        try:
            yield
        finally:
            self._playing(False, words)

    def _cue(self, name: str, number: int) -> None:
        """The microphone is ignored meanwhile, which would cut a hole in what someone is saying."""
        time.sleep(CUE_DELAY)
        talking = self._states["state"].get("state") in ("hearing", "waiting")
        if number == self._cues and not talking and self._states["microphone"].get("where") != "elsewhere":
            with self._sounding(""), suppress(OwnwordsError):  # the reply that follows tells of any fault
                play(cue(name))

    def _say(self, text: str, recording: str | None, code: str) -> None:
        """A recording is taken to mean its text, so that urgent commands are listened for over it too."""
        with self._sounding(text):
            if recording:
                with suppress(OwnwordsError):  # it is then spoken instead
                    play(read_audio(self._profile.voice(recording)))
                    return
            try:
                speak(text, language(code).voice)
            except OwnwordsError as error:
                self._report(str(error))
            else:
                self._report(None)
