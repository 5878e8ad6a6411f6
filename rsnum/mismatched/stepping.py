"""Krogstad's fourth-order exponential Runge-Kutta method, for dy/dt = −rate·y + f(y, t)."""

from collections.abc import Callable, Iterator
from math import factorial

import numpy as np

from rsnum.arrays import Floats


def _phi(z: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """eᶻ, and its remainders after one, two and three terms over z, z² and z³."""
    small = np.abs(z) < 0.2
    near, far = np.where(small, z, 0), np.where(small, 1, z)
    series = np.zeros_like(z)
    for order in range(11, 2, -1):
        series = series * near + 1 / factorial(order)
    first = np.expm1(far) / far
    second = (first - 1) / far
    third = np.where(small, series, (second - 0.5) / far)
    second = np.where(small, 0.5 + near * series, second)
    return np.exp(z), np.where(small, 1 + near * second, first), second, third


def march(
    y: Floats, rates: Floats, spans: Floats, steps: int, f: Callable[[Floats, int, int], Floats]
) -> Iterator[Floats]:
    """y after each of so many equal steps in each span. `f` is told the span and half step."""
    dt = spans[..., None] / steps
    (half, half_1, half_2, _), (whole, one, two, three) = _phi(dt * rates / -2), _phi(-dt * rates)
    factors = [half_1 / 2, half_2, one, 2 * two]
    factors += [one - 3 * two + 4 * three, 2 * two - 4 * three, 4 * three - two]
    rows = zip(half, whole, *(dt * factor for factor in factors), strict=True)
    for span, (decay_half, decay, a, b, c, d, first, middle, last) in enumerate(rows):
        for time in range(0, 2 * steps, 2):
            start, rest = f(y, span, time), decay * y
            early = f(guess := decay_half * y + a * start, span, time + 1)
            late = f(guess + b * (early - start), span, time + 1)
            end = f(rest + c * start + d * (late - start), span, time + 2)
            yield (y := rest + first * start + middle * (early + late) + last * end)
