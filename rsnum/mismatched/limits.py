"""What the mismatched model accepts."""

from math import sqrt
from typing import Any

import numpy as np

from rsnum.arrays import Floats, non_negative, real
from rsnum.priors.prior import Prior

MAX_MU, MAX_DRIVE, MAX_STEPS = 400, 1e6, 32


def has_fourth_moment(prior: Prior) -> bool:
    return prior.standard.tail_power > 4 + 1e-6


def checked(prior: Prior, mu: Any, nu: Any, field: Any) -> tuple[Floats, ...]:
    prior.require_scalar("the mismatched model")
    if not has_fourth_moment(prior):
        raise ValueError(f"the signal must have a finite fourth moment, and {prior.spec} has none")
    mu, field = non_negative("mu", mu), real("field", field)
    nu = mu if nu is None else non_negative("nu", nu, prior.second_moment)
    if (mu > MAX_MU).any():
        raise ValueError(f"mu must be at most {MAX_MU}, got {mu.max()}")
    if (nu * prior.second_moment > MAX_DRIVE).any():
        raise ValueError(f"nu·E ξ² must be at most {MAX_DRIVE:g}, got nu = {nu.max()}")
    if not (fits := np.abs(field) <= MAX_DRIVE / sqrt(prior.second_moment or 1)).all():
        bad = np.extract(~fits, field)[0]
        raise ValueError(f"field·√E ξ² must be finite and at most {MAX_DRIVE:g}, got field = {bad}")
    try:
        return tuple(np.broadcast_arrays(mu, nu, field))
    except ValueError:
        shapes = f"{mu.shape}, {nu.shape} and {field.shape}"
        raise ValueError(f"mu, nu and field have shapes {shapes}, which do not match") from None
