import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse, special

from ownwords.frames import Frame
from ownwords.personal.nmf.factorise import divergence, explain, factorise
from ownwords.personal.nmf.hac import HAC_SIZE, cooccurrences, histograms
from ownwords.personal.nmf.patterns import Problem


@settings(max_examples=20)
@given(st.integers(0, 2**32 - 1), st.integers(1, 9))
def test_the_sparse_updates_are_lee_and_seungs(seed, patterns):
    rng = np.random.default_rng(seed)
    v = (rng.poisson(0.4, (12, 12)) + np.eye(12)).astype(np.float32)
    w, h = rng.uniform(0.1, 1, (12, patterns)), rng.uniform(0.1, 1, (patterns, 12))
    ours = factorise(sparse.csr_array(v), w, h, 5)
    for _ in range(5):
        w = w * ((v / (w @ h)) @ h.T) / h.sum(1)
        h = h * (w.T @ (v / (w @ h))) / w.sum(0)[:, None]
    assert ours[0] @ ours[1] == pytest.approx(w @ h, rel=1e-3, abs=1e-6)
    assert divergence(sparse.csr_array(v), *ours) == pytest.approx(special.kl_div(v, w @ h).sum(), rel=1e-3)


def test_a_planted_mixture_of_fixed_patterns_is_recovered():
    w = np.random.default_rng(0).dirichlet(np.full(200, 0.1), 4).T.astype(np.float32) + 1e-9
    planted = np.array([30, 0, 5, 0], np.float32)
    assert explain(w @ planted, w, 100) == pytest.approx(planted, abs=0.1)


def test_the_histogram_counts_pairs_at_lags_2_5_and_9():
    codebook = np.eye(39, dtype=np.float32)
    counts = histograms([cooccurrences(codebook[[1, 1, 1, 1, 1, 7, 7, 7, 7, 7]], codebook)])
    assert counts.shape == (120_000, 1)
    dense = counts.toarray().reshape(3, 200, 200)
    found = {tuple(place): dense[tuple(place)] for place in np.argwhere(dense)}
    assert found == {(0, 1, 1): 3, (0, 1, 7): 2, (0, 7, 7): 3, (1, 1, 7): 5, (2, 1, 7): 1}


@pytest.fixture
def problem():
    clips = list(np.random.default_rng(0).integers(0, HAC_SIZE // 1000, (6, 40, 3)))
    return Problem.of(
        clips, [Frame("deal"), Frame("move", {"a": "1", "b": "2"}), Frame("move", {"a": "2"})] * 2
    )


def test_the_problem_is_scaled_and_initialised_as_in_the_paper(problem):
    v0, v1 = np.split(problem.v.toarray(), [4])
    w, h = problem.start(np.random.default_rng(0))
    assert v0.sum() == 8 == pytest.approx(v1.sum())
    assert w.shape[1] == 2 * 4 + 15
    assert w[:4, :8] == pytest.approx(np.hstack([np.eye(4), np.eye(4)]), abs=1e-5)
    assert h[:8] == pytest.approx(np.vstack([v0, v0]), abs=1e-5)
    assert min(w.min(), h.min()) > 0


def test_restarts_keep_the_attempt_with_the_least_divergence(problem):
    rng = np.random.default_rng(1)
    best = np.argmin(
        [divergence(problem.v, *factorise(problem.v, *problem.start(rng), 100)) for _ in range(4)]
    )
    rng = np.random.default_rng(1)
    singly = [problem.solve(rng) for _ in range(4)]
    assert best != 0
    assert np.array_equal(problem.solve(np.random.default_rng(1), restarts=4).w0, singly[best].w0)
