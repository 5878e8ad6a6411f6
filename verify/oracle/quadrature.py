"""Adaptive quadrature that accepts a value only when two rules at two precisions agree on it."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from math import ceil, log2
from typing import NamedTuple

from mpmath import mp
from scipy.special import roots_legendre

from verify.oracle import Real, Undecided

Integrand = Callable[[Real], Sequence[Real]]

EXTRA_DIGITS = 10  # of the finer of the two passes
_MAX_SPLITS = 300


class _Panel(NamedTuple):
    low: Real
    high: Real
    values: list[Real]
    errors: list[Real]


@cache
def _gauss_legendre(size: int, digits: int) -> tuple[list[Real], list[Real]]:
    """Double-precision nodes polished by Newton; mpmath's own routine is ten times slower."""
    nodes, weights = [], []
    with mp.workdps(digits):
        for start in roots_legendre(size)[0][size // 2 :]:
            node = mp.mpf(start)
            for _ in range(ceil(log2(digits / 12)) + 1):
                before, value = 1, node
                for k in range(2, size + 1):
                    before, value = value, ((2 * k - 1) * node * value - (k - 1) * before) / k
                slope = size * (node * value - before) / (node * node - 1)
                node -= value / slope
            nodes += [-node, node]
            weights += [2 / ((1 - node * node) * slope * slope)] * 2
    return nodes, weights


def _apply(integrand: Integrand, low: Real, high: Real, size: int) -> list[Real]:
    nodes, weights = _gauss_legendre(size, 150 * (mp.dps // 150 + 1))
    half = (high - low) / 2
    middle = low + half
    rows = [integrand(middle + half * node) for node in nodes]
    return [half * mp.fdot(weights, column) for column in zip(*rows, strict=True)]


def integrate(
    integrand: Integrand, intervals: Iterable[tuple[Real, Real]], digits: int, floor: Real = 0
) -> list[Real]:
    """Each entry of a vector integral to `digits` digits, or to that share of `floor`.

    The caller's working precision must cover any cancellation.
    """
    size = 6 * ceil((digits + 2) / 6)  # even, and shared between nearby requests

    def panel(low: Real, high: Real) -> _Panel:
        coarse = _apply(integrand, low, high, size)
        with mp.extradps(EXTRA_DIGITS):
            fine = _apply(integrand, low, high, size + 6)
        return _Panel(low, high, fine, [abs(a - b) for a, b in zip(coarse, fine, strict=True)])

    panels = [panel(low, high) for low, high in intervals]
    most = len(panels) + _MAX_SPLITS
    while len(panels) <= most:
        columns = list(zip(*(part.values for part in panels), strict=True))
        totals = [mp.fsum(column) for column in columns]
        allowed = [max(abs(total), floor) / 10**digits / len(panels) for total in totals]
        refined = []
        for part in panels:
            if all(error <= limit for error, limit in zip(part.errors, allowed, strict=True)):
                refined.append(part)
            else:
                middle = (part.low + part.high) / 2
                refined += [panel(part.low, middle), panel(middle, part.high)]
        if len(refined) == len(panels):
            return totals
        panels = refined
    raise Undecided(f"the oracle's two quadratures do not agree to {digits} digits")
