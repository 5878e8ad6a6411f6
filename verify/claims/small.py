"""What the checks on models of two or three sites share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rsnum import Prior
from verify.engine.claim import Case, Listed, at_lam
from verify.engine.compare import close
from verify.oracle import small_matrix
from verify.oracle.joint import Joint
from verify.report.records import Input, Measurement

SIZES = 2, 3
ROUNDING = 1e-13  # of a sum of terms of order 1


def few_atoms(prior: Prior) -> bool:
    return prior.is_finite and 1 < len(prior.weights) <= 4


def reach(prior: Prior) -> float:
    """K = sup |X|."""
    return float(np.linalg.norm(prior.means.reshape(len(prior.weights), -1), axis=1).max())


def pair_moment(prior: Prior) -> float:
    """m₂², or on ℝᵏ the squared norm of Σ."""
    values = prior.means.reshape(len(prior.weights), -1)
    return float(np.sum(np.square(values.T * prior.weights @ values)))


def moment(prior: Prior, order: int) -> float:
    return float(prior.weights @ prior.means**order)


def weak(prior: Prior) -> list[Input]:
    return at_lam(prior.spec, 1 / reach(prior) ** 4)


SMALL_MODELS = Listed(
    at_lam("two_point(0.3)", 0.6) + at_lam("bernoulli(0.2)", 2) + at_lam("rademacher", 1),
    full=at_lam("discrete(values=[-1,0.5,2],weights=[0.3,0.5,0.2])", 0.15)
    + at_lam("sparse_rademacher(0.5)", 0.4),
    near=weak,
)
# Where the bounds of the theory are nearly attained.
FAINT = at_lam("rademacher", 0.1)


def averaged(case: Case, n: int, numbers: Callable[[Joint], Any], degree: int = 0) -> Any:
    """Numbers of some degree in X from the case's joint law, with the quadrature settled."""
    unit = reach(case.prior) ** degree  # or at a small scale, any two orders would agree
    return unit * small_matrix.settled(
        lambda order: np.divide(numbers(small_matrix.joint(case.prior, case.lam, n, order)), unit)
    )


def equal(quantity: str, found: float, expected: float, scale: float = 1) -> Measurement:
    return close(quantity, found, expected, small_matrix.TOLERANCE, ROUNDING * scale)
