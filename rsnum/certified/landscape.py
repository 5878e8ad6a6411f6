"""The potential at one exact λ, as a function of the excess e = q − m₁², from 0 to Var X."""

from fractions import Fraction
from math import ceil
from typing import NamedTuple

from flint import arb

from rsnum.certified.balls import ball, log2, middle
from rsnum.certified.channel import Effort, enclose
from rsnum.certified.exact import Exact
from rsnum.errors import AccuracyError

ROUGH_BITS = 24
_MAX_SECANT_STEPS = 60


class Point(NamedTuple):
    excess: Fraction
    mmse: arb
    drift: arb  # G(λq) − q, which is 0 at a fixed point
    cost: arb  # λm₂²/4 − 𝓕(λ, q), whose least value is the mutual information

    @property
    def sign(self) -> int:
        """Of the drift; 0 if its ball does not settle that."""
        return (self.drift > 0) - (self.drift < 0)


class Landscape:
    """No evaluation goes past `most_bits`, which is what ends the work at a tie."""

    def __init__(self, prior: Exact, lam: Fraction, most_bits: int, effort: Effort) -> None:
        self.prior, self.lam, self.most_bits, self._effort = prior, lam, most_bits, effort

    def strength(self, excess: Fraction) -> Fraction:
        return self.lam * (self.prior.mean_squared + excess)

    def at(self, excess: Fraction, bits: int) -> Point:
        mmse, information = enclose(self.prior, self.strength(excess), bits, self._effort)
        missing = self.prior.variance - excess
        cost = information + ball(self.lam * missing**2 / 4)
        return Point(excess, mmse, ball(missing) - mmse, cost)

    def signed(self, excess: Fraction, bits: int = ROUGH_BITS) -> Point:
        """A point, at whatever precision gives its drift a few bits."""
        while (point := self.at(excess, bits)).drift.rel_accuracy_bits() < 5:
            if bits >= self.most_bits:
                break
            bits = min(2 * bits, self.most_bits)
        return point

    def resolution(self, excess: Fraction, bits: int) -> Fraction:
        """A power of 2 that is about 2^−bits of both q and Var X."""
        size = min(self.prior.mean_squared + excess, self.prior.variance)
        return Fraction(2) ** (size.numerator.bit_length() - size.denominator.bit_length() - bits)

    def fixed_point(self, first: Point, second: Point, bits: int) -> tuple[Fraction, int]:
        """A guess by the secant method, and the precision that tells apart its neighbours.

        The steps stay between the points, if their drifts differ in sign.
        """
        low, high = sorted((first.excess, second.excess))
        if first.sign * second.sign >= 0:
            low, high = Fraction(0), self.prior.variance
        spare = 8
        for _ in range(_MAX_SECANT_STEPS):
            slope = (middle(second.drift) - middle(first.drift)) / (second.excess - first.excess)
            if not slope:
                break
            needed = bits + spare + max(ceil(-log2(ball(abs(slope)))), 0)
            guess = second.excess - middle(second.drift) / slope
            if not low <= guess <= high:
                guess = (low + high) / 2
            unit = self.resolution(guess, bits + 4)
            guess = min(round(guess / unit) * unit, high)
            if abs(guess - second.excess) <= unit and second.drift.rad() < ball(abs(slope) * unit):
                return guess, needed
            point = self.at(guess, needed)
            if not point.drift.rad() < ball(abs(slope) * unit):
                spare += 16
            first, second = (first if guess == second.excess else second), point
            if point.sign:
                low, high = (guess, high) if point.sign > 0 else (low, guess)
        raise AccuracyError("a fixed point could not be enclosed")
