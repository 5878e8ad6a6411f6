"""A plain, slow, double-precision channel, for searches that need thousands of values.

It uses equal panels everywhere and no tables. Values are good to about 1e-12 of their
natural scale; the far tail of the mmse is left to the mpmath oracle.
"""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from mpmath import mp
from scipy.optimize import brentq
from scipy.special import roots_legendre

from rsnum import Prior
from rsnum.arrays import Floats
from verify.oracle import Undecided
from verify.oracle.law import components, summary
from verify.oracle.ramps import ramps
from verify.scales import extent

_NODES, _WEIGHTS = roots_legendre(12)
_SEARCH_POINTS = 60
_FEW, _MOST_COMPONENTS = 40, 50_000
_FARTHEST = 1e13  # centre whose rounding does not show
_BLOCK = 16  # panels at once, for a prior of more than a few components


class Values(NamedTuple):
    mmse: float
    excess: float  # G − m₁²
    scalar_information: float
    overlap_slope: float  # E Var(X | Y)²


class Dense:
    """The channel of one prior. Overlaps are given as q − m₁², called the excess."""

    def __init__(self, prior: Prior) -> None:
        self._exact, self._prior = summary(prior), prior
        self.mean_squared, self.variance, self.second_moment = map(float, self._exact[:3])
        self._known: dict[float, Values] = prior.derived.setdefault(Dense, {})
        # Below this strength no component stands out from the noise.
        widest = prior.variances.max() if prior.is_mixture else self.variance
        self.quiet = 1 / (extent(prior) + 7 * widest or 1)
        with mp.workdps(30):
            parts = components(prior, centre=True) if prior.is_mixture else ramps(prior)[1]
        self._parts = np.array(parts, dtype=float)

    @cached_property
    def _gaps(self) -> Floats:
        with mp.workdps(130):
            return np.array([b.mean - a.mean for a, b in pairwise(components(self._prior))], float)

    def values(self, gamma: float) -> Values:
        if gamma not in self._known:
            self._known[gamma] = self._integrate(gamma)
        return self._known[gamma]

    def _integrate(self, gamma: float) -> Values:
        if not gamma:
            return Values(self.variance, 0.0, 0.0, self.variance**2)
        is_mixture = self._prior.is_mixture
        columns = self._parts.T if is_mixture else _atoms(self._parts, gamma)
        weights, means, variances = columns[:, :, None]
        centres = np.sqrt(gamma) * means
        if is_mixture and np.abs(centres).max() > _FARTHEST:
            # Components that are never confused may as well lie closer together.
            steps = np.minimum(
                np.sqrt(gamma) * self._gaps, 200 * np.sqrt(1 + gamma * variances.max())
            )
            centres = np.append(0, steps.cumsum())[:, None]
        if np.abs(centres).max() > _FARTHEST or len(weights) > _MOST_COMPONENTS:
            raise Undecided("this signal is too strong, or the prior too large, for a dense search")
        # Spacings are powers of two, so that components which overlap share their panels.
        spacing = 2.0 ** np.floor(np.log2(1 + gamma * variances) / 2) / (2 if is_mixture else 1)
        deviations = np.sqrt(100 - 2 * np.log(weights.min()) * is_mixture)
        reach = int(deviations * (2 if self._prior.is_finite else 4 if is_mixture else 1))
        if self._prior.is_finite and np.ptp(centres) < 0.5:
            # The posterior changes no faster than the density, so longer panels do.
            spacing, reach = 4 * spacing, reach // 4 + 1
        elif is_mixture and (rarity := -np.log(weights.min())) > 30:
            # A rare component takes over amid its own bulk, within a distance of 1/√(2·rarity).
            finer = 2 ** int(np.log2(rarity / 30) / 2 + 1)
            spacing, reach = spacing / finer, reach * finer
        edges = np.unique((np.round(centres / spacing) + np.arange(-reach, reach + 1)) * spacing)

        totals = np.array([0, 0, (weights * np.log1p(gamma * variances)).sum() / 2, 0])
        block = len(edges) if len(weights) <= _FEW else _BLOCK
        for start in range(0, len(edges) - 1, block):
            own = edges[start : start + block + 1]
            distance = np.maximum(own[0] - centres, centres - own[-1])
            near = (distance <= (reach + 1) * spacing).ravel()
            totals += _over_panels(
                own, gamma, columns[:, near], centres[near], weights[~near].sum()
            )
        return Values(*totals)

    def excess_error(self, excess: Any) -> Any:
        """A generous estimate of the error in a computed excess."""
        return 1e-11 * excess + 1e-14 * np.sqrt(excess * self.variance) + 1e-28 * self.variance

    @staticmethod
    def information_error(information: float) -> float:
        return 1e-11 * abs(information) + 1e-14 * np.sqrt(abs(information)) + 1e-28

    def strength(self, lam: float, excess: float) -> float:
        return lam * (self.mean_squared + excess)

    def drift(self, lam: float, excess: float) -> float:
        """G(λq) − q."""
        return self.values(self.strength(lam, excess)).excess - excess

    def drifts(self, lam: float, excesses: Floats) -> Floats:
        return np.array([self.drift(lam, excess) for excess in excesses])

    def cost(self, lam: float, excess: float) -> float:
        """λm₂²/4 − 𝓕(λ, q), whose least value is the mutual information."""
        information = self.values(self.strength(lam, excess)).scalar_information
        return information + lam * (self.variance - excess) ** 2 / 4

    def grid(self, lam: float, extra: Iterable[float] = ()) -> Floats:
        """Ascending excesses in (0, Var X], spread evenly both in size and in logarithm."""
        lowest = 1e-4 * min(self.quiet / (lam * self.variance or 1), 1)
        shares = [np.geomspace(lowest, 1, _SEARCH_POINTS), np.linspace(0, 1, _SEARCH_POINTS)]
        points = np.unique(np.append(self.variance * np.concatenate(shares), list(extra)))
        return points[(points > 0) & (points <= self.variance)]

    def strengths(self, count: int) -> Floats:
        """Strengths from where nothing has happened yet to past every transition."""
        return np.geomspace(1e-5 * self.quiet, 10 / self.variance, count)

    def stable_points(self, lam: float) -> list[float]:
        """The excesses at which a scan sees state evolution come to rest."""
        points = np.append(0, self.grid(lam))
        drifts = self.drifts(lam, points)
        if not self.mean_squared:
            # Just beside the fixed point 0, the first term of the series that is not 0 decides.
            _, variance, _, third, _ = self._exact
            load = lam * variance**2 - 1
            drifts[0] = mp.sign(load if abs(load) > 1e-25 else third**2 - 2 * variance**3)
        found = [0.0] if drifts[0] <= 0 else []
        for k in np.flatnonzero((drifts[:-1] > 0) & (drifts[1:] <= 0)):
            low, high = points[k] or 1e-12 * points[k + 1], points[k + 1]
            if self.drift(lam, low) > 0:
                low = brentq(lambda g: self.drift(lam, g), low, high, xtol=1e-13 * low, disp=False)
            found.append(low)
        return [*found, self.variance] if drifts[-1] > 0 else found


def _over_panels(
    edges: Floats, gamma: float, columns: Floats, centres: Floats, far_weight: float
) -> list[float]:
    weights, means, variances = columns[:, :, None]
    spreads = 1 + gamma * variances
    half = np.diff(edges)[:, None] / 2
    offsets = ((edges[:-1] - centres)[:, :, None] + half * (1 + _NODES)).reshape(len(centres), -1)

    log_likelihood = -(offsets**2 / spreads + np.log(2 * np.pi * spreads)) / 2
    top = (log_likelihood + np.log(weights)).max(axis=0)
    evidence = (weights * np.exp(log_likelihood - top)).sum(axis=0)
    update = log_likelihood - top - np.log(evidence)
    posterior = weights * np.exp(update)
    mass = evidence * np.exp(top) * (half * _WEIGHTS).ravel()

    estimates = means + np.sqrt(gamma) * variances / spreads * offsets
    mean = (posterior * estimates).sum(axis=0)
    variance = (posterior * ((estimates - mean) ** 2 + variances / spreads)).sum(axis=0)
    divergence = (posterior * update - weights * np.expm1(update)).sum(axis=0) + far_weight
    return [mass @ variance, mass @ mean**2, mass @ divergence, mass @ variance**2]


def _atoms(parts: Floats, gamma: float) -> Floats:
    """A density as components: Gauss nodes that lie far closer than the noise can resolve."""
    found = []
    for height, slope, low, high in parts:
        length = 1 / abs(slope) if slope else high - low
        low, high = max(low, -44 * length), min(high, 44 * length)
        panels = int((high - low) / min(2 / np.sqrt(gamma), 5 * length)) + 1
        edges = np.linspace(low, high, min(panels, _MOST_COMPONENTS) + 1)[:, None]
        x = edges[:-1] + np.diff(edges, axis=0) * (1 + _NODES) / 2
        weights = np.diff(edges, axis=0) * _WEIGHTS / 2 * height * np.exp(slope * x)
        found.append([weights.ravel(), x.ravel(), np.zeros(x.size)])
    return np.concatenate(found, axis=1)
