"""The channel and the potential of a mixture on ℝᵏ, k ≤ 3, from their definitions, in doubles.

The noise is integrated for each true component in turn, and nothing is centred or rescaled.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import root

from rsnum import Prior
from rsnum.arrays import Floats
from verify.oracle import Undecided

TOLERANCE = 1e-8
_AGREEMENT, _RADIUS = 1e-9, 7.4
_STEPS = 0.42 * 0.8 ** np.arange(10)
_MAX_WORK = 3e7


class Values(NamedTuple):
    free_energy: float
    overlap: Floats


def second_moment(prior: Prior) -> Floats:
    each = prior.variances + prior.means[:, :, None] * prior.means[:, None]
    return np.tensordot(prior.weights, each, 1)


@lru_cache(maxsize=16)
def _noise(size: int, step: float) -> tuple[Floats, Floats]:
    line = step * np.arange(-int(_RADIUS / step), int(_RADIUS / step) + 1)
    grid = np.stack(np.meshgrid(*[line] * size)).reshape(size, -1)
    squares = np.square(grid).sum(axis=0)
    masses = np.exp(-squares / 2)[squares < _RADIUS**2]
    return grid[:, squares < _RADIUS**2], masses / masses.sum()


def rough(prior: Prior, gamma: Floats, step: float = 0.5) -> Values:
    """By one rule. The field γ·X + √γ·Z is all that the posterior depends on."""
    size = prior.dimension
    if size > 3 or not prior.is_mixture:
        raise Undecided("the oracle takes mixtures in up to three dimensions")
    if (2 * _RADIUS / step) ** size * len(prior.weights) ** 2 > _MAX_WORK * size:
        raise Undecided("the oracle's quadrature does not settle for this prior and strength")
    noise, masses = _noise(size, step)
    means, variances = prior.means[:, :, None], prior.variances
    growth = np.eye(size) + gamma @ variances
    shrunk, pulls = variances @ np.linalg.inv(growth), gamma @ means
    levels = np.log(prior.weights) - np.linalg.slogdet(growth)[1] / 2
    levels -= (means * pulls).sum(axis=(1, 2)) / 2
    free_energy, overlap = 0.0, np.zeros((size, size))
    for weight, pull, variance in zip(prior.weights, pulls, variances, strict=True):
        values, axes = np.linalg.eigh(gamma + gamma @ variance @ gamma)
        field = pull + axes * np.sqrt(np.abs(values)) @ noise
        exponents = prior.means @ field + levels[:, None]
        moves = 0 if prior.is_finite else shrunk @ (field - pulls)
        exponents += 0 if prior.is_finite else (moves * (field - pulls)).sum(axis=1) / 2
        shares = np.exp(exponents - (top := exponents.max(axis=0)))
        estimate = (shares[:, None] * (means + moves)).sum(axis=0) / shares.sum(axis=0)
        free_energy += weight * masses @ (top + np.log(shares.sum(axis=0)))
        overlap += weight * (estimate * masses) @ estimate.T
    return Values(free_energy, overlap)


def channel(prior: Prior, gamma: Floats) -> Values:
    """ψ and G, once two rules agree on them."""
    before = rough(prior, gamma, _STEPS[0])
    scale = float(np.linalg.norm(second_moment(prior))) or 1
    for step in _STEPS[1:]:
        found = rough(prior, gamma, step)
        change = abs(found.free_energy - before.free_energy) / max(found.free_energy, 1)
        shift = float(np.linalg.norm(found.overlap - before.overlap)) / scale
        if max(change, shift) < _AGREEMENT:
            return found
        before = found
    raise Undecided("the oracle's quadrature does not settle for this prior and strength")


def potential(prior: Prior, lam: float, q: Floats) -> float:
    return channel(prior, lam * q).free_energy - lam * np.sum(q * q) / 4


def climbed(prior: Prior, lam: float, starts: Iterable[Floats], steps: int = 40) -> Floats:
    """The best end of plain state evolution from the starts, by the rough rule."""
    ends = []
    for q in starts:
        for _ in range(steps):
            found, before = rough(prior, lam * q), q
            if np.linalg.norm((q := found.overlap) - before) < 1e-4 * np.linalg.norm(q):
                break
        ends.append((found.free_energy - lam * np.sum(before**2) / 4, before))
    return max(ends, key=lambda end: end[0])[1]


def fixed_point(prior: Prior, lam: float, near: Floats) -> Floats:
    """A solution of q = G(λq), by Powell's method from a close guess."""

    def drift(flat: Floats) -> Floats:
        q = flat.reshape(near.shape)
        return (channel(prior, lam * (q + q.T) / 2).overlap - q).ravel()

    found = root(drift, near.ravel(), method="hybr", tol=1e-10)
    if np.abs(found.fun).max() > _AGREEMENT * np.linalg.norm(second_moment(prior)):
        raise Undecided("the oracle's fixed point did not converge")
    return found.x.reshape(near.shape)
