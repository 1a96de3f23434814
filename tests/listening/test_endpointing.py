"""The endpointer alone, on made-up activity, with a judge that understands nothing."""

import weakref

import numpy as np
import pytest

from ownwords.audio.activity import TICK, Activity
from ownwords.listening.endpointing import LONGEST, MARGIN, PROBE, Endpointer
from ownwords.listening.utterance import Habits, Utterance

KINDS = [Activity(), Activity(sound=True), Activity(sound=True, voice=True)]


class Baffled:
    habits = Habits()

    def understand(self, segment):
        return Utterance(**vars(segment))

    def pause_needed(self, heard):
        return 2.0


def run(activity, pressed=False):
    """Each tick's samples are its number. Gives the ticks of each utterance, and the most ticks held."""
    endpointer, alive, most, found = Endpointer(Baffled()), weakref.WeakValueDictionary(), 0, []
    endpointer.pressed = pressed
    for number, tick in enumerate(activity):
        alive[number] = samples = np.full(TICK, number, np.float32)
        found.append(endpointer.push(samples, tick, number))
        most = max(most, len(alive))
    found.append(endpointer.finish())
    return [heard.samples[::TICK].astype(int) for heard in found if heard], most


@pytest.mark.parametrize("pressed", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_utterances_are_unbroken_stretches_in_order_and_memory_is_bounded(seed, pressed):
    random = np.random.default_rng(seed)
    lengths = random.choice([1, 3, 9, 30, 80, 2500], 120, p=[0.2, 0.2, 0.2, 0.2, 0.19, 0.01])
    found, most = run([kind for n in lengths for kind in [KINDS[random.integers(3)]] * n], pressed)
    assert found and most <= LONGEST + MARGIN + 2
    assert all((np.diff(ticks) == 1).all() for ticks in found)
    ends = [ticks[-1] for ticks in found]
    assert ends == sorted(set(ends))


def test_in_silence_only_a_moment_of_audio_is_held():
    assert run([KINDS[0]] * 500) == ([], pytest.approx(MARGIN, abs=2))


def test_a_planted_utterance_comes_back_whole_with_its_pause_and_without_the_clicks_around_it():
    quiet, click, word = [KINDS[0]] * 30, [KINDS[1]], [KINDS[1]] * 20
    (ticks,), _ = run(quiet + click + quiet + word + quiet + word + quiet + click + quiet * 4)
    assert (ticks[0], ticks[-1] + 1) == (61 - MARGIN, 131 + PROBE)
