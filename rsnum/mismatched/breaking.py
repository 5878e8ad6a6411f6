"""The saddle point where replica symmetry is broken: where to start, and when to trust the end."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from math import log, sqrt
from typing import NamedTuple

import numpy as np

from rsnum.errors import AccuracyError
from rsnum.mismatched.functional import Evaluation
from rsnum.mismatched.measure import ParisiMeasure
from rsnum.mismatched.panels import Panels, rule
from rsnum.mismatched.saddle import Saddle, fine, rough
from rsnum.mismatched.signal import Signal
from rsnum.mismatched.symmetric import Symmetric

_NO_SIGNAL = Signal(np.zeros(1), np.ones(1), 0.0)
_FAINT = 1e-4  # below this lowest atom, the leading order in the field is exact enough
# E u² − q on the support, which no equation asks for directly, times 1 + β, is about the error.
_EXCESS = 4e-10


class Point(NamedTuple):
    """At the saddle point's h."""

    h: float
    magnetization: float
    pressure: float  # the Parisi functional
    measure: ParisiMeasure
    gap: Callable[[], float]  # for a symmetric solution, it costs more than all the rest


def _point(saddle: Saddle, at: Evaluation) -> Point:
    measure = ParisiMeasure(saddle.atoms, saddle.beta, at.levels[0, 1:])
    x = float(at.averages.magnetization[0])
    return Point(saddle.h, x, float(at.pressure[0]), measure, partial(float, at.gap))


@lru_cache(maxsize=32)
def _rough_glass(beta: float) -> tuple[Saddle, Evaluation]:
    """Without a field. The start has the known limits at β = 1 and for large β."""
    cold = 1 - 1 / beta
    top = cold * (1 + cold - cold**2) if beta < 1.5 else 1 - (1.6 - 0.45 / beta) / beta**2 * 0.97
    atoms = np.array([0, top])
    q = Panels(beta, atoms).q(rule(8)[0])[0]
    levels = 2 * q / (1 + 2.7 * top) * np.sqrt((1 - top) / (1 - q))
    guess = Saddle(_NO_SIGNAL, beta, 0, 0, 0, atoms, levels, False)
    found = guess if cold < 1e-3 else guess.roughly_solved()
    return found, found.evaluated(rough(beta))


@lru_cache(maxsize=32)
def _glass(beta: float) -> tuple[Saddle, Evaluation]:
    start = _rough_glass(beta)[0]
    # So near β = 1 the start is right to rounding, and Newton's method would see only noise.
    return (start, start.evaluated(fine(beta))) if beta < 1 + 1e-6 else _refined(start)


def _refined(saddle: Saddle) -> tuple[Saddle, Evaluation]:
    for extra in range(3):
        saddle, at = saddle.solved(fine(saddle.beta, extra))
        excess = (at.averages.overlap - at.q)[0, 1:, :: at.degree if saddle.stepped else 1]
        if np.abs(excess).max() * (1 + saddle.beta) < _EXCESS:
            break
    else:
        raise AccuracyError("the Parisi equation could not be integrated to the stated accuracy")
    rises = np.diff(at.levels[0].ravel(), append=1)
    # A full solution must also be optimal off the interval that was assumed for its support.
    if rises.min() < -1e-7 or not (saddle.stepped or at.gap < 1e-7):
        raise AccuracyError("the support of the Parisi measure is not one interval here")
    return saddle, at


def _weak_field(glass: Evaluation, signal: Signal, nu: float, field: float) -> tuple[float, float]:
    """h and the lowest atom q₀, to leading order in that.

    With u = y/β − g·y³/6 near 0, the conditions become E u(hξ)² = g²β⁶q₀³/3, and a relative fall
    of x/h by g²β⁶q₀²/4. So x grows as the power ¾ of the distance from ν·E ξ² = β.
    """
    from scipy.optimize import brentq

    space, beta, u = glass.basis, glass.beta, glass.averages.bottom[0]
    slope, bend = space.slope_at_zero(u), space.slope_at_zero(u * space.k**2)
    stiffness, surplus = (bend * beta**3) ** 2, nu * signal.power / beta - 1

    def at(log_h: float) -> tuple[float, float]:
        values = space.odd_at(u, (h := np.exp(log_h)) * signal.sizes)
        lowest = np.cbrt(3 * (values**2 @ signal.weights) / stiffness)
        linear = slope * h * signal.power / (values * signal.sizes @ signal.weights)
        screening = max(linear - 1, 0) + stiffness * lowest**2 / 4
        return field * (1 + screening) / h + surplus - screening, float(lowest)

    low = np.log(field or 1e-30 * signal.power**-0.5)
    high = log(field + nu * float(signal.weights @ signal.sizes))
    if at(high)[0] < 0 < at(low)[0]:
        high = brentq(lambda log_h: at(log_h)[0], low, high, xtol=1e-10)
    elif at(low)[0] <= 0:
        high = low
    return float(np.exp(high)), at(high)[1]


def _faintly_magnetised(signal: Signal, beta: float, nu: float, field: float) -> Point:
    saddle, at = _glass(beta)
    h, lowest = _weak_field(at, signal, nu, field)
    atoms = np.array([min(lowest, saddle.atoms[1] * (1 - 1e-9)), saddle.atoms[1]])
    glass, resolution = _point(saddle, at), fine(beta)
    levels = glass.measure.cdf(Panels(beta, atoms).q(rule(resolution.degree)[0])[0] * (1 - 1e-14))
    found = Saddle(signal, beta, nu, field, h, atoms, levels, False)
    return _point(found, found.evaluated(resolution))


def _start(
    signal: Signal, beta: float, nu: float, field: float, simple: Symmetric, h: float, lowest: float
) -> Saddle:
    """The field mostly cuts off the low end of the measure, and leaves the rest as it was."""
    glass = _rough_glass(beta)[0]
    q, top = simple.q, glass.atoms[1]
    width = (simple.replicon - 1) * (1 - q) / q
    lowest = min(lowest, 0.7 * q)
    # Where the field is strong, the symmetric solution is the better guide.
    if width < 0.3 * q and simple.h > 0.9 * h:
        h, lowest, top = simple.h, q - width, min(q + width / 4, max(top, q + (1 - q) / 5))
    top = max(top, q + min(width, 1 - q) / 20)
    atoms = np.array([lowest, top])
    nodes = Panels(beta, atoms).q(rule(8)[0])[0]
    levels = glass.measure(rough(beta)).cdf(nodes * (glass.atoms[1] / top) * (1 - 1e-14))
    return Saddle(signal, beta, nu, field, h, atoms, levels, False)


def broken(signal: Signal, beta: float, nu: float, field: float, simple: Symmetric) -> Point | None:
    """The full solution; None so near the instability that the symmetric one is as good."""
    if not signal.power or (not field and nu * signal.power <= beta):
        return _point(*_glass(beta))._replace(h=field, magnetization=0.0)
    h, lowest = _weak_field(_rough_glass(beta)[1], signal, nu, field)
    if lowest < _FAINT:
        return _faintly_magnetised(signal, beta, nu, field)
    if simple.replicon - 1 < 1e-6 * simple.q**2 + 1e-10:
        return None
    start = _start(signal, beta, nu, field, simple, h, lowest)
    # The rough rule cannot tell a support as narrow as its own error from none.
    if np.ptp(start.atoms) > 1e-3 * (1 - simple.q) and start.atoms[0] > 3e-3:
        start = start.roughly_solved()
    return _point(*_refined(start))


def stepped(signal: Signal, beta: float, nu: float, field: float, steps: int, full: Point) -> Point:
    """The best measure with steps + 1 atoms, from the full one."""

    def solved(h: float, measure: ParisiMeasure) -> tuple[Saddle, Evaluation]:
        low, top = measure.support
        x = np.linspace(-1, 1, 6 * steps + 5)[3::3]
        q = Panels(beta / 3, np.array([low, top])).q(x)[0]
        start = Saddle(signal, beta, nu, field, h, q[::2], measure.cdf(q[1::2]), True)
        return _refined(start.roughly_solved())

    if not field and full.measure.support[0] < 0.3 * full.measure.support[1]:
        # This approximation has its own threshold in ν.
        saddle, at = solved(0.0, _point(*_glass(beta)).measure)
        slope = at.basis.slope_at_zero(at.averages.bottom[0])
        if (surplus := nu * signal.power * slope - 1) <= 0:
            return _point(saddle, at)
        start = replace(saddle, h=max(full.h, beta * sqrt(surplus / signal.power)))
        return _point(*_refined(start.roughly_solved()))
    return _point(*solved(full.h, full.measure))
