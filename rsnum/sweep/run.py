"""One simulation: what is asked, and what is measured."""

import zlib
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

import rsnum
from rsnum.arrays import Floats
from rsnum.priors.prior import Prior

METHODS = ("amp", "pca", "exact", "bp")
_LAZY_FROM = 1000


@dataclass(frozen=True)
class Task:
    """All that a result depends on."""

    prior: str
    method: str
    start: str
    max_steps: int | None
    degree: float | None
    rng: int
    lam: float
    n: int
    seed: int

    @property
    def key(self) -> tuple[Any, ...]:
        return astuple(self)[: len(Task.__annotations__)]


@dataclass(frozen=True)
class Run(Task):
    overlap: float  # |x·X| for the estimate x; for "exact", √⟨(x·X)²⟩. On ℝᵏ, ‖xᵀX‖/n
    mse: float  # of the estimate of XᵢXⱼ, over the pairs i ≠ j
    theory_overlap: float  # the limits of those two for this method
    theory_mse: float
    matrix_mmse: float  # the limit for the best estimator
    steps: int
    converged: bool  # last, as a file that is cut off within a word shows it


def block_model(prior: Prior, lam: float, degree: Any) -> "rsnum.sbm.Model":
    if prior.name == "bernoulli":
        return rsnum.sbm.one_community(prior.params["eps"], lam, degree)
    if prior.name in ("two_point", "rademacher"):
        return rsnum.sbm.two_communities(prior.params.get("p", 0.5), lam, degree)
    raise ValueError(f"method bp needs two_point, rademacher or bernoulli, got {prior.name}")


def measure(prior: Prior, task: Task) -> tuple[float, float, int, bool]:
    """The overlap, the error, the method's steps, and whether it converged."""
    # A stream for each point of the grid, so that no result depends on the rest of the sweep.
    rng = np.random.default_rng([task.rng, task.seed, task.n, zlib.crc32(repr(task.lam).encode())])
    limit: dict[str, Any] = {} if task.max_steps is None else {"steps": task.max_steps}
    data: Any
    found: Any
    if task.method == "bp":
        data = rsnum.sbm.sample(block_model(prior, task.lam, task.degree), task.n, rng)
        start = "random" if task.start == "auto" else task.start
        found = rsnum.sbm.belief_propagation(data, start=start, rng=rng, **limit)
    else:
        lazy = task.method != "exact" and task.n > _LAZY_FROM
        data = rsnum.sample(
            prior, task.lam, task.n, rng, lazy=lazy, dtype="float32" if lazy else float
        )
        if task.method == "exact":
            return (*exact_scores(rsnum.exact_posterior(data).correlations, data.signal), 0, True)
        if task.method == "amp":
            found = rsnum.amp(data, start=task.start, tolerance=1e-4, rng=rng, **limit)
        else:
            found = rsnum.pca(data, tolerance=1e-4, rng=rng, **limit)
    return (*scores(found.estimate, data.signal), found.steps, found.converged)


def scores(estimate: Floats, signal: Floats) -> tuple[float, float]:
    n = len(signal)
    estimate, signal = estimate.reshape(n, -1), signal.reshape(n, -1)
    # In this form a small error is not the difference of large terms.
    miss, total = estimate - signal, estimate + signal
    every = (np.vdot(miss.T @ miss, total.T @ total) + np.vdot(miss.T @ total, total.T @ miss)) / 2
    diagonal = np.sum((miss * total).sum(axis=1) ** 2)
    return float(np.linalg.norm(estimate.T @ signal)) / n, max(float(every - diagonal), 0) / (
        n * (n - 1)
    )


def exact_scores(correlations: Floats, signal: Floats) -> tuple[float, float]:
    n, signal = len(signal), signal.reshape(len(signal), -1)
    errors = np.square(correlations - (truth := signal @ signal.T))
    np.fill_diagonal(errors, 0)
    overlap = max(float(np.vdot(correlations, truth)), 0) ** 0.5 / n
    return overlap, float(errors.sum()) / (n * (n - 1))
