"""What holds for every prior, whatever its kind."""

import pickle
from functools import cache

import numpy as np
import pytest
from numpy.polynomial.legendre import leggauss
from scipy import stats

import rsnum
from rsnum.priors import families

SAMPLE = np.random.default_rng(0).exponential(size=600)
# Each prior, with its mean and variance.
PRIORS = {
    "gaussian": ("gaussian(1,4)", 1, 4),
    "rademacher": ("rademacher", 0, 1),
    "bernoulli": ("bernoulli(0.02)", 0.02, 0.0196),
    "sparse_rademacher": ("sparse_rademacher(0.05)", 0, 1),
    "two_point": ("two_point(0.1)", 0, 1),
    "gauss_bernoulli": ("gauss_bernoulli(0.1)", 0, 1),
    "discrete": ("discrete([0,1,5],[2,1,1])", 1.5, 4.25),
    "gaussian_mixture": ("gaussian_mixture([-1,1],[0,2])", 0, 2),
    "uniform": ("uniform(-1,5)", 2, 3),
    "laplace": ("laplace(3)", 0, 18),
    "centred": ("centred(scipy.stats.expon)", 0, 1),
    "standardized": ("standardized(uniform(0,1))", 0, 1),
    "scaled": ("scaled(scipy.stats.gamma(0.5),-2)", -1, 2),
    "beta": (stats.beta(2, 5), 2 / 7, 10 / 392),
    "logistic": (stats.logistic(scale=2), 0, 4 * np.pi**2 / 3),
    "student": (stats.t(12), 0, 1.2),
    "poisson": (stats.poisson(3), 3, 3),
    "skellam": (stats.skellam(2, 2), 0, 4),
    "histogram": (stats.rv_histogram(([1, 3], [0, 1, 2]), density=False), 1.25, 13 / 48),
    "table": (stats.rv_discrete(values=([0, 2], [0.75, 0.25])), 0.5, 0.75),
    "sample": (SAMPLE, SAMPLE.mean(), SAMPLE.var()),
}
ON_VECTORS = "product", "communities"  # in test_rank_k.py
pytestmark = pytest.mark.parametrize("name", PRIORS)


@cache
def made(name):
    return rsnum.prior(PRIORS[name][0])


def test_moments(name, near):
    assert {family.name for family in families._FAMILIES.values()} <= {*PRIORS, *ON_VECTORS}
    prior, (_, mean, variance) = made(name), PRIORS[name]
    assert [prior.mean, prior.variance] == near([mean, variance], 1e-10)
    assert (prior.means is None) == (prior.weights is None) == (not prior.is_mixture)


def test_channel_limits_and_bounds(name, near):
    prior, (_, mean, variance) = made(name), PRIORS[name]
    snr = np.append(0, np.geomspace(1e-11, 100, 140))
    found = rsnum.channel(prior, snr / variance)
    assert found.mmse + found.overlap == near(np.full(141, mean**2 + variance), 1e-10)
    assert found.mmse[:2] == near([variance] * 2, 1e-9)
    assert found.scalar_information[:2] == near(snr[:2] / 2, 1e-9)
    assert (np.diff(found.mmse) < 0).all()
    assert (found.mmse <= variance / (1 + snr) * (1 + 1e-10)).all()
    assert (found.scalar_information <= np.log1p(snr) / 2 * (1 + 1e-10)).all()


def test_the_table_integrates_the_quadrature(name, near):
    prior, (nodes, weights) = made(name), leggauss(40)
    ends = np.array([0.5, 1.5]) / prior.variance
    mmse = rsnum.channel(prior, (1 + nodes / 2) / prior.variance).mmse
    rise = np.diff(rsnum.channel(prior, ends).scalar_information)[0]
    assert rise == near(weights @ mmse / 4 / prior.variance, 1e-9)


def test_the_solution_is_a_fixed_point_and_the_maximum(name, near):
    prior = made(name)
    lam = np.array([0.3, 0.9, 1.2, 8]) / (prior.variance * prior.second_moment)
    found = rsnum.solve(prior, lam)
    for q in (found.q_star, found.q_alg, found.q_informed):
        assert rsnum.channel(prior, lam * q).overlap == near(q, 1e-9)
    others = rsnum.potential(prior, lam, np.linspace(0, prior.second_moment, 300)[:, None])
    assert (others <= found.potential * (1 + 1e-9)).all()
    assert found.potential + found.mutual_information == near(
        lam * prior.second_moment**2 / 4, 1e-9
    )


def test_thresholds_agree_with_the_solution(name):
    prior, sides = made(name), np.array([1 - 1e-7, 1 + 1e-7])
    found = rsnum.thresholds(prior)
    assert (found.lambda_c is None) == (PRIORS[name][1] != 0)
    if found.lambda_c:
        assert (rsnum.solve(prior, found.lambda_c * sides).q_star > 0).tolist() == [False, True]
    for jump in found.jumps:
        assert np.ptp(rsnum.solve(prior, jump * sides).q_star) > 1e-4 * prior.variance


def test_a_pickled_prior_is_the_same(name):
    prior = made(name)
    copy = pickle.loads(pickle.dumps(prior))
    assert (copy.spec, rsnum.channel(copy, 2).mmse) == (prior.spec, rsnum.channel(prior, 2).mmse)
