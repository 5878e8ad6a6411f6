"""Random draws from a prior."""

from typing import Any, TypeAlias, cast

import numpy as np

from rsnum.arrays import Floats, square_root
from rsnum.priors.continuous import Continuous
from rsnum.priors.density import Density, nodes_of
from rsnum.priors.prior import Prior

Seed: TypeAlias = Any  # whatever `numpy.random.default_rng` takes

_CELLS = np.linspace(0, 1, 9)


def generator(rng: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise ValueError(f"rng must be a Generator or a seed of 0 or more, got {rng!r}") from None


def draw(prior: Prior, count: int, rng: np.random.Generator) -> Floats:
    if prior.factors:
        return np.column_stack([draw(factor, count, rng) for factor in prior.factors])
    if prior.is_mixture:
        chosen = rng.choice(len(prior.weights), count, p=prior.weights)
        if prior.is_finite:
            return prior.means[chosen]
        if prior.is_vector:
            found = rng.standard_normal((count, prior.dimension))
            for number, root in enumerate(square_root(prior.variances)):
                found[chosen == number] @= root
            return found + prior.means[chosen]
        return rng.normal(prior.means[chosen], np.sqrt(prior.variances)[chosen])
    standard = cast(Continuous, prior.standard)
    density = standard.density
    unit = standard.direction * prior.variance**0.5 / density.deviation
    return prior.mean + unit * (_from_density(density, count, rng) - density.mean)


def _from_density(density: Density, count: int, rng: np.random.Generator) -> Floats:
    """Choose a short cell by its mass, then a point in it by rejection."""
    edges = density.edges[:-1, None] + density.widths[:, None] * _CELLS
    low, high = edges[:, :-1].ravel(), edges[:, 1:].ravel()
    points, weights = nodes_of(low, high)
    values = density.pdf(points)
    masses = (weights * values).sum(axis=1) * density.factors.repeat(len(_CELLS) - 1)
    ceilings = 1.1 * values.max(axis=1)
    cells = rng.choice(len(masses), count, p=masses / masses.sum())
    found, waiting = np.empty(count), np.arange(count)
    while len(waiting):
        cell = cells[waiting]
        found[waiting] = tried = rng.uniform(low[cell], high[cell])
        waiting = waiting[rng.random(len(cell)) * ceilings[cell] >= density.pdf(tried)]
    return found
