"""The scales of a prior, around which cases are placed."""

import numpy as np

from rsnum import Prior
from rsnum.arrays import Floats


def extent(prior: Prior) -> float:
    """The square of the prior's width. The posterior sharpens when γ times this is about 10."""
    if prior.is_mixture:
        return float((prior.means[-1] - prior.means[0]) ** 2 + prior.variances.max())
    return 12 * prior.variance


def gaps(prior: Prior) -> Floats:
    """Between the components' distinct means; a density has none."""
    return np.diff(np.unique(prior.means if prior.is_mixture else []))
