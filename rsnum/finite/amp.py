"""`rsnum.amp` and `rsnum.state_evolution`."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rsnum.arrays import Floats, non_negative, single, square_root, vector, whole
from rsnum.finite.denoiser import denoise
from rsnum.finite.frame import oriented
from rsnum.finite.instance import Problem, problem
from rsnum.finite.matrix import inner, multiplier
from rsnum.finite.pca import MAX_STEPS, top_eigenpairs, usual_steps
from rsnum.priors.draw import Seed, generator
from rsnum.priors.prior import Prior, PriorLike, as_prior
from rsnum.rank_one.potential import checked_lam
from rsnum.scalar.channel import channel

STARTS = ("auto", "spectral", "mean", "random", "informed")


@dataclass(frozen=True, eq=False)
class Iteration:
    """Where AMP ended. Overlaps are means over the n sites; entry 0 is that of the start.

    For a prior on ℝᵏ the estimate is n × k, and each variance and overlap is k × k.
    """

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
    still = single("tolerance", tolerance) ** 2 * given.n
    still *= float(np.trace(np.atleast_2d(given.prior.second_moment)))
    multiply = multiplier(given.matrix)
    estimate, memory = _start(given, start, multiply, generator(rng))
    squares, overlaps = [inner(estimate, estimate) / given.n], [given.overlap(estimate)]
    moved, change = 0.0, np.zeros(given.shape)
    for _ in range(steps):
        field = given.coupling * multiply(estimate) - memory
        mean, variance, _ = denoise(given.prior, field, _strength(given, estimate))
        last, change, onsager = change, mean - estimate, _onsager(given, estimate, variance)
        earlier, moved = moved, float(np.sum(change * change))
        # On a strong signal the scale can swing between c and 1/c for ever. Ordinary steps are
        # nearly orthogonal, so meeting a reversed one half-way leaves state evolution alone.
        if moved > earlier / 4 and np.sum(change * last) < -0.9 * sqrt(moved) * sqrt(earlier):
            mean, onsager = (mean + estimate) / 2, (onsager + memory) / 2
        estimate, memory = mean, onsager
        squares.append(inner(estimate, estimate) / given.n)
        overlaps.append(given.overlap(estimate))
        # Small steps that grow are those of an iteration that is leaving an unstable point.
        if converged := moved <= min(still, earlier):
            break
    scores = None if given.signal is None else np.array(overlaps)
    return Iteration(estimate, variance, converged, len(squares) - 1, np.array(squares), scores)


def _onsager(given: Problem, estimate: Floats, variance: Floats) -> Floats:
    reaction = given.lam * variance.mean(axis=0)
    return inner(estimate.T, reaction) if estimate.ndim > 1 else reaction * estimate


def _strength(given: Problem, estimate: Floats) -> Any:
    """A site hears only the others, which matters where a few sites carry the signal."""
    if estimate.ndim > 1:
        return given.lam / given.n * inner(estimate, estimate)
    squares = estimate * estimate
    total = squares.sum()
    return given.lam / given.n * (total - squares if squares.max() > 1e-3 * total else total)


def _start(
    given: Problem, start: Any, multiply: Callable[[Floats], Floats], rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The first estimate, and the Onsager term that goes with it."""
    prior, nothing = given.prior, np.zeros(given.shape)
    if not isinstance(start, str):
        return vector("start", start, *given.shape), nothing
    if start not in STARTS:
        raise ValueError(f"start must be a vector or one of {', '.join(STARTS)}, got {start!r}")
    if start == "informed":
        if given.signal is None:
            raise ValueError("an informed start needs an instance, whose signal is known")
        return given.signal, nothing
    # On ℝᵏ a mean may say nothing about some directions, which only the spectrum then finds.
    if start == "mean" or (start == "auto" and not prior.is_centred and not prior.is_vector):
        return nothing + prior.mean, nothing
    spikes = int(
        np.sum(given.lam * np.linalg.eigvalsh(np.atleast_2d(prior.second_moment)) ** 2 > 1)
    )
    if start != "random" and spikes:
        steps = usual_steps(given.matrix, 300)
        values, tops, *_ = top_eigenpairs(min(spikes, given.n), multiply, given.n, steps, 1e-3, rng)
        if (outside := values > 2).any():
            return _from_eigenpairs(given, values[outside], tops[:, outside], rng)
    # Of this size, a random vector's overlap with X matches its own square, as a posterior's does.
    noise = rng.spawn(2)[1].standard_normal((given.n, prior.dimension))
    noise @= square_root(np.atleast_2d(prior.variance) / given.n)
    return prior.mean + noise.reshape(given.shape), nothing


def _from_eigenpairs(
    given: Problem, values: Floats, tops: Floats, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """An eigenvector is a fixed point of AMP with a linear denoiser, and so a Gaussian field."""
    spikes = (values + np.sqrt(values**2 - 4)) ** 2 / 4  # λ(X·X)² of this very signal
    powers = np.sqrt(spikes / given.lam)
    gammas, fields = (spikes - 1) / powers, np.sqrt(spikes * (spikes - 1) / powers) * tops
    frame, beliefs = oriented(given.prior, fields, gammas, rng)
    before = (fields * (powers / spikes) @ frame).reshape(given.shape)
    return beliefs.mean, _onsager(given, before, beliefs.variance)


def state_evolution(
    prior: PriorLike, lam: ArrayLike, steps: int = 100, start: ArrayLike | None = None
) -> Floats:
    """q₀, …, q_steps under q ← G(λq), along axis 0. By default q₀ is that of AMP's own start.

    >>> state_evolution("gaussian", 2, steps=2, start=1).round(4)
    array([1.    , 0.6667, 0.5714])
    """
    prior, steps = as_prior(prior), whole("steps", steps, 0, MAX_STEPS)
    lam, power = checked_lam(prior, lam), prior.second_moment
    if prior.is_vector:
        lam, first = lam[..., None, None], _first_matrix(prior, lam, start)
    elif start is not None:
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


def _first_matrix(prior: Prior, lam: Floats, start: ArrayLike | None) -> Floats:
    from rsnum.rank_k.channel import matrices

    if start is not None:
        return matrices("start", prior, start)
    powers, axes = np.linalg.eigh(prior.second_moment)
    surplus = np.maximum(np.multiply.outer(lam, powers**2) - 1, 0)
    gammas = surplus / np.where(powers > 0, powers, 1)
    return channel(prior, axes * gammas[..., None, :] @ axes.T).overlap
