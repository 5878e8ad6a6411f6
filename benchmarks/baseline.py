"""The textbook method, as public programs use it: `quad` on a `math` integrand, and iteration."""

from collections.abc import Callable, Iterable
from math import cosh, exp, inf, log, pi, sinh, sqrt, tanh

import numpy as np
from scipy.integrate import quad

Curve = Callable[[float], float]


def normal_mean(function: Curve) -> float:
    return quad(lambda z: exp(-z * z / 2) * function(z), -inf, inf)[0] / sqrt(2 * pi)


def rademacher_mmse(gamma: float) -> float:
    root = sqrt(gamma)
    return 1 - normal_mean(lambda z: tanh(root * z + gamma))


def sparse_mmse(rho: float) -> Curve:
    """By symmetry, G is the posterior mean of √ρ·X averaged over the draws with X = 1/√ρ."""

    def mmse(gamma: float) -> float:
        snr = gamma / rho
        root, odds = sqrt(snr), (1 - rho) / rho * exp(min(snr / 2, 600))

        def estimate(z: float) -> float:
            field = max(min(root * z + snr, 700), -700)
            return sinh(field) / (cosh(field) + odds)

        return 1 - normal_mean(estimate)

    return mmse


def finite_mmse(values: list[float], weights: list[float]) -> Curve:
    """m₂ − E[X·⟨x⟩], with one integral for each atom other than 0."""
    atoms = list(zip(values, weights, strict=True))

    def mmse(gamma: float) -> float:
        root = sqrt(gamma)

        def estimate(y: float) -> float:
            total = first = 1e-300
            for x, w in atoms:
                likelihood = w * exp(-((y - root * x) ** 2) / 2)
                total += likelihood
                first += x * likelihood
            return first / total

        return sum(
            w * x * (x - normal_mean(lambda z, x=x: estimate(root * x + z))) for x, w in atoms if x
        )

    return mmse


def sparse_free_energy(rho: float) -> Curve:
    def free_energy(gamma: float) -> float:
        snr = gamma / rho
        root = sqrt(snr)

        def log_partition(field: float) -> float:
            return log(1 - rho + rho * exp(-snr / 2) * cosh(min(abs(field), 700)))

        off = normal_mean(lambda z: log_partition(root * z)) if rho < 1 else 0
        return (1 - rho) * off + rho * normal_mean(lambda z: log_partition(root * z + snr))

    return free_energy


def q_star_curve(mmse: Curve, free_energy: Curve, lambdas: Iterable[float]) -> list[float]:
    """Iterate from both ends, for a prior with m₂ = 1, and keep the better limit."""

    def iterate(lam: float, q: float) -> float:
        for _ in range(200):
            q, previous = max(1 - mmse(lam * q), 0), q
            if abs(q - previous) < 1e-10:
                break
        return q

    return [
        max(
            (iterate(lam, 1e-6), iterate(lam, 1.0)),
            key=lambda q, lam=lam: free_energy(lam * q) - lam * q * q / 4,
        )
        for lam in lambdas
    ]


def table_of_states(matrix: np.ndarray, lam: float) -> tuple[float, np.ndarray]:
    """log 𝒵 and every ⟨xᵢxⱼ⟩ for the prior ±1."""
    n = len(matrix)
    states = 1.0 - 2 * (np.arange(2**n)[:, None] >> np.arange(n) & 1)
    energies = sqrt(lam / n) * np.einsum("si,si->s", states @ matrix, states) / 2
    weights = np.exp(energies - energies.max())
    log_partition = energies.max() + log(weights.mean()) - lam * (n - 1) / 4
    return log_partition, (states.T * weights) @ states / weights.sum()
