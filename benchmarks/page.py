"""From a command's endpoint to the changed page, in real Chromium with a recording as its microphone.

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

import numpy as np

from benchmarks.harness import Bench, Row
from ownwords.audio import read_audio
from ownwords.frames import SAMPLE_RATE, Frame, Samples, Seconds
from ownwords.listening.endpointing import Endpointer
from ownwords.whisper import Whisper

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.browser import LEAD_SECONDS, REOPEN, Window, chromium
from support.speech import say, silence
from support.web import served

ROOMS = ("kitchen", "bedroom", "bathroom", "hall", "office", "garden", "garage", "living room")
GAP_SECONDS = 2.5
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


class Change(NamedTuple):
    after_endpoint: Seconds
    after_speech: Seconds
    right: bool


def changes(window: Window, clips: Sequence[Samples], state: str) -> list[Change]:
    """Play the clips, each of which should put the light of the next of ROOMS into `state`."""
    ends, push = [], Endpointer.push

    def noting(self, samples, activity, arrived):
        heard, to_wall = push(self, samples, activity, arrived), time.time() - time.monotonic()
        ends.extend((arrived + to_wall, each.end + to_wall) for each in heard if each.decision.clear)
        return heard

    recording = np.concatenate([part for clip in clips for part in (clip, silence(GAP_SECONDS))])
    with patch.object(Endpointer, "push", noting):
        window.chromium.load(recording)
        window.page.evaluate(REOPEN)
        began = time.time() + LEAD_SECONDS
        window.page.wait_for_timeout(1000 * (LEAD_SECONDS + len(recording) / SAMPLE_RATE + 1))
    clip_ends = began + np.cumsum([len(clip) / SAMPLE_RATE + GAP_SECONDS for clip in clips]) - GAP_SECONDS
    found = []
    for drawn, states in window.page.evaluate("changes.splice(0)"):
        if before := [pair for pair in ends if pair[0] < drawn]:
            endpoint, speech = before[-1]
            room = ROOMS[np.abs(clip_ends - speech).argmin()]
            found.append(Change(drawn - endpoint, drawn - speech, states == [f"{room}/light {state}"]))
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
        yield from rows("Grammar", changes(window, english, "on"), len(english), 400)

        for entry in taught:
            if entry.frame in meanings:
                server.session.assistant.demonstrate(entry.audio, meanings[entry.frame])
        server.session.assistant.relearn()
        window.type("turn on all the lights")
        server.session.wait()
        await_rest()
        own = [read_audio(next(entry.audio for entry in tested if entry.frame == word)) for word in meanings]
        window.page.evaluate("changes.length = 0")
        yield from rows("Own words", changes(window, own, "off"), len(own), 150)
