"""`rsnum.exact_posterior`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rsnum.arrays import Floats, Indices, single, vector, whole
from rsnum.finite.enumeration import Enumeration, check_size
from rsnum.finite.instance import Problem, problem
from rsnum.priors.prior import PriorLike

MAX_SITES = 5000  # revealed ones included; the correlations are n × n


@dataclass(frozen=True, eq=False)
class Posterior:
    """The posterior of X. Overlaps are means over the n sites; on ℝᵏ, products are inner ones."""

    log_partition: float  # log Σ P₀(x)·exp(H(x)), over the sites that are not revealed
    marginals: Floats  # n × atoms, in the order of `prior.values`
    means: Floats  # ⟨xᵢ⟩
    correlations: Floats  # ⟨xᵢxⱼ⟩
    _entries: Floats = field(repr=False)  # the correlations of all n·k entries
    _enumeration: Enumeration = field(repr=False)
    _free: np.ndarray = field(repr=False)
    _signal: Floats | None = field(repr=False)

    @property
    def replica_overlap(self) -> float:
        """⟨x¹·x²⟩."""
        return float(np.sum(self.means**2)) / len(self.means)

    @property
    def replica_overlap_squared(self) -> float:
        """⟨(x¹·x²)²⟩."""
        return float(np.mean(self._entries**2)) * (len(self._entries) / len(self.means)) ** 2

    def overlap_moments(self, highest: int = 4, signal: ArrayLike | None = None) -> Floats:
        """⟨(x·X)ᵏ⟩ for k = 0, …, highest. X is the instance's signal, unless one is given."""
        if signal is None and self._signal is None:
            raise ValueError("with a matrix of your own, give the signal")
        n, free = len(self.means), self._free
        direction = (
            vector("signal", self._signal if signal is None else signal, *self.means.shape) / n
        )
        offset = float(np.vdot(direction[~free], self.means[~free]))
        highest = whole("highest", highest, 0, 16)
        with np.errstate(over="ignore", invalid="ignore"):
            moments = self._enumeration.moments(direction[free].ravel(), offset, highest)
        if not np.isfinite(moments).all():
            raise ValueError(f"highest = {highest} overflows at the scale of this prior")
        return moments


def exact_posterior(
    data: Any,
    prior: PriorLike = None,
    lam: float | None = None,
    *,
    side: ArrayLike | None = None,
    gamma: float | None = None,
    revealed: Mapping[int, float] | ArrayLike = (),
) -> Posterior:
    """Sum over every state of a finite prior, for an instance or a symmetric matrix.

    `side` is an observation √γ·X + Z. `revealed` maps sites to their values; for an instance, a
    list of sites or a mask will do.

    >>> found = exact_posterior([[0, 1], [1, 0]], "rademacher", lam=1)
    >>> round(found.correlations[0, 1].item(), 4)
    0.6089
    """
    given = problem(data, prior, lam)
    values, n, matrix = given.prior.values, given.n, given.stored("enumeration")
    if values is None:
        raise ValueError(f"prior must be finite, got {given.prior.name}; use sample_posterior")
    values = values.reshape(len(values), size := given.prior.dimension)
    sites, atoms = _revealed(given, values, revealed)
    free = np.ones(n, dtype=bool)
    free[sites] = False
    check_size(len(values), int(free.sum()))
    whole("n", n, 2, MAX_SITES // size)

    couplings, penalty = given.coupling * matrix.astype(float), given.lam / (2 * n)
    np.fill_diagonal(couplings, 0)
    known = np.zeros((n, size))
    known[sites] = values[atoms]
    pull, power = couplings @ known, known.T @ known
    fields, strength = _side(side, gamma, given)
    constant = np.vdot(pull / 2 + fields, known) - strength * np.trace(power) / 2
    constant -= penalty * (np.vdot(power, power) - np.sum(np.square(known).sum(axis=1) ** 2)) / 2
    local = (pull + fields)[free] @ values.T + np.log(given.prior.weights)
    local -= ((strength / 2 * values + penalty * values @ power) * values).sum(axis=1)

    enumeration = Enumeration(values, local, couplings[np.ix_(free, free)], penalty)
    sums, marginals = enumeration.sums(), np.zeros((n, len(values)))
    marginals[free], marginals[sites, atoms] = sums.marginals, 1
    means = marginals @ values
    entries = np.outer(means, means)
    entries[np.ix_(free.repeat(size), free.repeat(size))] = sums.correlations
    correlations = np.einsum("iaja->ij", entries.reshape(n, size, n, size))
    log_partition = float(sums.log_partition + constant)
    return Posterior(
        log_partition,
        marginals,
        means.reshape(given.shape),
        correlations,
        entries,
        enumeration,
        free,
        given.signal,
    )


def _side(side: ArrayLike | None, gamma: float | None, given: Problem) -> tuple[Any, float]:
    if side is None and gamma is None:
        return 0.0, 0.0
    if side is None or gamma is None:
        raise ValueError("side and gamma go together: side is an observation √γ·X + Z")
    strength = single("gamma", gamma)
    return sqrt(strength) * vector("side", side, *given.shape).reshape(given.n, -1), strength


def _revealed(given: Problem, values: Floats, revealed: Any) -> tuple[Indices, Indices]:
    """The revealed sites, and the atom at each."""
    sites = np.array(list(revealed) if np.iterable(revealed) else [revealed])
    if sites.dtype == bool and sites.shape == (given.n,):
        sites = np.flatnonzero(sites)
    if not sites.size:
        return np.empty(0, int), np.empty(0, int)
    if sites.dtype.kind not in "iu" or sites.ndim > 1 or sites.min() < 0 or sites.max() >= given.n:
        raise ValueError(f"revealed must hold sites from 0 to {given.n - 1}, or be a mask of them")
    if isinstance(revealed, Mapping):
        seen = vector(
            "the values in revealed", list(revealed.values()), len(sites), *given.shape[1:]
        )
    elif given.signal is None:
        raise ValueError("with a matrix of your own, revealed must map each site to its value")
    else:
        seen = given.signal[sites]
    distances = np.abs(seen.reshape(len(sites), 1, -1) - values).max(axis=2)
    for k in np.flatnonzero(distances.min(axis=1) > 1e-9 * np.abs(values).max())[:1]:
        raise ValueError(f"site {sites[k]} is revealed as {seen[k]}, which the prior cannot take")
    return sites, distances.argmin(axis=1)
