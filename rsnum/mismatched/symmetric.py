"""The replica-symmetric saddle point, with Y = h·ξ + β·√q·Z and h = ν·x + field."""

from collections.abc import Callable
from functools import lru_cache
from math import ceil, log2, sqrt
from typing import NamedTuple

import numpy as np

from rsnum.arrays import Floats
from rsnum.errors import AccuracyError
from rsnum.mismatched.signal import Signal

_MAX_STEPS = 200


class Symmetric(NamedTuple):
    h: float
    q: float
    magnetization: float
    pressure: float  # the Parisi functional of the atom at q
    replicon: float  # β²·E sech⁴ Y; above 1 the solution is unstable (de Almeida and Thouless)


@lru_cache
def _noise(level: int) -> tuple[Floats, Floats]:
    step = 0.7 * 2 ** (-level / 3)
    z = step * np.arange(-int(8.2 / step), int(8.2 / step) + 1)
    return z, np.exp(-z * z / 2) / np.exp(-z * z / 2).sum()


def _fields(signal: Signal, h: float, spread: float) -> tuple[Floats, Floats]:
    """Y, with a row for each ξ, and the weights of its columns."""
    z, weights = _noise(ceil(3 * log2(1 + 2.5 * spread)))
    return h * signal.sizes[:, None] + spread * z, weights


class _Slopes:
    """q − E tanh² Y and x = E ξ·tanh Y, with their derivatives by Gaussian integration by parts."""

    def __init__(self, signal: Signal, beta: float, h: float, q: float) -> None:
        fields, noise = _fields(signal, h, beta * sqrt(q))
        first = np.tanh(fields)
        second = first * first
        powers = np.array([each @ noise for each in (first, second, first * second, second**2)])
        plain, tilted = powers @ signal.weights, powers @ (signal.weights * signal.sizes)
        self.x, self.excess = tilted[0], q - plain[1]
        self.replicon = beta**2 * (1 - 2 * plain[1] + plain[3])
        self.stiffness = 1 - beta**2 * (1 - 4 * plain[1] + 3 * plain[3])
        coupling = tilted[0] - tilted[2]
        self.q_slope = 2 * coupling / max(self.stiffness, 1e-300)
        direct = (1 - powers[1]) @ (signal.weights * signal.sizes**2)
        self.x_slope = direct - beta**2 * coupling * self.q_slope


def _root(
    function: Callable[[float], tuple[float, float]], low: float, high: float, x: float
) -> float:
    """Of a function that rises through it, by Newton's method, bisecting when that strays."""
    for _ in range(_MAX_STEPS):
        value, slope = function(x)
        low, high = (low, x) if value > 0 else (x, high)
        step = value / slope if slope > 0 else np.inf
        if abs(step) <= 1e-8 * x or high - low <= 1e-14 * x:
            return min(max(x - step, low), high)
        x = x - step if low < x - step < high else (low + high) / 2
    raise AccuracyError("the replica-symmetric solution could not be located")


def symmetric(signal: Signal, beta: float, nu: float, field: float) -> Symmetric:
    """For a field of 0 or more. x/h falls with h, so at most one root is positive."""
    last: list[_Slopes] = []

    def overlap(h: float, start: float) -> float:
        def excess(q: float) -> tuple[float, float]:
            last[:] = [_Slopes(signal, beta, h, q)]
            return last[0].excess, last[0].stiffness

        # So weak a field moves nothing that is reported, and its square may underflow.
        if beta <= 1 and h * h * signal.power < 1e-60:
            return 0 * excess(0.0)[0]
        return _root(excess, 0, 1, start)

    def imbalance(h: float) -> tuple[float, float]:
        nonlocal q, before
        guess = q + (h - before) * last[0].q_slope if last else q
        q, before = overlap(h, min(max(guess, q / 8), 1) or 1), h
        last[:] = [_Slopes(signal, beta, h, q)]
        return h - field - nu * last[0].x, 1 - nu * last[0].x_slope

    q, before, gain = 1.0, 0.0, nu * signal.power
    if field or (gain > 1 and (beta <= 1 or gain * (1 - overlap(0, 1)) > 1)):
        top = field + nu * float(signal.weights @ signal.sizes)
        last.clear()
        h = _root(imbalance, field, top, top)
    else:
        h = 0.0
    q = overlap(h, q or 1)
    at, (fields, noise) = _Slopes(signal, beta, h, q), _fields(signal, h, beta * sqrt(q))
    pressure = signal.weights @ log_2cosh(fields) @ noise + (beta * (1 - q)) ** 2 / 4
    return Symmetric(h, float(q), max(float(at.x), 0) * bool(h), float(pressure), at.replicon)


def log_2cosh(y: Floats) -> Floats:
    return np.abs(y) + np.log1p(np.exp(-2 * np.abs(y)))
