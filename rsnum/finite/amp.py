"""`rsnum.amp` and `rsnum.state_evolution`."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rsnum.arrays import Floats, non_negative, single, vector, whole
from rsnum.finite.denoiser import denoise
from rsnum.finite.instance import Problem, problem
from rsnum.finite.matrix import multiplier
from rsnum.finite.pca import MAX_STEPS, top_eigenpair, usual_steps
from rsnum.priors.draw import Seed, generator
from rsnum.priors.prior import PriorLike, as_prior
from rsnum.rank_one.potential import checked_lam
from rsnum.scalar.channel import channel

STARTS = ("auto", "spectral", "mean", "random", "informed")


@dataclass(frozen=True, eq=False)
class Iteration:
    """Where AMP ended. Overlaps are means over the n sites; entry 0 is that of the start."""

    estimate: Floats  # of the posterior mean of X
    variance: Floats  # of each entry, under the posterior
    converged: bool
    steps: int
    self_overlaps: Floats  # x·x at each step
    overlaps: Floats | None  # x·X at each step, if the signal is known


def amp(
    data: Any,
    prior: PriorLike = None,
    lam: float | None = None,
    *,
    start: str | ArrayLike = "auto",
    steps: int | None = None,
    tolerance: float = 1e-6,
    rng: Seed = 0,
) -> Iteration:
    """Bayes-optimal approximate message passing on an instance or a symmetric matrix.

    It stops when a step moves the estimate by less than `tolerance`·√m₂ a site, or after `steps`.

    >>> from rsnum import sample
    >>> found = amp(sample("rademacher", 3, 1000, rng=1))
    >>> found.converged, round(abs(found.overlaps[-1].item()), 1)
    (True, 0.8)
    """
    given = problem(data, prior, lam)
    steps = whole("steps", usual_steps(given.matrix, 300) if steps is None else steps, 1, MAX_STEPS)
    still = single("tolerance", tolerance) ** 2 * given.prior.second_moment * given.n
    multiply = multiplier(given.matrix)
    estimate, memory = _start(given, start, multiply, generator(rng))
    squares, overlaps = [estimate @ estimate / given.n], [given.overlap(estimate)]
    moved, change = 0.0, np.zeros(given.n)
    for _ in range(steps):
        field = given.coupling * multiply(estimate) - memory
        mean, variance, _ = denoise(given.prior, field, _strength(given, estimate))
        last, change, onsager = change, mean - estimate, given.lam * variance.mean() * estimate
        earlier, moved = moved, float(change @ change)
        # On a strong signal the scale can swing between c and 1/c for ever. Ordinary steps are
        # nearly orthogonal, so meeting a reversed one half-way leaves state evolution alone.
        if moved > earlier / 4 and change @ last < -0.9 * sqrt(moved) * sqrt(earlier):
            mean, onsager = (mean + estimate) / 2, (onsager + memory) / 2
        estimate, memory = mean, onsager
        squares.append(estimate @ estimate / given.n)
        overlaps.append(given.overlap(estimate))
        # Small steps that grow are those of an iteration that is leaving an unstable point.
        if converged := moved <= min(still, earlier):
            break
    scores = None if given.signal is None else np.array(overlaps)
    return Iteration(estimate, variance, converged, len(squares) - 1, np.array(squares), scores)


def _strength(given: Problem, estimate: Floats) -> Any:
    """A site hears only the others, which matters where a few sites carry the signal."""
    squares = estimate * estimate
    total = squares.sum()
    return given.lam / given.n * (total - squares if squares.max() > 1e-3 * total else total)


def _start(
    given: Problem, start: Any, multiply: Callable[[Floats], Floats], rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The first estimate, and the Onsager term that goes with it."""
    prior, nothing = given.prior, np.zeros(given.n)
    if not isinstance(start, str):
        return vector("start", start, given.n), nothing
    if start not in STARTS:
        raise ValueError(f"start must be a vector or one of {', '.join(STARTS)}, got {start!r}")
    if start == "informed":
        if given.signal is None:
            raise ValueError("an informed start needs an instance, whose signal is known")
        return given.signal, nothing
    if start == "mean" or (start == "auto" and not prior.is_centred):
        return nothing + prior.mean, nothing
    if start != "random" and given.lam * prior.second_moment**2 > 1:
        value, top, *_ = top_eigenpair(multiply, given.n, usual_steps(given.matrix, 300), 1e-3, rng)
        if value > 2:
            return _from_eigenpair(given, value, top)
    # Of this size, a random vector's overlap with X matches its own square, as a posterior's does.
    noise = rng.spawn(2)[1].normal(0, sqrt(prior.variance / given.n), given.n)
    return prior.mean + noise, nothing


def _from_eigenpair(given: Problem, value: float, top: Floats) -> tuple[Floats, Floats]:
    """The eigenvector is the fixed point of AMP with a linear denoiser, and so a Gaussian field."""
    spike = (value + sqrt(value * value - 4)) ** 2 / 4  # λ(X·X)² of this very signal
    power = sqrt(spike / given.lam)
    gamma, field = (spike - 1) / power, sqrt(spike * (spike - 1) / power) * top
    # Only an asymmetric prior tells the two signs apart.
    sign, beliefs = max(
        ((sign, denoise(given.prior, sign * field, gamma)) for sign in (1, -1)),
        key=lambda each: each[1].log_evidence.sum(),
    )
    return beliefs.mean, given.lam * beliefs.variance.mean() * (sign * power / spike) * field


def state_evolution(
    prior: PriorLike, lam: ArrayLike, steps: int = 100, start: ArrayLike | None = None
) -> Floats:
    """q₀, …, q_steps under q ← G(λq), along axis 0. By default q₀ is that of AMP's own start.

    >>> state_evolution("gaussian", 2, steps=2, start=1).round(4)
    array([1.    , 0.6667, 0.5714])
    """
    prior, steps = as_prior(prior), whole("steps", steps, 0, MAX_STEPS)
    lam, power = checked_lam(prior, lam), prior.second_moment
    if start is not None:
        first = non_negative("start", start)
    elif prior.is_centred and power:
        first = channel(prior, np.maximum(lam * power**2 - 1, 0) / power).overlap
    else:
        first = np.array(prior.mean**2)
    found = [first + 0 * lam]
    while len(found) <= steps:
        found.append(channel(prior, lam * found[-1]).overlap)
        if np.array_equal(found[-1], found[-2]):
            found += found[-1:] * (steps + 1 - len(found))
    return np.array(found)
