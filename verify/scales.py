"""The scales of a prior, around which cases are placed."""

import numpy as np

from rsnum import Prior
from rsnum.arrays import Floats


def extent(prior: Prior) -> float:
    """The square of the prior's width. The posterior sharpens when γ times this is about 10."""
    if prior.is_mixture:
        return float((prior.means[-1] - prior.means[0]) ** 2 + prior.variances.max())
    return 12 * prior.variance


def dummy_error(prior: Prior) -> float:
    """m₂² − m₁⁴, or its counterpart on ℝᵏ."""
    return float(np.sum(prior.variance * (prior.second_moment + np.outer(prior.mean, prior.mean))))


def largest(moment: Floats | float) -> float:
    """A second moment or a variance; on ℝᵏ, in the direction where it is largest."""
    return float(np.linalg.norm(moment, 2) if np.ndim(moment) else moment)


def lambda_unit(prior: Prior) -> float:
    """About where the data begin to tell."""
    return 1 / (largest(prior.variance) * largest(prior.second_moment) or 1)


def gaps(prior: Prior) -> Floats:
    """Between the components' distinct means; a density has none."""
    return np.diff(np.unique(prior.means if prior.is_mixture else []))
