"""The default learner on synthetic speech, through the real model."""

from itertools import product

import numpy as np
import pytest
from support.speech import noise, say, silence

from ownwords.decision.model import calibrated
from ownwords.frames import Frame, Schema, Status
from ownwords.personal.hmm import HmmLearner
from ownwords.personal.interface import Example

ROOMS = {"hall": "gang", "kitchen": "keuken", "garden": "tuin", "attic": "zolder"}
COLOURS = {"red": "rood", "yellow": "geel", "white": "wit", "purple": "paars"}
LIGHTS = Schema(
    "lights", {"room": (*ROOMS,), "colour": (*COLOURS,)}, {"set": {"room": "room", "colour": "colour"}}
)
NEVER_SHOWN = {"room": "garden", "colour": "purple"}


@pytest.fixture(scope="module")
def hear(whisper):
    learner, examples = HmmLearner(), []
    for key, (speed, room, colour) in enumerate(product((140, 170), ROOMS, COLOURS)):
        if (slots := {"room": room, "colour": colour}) != NEVER_SHOWN:
            audio = say(f"maak de {ROOMS[room]} {COLOURS[colour]}", "nl", speed + key % 7, 40 + key % 20)
            examples.append(
                Example(key, learner.features(whisper.hear(audio), taught=True), Frame("set", slots))
            )
    model = learner.fit(LIGHTS, examples)
    return lambda audio: calibrated(model.recognize(learner.features(whisper.hear(audio))), "personal")


@pytest.mark.parametrize("level", [1, 0.003])
def test_a_combination_never_shown_is_acted_on_at_any_level(hear, level):
    heard = hear(level * say("maak de tuin paars", "nl", 155))
    assert (heard.status(), heard.readings[0].frame.slots) == (Status.ACCEPTED, NEVER_SHOWN)


def test_words_keep_their_times_across_long_pauses(hear):
    first, second = say("maak de tuin", "nl"), say("paars", "nl")
    room, colour = hear(np.concatenate([silence(3), first, silence(5), second, silence(2)])).words
    assert (room.value, colour.value) == ("garden", "purple")
    assert 3 < room.start < room.end < 3 + len(first) / 16000
    assert colour.start == pytest.approx(8 + len(first) / 16000, abs=0.15)


def test_noise_and_other_talk_are_refused(hear):
    for audio in (noise(2), say("morgen gaat het de hele dag regenen", "nl")):
        assert hear(audio).status() is Status.REJECTED
