"""`rsnum.critical_values`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from scipy.optimize import brentq

from rsnum.arrays import Floats, finite_list, whole
from rsnum.priors.standard import Standard
from rsnum.priors.template import FamilyLike, members
from rsnum.rank_one.curve import Curve

_ZOOM = np.linspace(0, 1, 65)


@dataclass(frozen=True)
class CriticalValues:
    """The values of a family's parameter, ascending, at which its transition changes kind."""

    first_order: tuple[float, ...]  # q* has a jump on one side, and none on the other
    below_stability: tuple[float, ...]  # λ_c < 1/m₂² on one side only


def critical_values(
    family: FamilyLike, low: float, high: float, parameter: str = "t", *, scan: int = 33
) -> CriticalValues:
    """Find them between `low` and `high`. Two within one of the `scan` steps may be missed.

    >>> found = critical_values("sparse_rademacher(t)", 0.01, 1)
    >>> round(found.first_order[0], 11), round(found.below_stability[0], 11)
    (0.09641578288, 0.08559342299)
    """
    member, (low, high) = members(family, parameter), finite_list("low and high", [low, high])
    if not low < high:
        raise ValueError(f"low must be less than high, got {low} and {high}")
    scan = whole("scan", scan, 2, 100_000)
    grid = np.linspace(low, high, scan)
    if 0 < scan * low < high:
        grid = np.union1d(grid, np.geomspace(low, high, scan))
    member(float(low)).require_scalar("critical_values")
    margins = cache(lambda value: _margins(member(value).standard))

    def roots(margin: Callable[[float], float]) -> tuple[float, ...]:
        return tuple(
            brentq(margin, a, b, xtol=1e-15 * max(abs(a), abs(b)), rtol=1e-14)
            for a, b in pairwise(grid.tolist())
            if (margin(a) < 0 <= margin(b)) or (margin(b) < 0 <= margin(a))
        )

    return CriticalValues(roots(lambda t: margins(t)[0]), roots(lambda t: margins(t)[1]))


def _margins(prior: Standard) -> tuple[float, float]:
    """Two numbers that pass through 0 linearly: negative if q* jumps, and if λ_c < 1/m₂².

    They are the least slope of γ/G and the least γ²/4ψ − 1. Both vanish with γ for a centred
    prior, so they are divided by it, and a transition that is born at γ = 0 shows as well.
    """
    if not prior.variance:
        return 1, np.nan
    curve = Curve(prior)
    gamma = curve.samples()
    slope = _least(lambda g: curve.at(g)[1] * (1 + g) / g, gamma)
    if prior.mean:
        return slope, np.nan
    surplus = _least(lambda g: curve.table.integrals(g)[2] * (1 + g) / g, gamma)
    # Without a sixth moment the tail lifts G above γ, though at a γ too small to be reached.
    return min(slope, prior.tail_power - 6), min(surplus, prior.tail_power - 6)


def _least(function: Callable[[Floats], Floats], gamma: Floats, zooms: int = 4) -> float:
    values = function(gamma)
    if not zooms:
        return float(values.min())
    padded = np.concatenate([[np.inf], values, [np.inf]])
    dips = np.flatnonzero((values <= padded[:-2]) & (values < padded[2:]))
    # Between samples, the second dip may be the deeper one.
    dips = dips[values[dips].argsort()][: 3 if zooms == 4 else 1]
    ends = zip(
        gamma[np.maximum(dips - 1, 0)], gamma[np.minimum(dips + 1, len(gamma) - 1)], strict=True
    )
    return min(_least(function, a + (b - a) * _ZOOM, zooms - 1) for a, b in ends)
