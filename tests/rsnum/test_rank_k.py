"""Priors on ℝᵏ. Bare components, turned, must give what their hidden structure implies."""

import pickle
from dataclasses import astuple

import numpy as np
import pytest
from scipy.integrate import dblquad
from scipy.special import ndtr

import rsnum
from verify.oracle import vector as oracle

SPARSE = "sparse_rademacher(0.05)"
PAIR = f"product(rademacher,{SPARSE})"
FIELDS = "q_norm_sq", "mutual_information", "matrix_mmse"


def bare(spec, size=None):
    """The same law as a list of components, turned, and perhaps placed in a larger space."""
    prior = rsnum.prior(spec)
    shape = size or prior.dimension, prior.dimension
    turn = np.linalg.qr(np.random.default_rng(1).normal(size=shape)).Q
    spreads = turn @ prior.variances @ turn.T
    return rsnum.prior(
        "gaussian_mixture", means=prior.means @ turn.T, variances=spreads, weights=prior.weights
    )


def test_reference(rank_k_row):
    lam = float(rank_k_row["lam"])
    for prior in rsnum.prior(rank_k_row["prior"]), bare(rank_k_row["prior"]):
        found = rsnum.solve(prior, lam)
        assert found.q_star.shape == (prior.dimension, prior.dimension)
        assert found.error < (1e-8 if prior.dimension <= 3 or prior.name == "communities" else 1e-2)
        for name in FIELDS:
            assert abs(getattr(found, name) - float(rank_k_row[name])) <= found.error


@pytest.mark.parametrize(
    ("spec", "lam"),
    [
        (PAIR, [0, 0.7473, 0.74732, 0.999, 1, 1.001, 40, 1e12]),
        ("product(two_point(0.1),two_point(0.05))", [0.61, 0.84, 0.85]),
        ("product(gauss_bernoulli(0.1),scaled(rademacher,1.2))", [0.6, 0.7]),
        ("product(bernoulli(0.02),scaled(two_point(0.05),0.18))", [700, 900]),
        ("product(rademacher,two_point(0.1),scaled(two_point(0.05),0.92))", [0.845]),
        ("product(centred(discrete([0,6.7,73,730],[1,0.0067,6.7e-6,6.7e-9])))", [0.11233]),
    ],
)
def test_a_turned_product_is_the_sum_of_its_factors(spec, lam):
    found, parts = rsnum.solve(bare(spec), lam), rsnum.prior(spec).factors
    factors = [rsnum.solve(factor, lam) for factor in parts]
    for name in (*FIELDS, "mse_alg", "mse_pca", "dmse"):
        expected = sum(getattr(factor, name) for factor in factors)
        assert getattr(found, name) == pytest.approx(expected, abs=1e-8), name
    hard = np.any([factor.phase == "hard" for factor in factors], axis=0)
    assert (found.phase == "hard").tolist() == hard.tolist()


def test_the_maximiser_is_singular_when_one_direction_jumps():
    found = rsnum.solve(bare(PAIR), 0.9)
    assert np.linalg.eigvalsh(found.q_star) == pytest.approx([0, 0.64711385935593**0.5], abs=1e-9)
    assert not found.q_alg.any()
    assert "cone" in found.search
    assert "not proved" in found.search


def test_means_couple_their_factors():
    found = rsnum.solve("product(gaussian(mean=1,var=1),gaussian(mean=1,var=1))", 1)
    assert found.q_norm_sq == pytest.approx(4 + 2 * 3**0.5, abs=1e-10)
    assert round(found.mutual_information, 4) == 0.9264
    assert round(2 * rsnum.solve("gaussian(mean=1,var=1)", 1).mutual_information, 4) == 1.0354


def test_a_gaussian_with_a_mean_in_twenty_dimensions():
    found = rsnum.solve(rsnum.prior("gaussian", mean=np.full(20, 20**-0.5)), 2)
    parts = [rsnum.solve(spec, 2) for spec in ["gaussian(mean=1)", *["gaussian"] * 19]]
    for name in FIELDS:
        assert getattr(found, name) == pytest.approx(sum(getattr(p, name) for p in parts), abs=1e-9)


def test_a_singular_covariance():
    line = rsnum.solve("discrete(values=[[1,2,2,0,4],[-1,-2,-2,0,-4]])", 2 / 625)
    assert line.q_norm_sq == pytest.approx(625 * 0.6184475093**2, rel=1e-9)
    plane = rsnum.solve(bare(PAIR, 12), 0.9)
    assert plane.q_norm_sq == pytest.approx(0.64711385935593, abs=1e-8)


def test_a_constant_direction_is_coupled_to_the_rest():
    prior = rsnum.prior("discrete(values=[[1,2],[1,-1]])")
    found = rsnum.solve(prior, 0.3)
    assert oracle.channel(prior, 0.3 * found.q_star).overlap == pytest.approx(
        found.q_star, abs=1e-8
    )


@pytest.mark.parametrize(
    "spec", ["discrete([[3,4]])", "product(discrete([3]),discrete([4]))", "gaussian([3,4],0)"]
)
def test_a_point(spec):
    found = rsnum.solve(spec, 2)
    assert found.q_star == pytest.approx(np.outer([3, 4], [3, 4]))
    assert (found.matrix_mmse, found.mutual_information) == (0, 0)
    assert rsnum.channel(spec, 2).free_energy == pytest.approx(25)
    assert rsnum.solve(f"scaled({spec},0)", 2).phase == "impossible"


def test_communities():
    assert [rsnum.thresholds(f"communities({k})").jumps for k in (2, 3, 4)] == [(), (), ()]
    assert rsnum.thresholds("communities(5)").lambda_c == pytest.approx(0.98199561, abs=5e-9)
    assert rsnum.solve("communities(4)", 1).phase == "impossible"
    found = rsnum.solve("communities(21)", [0.4, 0.6, 500])
    assert found.phase.tolist() == ["impossible", "hard", "easy"]
    assert found.mutual_information[-1] == pytest.approx(np.log(21), abs=1e-10)
    assert found.search.startswith("isotropic")
    gamma = [1e-9, 0.3, 5, 209, 211, 1000]
    pair, sign = rsnum.channel("communities(2)", gamma), rsnum.channel("rademacher", gamma)
    assert pair.mmse.ravel() == pytest.approx(sign.mmse, rel=1e-9, abs=0)


def test_twenty_factors():
    found = rsnum.solve(f"product({','.join(['laplace(1)', SPARSE] * 10)})", 0.9)
    parts = rsnum.solve("laplace(1)", 0.9), rsnum.solve(SPARSE, 0.9)
    assert found.q_star == pytest.approx(np.diag([part.q_star for part in parts] * 10))
    assert found.search.startswith("diagonal")


def test_coupled_densities():
    """With γ = g·(1, 1)(1, 1)ᵀ the channel sees only the sum, whose law is a triangle."""
    found = rsnum.channel("product(uniform(0,1),uniform(0,1))", 9 * np.ones((2, 2)))

    def density(y):
        ramp = [
            (z := y - 3 * k) * ndtr(z) + np.exp(-z * z / 2) / (2 * np.pi) ** 0.5 for k in range(3)
        ]
        return (ramp[0] - 2 * ramp[1] + ramp[2]) / 9

    half = density(np.arange(3 - 0.05, -9, -0.1))
    entropy = -0.2 * half @ np.log(half)
    assert found.scalar_information == pytest.approx(
        entropy - np.log(2 * np.pi * np.e) / 2, abs=1e-8
    )


@pytest.mark.parametrize(
    "spec",
    [
        "gaussian_mixture([[1,0],[-1,0.5]],[0,[[1,0.5],[0.5,0.5]]],[2,1])",
        "gaussian([1,2],[[2,1],[1,1]])",
    ],
)
def test_the_channel_at_a_matrix(spec):
    prior = rsnum.prior(spec)
    gamma = np.array([[[3, 1], [1, 0.5]], [[1, 1], [1, 1]]])
    found = rsnum.channel(prior, gamma)
    for k, strength in enumerate(gamma):
        expected = oracle.channel(prior, strength)
        assert found.overlap[k] == pytest.approx(expected.overlap, abs=1e-8)
        assert found.mmse[k] == pytest.approx(prior.second_moment - expected.overlap, abs=1e-8)
        assert found.free_energy[k] == pytest.approx(expected.free_energy, abs=1e-8)
    assert rsnum.potential(prior, [[1], [2]], gamma)[1, 0] == pytest.approx(
        oracle.potential(prior, 2, gamma[0]), abs=1e-8
    )


def test_the_oracle_meets_a_plain_double_integral():
    prior, root = rsnum.prior("discrete([[1,0],[0,2],[-1,-1]])"), np.array([[1, 0.3], [0.3, 0.5]])
    centres = prior.values @ root

    def integrand(a, b):
        density = np.mean(np.exp(-np.sum(([a, b] - centres) ** 2, axis=1) / 2)) / (2 * np.pi)
        return -density * np.log(density)

    information = dblquad(integrand, -9, 9, -9, 9, epsabs=1e-9)[0] - np.log(2 * np.pi * np.e)
    gain = np.sum(root @ root * prior.second_moment) / 2 - information
    assert oracle.channel(prior, root @ root).free_energy == pytest.approx(gain, abs=1e-8)


@pytest.mark.parametrize("spec", [PAIR, "product(two_point(0.2))", "communities(3)"])
def test_thresholds_of_bare_atoms(spec):
    found, expected = rsnum.thresholds(bare(spec)), rsnum.thresholds(spec)
    assert found.error < 1e-8
    for mine, theirs in zip(astuple(found)[:6], astuple(expected)[:6], strict=True):
        assert np.array(mine, float) == pytest.approx(
            np.array(theirs, float), rel=1e-8, nan_ok=True
        )


@pytest.mark.parametrize(
    ("spec", "lam"), [("communities(9)", 1.2), (f"product({PAIR},{PAIR})", 1.5)]
)
def test_the_error_of_sampling_is_honest(spec, lam):
    found, expected = rsnum.solve(bare(spec), lam), rsnum.solve(spec, lam)
    miss = max(abs(getattr(found, name) - getattr(expected, name)) for name in FIELDS)
    assert 1e-9 < miss <= found.error < 2.5e-3 * found.dmse


def test_shapes():
    prior = pickle.loads(pickle.dumps(rsnum.prior("discrete([[1,0],[0,2],[-1,-1]])")))
    found = rsnum.solve(prior, [[2, 1], [1, 0]])
    assert found.q_star.shape == (2, 2, 2, 2)
    assert found.q_norm_sq.shape == found.error.shape == found.phase.shape == (2, 2)
    assert found.q_norm_sq[0, 0] == pytest.approx(rsnum.solve(prior, 2).q_norm_sq, abs=1e-9)
    assert found.matrix_mmse[1, 1] == pytest.approx(found.dmse[1, 1])
    assert rsnum.solve(prior, []).q_star.shape == (0, 2, 2)
    assert rsnum.solve("rademacher", 2).q_norm_sq == pytest.approx(0.6184475093**2)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: rsnum.prior("discrete([[1,2],[3]])"), "same length"),
        (lambda: rsnum.prior("discrete([[1,2],[3,rademacher]])"), "must be a number"),
        (lambda: rsnum.prior("discrete([[1e200,2],[3,4]])"), "too large"),
        (lambda: rsnum.prior("gaussian(cov=[[1,2],[2,1]])"), "positive semidefinite"),
        (lambda: rsnum.prior("gaussian(cov=[[1,0.5],[0,1]])"), "symmetric"),
        (lambda: rsnum.prior("gaussian([0,0,0],cov=[[1,0],[0,1]])"), "3 × 3"),
        (lambda: rsnum.prior("gaussian_mixture([[0,0],[1,1]],[1])"), "each of the 2 means"),
        (lambda: rsnum.prior("communities(2.5)"), "whole number"),
        (lambda: rsnum.prior("product()"), "needs factors"),
        (lambda: rsnum.prior("product(rademacher,2)"), "must be a prior"),
        (lambda: rsnum.prior("standardized(discrete([[1,1],[2,2]]))"), "singular"),
        (lambda: rsnum.channel(PAIR, np.eye(3)), "2 × 2"),
        (lambda: rsnum.channel(PAIR, [[1, 0], [0, np.nan]]), "finite"),
        (lambda: rsnum.potential(PAIR, 1, [[0, 1], [1, 0]]), "q must be positive"),
        (lambda: rsnum.solve(bare("communities(10)"), 1), "9 dimensions"),
        (lambda: rsnum.fixed_points(PAIR, 1), "needs a prior on numbers"),
        (lambda: rsnum.certify(PAIR, 1), "needs a prior on numbers"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
