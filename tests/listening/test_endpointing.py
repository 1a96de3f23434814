"""The endpointer alone, on made-up activity, with a judge that understands nothing."""

import weakref

import numpy as np
import pytest

from ownwords.audio.activity import TICK, Activity
from ownwords.listening.bursts import HOLD, LONGEST
from ownwords.listening.endpointing import Endpointer
from ownwords.listening.repeats import repeats
from ownwords.listening.tape import MARGIN
from ownwords.listening.utterance import Habits, Utterance

QUIET, NOISE, VOICE = Activity(decibels=-70), Activity(True, decibels=-25), Activity(True, True, decibels=-20)


class Baffled:
    habits, moving = Habits(), False

    def __init__(self):
        self.tried = []

    def understand(self, segment):
        self.tried.append((segment.start, segment.end + 1))
        return Utterance(**vars(segment))

    def reconsider(self, utterance, surroundings):
        return utterance

    def are_two_voices(self, first, second):
        return False

    def pause_needed(self, heard):
        return 2.0


def run(activity, pressed=False, judge=None):
    """Each tick's samples are its number plus one. Gives the utterances, and the most ticks held."""
    endpointer, alive, most, found = Endpointer(judge or Baffled()), weakref.WeakValueDictionary(), 0, []
    endpointer.pressed = pressed
    for number, tick in enumerate(activity):
        alive[number] = samples = np.full(TICK, number + 1, np.float32)
        found += endpointer.push(samples, tick, number)
        most = max(most, len(alive))
    return [*found, *endpointer.finish()], most


def ticks_of(utterance):
    return utterance.samples[::TICK].astype(int) - 1


@pytest.mark.parametrize("pressed", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_utterances_keep_their_timing_come_in_order_and_memory_is_bounded(seed, pressed):
    random = np.random.default_rng(seed)
    lengths = random.choice([1, 3, 9, 30, 80, 2500], 120, p=[0.2, 0.2, 0.2, 0.2, 0.19, 0.01])
    kinds = [QUIET, QUIET, NOISE, VOICE, Activity(True, True, decibels=-45)]
    found, most = run([kind for n in lengths for kind in [kinds[random.integers(5)]] * n], pressed)
    assert found and most <= LONGEST + MARGIN + 2
    for ticks in map(ticks_of, found):
        assert len(set((ticks - np.arange(len(ticks)))[ticks >= 0])) == 1
    ends = [utterance.end for utterance in found]
    assert ends == sorted(set(ends))


def test_in_silence_only_a_moment_of_audio_is_held():
    assert run([QUIET] * 500) == ([], pytest.approx(MARGIN, abs=2))


def test_a_planted_utterance_comes_back_whole_with_its_pause_and_without_the_clicks_around_it():
    quiet, click, word = [QUIET] * 30, [NOISE], [NOISE] * 20
    (found,), _ = run(quiet + click + quiet + word + quiet + word + quiet + click + quiet * 4)
    assert (ticks_of(found)[0], ticks_of(found)[-1] + 1) == (61 - MARGIN, 131 + HOLD)


def talk(count, decibels, random):
    """Syllables with no pause between them."""
    levels = decibels + 4 * np.sin(np.arange(count)) + random.normal(0, 1, count)
    return [Activity(True, True, decibels=level) for level in levels]


@pytest.mark.parametrize("below", [15, 20, 40])
def test_a_word_planted_in_unbroken_talk_is_tried_by_itself_as_soon_as_it_ends(below):
    random, judge = np.random.default_rng(0), Baffled()
    run(
        [QUIET] * 10 + talk(300, -20 - below, random) + [VOICE] * 18 + talk(HOLD, -20 - below, random),
        judge=judge,
    )
    assert judge.tried[-1] == (310, 328)


def test_the_rooms_sound_in_a_long_pause_is_not_kept():
    random = np.random.default_rng(0)
    sound = [QUIET] * 10 + talk(300, -50, random) + [VOICE] * 18 + talk(55, -50, random) + [VOICE] * 18
    found = run(sound + talk(100, -50, random))[0][0]
    assert (found.start, found.end + 1, found.shape.pause) == (310, 401, pytest.approx(55 * 0.032))
    assert not set(range(345, 374)) & set(ticks_of(found))


def test_a_word_said_three_times_is_cut_in_three_and_a_sentence_is_not_cut():
    word, other = [-30, -20, -20, -22, -34, -26, -24, -26, -32, -45, -55], [-20] * 3 + [-45] * 4 + [-28] * 4
    assert repeats(np.array(word * 3, np.float32)[:-2])[0] == [(0, 10), (10, 21), (21, 31)]
    assert repeats(np.array(other[::-1] + [-20] * 11 + other, np.float32)) == []
