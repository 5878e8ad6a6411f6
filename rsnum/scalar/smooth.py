"""The channel integrals for a density, at one strength.

Where the density changes within a few widths of the noise, x and y are both put on panels. Where
it does not, as in a tail or at a large γ, a Hermite rule about each y does the integral over x.
"""

from itertools import accumulate
from math import log, sqrt
from operator import mul

import numpy as np
from numpy.polynomial.hermite_e import hermegauss, hermevander
from numpy.polynomial.legendre import legvander

from rsnum.arrays import Floats
from rsnum.errors import AccuracyError
from rsnum.priors.continuous import Continuous
from rsnum.priors.density import NODES, Density, nodes_of

# The wider a panel is, in widths of the noise, the fewer nodes its Hermite rule needs.
_HERMITE_LIMITS = np.array([300, 1e8])
_HERMITE_RULES = [hermegauss(size) for size in (20, 6, 2)]
_LAST_COEFFICIENTS = np.linalg.inv(legvander(NODES, len(NODES) - 1))[-2:].T
# In widths of the noise: the panels of the density that are wide, the panels of x and y, and the
# core about the mean that enters through its moments alone.
_WIDE, _PANEL, _CORE = 14, 3, 0.1
_MOMENTS = 22
_FACTORIALS = np.array([1, *accumulate(range(1, _MOMENTS), mul)], dtype=float)
_BLOCK, _MAX_ROUNDS = 6, 12


def integrals(prior: Continuous, gamma: float) -> tuple[float, float]:
    """The mmse, and the mean square distance from the posterior mean to the linear estimator."""
    model = _Model(prior, gamma)
    low, high = model.rough_zones()
    totals = model.smooth_part(low, high)
    totals[1] += gamma * prior.far_variance / (1 + gamma) ** 2
    if len(low):
        totals += model.rough_part(low, high, totals)
    return totals[0] / gamma, totals[1] / gamma


def atoms_near(prior: Continuous, gamma: float, y: Floats, reach: float) -> tuple[Floats, Floats]:
    """Ascending atoms in standard form, and weights, that stand for the density as seen from y."""
    density, noise = prior.density, prior.density.deviation / sqrt(gamma)
    centres = np.clip(density.mean + prior.direction * noise * y, *density.edges[[0, -1]])
    start, end, panel = _clipped(
        density.edges, *_merged(centres - reach * noise, centres + reach * noise)
    )
    points, masses = _nodes(density, start, end, panel, _PANEL * noise)
    atoms = prior.direction * (points.ravel() - density.mean) / density.deviation
    return atoms[:: prior.direction], masses.ravel()[:: prior.direction]


def _nodes(
    density: Density, start: Floats, end: Floats, panel: np.ndarray, longest: float
) -> tuple[Floats, Floats]:
    start, end, parent = _divided(start, end, longest)
    points, weights = nodes_of(start, end)
    return points, weights * density.factors[panel[parent], None] * density.pdf(points)


def _clipped(edges: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats, np.ndarray]:
    """The parts of the panels that lie in disjoint ascending intervals, and whose they are."""
    cuts = np.union1d(edges, np.clip([*low, *high], edges[0], edges[-1]))
    inside = low.searchsorted(cuts[:-1], "right") > high.searchsorted(cuts[:-1], "right")
    start, end = cuts[:-1][inside], cuts[1:][inside]
    return start, end, edges.searchsorted(start, "right") - 1


def _divided(low: Floats, high: Floats, longest: float) -> tuple[Floats, Floats, np.ndarray]:
    parts = np.ceil((high - low) / longest).astype(int)
    parent = np.repeat(np.arange(len(low)), parts)
    rank = np.arange(len(parent)) - (np.cumsum(parts) - parts)[parent]
    step = ((high - low) / np.maximum(parts, 1))[parent]
    return low[parent] + rank * step, low[parent] + (rank + 1) * step, parent


def _merged(low: Floats, high: Floats) -> tuple[Floats, Floats]:
    order = low.argsort()
    low, high = low[order], np.maximum.accumulate(high[order])
    apart = low[1:] > high[:-1]
    return np.append(low[:1], low[1:][apart]), np.append(high[:-1][apart], high[-1:])


class _Model:
    """Intervals are in the density's coordinates; x and y are centred, in widths of the noise."""

    def __init__(self, prior: Continuous, gamma: float) -> None:
        self.density, self.gamma, self.tolerance = prior.density, gamma, prior.tolerance / 30
        self.noise = prior.density.deviation / sqrt(gamma)
        self.reach = sqrt(90 + 6 * max(-log(gamma), 0))

    def _scaled(self, points: Floats) -> Floats:
        return (points - self.density.mean) / self.noise

    def rough_zones(self) -> tuple[Floats, Floats]:
        density, margin = self.density, self.reach * self.noise
        narrow = density.widths < _WIDE * self.noise
        return _merged(
            np.append(density.edges[:-1][narrow], density.breaks) - margin,
            np.append(density.edges[1:][narrow], density.breaks) + margin,
        )

    def smooth_part(self, low: Floats, high: Floats) -> Floats:
        density = self.density
        start, end, panel = _clipped(
            density.edges, np.append(-np.inf, high), np.append(low, np.inf)
        )
        rule = _HERMITE_LIMITS.searchsorted(density.widths[panel] / self.noise)
        totals = np.zeros(2)
        for number in np.unique(rule):
            rows, (noise, chances) = rule == number, _HERMITE_RULES[number]
            centres, weights = nodes_of(start[rows], end[rows])
            weights *= density.factors[panel[rows], None] / chances.sum()
            near = density.pdf(centres[..., None] + self.noise * noise)
            evidence, first, second = (near @ (chances * noise**k) for k in range(3))
            pull = first / np.maximum(evidence, 1e-300)
            miss = self._scaled(centres) / (1 + self.gamma) + pull
            totals += [
                np.vdot(weights, second - first * pull),
                np.vdot(weights, evidence * miss**2),
            ]
        return totals

    def rough_part(self, low: Floats, high: Floats, known: Floats) -> Floats:
        self._lay_out(*_merged(low - self.reach * self.noise, high + self.reach * self.noise))
        low, high, _ = _divided(self._scaled(low), self._scaled(high), _PANEL)
        done = np.zeros(2)
        for _ in range(_MAX_ROUNDS):
            y, weights = nodes_of(low, high)
            cuts = np.flatnonzero(np.diff(low // (_BLOCK * _PANEL))) + 1
            values = np.concatenate([self._integrands(part) for part in np.split(y, cuts)], axis=1)
            sums = (values * weights).sum(axis=2)
            # A Gauss rule's error is about the square of that of interpolating on its nodes.
            tails = np.abs(values @ _LAST_COEFFICIENTS).max(axis=2) * (high - low)
            errors = tails * np.minimum(tails / np.maximum(sums, 1e-300), 1) ** 0.6
            spread, distance = known + done + sums.sum(axis=1)
            allowed = [spread, max(distance, sqrt(distance + self.gamma**3) * self.gamma)]
            good = (errors <= self.tolerance * np.array(allowed)[:, None]).all(axis=0)
            done += sums[:, good].sum(axis=1)
            if good.all():
                return done
            low, high, _ = _divided(low[~good], high[~good], (high - low).max() * 0.51)
        raise AccuracyError("the posterior could not be resolved for this prior and strength")

    def _lay_out(self, low: Floats, high: Floats) -> None:
        """Nodes in x for these intervals, and the moments of the core."""
        density = self.density
        size = np.abs(self._scaled(density.edges))
        core = (np.maximum(size[:-1], size[1:]) < _CORE) & (self.gamma < 1)
        start, end, panel = _clipped(density.edges, low, high)
        outer = ~core[panel]
        points, weights = _nodes(
            density, start[outer], end[outer], panel[outer], _PANEL * self.noise
        )
        self.x, self.masses = self._scaled(points).ravel(), weights.ravel()
        self.moments = None
        if core.any():
            x = density.standard_points * sqrt(self.gamma)
            powers = np.vander(x[core].ravel(), _MOMENTS + 2, increasing=True)
            moments = density.masses[core].ravel() @ powers
            # The mean is 0, so this is the same sum, without the rounding of the bulk's terms.
            moments[1] = -(density.masses * x)[~core].sum()
            self.moments = np.stack([moments[k : k + _MOMENTS] / _FACTORIALS for k in range(3)], 1)

    def _integrands(self, panels: Floats) -> Floats:
        y = panels.ravel()
        window = slice(*self.x.searchsorted([y[0] - self.reach, y[-1] + self.reach]))
        x = self.x[window]
        masses, joint = self.masses[window], y[:, None] - x
        # These arrays are large, so each step is taken in place.
        joint *= joint
        joint *= -0.5
        np.exp(joint, out=joint)
        core = np.zeros((3, len(y)))
        if self.moments is not None and y[0] < self.reach and y[-1] > -self.reach:
            # exp(xy − x²/2) = Σ Heₙ(y)·xⁿ/n!
            core = (hermevander(y, _MOMENTS - 1) @ self.moments).T * np.exp(-y * y / 2)
        evidence = joint @ masses + core[0]
        mean = (joint @ (masses * x) + core[1]) / np.maximum(evidence, 1e-300)
        apart = mean[:, None] - x
        joint *= apart
        joint *= apart
        spread = joint @ masses
        spread += core[2] - mean * (2 * core[1] - mean * core[0])
        distance = evidence * (mean - y * (self.gamma / (1 + self.gamma))) ** 2
        return np.stack([spread, distance]).reshape(2, *panels.shape) / sqrt(2 * np.pi)
