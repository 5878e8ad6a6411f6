"""A prior's components and moments at the working precision."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from mpmath import mp

from rsnum import Prior

Real: TypeAlias = Any  # an mpmath number


class Component(NamedTuple):
    weight: Real
    mean: Real
    variance: Real


def components(prior: Prior, *, centre: bool = False) -> list[Component]:
    """The exact law, rounded once. A prior that counts as centred is made exactly so."""
    positions, spreads, counts, unit_squared = prior.law
    total, square = sum(counts), mp.mpf(unit_squared.numerator) / unit_squared.denominator
    first = sum(count * position for count, position in zip(counts, positions, strict=True))
    shift = Fraction(first, total) if centre or prior.is_centred else Fraction(0)
    unit = mp.sqrt(square) / shift.denominator
    return [
        Component(
            mp.mpf(count) / total,
            (position * shift.denominator - shift.numerator) * unit,
            spread * square,
        )
        for position, spread, count in zip(positions, spreads, counts, strict=True)
    ]


def moments(parts: Sequence[Component], highest: int) -> list[Real]:
    """E Xʲ for j = 0, …, highest."""
    totals = [mp.zero] * (highest + 1)
    for weight, mean, variance in parts:
        previous, current = 0, weight
        for order in range(highest + 1):
            totals[order] += current
            previous, current = current, mean * current + order * variance * previous
    return totals


class Summary(NamedTuple):
    mean_squared: Real
    variance: Real
    second_moment: Real
    third_central: Real
    fourth_central: Real


def summary(prior: Prior) -> Summary:
    with mp.workdps(max(mp.dps, 60)):
        mean = mp.zero if prior.is_centred else moments(components(prior), 1)[1]
        _, _, variance, third, fourth = moments(components(prior, centre=True), 4)
        return Summary(mean * mean, variance, mean * mean + variance, third, fourth)
