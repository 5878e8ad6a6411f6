"""Fixed points and critical constants in mpmath."""

from collections.abc import Callable, Iterable, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
from mpmath import mp
from scipy.optimize import minimize_scalar

from rsnum import Prior
from verify.oracle import Real, Undecided, channel
from verify.oracle.dense import Dense
from verify.oracle.law import summary

_DIGITS = 24  # 1e-8 from a threshold, this leaves 16
_MAX_STEPS = 40


class Point(NamedTuple):
    """A stable fixed point."""

    q: Real
    potential: Real
    mutual_information: Real
    vector_mmse: Real
    sensitivity: Real  # d log q / d log λ


def stable_points(prior: Prior, lam: Real, guesses: Iterable[float] = ()) -> list[Point]:
    """The stable fixed points that a dense scan finds, or that lie near a guess of q, ascending.

    A guess only adds a start for Newton's method: it can reveal a point, never hide or move one.
    """
    mean_squared, variance, second_moment, *_ = summary(prior)
    digits = _DIGITS + (ceil(mp.log10(second_moment / variance)) if variance else 0)
    with mp.workdps(digits + 10):
        starts = [mean_squared + excess for excess in Dense(prior).stable_points(float(lam))]
        found: list[Point] = []
        for start in [*starts, *map(mp.mpf, guesses)]:
            if not any(abs(start - point.q) <= 1e-9 * point.q for point in found):
                point = _refine(prior, mp.mpf(lam), start, digits)
                if point and not any(abs(point.q - old.q) <= 1e-12 * old.q for old in found):
                    found.append(point)
        return sorted(found)


def _refine(prior: Prior, lam: Real, q: Real, digits: int) -> Point | None:
    _, variance, second_moment, *_ = summary(prior)
    for _ in range(_MAX_STEPS):
        at = channel.values(prior, lam * q, digits)
        stiffness = 1 - lam * at.overlap_slope
        if stiffness < 0:
            return None
        move = (at.overlap - q) / stiffness if at.overlap != q else 0
        if abs(move) <= 1e-15 * q and (abs(move) <= 1e-15 * variance or not variance):
            # i + λ(m₂ − q)²/4, to first order in what is left of G − q.
            remainder = at.mmse * (at.mmse + 2 * (at.overlap - q))
            information = at.scalar_information + lam * remainder / 4
            sensitivity = (1 - stiffness) / stiffness if q else 0
            return Point(q, at.free_energy - lam * q * q / 4, information, at.mmse, sensitivity)
        q = min(max(q + move, q / 4), second_moment)
    raise Undecided("the oracle's fixed point did not converge; λ may be on a spinodal")


def critical_point(
    equations: Callable[[Real, Real], Sequence[Real]], gamma: float, parameter: float
) -> Real:
    """The parameter at which two equations in (γ, parameter) hold, from a rough start."""

    def jacobian(a: Real, b: Real) -> Real:
        here, step = mp.matrix(equations(a, b)), mp.mpf("1e-9")
        columns = [
            (mp.matrix(equations(a + step, b)) - here) / step,
            (mp.matrix(equations(a, b + step)) - here) / step,
        ]
        return mp.matrix([list(column) for column in columns]).T

    with mp.workdps(30):
        return mp.findroot(equations, (gamma, parameter), J=jacobian, tol=1e-17)[1]


def _peak(prior: Prior, ratio: Callable[[Real, Real, Real], Real]) -> Real:
    """The largest value of ratio(γ, G, ψ): located by a dense search, then evaluated in mpmath."""
    dense = Dense(prior)

    def loss(log_gamma: float) -> float:
        gamma = np.exp(log_gamma)
        at = dense.values(gamma)
        return -ratio(gamma, at.excess, gamma * dense.variance / 2 - at.scalar_information)

    def refined(k: int) -> Real:
        bounds = grid[max(k - 1, 0)], grid[min(k + 1, len(grid) - 1)]
        gamma = mp.exp(minimize_scalar(loss, bounds=bounds, options={"xatol": 1e-8}).x)
        at = channel.values(prior, gamma, _DIGITS)
        return ratio(gamma, at.overlap, at.free_energy)

    grid = np.log(dense.strengths(80))
    losses = np.array([loss(point) for point in grid])
    # Between grid points, the last peak may just top the plateau at γ → 0.
    last_peak = np.flatnonzero(np.diff(losses) < 0)[-1:] + 1
    return max(map(refined, {int(losses.argmin()), *last_peak.tolist()}))


def first_lambda(prior: Prior) -> Real:
    """inf γ/G for a standardized prior; the limit γ → 0 gives 1."""
    return 1 / max(_peak(prior, lambda gamma, overlap, _: overlap / gamma), 1)


def critical_lambda(prior: Prior) -> Real:
    """inf γ²/4ψ for a standardized prior; the limit γ → 0 gives 1."""
    return 1 / max(_peak(prior, lambda gamma, _, free_energy: 4 * free_energy / gamma**2), 1)
