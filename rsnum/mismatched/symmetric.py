"""The replica-symmetric saddle point, with Y = h·ξ + β·√q·Z and h = ν·x + field."""

from collections.abc import Callable
from functools import lru_cache
from math import ceil, erfc, hypot, log2, sqrt
from typing import NamedTuple, cast

import numpy as np

from rsnum.arrays import Floats
from rsnum.errors import AccuracyError
from rsnum.mismatched.signal import Signal

_MAX_STEPS = 200
_REACH, _FLAT = 7.6, 16  # beyond these, Z has no mass and tanh is 1
_WIDE, _STEP = 2.0, 0.25  # so wide a Gaussian is summed over fixed points y
_Y = np.arange(-_FLAT, _FLAT + _STEP, _STEP)
# The powers of tanh, less a step 2Φ(y) − 1 from the odd ones and 1 from the even ones.
_LOCAL = np.tanh(_Y) ** np.arange(1, 5)[:, None] - 1
_LOCAL[::2] += [erfc(y / sqrt(2)) for y in _Y]


class Symmetric(NamedTuple):
    h: float
    q: float
    magnetization: float
    pressure: float  # the Parisi functional of the atom at q
    replicon: float  # β²·E sech⁴ Y; above 1 the solution is unstable (de Almeida and Thouless)


@lru_cache
def _noise(level: int) -> tuple[Floats, Floats]:
    step = 0.7 * 2.0 ** (-level / 6)
    z: Floats = step * np.arange(-int(_REACH / step), int(_REACH / step) + 1)
    return z, np.exp(-z * z / 2) / np.exp(-z * z / 2).sum()


def _tanh_moments(centres: Floats, spread: float) -> Floats:
    """E tanhᵏ(centre + spread·Z) for k = 1 to 4, a row each; the centres ascend."""
    found = np.ones((4, len(centres)))
    own = slice(centres.searchsorted(_FLAT + _REACH * spread))
    if spread > _WIDE:
        z = (_Y - centres[own, None]) / spread
        kernel = np.exp(np.maximum(z * z / -2, -60)) * (_STEP / spread / sqrt(2 * np.pi))
        found[:, own] += _LOCAL @ kernel.T
        found[::2, own] -= [erfc(x) for x in (centres[own] / hypot(1, spread) / sqrt(2)).tolist()]
        return found
    z, weights = _noise(ceil(6 * log2(1 + 2.4 * spread)))
    power = first = np.tanh(centres[own, None] + spread * z)
    for row in range(4):
        found[row, own] = power @ weights
        power = power * first
    return found


class _Slopes:
    """q − E tanh² Y and x = E ξ·tanh Y, with their derivatives by Gaussian integration by parts."""

    def __init__(self, signal: Signal, beta: float, h: float, q: float) -> None:
        sizes, weights, _ = signal
        powers = _tanh_moments(h * sizes, beta * sqrt(q))
        plain, tilted = (powers @ weights).tolist(), (powers @ (weights * sizes)).tolist()
        self.q, self.x, self.excess = q, tilted[0], q - plain[1]
        self.replicon = beta**2 * (1 - 2 * plain[1] + plain[3])
        self.stiffness = 1 - beta**2 * (1 - 4 * plain[1] + 3 * plain[3])
        self.x_in_q = beta**2 * (tilted[2] - tilted[0])
        self.q_in_h = 2 * (tilted[0] - tilted[2]) / max(self.stiffness, 1e-100)
        self.x_in_h = (1 - powers[1]) @ (weights * sizes**2) + self.x_in_q * self.q_in_h


def _root(
    function: Callable[[float], tuple[float, float]], low: float, high: float, x: float, last: float
) -> float:
    """Of a rising function: Newton's method to a step of `last`·x, bisecting if it strays."""
    nothing = 1e-18 * high
    for _ in range(_MAX_STEPS):
        value, slope = function(x)
        low, high = (low, x) if value > 0 else (x, high)
        step = value / slope if slope > 0 else np.inf
        if abs(step) <= last * x or high - low <= 1e-14 * x + nothing:
            return min(max(x - step, low), high)
        x = x - step if low < x - step < high else (low + high) / 2
    raise AccuracyError("the replica-symmetric solution could not be located")


class Branch:
    """q as a function of h. Each solution is the start of the next."""

    def __init__(self, signal: Signal, beta: float) -> None:
        self.signal, self.beta, self.h, self.q = signal, beta, 0.0, 1.0
        self.at: _Slopes | None = None

    def move(self, h: float, last: float) -> _Slopes:
        def excess(q: float) -> tuple[float, float]:
            at = self.at = _Slopes(self.signal, self.beta, h, q)
            return at.excess, at.stiffness

        if self.beta <= 1 and h * h * self.signal.power < 1e-40:  # too weak to move any result
            self.q = 0 * excess(0.0)[0]
        else:
            guess = self.q + (h - self.h) * self.at.q_in_h if self.at and self.h else 1
            self.q = _root(excess, 0, 1, min(max(guess, self.q / 8), 1), last)
        self.h = h
        return cast(_Slopes, self.at)


def symmetric(signal: Signal, beta: float, nu: float, field: float) -> Symmetric:
    """For a field of 0 or more. x/h falls with h, so at most one root is positive."""
    branch, gain, h = Branch(signal, beta), nu * signal.power, field

    def imbalance(h: float) -> tuple[float, float]:
        at = branch.move(h, 3e-6)
        return h - field - nu * (at.x + at.x_in_q * (branch.q - at.q)), 1 - nu * at.x_in_h

    # Without a field x/h starts at E ξ²·(1 − q), and 1 − q is above 1/2β.
    if nu and (
        field or gain > (2 * beta if beta > 1 else 1) or gain * (1 - branch.move(0, 1e-9).q) > 1
    ):
        top = field + nu * float(signal.weights @ signal.sizes)
        h = _root(imbalance, field, top, top, 1e-7)
    at = branch.move(h, 1e-12)
    q, centres, spread = branch.q, h * signal.sizes, beta * sqrt(branch.q)
    z, weights = _noise(ceil(6 * log2(1 + 2.4 * spread)))
    own = centres < _FLAT + _REACH * spread
    bare = signal.weights[own] @ log_2cosh(centres[own, None] + spread * z) @ weights
    pressure = bare + signal.weights[~own] @ centres[~own] + (beta * (1 - q)) ** 2 / 4
    return Symmetric(h, float(q), max(at.x, 0.0) * bool(h), float(pressure), at.replicon)


def log_2cosh(y: Floats) -> Floats:
    return np.abs(y) + np.log1p(np.exp(-2 * np.abs(y)))
