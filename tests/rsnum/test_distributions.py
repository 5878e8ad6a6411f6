import numpy as np
import pytest
from scipy import integrate, special, stats

import rsnum


class Bimodal(stats.rv_continuous):
    def _pdf(self, x):
        return 0.9 * stats.norm.pdf(x, 0, 0.1) + 0.1 * stats.norm.pdf(x, 2, 0.5)

    def _stats(self):
        return 0.2, 0.394, None, None

    def _cdf(self, x):
        return 0.9 * stats.norm.cdf(x, 0, 0.1) + 0.1 * stats.norm.cdf(x, 2, 0.5)


@pytest.mark.parametrize(
    ("distribution", "spec"),
    [
        (Bimodal(), "gaussian_mixture([0,2],[0.01,0.25],[9,1])"),
        (stats.gennorm(1, scale=2), "laplace(2)"),
        (stats.beta(1, 1, loc=-1, scale=3), "uniform(-1,2)"),
        (stats.pearson3(-2), "scaled(centred(scipy.stats.expon),-1)"),  # a jump inside its support
        (stats.nchypergeom_fisher(4, 2, 2, 0.5), "discrete([0,1,2],[4,8,1])"),
        (stats.skewnorm(0), "gaussian"),
        (stats.norm(1, 2), "gaussian(1,4)"),
        (stats.binom(2, 0.1), "discrete([0,1,2],[81,18,1])"),
    ],
)
def test_the_general_method_meets_the_special_ones(distribution, spec, near):
    gamma = np.geomspace(1e-9, 1e3, 150)
    found, expected = rsnum.channel(distribution, gamma), rsnum.channel(spec, gamma)
    for name in ("mmse", "overlap", "scalar_information", "free_energy"):
        assert getattr(found, name) == near(getattr(expected, name), 1e-9)


@pytest.mark.parametrize("shape", [0.1, 0.5, 3])
def test_a_density_with_a_singularity(shape, near):
    def by_quadrature(y, order):
        def body(x):
            return np.exp(-x - (y - x) ** 2 / 2) / np.sqrt(2 * np.pi) / special.gamma(shape)

        weight = {"weight": "alg", "wvar": (shape - 1 + order, 0), "epsabs": 0, "epsrel": 1e-12}
        return integrate.quad(body, 0, max(y, 0) + 10, limit=200, **weight)[0]

    y = np.arange(-8, 45, 0.4)
    overlap = 0.4 * sum(by_quadrature(each, 1) ** 2 / by_quadrature(each, 0) for each in y)
    assert rsnum.channel(stats.gamma(shape), 1).overlap == near(overlap, 1e-9)


def test_student_t3_is_always_unstable(near):
    prior = rsnum.prior("standardized(scipy.stats.t(3))")
    gamma = np.array([1e-4, 1e-8])
    # From nested quadrature of the definition.
    assert rsnum.channel(prior, gamma).overlap / gamma == near([21.29860, 1527.253], 1e-6)
    found = rsnum.thresholds(prior)
    assert found.lambda_c == found.lambda_stability == 0
    q = rsnum.solve(prior, 0.01).q_star
    assert 0 < q == near(rsnum.channel(prior, 0.01 * q).overlap, 1e-9)
    assert [point.stable for point in rsnum.fixed_points(prior, 0.01)] == [False, True]
    with pytest.raises(rsnum.AccuracyError, match="known to 1e-9 only"):
        rsnum.solve(prior, 1e-12)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (stats.cauchy(), "cauchy.* no finite second moment"),
        (stats.t(2), r"t\(2\).* no finite second moment"),
        (stats.zipf(3), "zipf.* no finite second moment"),
        (stats.norm(0, -1), "out of range"),
        (stats.norm([0, 1]), "one finite number"),
        (stats.gamma, "give scipy.stats.gamma its parameters"),
        ("scipy.stats.gama(2)", "did you mean 'gamma'"),
        ("scipy.stats.t(1,2,3,4)", "df, loc, scale"),
        ("uniform(2,1)", "a must not exceed b"),
        ("laplace(-1)", "scale must not be negative"),
    ],
)
def test_refusals_name_the_cause(given, cause):
    with pytest.raises(ValueError, match=cause):
        rsnum.prior(given)


def test_parameters_of_a_density():
    assert rsnum.prior("uniform(-1,b=2)").params == {"a": -1, "b": 2}
    assert rsnum.prior(stats.t(9, scale=2)).params == {"df": 9, "loc": 0, "scale": 2}
