"""A room with a microphone and a few things to control, on a clock that follows the audio."""

import numpy as np
from scipy.signal import butter, lfilter

from ownwords.assistant import Assistant
from ownwords.assistant.live import AudioFormat, Session
from ownwords.devices.controls import LESS
from ownwords.devices.device import Device, Outcome
from ownwords.frames import SAMPLE_RATE, Frame, OwnwordsError, Schema
from support.speech import say, silence, takes

LAMPS = ("kitchen", "bedroom", "garden")
STOP, BELL, FAN, UNLOCK = Frame("stop"), Frame("bell"), Frame("fan"), Frame("unlock")
BLOCK = SAMPLE_RATE // 20


def switch(state, lamp):
    return Frame("switch", {"state": state, "lamp": lamp})


def house(action, room, device):
    return Frame("house_do", {"action": action, "room": room, "device": device})


class Flat(Device):
    """The bell and the fan have no written sentences, so they work only once they are taught."""

    schema = Schema(
        "flat",
        {"state": ("on", "off"), "lamp": LAMPS},
        {"switch": {"state": "state", "lamp": "lamp"}, "stop": {}, "bell": {}, "fan": {}, "unlock": {}},
    )

    def __init__(self):
        self.done = []
        self.broken = False
        self.missing = set()

    def perform(self, frame):
        self._reach()
        self.done.append(frame)
        return Outcome(f"Done: {self.describe(frame)}", undo=lambda: (self._reach(), self.done.remove(frame)))

    def _reach(self):
        if self.broken:
            raise OwnwordsError("The flat does not answer.")

    def resolve(self, frame):
        if frame.name != "switch":
            return (frame,)
        every = [switch(state, lamp) for state in ("on", "off") for lamp in LAMPS if lamp not in self.missing]
        return tuple(action for action in every if frame.fits(action))

    def is_risky(self, frame):
        return frame == UNLOCK

    def view(self):
        return {"count": len(self.done)}

    def grammar(self):
        sentences = {
            "switch": ["turn {state} the [{lamp}] light"],
            "stop": ["stop"],
            "unlock": ["unlock the door"],
        }
        return {
            "language": "en",
            "intents": {name: {"data": [{"sentences": said}]} for name, said in sentences.items()},
            "lists": {"state": {"values": ["on", "off"]}, "lamp": {"values": list(LAMPS)}},
        }


class Room:
    def __init__(self, whisper, devices=None, profile=None, log=None):
        self.now, self.events, self.hiss = 0.0, [], 0.0005
        self.flat = Flat()
        self.assistant = Assistant(profile, whisper=whisper, background=True)
        self.session = Session(self.assistant, devices or [self.flat], clock=lambda: self.now, log=log)
        self.session.subscribe(lambda event: self.events.append(event | {"at": self.now}))
        self.listener = self.session.listen(AudioFormat(encoding="f32"))
        self._random = np.random.default_rng(0)

    def close(self):
        self.session.close()
        self.assistant.close()

    def play(self, samples):
        for start in range(0, len(samples), BLOCK):
            block = samples[start : start + BLOCK]
            self.now += len(block) / SAMPLE_RATE
            heard = block + self.hiss * self._random.standard_normal(len(block))
            self.listener.feed(np.clip(heard, -1, 1).astype("<f4").tobytes())
            self.listener.wait()

    def wait(self, seconds):
        self.play(silence(seconds))

    def say(self, words, then=7):
        """Gives the time at which the words ended. What was taught before them is learnt first."""
        self.assistant.wait()
        samples = say(words, speed=130) if isinstance(words, str) else words
        self.wait(0.5)
        self.play(samples[: np.flatnonzero(np.abs(samples) > np.abs(samples).max() / 100)[-1]])
        ended = self.now
        self.wait(then)
        return ended

    def press_and_say(self, words):
        """After a press of the switch, the words are certainly meant for us."""
        self.listener.press()
        self.say(words)

    def knows(self, words, action, count=3):
        """Put demonstrations straight into the profile."""
        for take in takes(words, count) if isinstance(words, str) else words:
            self.assistant.demonstrate(self.recorded(take), action)
        self.assistant.wait()
        self.session.wait()

    def knows_voice(self):
        """As after the first few lessons, which `taught` leaves out."""
        self.knows("olly vander", LESS)
        return self

    def recorded(self, samples):
        padded = np.pad(samples, SAMPLE_RATE // 4)
        return (padded + self.hiss * self._random.standard_normal(len(padded))).astype(np.float32)

    def of(self, kind):
        return [event for event in self.events if event["type"] == kind]

    @property
    def question(self):
        last = [event for event in self.events if event["type"].startswith("question")][-1:]
        return last[0] if last and last[0]["type"] == "question" else None

    @property
    def offered(self):
        return [Frame(option["frame"], option["slots"]) for option in self.question["options"]]

    def choose(self, action):
        self.session.answer(self.question["id"], None if action is None else self.offered.index(action))

    @property
    def taught(self):
        return [each.frame for each in self.assistant.demonstrations() if each.frame != LESS]


def hiss(seed=0):
    """A sound that is no word, and that Silero VAD does not take for a voice: three gusts."""
    random, parts = np.random.default_rng(seed), []
    for low in (2500, 5000, 2500):
        size = round(random.uniform(0.24, 0.3) * SAMPLE_RATE)
        band = butter(2, [low, low * 1.5], "bandpass", fs=SAMPLE_RATE)
        parts.append(lfilter(*band, random.standard_normal(size)) * np.hanning(size) ** 0.3)
    return (0.1 * np.concatenate(parts)).astype(np.float32)


def television():
    """About seven seconds of talk, in another voice."""
    lines = [
        "The minister said on Tuesday that the harvest had been the best for many years",
        "and that nobody could have expected such a result",
    ]
    return np.concatenate([say(line, "en-gb+f3", 175) for line in lines])
