from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ownwords.frames import Candidates, Frame
from ownwords.personal.nmf.confidence import Calibration
from ownwords.personal.nmf.decoding import ELSEWHERE, SLOT_COST, Trellis
from ownwords.personal.nmf.induction import Observation, Sighting, induce_rules

COLUMNS = {("move", "from"): {"a": 0, "b": 1}, ("move", "to"): {"a": 2, "b": 3}, ("move", "how"): {"x": 4}}
SURE = Calibration(midpoint=-100, slope=1)


@settings(max_examples=25)
@given(st.integers(0, 2**32 - 1), st.permutations(["from", "to", "how"]), st.integers(3, 8))
def test_the_path_is_the_best_of_every_way_to_divide_the_clip(seed, slots, bins):
    curves = np.random.default_rng(seed).exponential(size=(bins, 5))

    def turn(slot, first, stop):
        scores = (1 - ELSEWHERE) * curves[first:stop].sum(0) + ELSEWHERE * curves.sum(0)
        return max(scores[column] for column in COLUMNS["move", slot].values()) - SLOT_COST

    best = max(
        sum(turn(slot, *span) for slot, span in zip(slots, pairwise((0, *cuts, bins)), strict=True))
        for cuts in combinations(range(1, bins), 2)
    )
    assert Trellis(curves, COLUMNS).path("move", slots).readings(1)[0][1] == pytest.approx(best)


@pytest.fixture
def trellis():
    """Word b and then word a, each of which sounds as much like a source as like a destination."""
    curves = np.zeros((20, 5))
    curves[3:7, [1, 3]] = curves[12:16, [0, 2]] = 0.25
    return Trellis(curves, COLUMNS)


def test_the_rules_order_decides_which_slot_a_word_fills(trellis):
    assert trellis.path("move", ["from", "to"]).readings(1)[0][0].slots == {"from": "b", "to": "a"}
    assert trellis.path("move", ["to", "from"]).readings(1)[0][0].slots == {"to": "b", "from": "a"}


def test_what_was_said_is_shared_between_the_candidates_that_it_fits(trellis):
    paths = [trellis.path("move", ["from", "to"])]
    one, other = (Frame("move", {"from": "b", "to": "a", "how": how}) for how in "xy")
    wrong = Frame("move", {"from": "a", "to": "b"})
    assert SURE.rank(paths, 0, Candidates((wrong, one)))[0].confidence > 0.9
    both = SURE.rank(paths, 0, Candidates((one, other, wrong)))
    assert {reading.frame for reading in both[:2]} == {one, other}
    assert both[0].confidence < 0.5


def test_a_lone_candidate_that_was_not_said_stays_unlikely(trellis):
    paths = [trellis.path("move", ["from", "to"])]
    assert SURE.rank(paths, 0, Candidates((Frame("move", {"from": "a", "to": "b"}),)))[0].confidence < 0.01


def test_an_open_frame_is_read_freely(trellis):
    (best, *_) = SURE.rank([trellis.path("move", ["from", "to"])], 0, Candidates(open=frozenset({"move"})))
    assert best.frame.slots == {"from": "b", "to": "a"}


def demonstration(number, order, slots):
    """The slot `faint` gets no more than chance's share of the activation."""
    curves = {slot: np.eye(12)[2 + 6 * place] for place, slot in enumerate(order)}
    sightings = {slot: Sighting(int(curve.argmax()), 1, 0.9) for slot, curve in curves.items()}
    if "faint" in slots:
        curves["faint"], sightings["faint"] = np.full(12, 0.001), Sighting(11, 0.01, 0.5)
    return Observation(Frame("move", dict.fromkeys(slots, str(number % 2))), curves, sightings)


def test_induction_finds_both_of_a_users_orders_and_drops_the_slot_never_said():
    shown = [demonstration(n, ("from", "to"), ["to", "faint", "from"]) for n in range(30)]
    shown += [demonstration(n, ("to", "from"), ["to", "from"]) for n in range(10)]
    rules = [(rule.slots, rule.count) for rule in induce_rules(shown)]
    assert rules == [(("from", "to"), 30), (("to", "from"), 10)]


def test_a_faint_slot_that_every_action_needs_is_kept():
    shown = [demonstration(n, ("from", "to"), ["to", "faint", "from"]) for n in range(30)]
    assert [rule.slots for rule in induce_rules(shown)] == [("from", "to", "faint")]
