"""Branch and bound for the global maximiser of the potential, from values at points."""

import heapq
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from flint import arb, ctx

from rsnum.certified.balls import ball
from rsnum.certified.landscape import ROUGH_BITS, Landscape, Point
from rsnum.errors import AccuracyError

# Off centre, and two of them, so that a cut misses a rational fixed point.
_CUTS = Fraction(127, 257), Fraction(263, 509)


class Peak(NamedTuple):
    """The drift falls strictly from `left` to `right`, through 0. They are equal at q = 0."""

    left: Point
    right: Point

    def cost(self, lam: Fraction) -> arb:
        fall = ball(lam * (self.right.excess - self.left.excess) / 2) * self.left.drift
        return self.left.cost.union(self.left.cost - fall)

    def narrowed(self, landscape: Landscape, bits: int) -> "Peak":
        left, right = self
        if left is right:
            return Peak(*[landscape.at(left.excess, bits)] * 2)
        guess, needed = landscape.fixed_point(left, right, bits)
        step = landscape.resolution(guess, bits)
        ends = max(guess - step, left.excess), min(guess + step, right.excess)
        found = Peak(*(landscape.signed(end, needed) for end in ends))
        if (found.left.sign, found.right.sign) != (1, -1):
            raise AccuracyError("a fixed point could not be enclosed")
        return found


def maximiser(landscape: Landscape, bits: int = 2 * ROUGH_BITS) -> Peak:
    """The one peak that is higher than all else. `bits` is the first precision to compare at."""
    peaks = _peaks(landscape)
    while True:
        costs = [peak.cost(landscape.lam) for peak in peaks]
        peaks = [
            p for p, cost in zip(peaks, costs, strict=True) if not any(cost > c for c in costs)
        ]
        if len(peaks) == 1:
            return peaks[0]
        if bits > landscape.most_bits:
            raise AccuracyError(
                f"two maximisers tie to {landscape.most_bits} bits: λ is at a jump of q*"
            )
        peaks, bits = [peak.narrowed(landscape, bits) for peak in peaks], 2 * bits


def _peaks(landscape: Landscape) -> list[Peak]:
    """Local maximisers, among which are all the global ones."""
    prior, lam = landscape.prior, landscape.lam
    peaks, start = [], Fraction(0)
    if not prior.mean_squared:
        sign, strength = prior.departure(lam)
        if not sign:
            raise AccuracyError(
                "at this λ, the first three terms of G do not show if q = 0 is stable"
            )
        start = min(strength / lam, prior.variance)
        if sign < 0:
            peaks.append(Peak(*[landscape.at(Fraction(0), 2 * ROUGH_BITS)] * 2))
    ends = landscape.signed(start), landscape.signed(prior.variance)
    least = min(point.cost.upper() for point in (*ends, *(peak.left for peak in peaks)))

    order = count()
    pending = [(least, next(order), *ends)] if start < prior.variance else []
    while pending:
        _, _, left, right = heapq.heappop(pending)
        if _costs_more(landscape, left, right, least) or _has_no_root(landscape, left, right):
            continue
        if left.sign * right.sign < 0 and _is_monotone(landscape, left, right):
            if left.sign > 0:
                peaks.append(Peak(left, right))
            continue
        cut = _between(landscape, left.excess, right.excess)
        least = min(least, cut.cost.upper())
        for pair in ((left, cut), (cut, right)):
            # The most promising first, so that `least` falls early.
            heapq.heappush(pending, (min(end.cost.mid() for end in pair), next(order), *pair))
    return peaks


def _between(landscape: Landscape, low: Fraction, high: Fraction) -> Point:
    if low and high > 8 * low:
        high = 2 * low * 2 ** (int(high / low).bit_length() // 2)
    for share in _CUTS:
        if (point := landscape.signed(low + share * (high - low))).sign:
            return point
    raise AccuracyError("the potential is too flat to locate its maximum")


def _stays_positive(left: arb, right: arb, sag: Fraction) -> bool:
    """Whether f > 0 on [0, 1], if it has these ends and f″ ≤ 2·sag."""
    if not (left > 0 and right > 0):
        return False
    with ctx.workprec(64):
        return bool((left.sqrt() + right.sqrt()) ** 2 > ball(sag))


def _costs_more(landscape: Landscape, left: Point, right: Point, least: arb) -> bool:
    """As i is concave, the cost bends up no faster than its term λ(Var X − e)²/4."""
    sag = landscape.lam * (right.excess - left.excess) ** 2 / 4
    return _stays_positive(left.cost - least, right.cost - least, sag)


def _sags(landscape: Landscape, left: Point, right: Point) -> tuple[Fraction, Fraction]:
    """Bounds on half the second derivative of the drift, with the interval scaled to [0, 1]."""
    low, high = landscape.strength(left.excess), landscape.strength(right.excess)
    least, most = landscape.prior.bend(low, high)
    return least * (high - low) ** 2 / 2, most * (high - low) ** 2 / 2


def _has_no_root(landscape: Landscape, left: Point, right: Point) -> bool:
    length = ball(right.excess - left.excess)
    least, most = _sags(landscape, left, right)
    return bool(
        left.drift > length  # as G rises, the drift falls no faster than q
        or right.drift < -length
        or _stays_positive(left.drift, right.drift, most)
        or _stays_positive(-left.drift, -right.drift, -least)
    )


def _is_monotone(landscape: Landscape, left: Point, right: Point) -> bool:
    return bool(abs(right.drift - left.drift) > ball(max(map(abs, _sags(landscape, left, right)))))
