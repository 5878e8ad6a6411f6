"""Instances of the matrix model. Results are kept, as claims and controls share them."""

from functools import lru_cache
from typing import Any

import numpy as np

import rsnum
from rsnum.sweep.run import scores
from verify.simulations.streams import Columns, repeated

LANCZOS_STEPS = 40


@lru_cache
def posteriors(seed: int, spec: str, lam: float, n: int, count: int) -> Columns:
    prior, pairs = rsnum.prior(spec), np.triu_indices(n, 1)

    def measure(rng: np.random.Generator) -> dict[str, Any]:
        instance = rsnum.sample(prior, lam, n, rng)
        found = rsnum.exact_posterior(instance)
        signal = instance.signal.reshape(n, -1)
        truth = (signal @ signal.T)[pairs]
        at_truth = np.sqrt(lam / n) * instance.matrix[pairs] @ truth - lam / n * truth @ truth / 2
        return {
            "free_energy": found.log_partition / n,
            "information": (at_truth - found.log_partition) / n,
            "mmse": np.mean((truth - found.correlations[pairs]) ** 2),
        }

    return repeated(measure, count, seed, "posterior", spec, lam, n)


@lru_cache
def overlap_moments(seed: int, spec: str, lam: float, n: int, count: int) -> np.ndarray:
    """A row of ⟨(x·X)ᵏ⟩, k = 0, …, 4, for each instance."""
    prior = rsnum.prior(spec)

    def measure(rng: np.random.Generator) -> dict[str, Any]:
        found = rsnum.exact_posterior(rsnum.sample(prior, lam, n, rng))
        return {"moments": found.overlap_moments(4)}

    return repeated(measure, count, seed, "overlap", spec, lam, n)["moments"]


@lru_cache
def pinned(seed: int, spec: str, lam: float, n: int, count: int, most: float) -> Columns:
    """The mean squares of three overlaps less Q, with θ uniform on [0, most]."""
    prior = rsnum.prior(spec)

    def measure(rng: np.random.Generator) -> dict[str, Any]:
        instance = rsnum.sample(prior, lam, n, rng)
        found = rsnum.exact_posterior(instance, revealed=rng.random(n) < rng.uniform(0, most))
        level = found.replica_overlap
        row: dict[str, Any] = {"x¹·x²": found.replica_overlap_squared - level**2}
        for name, other in (("x·X", instance.signal), ("x·⟨x⟩", found.means)):
            square = other @ found.correlations @ other / n**2
            row[name] = square - 2 * level * (found.means @ other) / n + level**2
        return row

    return repeated(measure, count, seed, "pinned", spec, lam, n)


@lru_cache
def spectra(seed: int, spec: str, lam: float, n: int, count: int) -> Columns:
    prior = rsnum.prior(spec)

    def measure(rng: np.random.Generator) -> dict[str, Any]:
        instance = rsnum.sample(prior, lam, n, rng, lazy=True, dtype=np.float32)
        found: Any = rsnum.pca(instance, steps=LANCZOS_STEPS, tolerance=1e-3, rng=rng)
        return {
            "eigenvalue": found.eigenvalue,
            "overlap": found.overlap**2,
            "mse": scores(found.estimate, instance.signal)[1],
        }

    return repeated(measure, count, seed, "pca", spec, lam, n)


@lru_cache
def final_errors(seed: int, spec: str, lam: float, n: int, count: int) -> np.ndarray:
    """The matrix error at which AMP ends, from an informed start, for each instance."""
    prior = rsnum.prior(spec)

    def measure(rng: np.random.Generator) -> dict[str, Any]:
        instance = rsnum.sample(prior, lam, n, rng, lazy=True, dtype=np.float32)
        found = rsnum.amp(instance, start="informed", steps=12, tolerance=1e-2, rng=rng)
        return {"mse": scores(found.estimate, instance.signal)[1]}

    return repeated(measure, count, seed, "final", spec, lam, n)["mse"]


@lru_cache
def iterations(
    seed: int, spec: str, lam: float, n: int, count: int, start: str, steps: int
) -> np.ndarray:
    """A row of |x·X| at each step of AMP, for each instance."""
    prior = rsnum.prior(spec)

    def measure(rng: np.random.Generator) -> dict[str, Any]:
        instance = rsnum.sample(prior, lam, n, rng, lazy=True, dtype=np.float32)
        found: Any = rsnum.amp(instance, start=start, steps=steps, tolerance=1e-4, rng=rng)
        return {"path": np.pad(np.abs(found.overlaps), (0, steps - found.steps), "edge")}

    return repeated(measure, count, seed, "amp", spec, lam, n, start)["path"]
