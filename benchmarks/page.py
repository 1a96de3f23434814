"""From a command's endpoint to the changed page, in real Chromium with speech mixed into its microphone.

The endpoint is when the audio arrived that showed the command to be over. The recogniser starts earlier, in
the pause, so the whole wait from the end of the speech is given too. The page has changed once the frame
with the switched device has been drawn, and only the change that was asked for counts. Own words are
real recordings; the English is synthetic.
"""

import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.harness import Bench, Row
from ownwords.assistant.live import Session
from ownwords.audio import read_audio
from ownwords.devices.controls import STOP
from ownwords.frames import Frame, Samples, Seconds
from ownwords.listening.endpointing import Endpointer
from ownwords.whisper import Whisper

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.browser import Window, chromium
from support.speech import say
from support.web import served

ROOMS = ("kitchen", "bedroom", "bathroom", "hall", "office", "garden", "garage", "living room")
RESTING_SHARE = 0.1

WATCH = """() => {
  window.changes = [];
  const drawn = (records) => {
    const switched = records.filter(({ target, oldValue }) => target.dataset.state !== oldValue);
    const states = switched.map(({ target }) => `${target.dataset.device} ${target.dataset.state}`);
    const note = () => changes.push([Date.now() / 1000, states]);
    if (states.length) requestAnimationFrame(() => setTimeout(note));
  };
  const house = document.querySelector(".house");
  const watched = { subtree: true, attributeFilter: ["data-state"], attributeOldValue: true };
  new MutationObserver(drawn).observe(house, watched);
}"""
DRAWN = """async () => {
  await (await import("/static/connection.js")).request({ type: "ping" });
  await new Promise((over) => requestAnimationFrame(() => setTimeout(over)));
}"""


class Change(NamedTuple):
    after_endpoint: Seconds
    after_speech: Seconds
    right: bool


def changes(session: Session, window: Window, clips: Sequence[Samples], state: str) -> list[Change]:
    """Play the clips, each of which should put the light of the next of ROOMS into `state`."""
    ends, heard, push = [], [], Endpointer.push
    session.subscribe(lambda event: event["type"] == "heard" and heard.append(event))

    def noting(self, samples, activity, arrived):
        utterances, to_wall = push(self, samples, activity, arrived), time.time() - time.monotonic()
        ends.extend((arrived + to_wall, each.end + to_wall) for each in utterances)
        return utterances

    found = []
    with patch.object(Endpointer, "push", noting):
        for clip, room in zip(clips, ROOMS, strict=False):
            window.speak(clip)
            window.until(lambda: heard)
            session.wait()
            window.page.evaluate(DRAWN)
            for drawn, states in window.page.evaluate("changes.splice(0)"):
                endpoint, speech = max(pair for pair in ends if pair[0] < drawn)
                found.append(Change(drawn - endpoint, drawn - speech, states == [f"{room}/light {state}"]))
            session.act(STOP)  # closes any question
            ends.clear()
            heard.clear()
    return found


def await_rest() -> None:
    """Until the background work that follows a batch of lessons is over."""
    for _ in range(60):
        used = time.process_time()
        time.sleep(1)
        if time.process_time() - used < RESTING_SHARE:
            return


def rows(what: str, made: list[Change], said: int, target: float) -> Iterator[Row]:
    found = [change for change in made if change.right]
    yield Row(f"{what}: commands carried out at once, of {said}", len(found), at_least=said // 2)
    yield Row(f"{what}: wrong changes", len(made) - len(found), at_most=0)
    if found:
        endpoint, speech, _ = zip(*found, strict=True)
        yield Row(f"{what}: endpoint to page change, median", 1000 * median(endpoint), "ms", at_most=target)
        yield Row(f"{what}: endpoint to page change, slowest", 1000 * max(endpoint), "ms")
        yield Row(f"{what}: end of speech to page change, median", 1000 * median(speech), "ms")


def run(bench: Bench) -> Iterator[Row]:
    taught, tested = (bench.entries("words-arabic-1", split) for split in ("train", "test"))
    words = dict.fromkeys(entry.frame for entry in taught)
    lights_off = [Frame("house_do", {"action": "off", "room": room, "device": "light"}) for room in ROOMS]
    meanings = dict(zip(words, lights_off, strict=False))
    with (
        served(bench.scratch / "page.profile", Whisper()) as server,
        chromium(bench.scratch) as browser,
        browser.window(server.url) as window,
    ):
        window.enter().page.evaluate(WATCH)
        english = [say(f"turn on the {room} light") for room in ROOMS]
        yield from rows("Grammar", changes(server.session, window, english, "on"), len(english), 400)

        for entry in taught:
            if entry.frame in meanings:
                server.session.assistant.demonstrate(entry.audio, meanings[entry.frame])
        server.session.assistant.relearn()
        window.type("turn on all the lights")
        server.session.wait()
        await_rest()
        own = [read_audio(next(entry.audio for entry in tested if entry.frame == word)) for word in meanings]
        window.page.evaluate("changes.length = 0")
        yield from rows("Own words", changes(server.session, window, own, "off"), len(own), 150)
