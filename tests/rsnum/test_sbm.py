import numpy as np
import pytest
from scipy import sparse, stats

import rsnum
from rsnum import sbm


def test_parameters_to_and_fro():
    model = sbm.two_communities(0.25, lam=4, d=16)
    assert model.rates == pytest.approx(np.array([[40, 8], [8, 56 / 3]]))
    back = sbm.from_rates(0.25, 40, 8, 56 / 3)
    assert (back.lam, back.d, back.single) == (pytest.approx(4), 16, False)
    alone = sbm.one_community(0.1, lam=9, d=4)
    assert alone.rates.tolist() == [[10, 4], [4, 4]]
    assert sbm.from_rates(0.1, 10, 4, 4) == alone


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sbm.two_communities(0.5, 4, 3), "lam can be at most 3"),
        (lambda: sbm.two_communities(0.2, 1, 8, assortative=False), "at most 0.5"),
        (lambda: sbm.two_communities(1, 1, 3), "p must lie"),
        (lambda: sbm.from_rates(0.5, 5, 1, 3), "equal mean degrees"),
        (lambda: sbm.sample(sbm.two_communities(0.5, 4, 16), 20), "at least 24"),
        (lambda: sbm.sample(sbm.two_communities(0.5, 4, 1e4), 10**7), "edges"),
        (lambda: sbm.overlap([0, 1, 2], [0, 1, 1]), "two values"),
        (lambda: sbm.belief_propagation(np.eye(9)), "give the model"),
        (lambda: sbm.belief_propagation(np.tri(9), sbm.Model(0.5, 1, 0.1)), "symmetric"),
        (lambda: sbm.belief_propagation(2 - np.eye(9), sbm.Model(0.5, 1, 0.1)), "0 and 1"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_every_pair_has_its_probability():
    model, rng = sbm.two_communities(0.4, 0.5, 2), np.random.default_rng(0)
    edges, expected = np.zeros((6, 6)), np.zeros((6, 6))
    for _ in range(2000):
        graph = sbm.sample(model, 6, rng)
        edges += graph.adjacency.toarray()
        expected += (1 + 0.5 * np.outer(graph.signal, graph.signal)) / 3
    assert np.array_equal(edges, edges.T)
    assert not edges.diagonal().any()
    assert stats.chi2.sf(np.sum(np.triu(edges - expected, 1) ** 2 / expected), 15) > 1e-3


def test_a_large_sparse_graph_is_not_empty():
    graph = sbm.sample(sbm.two_communities(0.5, 2, 3), 100_000, rng=0)
    assert graph.adjacency.sum() / 100_000 == pytest.approx(3, abs=0.03)


def test_overlap():
    assert sbm.overlap(list("aabbbbbb"), [2, 2, 1, 1, 1, 1, 1, 1]) == 2 * 0.25 * 0.75
    assert sbm.overlap([0, 0, 1, 1], [0, 1, 0, 1]) == 0


def test_beliefs_are_exact_on_a_tree():
    """A small star among many lone vertices, which make the field of missing edges vanish."""
    n, model = 200_000, sbm.one_community(0.2, 1e-7, 1e-9)
    half = sparse.coo_array(([1, 1, 1], ([0, 0, 0], [1, 2, 3])), shape=(n, n))
    found = sbm.belief_propagation(half + half.T, model, tolerance=1e-13)
    inside, outside = 0.2 * (0.2 * 11 + 0.8) ** 3, 0.8
    assert found.probabilities[0] == pytest.approx(inside / (inside + outside), rel=1e-6)


@pytest.mark.parametrize(
    ("p", "assortative", "d"), [(0.5, True, 40), (0.5, False, 40), (0.3, True, 40)]
)
def test_beliefs_are_calibrated_and_near_the_gaussian_limit(p, assortative, d):
    graph = sbm.sample(sbm.two_communities(p, 2, d, assortative=assortative), 20_000, rng=1)
    found = sbm.belief_propagation(graph, tolerance=1e-4)
    overlap = np.mean(found.estimate * graph.signal)
    assert found.converged
    assert (abs(overlap) if p == 0.5 else overlap) == pytest.approx(
        np.mean(found.estimate**2), abs=0.03
    )
    assert abs(overlap) == pytest.approx(0.6184 if p == 0.5 else 0.69, abs=0.05)


def test_nothing_is_found_below_the_threshold():
    graph = sbm.sample(sbm.two_communities(0.5, 0.6, 5), 20_000, rng=0)
    found = sbm.belief_propagation(graph, start="informed")
    assert found.converged
    assert found.probabilities == pytest.approx(0.5, abs=1e-4)


def test_one_community_nears_the_bernoulli_prior():
    graph = sbm.sample(sbm.one_community(0.2, 40, 200), 10_000, rng=0)
    found = sbm.belief_propagation(graph, tolerance=1e-4)
    expected = rsnum.solve("bernoulli(0.2)", 40).q_alg
    assert np.mean(found.estimate * graph.signal) == pytest.approx(expected, rel=0.2)
