"""Balls that contain the mmse and the information of a mixture at an exact strength.

Floats only choose where to cut the axis and how hard to work. No bound depends on them.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from math import ceil, log, sqrt
from typing import NamedTuple

from flint import acb, arb, ctx

from rsnum.certified.balls import ball, log2
from rsnum.certified.exact import Exact
from rsnum.errors import AccuracyError

MAX_TERMS = 40_000_000  # components' densities evaluated for one answer
_GUARD_BITS = 24
_NOT_ANALYTIC = acb("nan")


class Effort:
    """The work left for one answer."""

    def __init__(self) -> None:
        self._terms = MAX_TERMS

    def spend(self, terms: int) -> None:
        self._terms -= terms
        if self._terms < 0:
            raise AccuracyError(f"no proof was found within {MAX_TERMS:,} terms of quadrature")


class _Bump(NamedTuple):
    """A component's share of the density of y, and its estimate mean + pull·(y − centre) of X."""

    height: arb  # a logarithm
    centre: arb
    stretch: arb  # the variance of y
    mean: arb
    pull: arb

    def log_about(self, y: arb) -> tuple[arb, arb, arb]:
        """The log of the share at y + t, as coefficients of 1, t and t²."""
        offset, curve = y - self.centre, -1 / (2 * self.stretch)
        return self.height + curve * offset * offset, 2 * curve * offset, curve


def enclose(prior: Exact, gamma: Fraction, bits: int, effort: Effort) -> tuple[arb, arb]:
    """The mmse and i. They, and Var X − mmse, have about this many bits."""
    if not gamma:
        with ctx.workprec(bits + _GUARD_BITS):
            return ball(prior.variance), arb(0)
    with ctx.workprec(64):
        weakness = ball(min(gamma * prior.variance, Fraction(1)))
        smallness = weakness * ball(min(prior.weights))
        extent = (prior.positions[-1] - prior.positions[0]) ** 2 + max(prior.spreads)
        lost = log2(ball(1 + gamma * prior.square * extent) / smallness)
    with ctx.workprec(bits + ceil(lost) + _GUARD_BITS):
        unit, root = ball(prior.square).sqrt(), ball(gamma).sqrt()
        bumps, mmse, information = [], arb(0), arb(0)
        for exact, position, spread in zip(
            prior.weights, prior.positions, prior.spreads, strict=True
        ):
            weight, variance = ball(exact), ball(spread * prior.square)
            stretch, mean = ball(1 + gamma * spread * prior.square), position * unit
            height = (weight / (2 * arb.pi() * stretch).sqrt()).log()
            bumps.append(_Bump(height, root * mean, stretch, mean, root * variance / stretch))
            # What there would be if the component were known, and its entropy.
            mmse += weight * variance / stretch
            information += weight * (stretch.log() / 2 - weight.log())
        effort.spend(100 * len(bumps))
        if len(bumps) == 1:
            return mmse, information
        scales = (_rough_mmse(prior, bumps, mmse) * weakness).mid(), information.min(weakness).mid()
        between, doubt = _integrals(bumps, ball(prior.variance), scales, bits, effort)
        return mmse + between, information - doubt


def _rough_mmse(prior: Exact, bumps: list[_Bump], within: arb) -> arb:
    largest = within
    for (left, right), weights in zip(pairwise(bumps), pairwise(prior.weights), strict=True):
        apart = (right.centre - left.centre).mid() ** 2
        pair = ball(min(weights)) * (right.mean - left.mean).mid() ** 2 / (4 + apart)
        largest = largest.max(pair * (-apart / 8).exp())
    return largest


def _integrals(
    bumps: list[_Bump], variance: arb, scales: tuple[arb, arb], bits: int, effort: Effort
) -> tuple[arb, arb]:
    """E Var(E[X | K, Y] | Y) and H(K | Y), where K is the component."""
    depth = bits + max(log2(variance / scales[0]), -log2(scales[1]), 0) + 20
    reach = arb(ceil(sqrt(2 * log(2) * depth))) * (1 + 2**-20)
    low = min((bump.centre - reach * bump.stretch.sqrt()).lower() for bump in bumps)
    high = max((bump.centre + reach * bump.stretch.sqrt()).upper() for bump in bumps)
    tail = (-reach * reach / 2).exp()

    total, tolerance = acb(0), arb(2) ** -(bits + 2)
    for start, end, anchor in _stretches(bumps, low, high):
        integrand = _Integrand(bumps, anchor, start, end - start, scales)
        total += acb.integral(
            integrand, 0, end - start, abs_tol=tolerance, depth_limit=4 * ctx.prec
        )
        effort.spend(integrand.calls * len(bumps))
    if not total.is_finite():
        raise AccuracyError("an integral could not be enclosed for this prior and strength")
    return (
        total.real * scales[0] + arb(0).union(4 * variance * reach * tail),
        total.imag * scales[1] + arb(0).union(len(bumps) * tail),
    )


def _stretches(bumps: list[_Bump], low: arb, high: arb) -> Iterator[tuple[arb, arb, _Bump]]:
    """Adjacent intervals with exact ends, each with the component that is likeliest on it."""
    start = low
    while start < high:
        logs = [bump.log_about(start) for bump in bumps]
        best = max(range(len(bumps)), key=lambda k: logs[k][0].mid())
        length = high - start
        for other in logs:
            level, slope, curve = ((a - b).mid() for a, b in zip(other, logs[best], strict=True))
            # The first t > 0 at which the other's lead, level + slope·t + curve·t², reaches ¼.
            level -= 0.25
            pace = slope + (slope * slope - 4 * curve * level).sqrt()
            if pace > 0:
                length = length.min(-2 * level / pace)
        end = min((start + length).mid(), high) if length < high - start else high
        yield start, end, bumps[best]
        start = end


class _Integrand:
    """Both integrands in one, as the real and the imaginary part, at y = origin + t."""

    def __init__(
        self, bumps: list[_Bump], anchor: _Bump, origin: arb, length: arb, scales: tuple[arb, arb]
    ) -> None:
        self.calls = 0
        self._factors = acb(1 / scales[0]), acb(0, 1 / scales[1])
        self._shift, self._curve = acb(origin - anchor.centre), acb(-1 / (2 * anchor.stretch))
        self._height = acb(anchor.height)
        own = anchor.log_about(origin)
        estimate = anchor.mean + anchor.pull * (origin - anchor.centre)
        self._others: list[tuple[bool, list[acb]]] = []
        for bump in bumps:
            if bump is not anchor:
                level, slope, curve = (
                    a - b for a, b in zip(bump.log_about(origin), own, strict=True)
                )
                apart = bump.mean + bump.pull * (origin - bump.centre) - estimate
                # About its vertex, a parabola keeps a wide ball tight.
                vertex = -slope / (2 * curve)
                pivot = vertex.mid() if abs(vertex) < 4 * length else arb(0)
                level, slope = level + pivot * (slope + curve * pivot), slope + 2 * curve * pivot
                bent = not (bump.pull.is_zero() and anchor.pull.is_zero())
                numbers = level, slope, curve, pivot, apart, bump.pull - anchor.pull
                self._others.append((bent, list(map(acb, numbers))))

    def __call__(self, t: acb, analytic: bool) -> acb:
        self.calls += 1
        odds = first = second = surprise = acb(0)
        for bent, (level, slope, curve, pivot, apart, drift) in self._others:
            if bent:
                step = t - pivot
                exponent, apart = level + step * (slope + curve * step), apart + drift * t
            else:
                exponent = level + slope * t
            ratio = exponent.exp()
            moved = ratio * apart
            odds, first, second = odds + ratio, first + moved, second + moved * apart
            surprise += ratio * exponent
        total = odds + 1
        if analytic and not total.real > 0:
            return _NOT_ANALYTIC
        offset = t + self._shift
        return (self._height + self._curve * offset * offset).exp() * (
            self._factors[0] * (second - first * first / total)
            + self._factors[1] * (total * odds.log1p() - surprise)
        )
