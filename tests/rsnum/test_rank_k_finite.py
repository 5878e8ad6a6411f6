"""Instances and algorithms for priors on ℝᵏ, and the commands."""

import csv
import json

import numpy as np
import pytest

import rsnum


def error(estimate, signal):
    return np.mean((estimate[:2000] @ estimate[:2000].T - signal[:2000] @ signal[:2000].T) ** 2)


@pytest.mark.parametrize(
    ("spec", "lam"),
    [
        ("communities(3)", 2.5),
        ("standardized(discrete([[0,0],[1,0],[0,2],[3,3]],[5,2,2,1]))", 2),
        ("product(bernoulli(0.3),rademacher)", 3),
        ("product(uniform(-2,2),rademacher)", 3),
        ("gaussian_mixture([[1,0],[-1,0]],[0,[[0.5,0.3],[0.3,2]]])", 3),
    ],
)
def test_amp_reaches_the_theory(spec, lam):
    """The eigenvectors mix the directions, and a mean says nothing about some of them."""
    instance = rsnum.sample(spec, lam, 20_000, 1, lazy=True, dtype="float32")
    found, theory = rsnum.amp(instance, tolerance=1e-3), rsnum.solve(spec, lam)
    assert found.converged
    assert error(found.estimate, instance.signal) == pytest.approx(theory.mse_alg, abs=0.08)
    assert np.sum(found.overlaps[-1] ** 2) == pytest.approx(theory.q_norm_sq, rel=0.1)
    assert rsnum.state_evolution(spec, lam, 40)[-1] == pytest.approx(theory.q_alg, abs=1e-6)


def test_pca_finds_equal_eigenvalues():
    instance = rsnum.sample("communities(4)", 4, 300, 0)
    expected = np.linalg.eigvalsh(instance.matrix)[:-4:-1] / 300**0.5
    assert rsnum.pca(instance).eigenvalue == pytest.approx(expected, abs=1e-5)


def test_draws_have_the_priors_moments():
    prior = rsnum.prior("product(gaussian_mixture([[1,0],[-1,2]],[0,[[1,1],[1,2]]]),laplace(1))")
    signal = rsnum.sample(prior, 1, 200_000, 0, lazy=True).signal
    expected = [[1.5, -0.5, 0], [-0.5, 3, 0], [0, 0, 2]]
    assert prior.second_moment == pytest.approx(np.array(expected))
    assert signal.T @ signal / len(signal) == pytest.approx(np.array(expected), abs=0.05)


def test_the_commands(calculator, tmp_path):
    solved = calculator("solve", "communities(5)", "--lam", "0.99,1.5", "--format", "json")
    assert json.loads(solved.stdout)[1]["q_norm_sq"] == pytest.approx(2.2942850483121)
    assert np.shape(json.loads(solved.stdout)[0]["q_star"]) == (4, 4)
    drawn = calculator("channel", "gaussian([1,2])", "--gamma", "1,3", "--plot", "a.svg")
    assert (drawn.returncode, (tmp_path / "a.svg").exists()) == (0, True)
    swept = calculator(
        "simulate", "communities(3)", "--lam", "3", "--n", "3000", "--seeds", "2", "--summary",
        "--jobs", "1", "--format", "csv",
    )  # fmt: skip
    (row,) = csv.DictReader(swept.stdout.splitlines())
    assert float(row["mse"]) == pytest.approx(float(row["theory_mse"]), abs=0.08)
