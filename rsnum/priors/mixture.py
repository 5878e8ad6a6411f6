"""The standard form of a Gaussian mixture, atoms included."""

from functools import cached_property
from itertools import pairwise
from math import inf, log, sqrt

import numpy as np

from rsnum.arrays import Floats, Indices
from rsnum.priors.law import Law
from rsnum.priors.standard import CENTRED, RATIO_LIMIT, ROUNDED, SCALE_LIMIT, Standard

SMALLEST_WEIGHT = 1e-300
_RATIO_SQUARED = RATIO_LIMIT**2
_LIMB_BITS = 52


def signed_root(integer: int, top: int, bottom: int) -> float:
    """integer·√(top/bottom), for integers of any size."""
    root = sqrt(integer * integer * top / bottom)
    return -root if integer < 0 else root


class Mixture(Standard):
    """The components of (X − E X)/√Var X, each rounded once from its exact value."""

    def __init__(self, law: Law) -> None:
        super().__init__()
        total, first, scatter = law.sums()
        top, bottom = law.unit_squared.as_integer_ratio()
        bottom *= total * total
        self._law, self._total, self._first, self._scatter = law, total, first, scatter or 1
        self._scale = top, bottom
        self.lightest = min(law.counts) / total
        if self.lightest < SMALLEST_WEIGHT:
            raise ValueError(f"a weight must be 0 or at least {SMALLEST_WEIGHT:g} of the total")
        self.narrowest = self.widest = 0.0
        try:
            if first and first * first * CENTRED > first * first + scatter:
                self.mean = signed_root(first, top, bottom)
                self.mean_squared = first * first * top / bottom
            self.variance = scatter * top / bottom
            means = [signed_root(x * total - first, 1, self._scatter) for x in law.positions]
            if any(law.spreads):
                self.narrowest = min(law.spreads) * total * total / self._scatter
                self.widest = max(law.spreads) * total * total / self._scatter
        except OverflowError:
            raise ValueError(f"values must be smaller than {SCALE_LIMIT:g}") from None
        self.means: Floats = np.array(means)
        self.weights: Floats = np.array([count / total for count in law.counts])
        self.lowest, self.highest = means[0], means[-1]
        if law.tail:
            # The lumped tail has lost an mmse of up to its weight over γ, and G is about γ.
            self.floor, self.tail_power = sqrt(1e10 * law.tail.weight), law.tail.power
            if len(means) > 200:
                self.tolerance, self.piece_width = ROUNDED
        self._check_range(first, scatter)

    def _check_range(self, first: int, scatter: int) -> None:
        self.check_size(is_point=not scatter, is_zero=not (scatter or first))
        # A unit of position is a lower bound on every gap and width, and mostly settles it.
        coarse = scatter // (self._total * self._total) < _RATIO_SQUARED
        if (
            self.highest - self.lowest > RATIO_LIMIT
            or self.widest > _RATIO_SQUARED
            or not (coarse or min(self.closest**2, self.finest) >= 1 / _RATIO_SQUARED)
        ):
            raise self.too_many_scales()

    @property
    def continuous_weight(self) -> float:  # type: ignore[override]
        return float(self.weights @ (self.variances > 0))

    @cached_property
    def variances(self) -> Floats:
        return np.array([spread * self._total**2 / self._scatter for spread in self._law.spreads])

    @cached_property
    def lambda_unit(self) -> float:  # type: ignore[override]
        top, bottom = self._scale
        return bottom**2 / (self._scatter * top) ** 2 if self.variance else inf

    @cached_property
    def skewness_squared(self) -> float:  # type: ignore[override]
        total, first = self._total, self._first
        third = 0
        for position, spread, count in zip(*self._law[:3], strict=True):
            x = position * total - first
            third += count * x * (x * x + 3 * spread * total * total)
        return third**2 / (total**2 * self._scatter**3)

    @cached_property
    def gaps(self) -> Floats:
        """The distances between neighbouring means."""
        steps = (b - a for a, b in pairwise(self._law.positions))
        return np.array([signed_root(step, self._total**2, self._scatter) for step in steps])

    @cached_property
    def closest(self) -> float:
        """The least distance between two different means; inf if there is only one."""
        step = min((b - a for a, b in pairwise(self._law.positions) if b > a), default=0)
        return signed_root(step, self._total**2, self._scatter) if step else inf

    @cached_property
    def finest(self) -> float:
        """The least variance of a component that is not an atom; inf if all are atoms."""
        spread = min(filter(None, self._law.spreads), default=0)
        return spread * self._total**2 / self._scatter if spread else inf

    @property
    def rarity(self) -> float:
        """−log of the least weight."""
        return -log(self.lightest)

    def separation(self, index: Indices, origin: Indices) -> Floats:
        """means[index] − means[origin], to full relative accuracy however close they lie."""
        limbs, unit = self._limbs
        difference = limbs[0][index] - limbs[0][origin]
        for limb in limbs[1:]:
            difference = difference * 2.0**_LIMB_BITS + (limb[index] - limb[origin])
        return difference * unit

    @cached_property
    def _limbs(self) -> tuple[Floats, float]:
        """The positions as digits in base 2⁵², which doubles subtract exactly, and their unit."""
        positions = self._law.positions
        step = min((b - a for a, b in pairwise(positions) if b > a), default=1)
        dropped = max(step.bit_length() - 64, 0)
        kept = [(position - positions[0]) >> dropped for position in positions]
        shifts = range(kept[-1].bit_length() // _LIMB_BITS * _LIMB_BITS, -1, -_LIMB_BITS)
        limbs = [[(x >> shift) % 2**_LIMB_BITS for x in kept] for shift in shifts]
        unit = signed_root(1 << dropped, self._total**2, self._scatter) if kept[-1] else 0.0
        return np.array(limbs, dtype=float), unit
