"""Accuracy end to end, with a neural synthetic voice that nothing was trained or fitted on, in a simulated
room."""

import numpy as np
import pytest
from support.live import Flat

from ownwords.audio.rooms import beneath, impulse_response, reverberate
from ownwords.devices.device import Device, Outcome
from ownwords.frames import SAMPLE_RATE, Frame, Schema
from training.voices import JOHN, LJSPEECH, neural

TAUGHT = ("pillow", "marmalade", "seagull", "rocket", "dandy", "kettle", "violin", "honey")
UNTAUGHT = ("window", "carpet", "lemonade", "sunny")
TALK = (
    "The minister said on Tuesday that the harvest had been the best for many years, and that nobody could "
    "have expected such a result. Farmers in the north were less pleased. They say that prices have fallen "
    "by a third since the spring, and they want the government to step in before the winter."
)


class Words(Device):
    schema = Schema("words", {}, {word: {} for word in TAUGHT})

    def perform(self, frame):
        return Outcome("")


@pytest.mark.parametrize("below", [60, 20], ids=["across the room", "over talk"])
def test_words_taught_close_by_are_heard_across_the_room(rooms, below):
    room, random = rooms([Words(), Flat()]), np.random.default_rng(0)
    for word in TAUGHT:
        manners = ((".", 0.9, 1.0), ("!", 1.1, 1.02), (",", 1.0, 0.98))
        room.knows([neural(word + end, LJSPEECH, pace, pitch) for end, pace, pitch in manners], Frame(word))
    said = [str(word) for word in random.permutation([*TAUGHT, *UNTAUGHT])]
    sound = np.zeros((6 + 3 * len(said)) * SAMPLE_RATE, np.float32)
    for number, word in enumerate(said):
        take = neural(word, LJSPEECH, random.uniform(0.8, 1.05), random.uniform(0.97, 1.03))
        sound[(6 + 3 * number) * SAMPLE_RATE :][: len(take)] = take
    sound = reverberate(sound, impulse_response(random, 0.5, -8))
    talk = reverberate(np.resize(neural(TALK, JOHN), len(sound)), impulse_response(random, 0.5, -8))
    room.play(0.5 * (sound + beneath(sound, talk, below)))
    acted = [(said[int(event["at"] - 6) // 3], event["action"]["frame"]) for event in room.of("acted")]
    assert all(word == frame for word, frame in acted)
    assert len(set(acted)) == len(acted) >= len(TAUGHT) - 1
