"""A density, cut into panels on each of which a Gauss-Legendre rule integrates it."""

from collections.abc import Callable
from math import inf, log2, sqrt

import numpy as np
from numpy.polynomial.chebyshev import chebpts2, chebvander
from numpy.polynomial.legendre import leggauss

from rsnum.arrays import Floats
from rsnum.errors import AccuracyError

NODES, WEIGHTS = leggauss(20)
_PROBES = chebpts2(25) * (1 - 1e-13)  # nearly to the ends, where a jump could hide from NODES
_LAST_COEFFICIENTS = np.linalg.inv(chebvander(_PROBES, 24))[-3:].T
_OCTAVES = 100  # that a tail is followed for
_MAX_PANELS = 5000


def nodes_of(low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """Nodes and weights, a row for each interval."""
    half = (high - low)[:, None] / 2
    return low[:, None] + half * (1 + NODES), half * WEIGHTS


class Density:
    """In its own coordinates, which keep the digits of x next to a singularity at 0.

    `knots` are points of the bulk, ascending. `cdf` is needed only if the density is unbounded.
    """

    def __init__(
        self,
        pdf: Callable[[Floats], Floats],
        support: tuple[float, float],
        knots: list[float],
        cdf: Callable[[Floats], Floats] | None = None,
        exact: bool = False,
    ) -> None:
        self._pdf, self.exact = pdf, exact
        self._middle, self._spread = knots[len(knots) // 2], (knots[-1] - knots[0]) / 4
        self.far_variance = 0.0  # beyond the last panel
        self.tail_index = inf  # P(|X| > x) falls as x to minus this
        lower, upper = (self._tail(knots[k], support[k], 2 * -k - 1) for k in (0, -1))
        self.edges = edges = self._refined(np.unique([*lower, *knots, *upper]))
        self.widths = np.diff(edges)

        self.points, weights = nodes_of(edges[:-1], edges[1:])
        masses = weights * self.pdf(self.points)
        self.factors = np.ones(len(masses))  # on the density, in each panel
        # A sliver that still holds mass is at a singularity, where no rule is accurate.
        heavy = self._is_sliver(edges[:-1], edges[1:]) & (masses.sum(axis=1) > 1e-10)
        if cdf and heavy.any():
            self.factors[heavy] = cdf(edges[1:][heavy]) - cdf(edges[:-1][heavy])
            self.factors[heavy] /= masses[heavy].sum(axis=1)
        if abs((total := self.factors @ masses.sum(axis=1)) - 1) > 2e-10:
            raise AccuracyError(f"its density integrates to {total:.12g}, not to 1")
        self.factors /= total
        self.masses = masses * self.factors[:, None]

        self.mean = float((self.masses * self.points).sum())
        centred = self.points - self.mean
        self.deviation = sqrt((self.masses * centred**2).sum() + self.far_variance)
        self.standard_points = centred / self.deviation
        reach = np.minimum(self.widths[:-1], self.widths[1:]) / 2
        smooth = self._resolved(edges[1:-1] - reach, edges[1:-1] + reach, 1e-12)
        self.breaks = np.append(edges[1:-1][~smooth], [end for end in support if abs(end) < inf])

    def pdf(self, x: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.nan_to_num(self._pdf(x), posinf=0)

    def _weighted(self, low: Floats, high: Floats, power: int) -> Floats:
        """Each interval's share of a moment, in units of the bulk."""
        x, weights = nodes_of(low, high)
        far = np.abs(x - self._middle) / self._spread
        return (weights * self.pdf(x) * (1 + far**power)).sum(axis=1)

    def _tail(self, start: float, end: float, side: int) -> list[float]:
        """Edges that double their distance until even the sixth moment has ended."""
        if abs(end) < inf:
            return [end]
        edges = start + side * self._spread * (2.0 ** np.arange(_OCTAVES + 1) - 1)
        low, high = np.sort([edges[:-1], edges[1:]], axis=0)
        for count in range(4, _OCTAVES + 1, 4):
            if self._weighted(low[count - 1 : count], high[count - 1 : count], 6) < 1e-22:
                ended = self._weighted(low[:count], high[:count], 6) < 1e-22
                return edges[: np.flatnonzero(~ended).max(initial=0) + 2].tolist()
        second = self._weighted(low[-3:], high[-3:], 2) * self._spread**2
        before, ratio = second[1:] / second[:-1]
        index = 2 - log2(ratio)
        if index < 4.5 and (abs(ratio - before) > 1e-9 or ratio >= 1):
            raise AccuracyError("its tail is very heavy, and not a power law with a variance")
        self.far_variance += second[-1] * ratio / (1 - ratio)
        self.tail_index = min(self.tail_index, index)
        return edges.tolist()

    def _is_sliver(self, low: Floats, high: Floats) -> np.ndarray:
        return high - low <= np.maximum(1e-11 * np.abs(low), 1e-14 * self._spread)

    def _resolved(self, low: Floats, high: Floats, tolerance: float) -> np.ndarray:
        """Whether the density is a polynomial there, to within what matters or can be known."""
        width = high - low
        values = self.pdf(low[:, None] + width[:, None] * (1 + _PROBES) / 2)
        error = np.abs(values @ _LAST_COEFFICIENTS).max(axis=1)
        rounding = 8 * np.spacing(np.abs(low)) * np.ptp(values, axis=1) / width
        far = np.maximum(np.abs(low - self._middle), np.abs(high - self._middle)) / self._spread
        return (error <= tolerance * values.max(axis=1) + rounding) | (
            error * width * (1 + far**6) <= (1e-22 if self.exact else 1e-15)
        )

    def _refined(self, edges: Floats) -> Floats:
        low, high, tolerance = edges[:-1], edges[1:], 1e-14 if self.exact else 1e-13
        while len(edges) < _MAX_PANELS:
            open_ = ~(self._is_sliver(low, high) | self._resolved(low, high, tolerance))
            if not open_.any():
                return edges
            middle = (low[open_] + high[open_]) / 2
            low, high = np.append(low[open_], middle), np.append(middle, high[open_])
            # Noise in the density does not shrink when a panel is split.
            edges, tolerance = np.union1d(edges, middle), min(3 * tolerance, 1e-10)
        raise AccuracyError("its density is too rough, or too noisy, to integrate to 1e-9")
