"""Where the integrands over y change: around each component, and where two trade dominance."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from mpmath import mp

from verify.oracle import Real
from verify.oracle.law import Component


class Bump(NamedTuple):
    """The term exp(height − (y − centre)²/(2·variance)) of the density of y."""

    height: Real
    centre: Real
    variance: Real

    def log(self, y: Real) -> Real:
        return self.height - (y - self.centre) ** 2 / (2 * self.variance)

    def slope(self, y: Real) -> Real:
        return (self.centre - y) / self.variance


def bumps(parts: Sequence[Component], gamma: Real) -> list[Bump]:
    found = []
    for weight, mean, variance in parts:
        spread = 1 + gamma * variance
        height = mp.log(weight / mp.sqrt(2 * mp.pi * spread))
        found.append(Bump(height, mp.sqrt(gamma) * mean, spread))
    return found


def intervals(terms: Sequence[Bump], depth: Real) -> list[tuple[Real, Real]]:
    """Intervals that cover every y where some term is within exp(−depth) of its own peak."""
    reach = mp.sqrt(2 * depth)
    # Each mark has a position and the spacing that is wanted there.
    marks = [
        (term.centre + side * step * mp.sqrt(term.variance), 3 * mp.sqrt(term.variance))
        for term in terms
        for side in (-1, 1)
        for step in (0, 5, 10)
    ]
    for first, second in combinations(terms, 2):
        for y in _crossings(first, second):
            sharpness = abs(first.slope(y) - second.slope(y))
            if sharpness > 1 and first.log(y) > max(term.log(y) for term in terms) - 5:
                steps = [step / sharpness for step in (3, 12, 48, 192)]
                marks += [(y + side * step, step / 2) for step in steps for side in (-1, 1)]

    supports: list[list[Real]] = []
    radii = ((term.centre, reach * mp.sqrt(term.variance)) for term in terms)
    for low, high in sorted((centre - radius, centre + radius) for centre, radius in radii):
        # Beside a narrow term, a wide one's interval would be long enough to hide its tail.
        marks += [(low, (high - low) / 8), (high, (high - low) / 8)]
        if supports and low <= supports[-1][1]:
            supports[-1][1] = max(supports[-1][1], high)
        else:
            supports.append([low, high])
    marks.sort()
    found: list[tuple[Real, Real]] = []
    for low, high in supports:
        points = [low]
        for y, spacing in marks:
            if points[-1] + spacing <= y <= high - spacing:
                points.append(y)
        found += pairwise([*points, high])
    return found


def _crossings(first: Bump, second: Bump) -> Iterator[Real]:
    origin = first.centre
    square = (1 / second.variance - 1 / first.variance) / 2
    linear, constant = -second.slope(origin), first.height - second.log(origin)
    if not square:
        if linear:
            yield origin - constant / linear
    elif (discriminant := linear * linear - 4 * square * constant) > 0:
        for side in (-1, 1):
            yield origin + (side * mp.sqrt(discriminant) - linear) / (2 * square)
