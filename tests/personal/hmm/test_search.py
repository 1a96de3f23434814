from itertools import combinations, product

import numpy as np
import pytest

from ownwords.personal.hmm.search import NEVER, align, best_path, block_maxima, likeness


def search(scores, entries, slots, gap=0.3):
    transitions = np.zeros((slots + 1, slots + 1), np.float32)
    gaps, bonuses = np.full(len(scores), gap, np.float32), np.zeros(len(entries), np.float32)
    return best_path(scores.astype(np.float32), gaps, np.array(entries, np.int32), bonuses, transitions)


@pytest.mark.parametrize("seed", range(10))
def test_words_planted_in_noise_are_found_where_they_lie(seed):
    scores = np.random.default_rng(seed).uniform(-0.2, 0.2, (40, 12))
    for step, state in enumerate([8, 8, 9, 10, 11, 11], 5):
        scores[step, state] = 0.9
    for step, state in enumerate([0, 1, 1, 2, 3], 25):
        scores[step, state] = 0.9
    _, words = search(scores, [(1, 0, 4), (1, 4, 4), (2, 8, 4)], slots=2)
    assert words.tolist() == [[2, 5, 11], [0, 25, 30]]


def test_a_slot_is_filled_only_once():
    scores = np.zeros((10, 2))
    scores[[1, 6], 0], scores[2, 1], scores[7, 1] = 1, 0.8, 1
    assert search(scores, [(1, 0, 2)], slots=1)[1].tolist() == [[0, 6, 8]]


@pytest.mark.parametrize("seed", range(20))
def test_one_slot_gets_the_best_of_all_words_and_places(seed):
    scores = np.random.default_rng(seed).uniform(-0.3, 1, (9, 6)).astype(np.float32)
    by_hand = max(
        align(scores[start:end, first : first + 3])[0] - 0.3 * (end - start)
        for (start, end), first in product(combinations(range(10), 2), (0, 3))
    )
    assert search(scores, [(1, 0, 3), (1, 3, 3)], slots=1)[0] == pytest.approx(max(0, by_hand), abs=1e-5)


def test_a_word_cannot_be_said_in_a_third_of_its_states():
    assert align(np.ones((3, 9), np.float32))[0] < NEVER / 2


def test_likeness_ignores_pace_but_not_order():
    sounds = np.eye(4, dtype=np.float32)
    steps = np.concatenate([sounds, sounds.repeat(2, axis=0), sounds[::-1]])
    alike = likeness(steps @ steps.T, np.array([0, 4, 12, 16]))
    assert alike[0, 1] > 0.95
    assert alike[0, 2] < 0.3


def test_block_maxima_match_numpy():
    rows = np.random.default_rng(0).standard_normal((20, 7)).astype(np.float32)
    assert (block_maxima(rows, np.array([0, 3, 4, 20])) == np.maximum.reduceat(rows, [0, 3, 4])).all()
