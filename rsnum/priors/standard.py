"""A law in doubles, centred and at unit variance. All the numerics work on this form."""

from math import inf
from typing import Any

import numpy as np

from rsnum.arrays import Floats
from rsnum.errors import AccuracyError

# Within these limits no intermediate value overflows.
SCALE_LIMIT = 1e70
RATIO_LIMIT = 1e50
CENTRED = 10**28  # a prior with m₁² below m₂ by this factor counts as centred
ROUNDED = 1e-11, 6.4  # `tolerance` and `piece_width` for a law that is known only in doubles


class Standard:
    """What is known of any prior. The moments are those of X itself, and lead back to its units."""

    mean: float = 0.0
    mean_squared: float = 0.0
    variance: float
    lambda_unit: float  # 1/(Var X)²: the λ of X that is λ = 1 in standard form
    skewness_squared: float
    continuous_weight: float  # the share of the prior that is not in atoms
    # For the table of its channel: the error, and the width of a piece in log γ before any split.
    tolerance, piece_width = 3e-15, 1.6
    # The channel is known to the stated accuracy at γ·Var X = 0, and from `floor` to `ceiling`.
    floor, ceiling = 0.0, inf
    tail_power = inf  # P(|X| > x) falls as x to minus this

    def __init__(self) -> None:
        self.derived: dict[Any, Any] = {}  # tables and curves built from this prior

    @property
    def second_moment(self) -> float:
        return self.mean_squared + self.variance

    @property
    def always_unstable(self) -> bool:
        """Whether the tails are so heavy that G/γ → ∞ as γ → 0."""
        return self.tail_power < 4 - 1e-9

    def require(self, strength: Floats | float) -> None:
        if (self.floor or self.ceiling < inf) and np.any(
            (strength > self.ceiling) | ((strength > 0) & (strength < self.floor))
        ):
            raise self.out_of_reach()

    def out_of_reach(self) -> AccuracyError:
        return AccuracyError(
            f"this prior's channel is known to 1e-9 only for γ·Var X from {self.floor:.2g} to "
            f"{self.ceiling:.2g}, and the answer needs a γ outside that"
        )

    def check_size(self, is_point: bool, is_zero: bool) -> None:
        size, limit = self.mean_squared if is_point else self.variance, SCALE_LIMIT**2
        if not (is_zero or 1 / limit <= size <= limit - self.mean_squared):
            raise ValueError(
                f"its standard deviation and size must lie between {1 / SCALE_LIMIT:g} and "
                f"{SCALE_LIMIT:g}; rescale it"
            )
        if not is_point and self.mean_squared > RATIO_LIMIT**2 * self.variance:
            raise self.too_many_scales()

    @staticmethod
    def too_many_scales() -> ValueError:
        return ValueError(
            f"its values, gaps and widths must be within a factor {RATIO_LIMIT:g} of its "
            "standard deviation"
        )
