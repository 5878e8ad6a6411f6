"""PCA and AMP, on stored and on lazily drawn matrices."""

import tracemalloc

import numpy as np
import pytest
from scipy import stats

import rsnum

Q_STAR = 0.6184475093  # rademacher at λ = 2


def test_an_instance_has_the_law_of_the_model():
    instance = rsnum.sample("two_point(0.2)", 30, 700, rng=0)
    noise = instance.matrix - np.sqrt(30 / 700) * np.outer(instance.signal, instance.signal)
    assert np.array_equal(instance.matrix, instance.matrix.T)
    assert stats.kstest(noise[np.triu_indices(700, 1)], "norm").pvalue > 1e-3
    assert np.mean(instance.signal == 2) == pytest.approx(0.2, abs=0.05)


@pytest.mark.parametrize("law", [stats.gamma(0.5), stats.t(5, loc=2), stats.beta(2, 0.6)])
def test_draws_from_a_density(law):
    assert stats.kstest(rsnum.sample(law, 1, 20_000, 0, lazy=True).signal, law.cdf).pvalue > 1e-3


def test_pca_against_a_full_decomposition():
    instance = rsnum.sample("rademacher", 0.7, 300, rng=0)
    values, vectors = np.linalg.eigh(instance.matrix / 300**0.5)
    found = rsnum.pca(instance.matrix + 50 * np.eye(300), tolerance=1e-10)
    assert found.converged
    assert found.eigenvalue == pytest.approx(values[-1], rel=1e-12)
    assert abs(found.eigenvector @ vectors[:, -1]) == pytest.approx(300**0.5)
    assert not rsnum.pca(instance, steps=5).converged


@pytest.mark.parametrize(
    ("prior", "lam"),
    [
        ("rademacher", 2),
        ("two_point(0.2)", 2),
        ("gaussian", 3),
        ("gauss_bernoulli(0.3)", 2),
        ("bernoulli(0.3)", 30),
        ("uniform(-1,1)", 30),
        ("scaled(rademacher,1e-3)", 3e12),
    ],
)
def test_amp_reaches_its_predicted_overlap(prior, lam):
    instance = rsnum.sample(prior, lam, 60_000, rng=0, lazy=True, dtype=np.float32)
    found, expected = rsnum.amp(instance, tolerance=1e-3), rsnum.solve(prior, lam).q_alg
    symmetric = prior not in ("two_point(0.2)", "bernoulli(0.3)")
    assert found.converged
    assert (abs if symmetric else float)(found.overlaps[-1]) == pytest.approx(expected, rel=0.06)
    assert found.self_overlaps[-1] == pytest.approx(expected, rel=0.06)


def test_a_million_sites_follow_state_evolution():
    instance = rsnum.sample("rademacher", 2, 1_000_000, rng=0, lazy=True, dtype=np.float32)
    found = rsnum.amp(instance, start="informed", steps=30, tolerance=0)
    assert found.overlaps == pytest.approx(rsnum.state_evolution("rademacher", 2, 30, 1), abs=5e-3)
    assert found.overlaps[-1] == pytest.approx(Q_STAR, abs=5e-3)


def test_the_spectral_start_follows_state_evolution():
    found = rsnum.amp(rsnum.sample("rademacher", 2, 200_000, rng=1, lazy=True), steps=5)
    assert not found.converged
    assert abs(found.overlaps) == pytest.approx(
        rsnum.state_evolution("rademacher", 2, 5), abs=0.015
    )


def test_amp_agrees_with_the_sampler():
    instance = rsnum.sample("two_point(0.3)", 3, 400, rng=0)
    draws = rsnum.sample_posterior(instance, start="informed", sweeps=100, rng=0)
    assert np.mean((rsnum.amp(instance).estimate - draws.means) ** 2) < 5e-3


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("prior", ["sparse_rademacher(0.001)", "gauss_bernoulli(0.001)"])
def test_amp_stays_finite_on_a_strong_sparse_signal(prior, dtype):
    instance = rsnum.sample(prior, 400, 3000, rng=5, dtype=dtype)
    found, signal = rsnum.amp(instance, tolerance=1e-5), instance.signal
    i, j, *_ = np.flatnonzero(signal)
    assert found.converged
    assert found.estimate[i] * found.estimate[j] == pytest.approx(signal[i] * signal[j], rel=0.05)


@pytest.mark.parametrize("prior", ["gaussian", "laplace(1)", "gauss_bernoulli(0.01)"])
def test_the_scale_of_a_strong_signal_does_not_swing(prior):
    instance = rsnum.sample(prior, 4000, 2000, rng=0)
    found = rsnum.amp(instance, start=3 * instance.signal, steps=40)
    assert found.converged
    assert found.overlaps[-1] == pytest.approx(np.mean(instance.signal**2), rel=5e-3)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_users_matrix_is_neither_copied_nor_changed(dtype, order):
    instance = rsnum.sample("rademacher", 3, 1500, rng=0)
    matrix = np.array(instance.matrix + 9 * np.eye(1500), dtype, order=order)
    before, expected = matrix.copy(), rsnum.amp(instance).estimate
    tracemalloc.start()
    found = rsnum.amp(matrix, "rademacher", 3, tolerance=1e-5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < matrix.nbytes / 4
    assert np.array_equal(matrix, before)
    assert found.converged
    assert found.estimate == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("function", [rsnum.amp, rsnum.pca, rsnum.sample_posterior])
@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        ([[0, 1], [2, 0]], r"symmetric, but \[0, 1\] is 1.0"),
        ([[0, np.nan], [np.nan, 0]], "finite"),
        ([[0, 1], [np.inf, 0]], "finite"),
        (np.ones((2, 3)), "square"),
        ([[0, 1j], [1j, 0]], "real"),
        ([[0, 1], [1]], "equal length"),
    ],
)
def test_a_bad_matrix(function, matrix, cause):
    with pytest.raises(ValueError, match=cause):
        function(matrix, "rademacher", 1)


def test_a_lazy_matrix_is_one_symmetric_matrix():
    matrix = rsnum.sample("rademacher", 2, 70, rng=0, lazy=True).matrix
    first = np.random.default_rng(1).standard_normal(70)
    image, stored = matrix @ first, np.array([matrix @ row for row in np.eye(70)])
    assert stored == pytest.approx(stored.T, abs=1e-12)
    assert stored @ first == pytest.approx(image, abs=1e-11)


def test_lazy_noise_is_the_goe_under_adaptive_questions():
    """Questions that depend on the answers, then every entry: all stay independent normals."""
    rng, rows = np.random.default_rng(0), []
    for _ in range(3000):
        matrix, vector = rsnum.sample("rademacher", 0, 4, rng, lazy=True).matrix, np.ones(4)
        for _ in range(2):
            vector = np.tanh(matrix @ vector) + 0.3
        rows.append(np.array([matrix @ row for row in np.eye(4)])[np.triu_indices(4)])
    scaled = np.array(rows) / np.sqrt(1 + np.eye(4))[np.triu_indices(4)]
    assert np.cov(scaled.T) == pytest.approx(np.eye(10), abs=0.1)
    assert stats.kstest(scaled.ravel(), "norm").pvalue > 1e-3


def test_algorithms_have_one_law_on_lazy_and_stored_matrices():
    def outcomes(lazy):
        for seed in range(200):
            instance = rsnum.sample("two_point(0.3)", 2.5, 200, seed + 1000 * lazy, lazy=lazy)
            found = rsnum.amp(instance, start="informed", steps=5)
            yield found.overlaps[-1], rsnum.pca(instance, steps=20).eigenvalue

    assert stats.ks_2samp(list(outcomes(True)), list(outcomes(False))).pvalue.min() > 1e-3


def test_state_evolution_in_closed_form():
    # For the Gaussian prior, 1/q follows a linear recursion.
    lam, steps = np.array([0.5, 3]), np.arange(21)[:, None]
    fixed = lam / (lam - 1)
    expected = 1 / (fixed + (10 - fixed) / lam**steps)
    assert rsnum.state_evolution("gaussian", lam, 20, 0.1) == pytest.approx(expected, rel=1e-11)
