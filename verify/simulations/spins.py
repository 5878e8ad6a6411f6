"""Instances of the mismatched model, summed over every state with rsnum's enumeration."""

from functools import lru_cache
from typing import Any

import numpy as np

import rsnum
from verify.simulations.streams import Columns, repeated


@lru_cache
def spins(seed: int, spec: str, mu: float, nu: float, field: float, n: int, count: int) -> Columns:
    """The pressure and the error of each instance, for μ > 0."""
    prior, assumed = rsnum.prior(spec), rsnum.prior("rademacher")

    def measure(rng: np.random.Generator) -> dict[str, Any]:
        # The posterior for ±1 at λ = μ has the model's couplings, if the data are drawn at ν²/μ.
        instance = rsnum.sample(prior, nu * nu / mu, n, rng)
        signal = instance.signal
        found = rsnum.exact_posterior(instance.matrix, assumed, mu, side=field * signal, gamma=1)
        constants = (
            np.log(2) + mu * (n - 1) / (4 * n) + 1 / 2 + nu * (signal @ signal) / (2 * n * n)
        )
        return {
            "pressure": found.log_partition / n + constants,
            "mse": np.mean((np.outer(signal, signal) - found.correlations) ** 2) / 4,
        }

    return repeated(measure, count, seed, "spins", spec, mu, nu, field, n)
