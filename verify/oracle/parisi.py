"""The Parisi functional from its definition, for a measure with finitely many atoms, in doubles.

Between two atoms the equation is solved exactly by Cole and Hopf's change of variable, on a plain
grid. Nothing here looks for the optimal measure but `one_step`, which minimises directly.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.optimize import minimize, root

from rsnum import Prior
from rsnum.arrays import Floats
from verify.oracle import Undecided

TOLERANCE = 1e-8
_REACH = 8.5
_Z = np.linspace(-_REACH, _REACH, 1201)
_MASSES = np.exp(-(_Z**2) / 2) / np.exp(-(_Z**2) / 2).sum()


def _log_2cosh(y: Any) -> Floats:
    return np.logaddexp(y, -y)


def _fields(signal: Prior, h: float, variance: float) -> tuple[Floats, Floats]:
    """The mean and the deviation of h·ξ + √variance·Z, in each component."""
    if not signal.is_mixture or len(signal.weights) > 200:
        raise Undecided("the oracle takes signals that are mixtures of up to 200 components")
    deviations = np.sqrt(variance + h * h * signal.variances)
    if deviations.max() > 25:
        raise Undecided("the field is too wide for the oracle's grid")
    return h * signal.means[:, None], deviations[:, None]


def functional(
    signal: Prior, beta: float, h: float, atoms: Sequence[float], levels: Sequence[float]
) -> float:
    """`levels` is the distribution function between each two atoms."""
    q, m = np.asarray(atoms, dtype=float), np.asarray(levels, dtype=float)
    means, deviations = _fields(signal, h, beta**2 * q[0])
    penalty = beta**2 / 4 * (m @ np.diff(q * q) + 1 - q[-1] ** 2)
    constant = beta**2 / 2 * (1 - q[-1]) - penalty
    if not len(m):
        return signal.weights @ _log_2cosh(means + deviations * _Z) @ _MASSES + constant
    widths = beta * np.sqrt(np.diff(q))
    step = min(0.2, widths.min() / 1.3, deviations[deviations > 0].min(initial=1) / 1.3)
    edge = 18 + 7.5 * beta
    if edge / step > 5000:
        raise Undecided("the atoms are too close together for the oracle's grid")
    y = step * np.arange(-int(edge / step), int(edge / step) + 1)
    phi = _log_2cosh(y)

    def extended(count: int) -> Floats:
        """Far out, Φ has the slope ±1."""
        ramp = step * np.arange(1, count + 1)
        return np.concatenate([phi[0] + ramp[::-1], phi, phi[-1] + ramp])

    for level, width in zip(m[::-1], widths[::-1], strict=True):
        count = int((_REACH + level * width) * width / step) + 1
        kernel = np.exp(-((step * np.arange(-count, count + 1) / width) ** 2) / 2)
        tilted = np.convolve(np.expm1(level * extended(count)), kernel / kernel.sum(), "valid")
        phi = np.log1p(tilted) / level
    if not deviations.any() and not means.any():
        return phi[len(y) // 2] + constant
    count = int((np.abs(means) + _REACH * deviations).max() / step)
    if not deviations.all() or count > 10**5:
        raise Undecided("the field is too narrow or too strong for the oracle's grid")
    wide = step * (np.arange(len(y) + 2 * count) - len(y) // 2 - count)
    kernels = np.exp(-(((wide - means) / deviations) ** 2) / 2)
    return signal.weights @ (kernels @ extended(count) / kernels.sum(axis=1)) + constant


def of_measure(signal: Prior, beta: float, h: float, measure: Any) -> float:
    """For a measure near the optimal one, whose staircases of n steps err by a multiple of n⁻⁴."""
    low, high = measure.support
    if high - low < 1e-3 / beta**2:
        return functional(signal, beta, h, [measure.moment(1)], [])

    def staircase(count: int) -> float:
        ends = np.log1p(beta**2 * (high - low)) * np.linspace(1, 0, count + 1)
        atoms = np.maximum(high - np.expm1(ends) / beta**2, low)
        atoms[0] = low
        return functional(signal, beta, h, atoms, measure.cdf((atoms[1:] + atoms[:-1]) / 2))

    count = int(np.clip(20 * beta * (high - low) ** 0.5, 2, 64))
    return (16 * staircase(2 * count) - staircase(count)) / 15


def symmetric(
    signal: Prior, beta: float, nu: float, field: float, near: tuple[float, float]
) -> tuple[float, float]:
    """x = E ξ·tanh Y and q = E tanh² Y, from a close guess."""

    def drift(point: Floats) -> list[float]:
        h = nu * point[0] + field
        means, deviations = _fields(signal, h, beta**2 * abs(point[1]))
        spins = np.tanh(means + deviations * _Z)
        squares = spins**2 @ _MASSES
        # Within a Gaussian component, Stein's lemma gives the rest of E ξ·tanh Y.
        pulls = signal.means * (spins @ _MASSES) + h * signal.variances * (1 - squares)
        return [signal.weights @ pulls - point[0], signal.weights @ squares - point[1]]

    found = root(drift, near, tol=1e-13)
    if np.abs(found.fun).max() > 1e-13 * max(1, abs(found.x[0])):
        raise Undecided("the oracle's symmetric solution did not converge")
    return found.x[0], found.x[1]


@lru_cache
def one_step(signal: Prior, beta: float, h: float) -> float:
    """The least value over measures with two atoms, by the simplex method."""
    found = minimize(
        lambda p: functional(signal, beta, h, [p[0], p[0] + p[1] * (1 - p[0])], [p[2]]),
        [0.2, 0.5, 0.3],
        method="Nelder-Mead",
        bounds=[(0.01, 0.95)] * 3,
        options={"xatol": 1e-5, "fatol": 1e-12},
    )
    return found.fun
