"""A prior's components and moments at the working precision."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple, cast

from mpmath import mp

from rsnum import Prior
from rsnum.priors.law import Law
from verify.oracle import Real, ramps


class Component(NamedTuple):
    weight: Real
    mean: Real
    variance: Real


def components(prior: Prior, *, centre: bool = False) -> list[Component]:
    """A mixture's exact law, rounded once. A prior that counts as centred is made exactly so."""
    positions, spreads, counts, unit_squared, _ = cast(Law, prior.law)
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
            spread = order * variance * previous if variance else mp.zero
            previous, current = current, mean * current + spread
    return totals


def moments_of(prior: Prior, highest: int, *, centre: bool = False) -> list[Real]:
    if prior.is_mixture:
        return moments(components(prior, centre=centre), highest)
    mean, parts = ramps.ramps(prior)
    return ramps.shifted(ramps.central_moments(parts, highest), 0 if centre else mean)


class Summary(NamedTuple):
    mean_squared: Real
    variance: Real
    second_moment: Real
    third_central: Real
    fourth_central: Real


def summary(prior: Prior) -> Summary:
    with mp.workdps(max(mp.dps, 60)):
        mean = mp.zero if prior.is_centred else moments_of(prior, 1)[1]
        _, _, variance, third, fourth = moments_of(prior, 4, centre=True)
        return Summary(mean * mean, variance, mean * mean + variance, third, fourth)
