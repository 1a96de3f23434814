from itertools import product

import numpy as np
import pytest
from support.speech import noise, say, silence, takes

from ownwords.frames import Frame, Schema, Status
from ownwords.personal.interface import Example
from ownwords.personal.nmf import NmfLearner

COLOURS, THINGS = ("yellow", "purple", "green"), ("basket", "window", "machine")
SCHEMA = Schema(
    "paint",
    {"colour": COLOURS, "thing": THINGS},
    {"paint": {"thing": "thing", "colour": "colour"}, "stop": {}},
)
NEVER_SHOWN = ("green", "window")


@pytest.fixture(scope="module")
def hear(whisper):
    return lambda samples: NmfLearner().features(whisper.hear(samples))


@pytest.fixture(scope="module")
def examples(hear):
    shown = {
        f"{colour} {thing}": Frame("paint", {"thing": thing, "colour": colour})
        for colour, thing in product(COLOURS, THINGS)
        if (colour, thing) != NEVER_SHOWN
    } | {"stop it": Frame("stop")}
    clips = [(hear(take), frame) for text, frame in shown.items() for take in takes(text, 4)]
    return [Example(key, *clip) for key, clip in enumerate(clips)]


@pytest.fixture(scope="module")
def model(examples):
    return NmfLearner().fit(SCHEMA, examples)


def test_a_combination_never_demonstrated_is_understood_and_its_words_placed(model, hear):
    hearing = model.recognize(hear(np.r_[silence(2), say("green window")]))
    assert hearing.readings[0].frame == Frame("paint", {"colour": "green", "thing": "window"})
    assert [(word.slot, word.value) for word in hearing.words] == [("colour", "green"), ("thing", "window")]
    assert 1.8 < hearing.words[0].start < hearing.words[0].end <= hearing.words[1].end < 3.2
    assert hearing.finished


def test_a_familiar_command_is_acted_on(model, hear):
    hearing = model.recognize(hear(say("purple basket")))
    assert hearing.readings[0].frame.slots == {"colour": "purple", "thing": "basket"}
    assert hearing.status() is Status.ACCEPTED
    assert sum(reading.confidence for reading in hearing.readings) <= 1


def test_other_talk_noise_and_silence_are_refused(model, hear):
    for samples in (say("I wonder what is on television tonight"), noise(1), silence(1), silence(0)):
        assert model.recognize(hear(samples)).status() is Status.REJECTED


def test_the_lexicon_has_the_order_spoken_and_every_word(model):
    lexicon = model.lexicon()
    assert (lexicon.phrasings[0].frame, lexicon.phrasings[0].slots) == ("paint", ("colour", "thing"))
    assert {word.frame or word.values[0] for word in lexicon.words} == {*COLOURS, *THINGS, "stop"}
    assert np.mean([trial.right for trial in lexicon.trials]) > 0.9


def test_written_rules_replace_the_induced_ones_for_their_frames_only(examples, hear):
    model = NmfLearner(rules="paint: thing").fit(SCHEMA, examples[::2])
    assert model.recognize(hear(say("purple basket"))).readings[0].frame == Frame(
        "paint", {"thing": "basket"}
    )
    assert model.recognize(hear(say("stop it"))).readings[0].frame == Frame("stop")


def test_a_restored_model_hears_the_same(model, hear, tmp_path):
    np.savez(tmp_path / "model.npz", allow_pickle=False, **model.arrays())
    restored = NmfLearner().restore(SCHEMA, dict(np.load(tmp_path / "model.npz")))
    features = hear(say("yellow machine"))
    assert restored.recognize(features) == model.recognize(features)
    assert restored.lexicon() == model.lexicon()


def test_one_demonstration_is_enough_to_ask_and_none_gives_no_reading(examples, hear):
    features = hear(say("stop it"))
    assert NmfLearner().fit(SCHEMA, examples[-1:]).recognize(features).status() is Status.CONFIRM
    empty = NmfLearner().restore(SCHEMA, NmfLearner().fit(SCHEMA, []).arrays())
    assert empty.recognize(features).readings == ()


def test_options_that_change_the_model_change_the_cache_key():
    learners = [NmfLearner(), NmfLearner(restarts=2), NmfLearner(rules="stop:")]
    assert len({learner.cache_key for learner in learners}) == 3
