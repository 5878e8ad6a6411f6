"""The exact posterior, against a table of all states."""

from itertools import product

import numpy as np
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import binom

import rsnum
from rsnum.finite import enumeration

LOPSIDED = "discrete(values=[-1,0.5,2],weights=[0.3,0.5,0.2])"


def table(prior, lam, matrix, side=0, gamma=0, revealed=()):
    n, prior = len(matrix), rsnum.prior(prior)
    choices = np.array(list(product(range(len(prior.values)), repeat=n)))
    x, logs = prior.values[choices], np.log(prior.weights)[choices]
    for site, value in dict(revealed).items():
        logs[:, site] = np.where(x[:, site] == value, 0, -np.inf)
    i, j = np.triu_indices(n, 1)
    pairs = x[:, i] * x[:, j]
    energy = np.sqrt(lam / n) * pairs @ matrix[i, j] - lam / (2 * n) * (pairs**2).sum(axis=1)
    energy += (np.sqrt(gamma) * side * x - gamma * x**2 / 2 + logs).sum(axis=1)
    return x, softmax(energy), logsumexp(energy)


def assert_matches(found, prior, expected, signal):
    x, weights, log_partition = expected
    close = {"rel": 1e-9, "abs": 1e-11}
    assert found.log_partition == pytest.approx(log_partition, **close)
    assert found.correlations == pytest.approx((x.T * weights) @ x, **close)
    marginals = [weights @ (x == value) for value in rsnum.prior(prior).values]
    assert found.marginals == pytest.approx(np.transpose(marginals), **close)
    moments = [weights @ (x @ signal / len(signal)) ** k for k in range(6)]
    assert found.overlap_moments(5, signal) == pytest.approx(moments, **close)


@pytest.mark.parametrize("n", [2, 3, 4, 8])
@pytest.mark.parametrize("lam", [0, 1.5, 4000])
@pytest.mark.parametrize("prior", ["rademacher", "bernoulli(1e-9)", LOPSIDED, "discrete([3])"])
def test_against_a_table(prior, lam, n):
    instance = rsnum.sample(prior, lam, n, rng=n)
    expected = table(prior, lam, instance.matrix)
    assert_matches(rsnum.exact_posterior(instance), prior, expected, instance.signal)


@pytest.mark.parametrize("sites", [[], [4], [5, 0, 2], list(range(6))])
def test_side_data_and_revealed_sites(sites):
    instance, side = rsnum.sample(LOPSIDED, 2, 6, rng=1), np.linspace(-2, 1, 6)
    known = {site: instance.signal[site] for site in sites}
    expected = table(LOPSIDED, 2, instance.matrix, side, 0.7, known)
    for revealed in (sites, known, np.isin(np.arange(6), sites)):
        found = rsnum.exact_posterior(instance, side=side, gamma=0.7, revealed=revealed)
        assert_matches(found, LOPSIDED, expected, instance.signal)


def test_a_frustrated_model_whose_factors_underflow(monkeypatch):
    matrix, calls = -3000 * rsnum.sample("discrete([1])", 400, 9, rng=0).matrix, []
    slow = enumeration.Enumeration._joint_laws_in_logarithms
    monkeypatch.setattr(
        enumeration.Enumeration,
        "_joint_laws_in_logarithms",
        lambda *arguments: calls.append(1) or slow(*arguments),
    )
    found = rsnum.exact_posterior(matrix, "rademacher", 1)
    assert_matches(found, "rademacher", table("rademacher", 1, matrix), np.arange(9.0))
    assert calls


def test_a_ferromagnet_of_thirty_sites():
    # With equal couplings the sum runs over the magnetisation alone.
    total = 2 * np.arange(31) - 30
    logs = binom.logpmf(np.arange(31), 30, 0.5) + 0.04 * (total**2 - 30) / 2 - 29 / 4
    found = rsnum.exact_posterior(np.full((30, 30), 0.04 * 30**0.5), "rademacher", 1)
    assert found.log_partition == pytest.approx(logsumexp(logs), rel=1e-12)
    assert found.correlations[3, 27] == pytest.approx((softmax(logs) @ total**2 - 30) / 870)


@pytest.mark.parametrize(
    ("prior", "n", "options", "cause"),
    [
        ("rademacher", 37, {}, "too many to enumerate"),
        ("gaussian", 4, {}, "must be finite"),
        ("rademacher", 4, {"gamma": 1}, "go together"),
        ("rademacher", 4, {"revealed": [4]}, "from 0 to 3"),
        ("rademacher", 4, {"revealed": {0: 0.5}}, "cannot take"),
    ],
)
def test_refusals(prior, n, options, cause):
    with pytest.raises(ValueError, match=cause):
        rsnum.exact_posterior(rsnum.sample(prior, 1, n, rng=0), **options)


@pytest.mark.parametrize("prior", ["two_point(0.3)", LOPSIDED])
def test_the_sampler_against_enumeration(prior):
    instance = rsnum.sample(prior, 1, 8, rng=2)
    draws = rsnum.sample_posterior(instance, sweeps=300, chains=200, rng=0)
    exact, flat = rsnum.exact_posterior(instance), draws.samples.reshape(-1, 8)
    assert draws.converged
    assert draws.means == pytest.approx(exact.means, abs=0.04)
    assert flat.T @ flat / len(flat) == pytest.approx(exact.correlations, abs=0.04)


@pytest.mark.parametrize("prior", ["uniform(0,2)", "gaussian_mixture([0,1],[0,0.3],[2,1])"])
def test_the_sampler_on_a_continuous_prior(prior):
    if prior.startswith("uniform"):
        nodes, weights = np.polynomial.legendre.leggauss(30)
        nodes = nodes + 1
    else:
        nodes, weights = np.polynomial.hermite_e.hermegauss(30)
        nodes, weights = np.r_[0, 1 + 0.3**0.5 * nodes], np.r_[2, weights / weights.sum()]
    instance = rsnum.sample(prior, 3, 3, rng=4)
    grid = rsnum.prior("discrete", values=nodes, weights=weights)
    draws = rsnum.sample_posterior(instance, sweeps=300, chains=200, rng=0)
    assert draws.means == pytest.approx(rsnum.exact_posterior(instance, grid).means, abs=0.02)


def test_chains_that_are_stuck_apart_are_reported():
    matrix = np.random.default_rng(0).choice([-30.0, 30.0], (40, 40))
    matrix = np.triu(matrix) + np.triu(matrix, 1).T
    draws = rsnum.sample_posterior(matrix, "rademacher", 4, start=np.zeros(40), sweeps=20, rng=0)
    assert not draws.converged


def test_moments_beyond_the_range_of_doubles_are_refused():
    found = rsnum.exact_posterior(rsnum.sample("scaled(rademacher,1e60)", 1e-240, 3, 0))
    assert found.overlap_moments(2)[2] >= 1e240 / 9
    with pytest.raises(ValueError, match="highest = 3 overflows"):
        found.overlap_moments(3)
