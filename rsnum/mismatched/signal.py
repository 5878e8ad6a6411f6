"""The signal as a short quadrature rule. Only |ξ| matters, since σ → −σ undoes a sign."""

from math import ceil, log2
from typing import NamedTuple, cast

import numpy as np

from rsnum.arrays import Floats
from rsnum.priors.continuous import Continuous
from rsnum.priors.density import nodes_of
from rsnum.priors.prior import Prior
from rsnum.scalar.thinning import gauss_rules

_DEVIATIONS = np.linspace(-9, 9, 7)


class Signal(NamedTuple):
    sizes: Floats
    weights: Floats
    power: float  # E ξ²


def signal_of(prior: Prior, strongest: float) -> Signal:
    """For functions of h·ξ that are as smooth as tanh, at every h up to `strongest`.

    Such a function is a polynomial on each octave of |ξ|, and on all of |ξ| < 1/h.
    """
    level = ceil(log2(max(strongest, (prior.second_moment or 1) ** -0.5)))
    if (key := (Signal, level)) not in prior.derived:
        cuts = 2.0 ** np.arange(-level, log2(prior.second_moment or 1) / 2 + 110)
        points, masses = _fine_rule(prior, np.concatenate([-cuts, [0], cuts]))
        points, place = np.unique(np.abs(points), return_inverse=True)
        masses = np.bincount(place, masses).astype(float)
        kept = masses * (1 + points**2 / (prior.second_moment or 1)) > 1e-14 / len(points)
        points, masses = points[kept], masses[kept]
        ends = np.flatnonzero(np.diff(cuts.searchsorted(points))) + 1
        sizes, weights = gauss_rules(points, masses, ends)
        prior.derived[key] = Signal(sizes, weights / weights.sum(), prior.second_moment)
    return prior.derived[key]


def _fine_rule(prior: Prior, cuts: Floats) -> tuple[Floats, Floats]:
    """Points and masses, from panels that span no cut."""

    def divided(edges: Floats, others: Floats) -> tuple[Floats, Floats]:
        edges = np.union1d(edges, others[(edges[0] < others) & (others < edges[-1])])
        return edges[:-1], edges[1:]

    if not prior.is_mixture:
        standard = cast(Continuous, prior.standard)
        density = standard.density
        unit = standard.direction * prior.variance**0.5 / density.deviation
        low, high = divided(density.edges, density.mean + (cuts - prior.mean) / unit)
        x, weights = nodes_of(low, high)
        weights *= density.factors[density.edges.searchsorted(low, "right") - 1, None]
        return (prior.mean + unit * (x - density.mean)).ravel(), (weights * density.pdf(x)).ravel()
    wide = prior.variances > 0
    points, masses = [prior.means[~wide]], [prior.weights[~wide]]
    components = prior.weights[wide], prior.means[wide], np.sqrt(prior.variances[wide])
    for weight, mean, deviation in zip(*components, strict=True):
        z, weights = nodes_of(*divided(_DEVIATIONS, (cuts - mean) / deviation))
        points.append((mean + deviation * z).ravel())
        masses.append((weight * weights * np.exp(-z * z / 2) / np.sqrt(2 * np.pi)).ravel())
    return np.concatenate(points), np.concatenate(masses)
