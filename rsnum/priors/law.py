"""A Gaussian mixture held exactly, in integers."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import inf, lcm
from typing import NamedTuple

MAX_COMPONENTS = 1_000_000
MAX_DENOMINATOR_BITS = 20_000


class Tail(NamedTuple):
    """What a law with rounded weights leaves out."""

    weight: float = 0.0  # of an infinite tail, for which one atom stands
    power: float = inf  # P(X > x) falls as x to minus this


class Law(NamedTuple):
    """X = unit·(position + √spread·Z), each component with a weight proportional to its count.

    Components are distinct, sorted by position, and have positive counts. Only the square of
    the unit is rational, which is what lets ±1/√ρ be exact.
    """

    positions: Sequence[int]
    spreads: Sequence[int]
    counts: Sequence[int]
    unit_squared: Fraction
    tail: Tail | None = None  # None if the law is exact

    def sums(self) -> tuple[int, int, int]:
        """Integers n, s, v such that E X = unit·s/n and Var X = unit²·v/n²."""
        total = first = second = 0
        for position, spread, count in zip(self.positions, self.spreads, self.counts, strict=True):
            total += count
            first += count * position
            second += count * (position * position + spread)
        return total, first, second * total - first * first

    def centred(self) -> "Law":
        total, first, _ = self.sums()
        return self._replace(
            positions=[position * total - first for position in self.positions],
            spreads=[spread * total**2 for spread in self.spreads],
            unit_squared=self.unit_squared / total**2,
        )

    def standardized(self) -> "Law":
        law = self.centred()
        total, _, variance = law.sums()
        if not variance:
            raise ValueError("a point mass has no variance, so it cannot be standardized")
        return law._replace(unit_squared=Fraction(total**2, variance))

    def scaled(self, c: Fraction) -> "Law":
        positions, spreads, counts, unit_squared, tail = self
        if c < 0:
            positions, spreads, counts = [-x for x in positions[::-1]], spreads[::-1], counts[::-1]
        return Law(positions, spreads, counts, unit_squared * c * c, tail)


def mixture(
    means: Sequence[Fraction], variances: Sequence[Fraction], weights: Sequence[Fraction]
) -> Law:
    """The law with these components; zero weights are dropped and repeats are merged."""
    if len(means) > MAX_COMPONENTS:
        raise ValueError(f"a prior may have {MAX_COMPONENTS:,} components, got {len(means):,}")
    scale, total = _common_denominator([*means, *variances]), _common_denominator(weights)
    square = scale * scale
    merged: Counter[tuple[int, int]] = Counter()
    for mean, variance, weight in zip(means, variances, weights, strict=True):
        if weight:
            merged[_times(mean, scale), _times(variance, square)] += _times(weight, total)
    keys = sorted(merged)
    positions, spreads = zip(*keys, strict=True)
    return Law(positions, spreads, [merged[key] for key in keys], Fraction(1, square))


def integers(numbers: Sequence[Fraction]) -> tuple[list[int], int]:
    """Over their common denominator, which comes second."""
    common = _common_denominator(numbers)
    return [_times(number, common) for number in numbers], common


def _times(number: Fraction, multiple: int) -> int:
    return number.numerator * (multiple // number.denominator)


def _common_denominator(numbers: Sequence[Fraction]) -> int:
    common = 1
    for denominator in {number.denominator for number in numbers}:
        common = lcm(common, denominator)
        if common.bit_length() > MAX_DENOMINATOR_BITS:
            raise ValueError("the fractions have too large a common denominator; use decimals")
    return common
