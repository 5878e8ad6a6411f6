"""Priors that are a density, shifted and scaled."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, cached_property
from math import copysign, inf, sqrt
from typing import NamedTuple

import numpy as np

from rsnum.priors.density import Density
from rsnum.priors.standard import CENTRED, ROUNDED, SCALE_LIMIT, Standard

# No table can reach down to γ = 0 under a power-law tail, so it is smoothed over this range.
_BLUR = 1e-26


@cache
def flat() -> Density:
    return Density(lambda x: (np.abs(x) <= 1) / 2, (-1, 1), [-1, 1], exact=True)


@cache
def double_exponential() -> Density:
    return Density(lambda x: np.exp(-np.abs(x)) / 2, (-inf, inf), [-4, 0, 4], exact=True)


class Spread(NamedTuple):
    """X has the shape of the density, mirrored if `direction` is −1, with these moments."""

    shape: Callable[[], Density]
    mean_times_size: Fraction  # m₁·|m₁|, which stays rational when X is standardized
    variance: Fraction
    direction: int = 1

    def centred(self) -> "Spread":
        return self._replace(mean_times_size=Fraction(0))

    def standardized(self) -> "Spread":
        return self.centred()._replace(variance=Fraction(1))

    def scaled(self, c: Fraction) -> "Spread":
        direction = self.direction if c > 0 else -self.direction
        return Spread(
            self.shape, self.mean_times_size * c * abs(c), self.variance * c * c, direction
        )


class Continuous(Standard):
    continuous_weight = 1.0

    def __init__(self, law: Spread) -> None:
        super().__init__()
        square = abs(law.mean_times_size)
        if max(square, law.variance) > SCALE_LIMIT**4:
            raise ValueError(f"values must be smaller than {SCALE_LIMIT:g}")
        self.variance, self.direction = float(law.variance), law.direction
        if square * CENTRED > square + law.variance:
            self.mean_squared = float(square)
            self.mean = copysign(sqrt(square), law.mean_times_size)
        self.check_size(is_point=False, is_zero=False)
        self.lambda_unit = float(law.variance**-2)

        self.density = density = law.shape()
        x, masses = density.standard_points, density.masses
        self.far_variance = density.far_variance / density.deviation**2
        self.onset = max(0.5 / np.ptp(x) ** 2, _BLUR)
        self.blur = _BLUR if self.onset == _BLUR else 0.0
        self.tolerance, self.piece_width = (3e-14, 1.6) if density.exact else ROUNDED
        self.tail_power = density.tail_index
        if (masses * x * x)[x * x > 1 / _BLUR].sum() + self.far_variance > 1e-11 * _BLUR:
            self.floor = 1e12 * _BLUR
        # Beside a singularity, the rounding of x shows once the noise is small enough.
        if (masses.sum(axis=1) / density.widths).max() * density.deviation > 1e4:
            self.ceiling = 1e14

    @cached_property
    def skewness_squared(self) -> float:  # type: ignore[override]
        return float((self.density.masses * self.density.standard_points**3).sum() ** 2)
