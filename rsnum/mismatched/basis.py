"""Odd and even functions of y, as modes that behave like sines and cosines.

The points are y = scale·sinh(s) for evenly spaced s: close together where tanh turns, and far apart
out to where the Parisi solution is linear. About fifty serve for any β.
"""

from functools import lru_cache
from math import asinh, ceil, pi

import numpy as np

from rsnum.arrays import Floats

_SCALE = 2.5


class Basis:
    """With y ≥ 0 and coefficients along the last axis, d/dy takes odd a to even k·a, and even c
    to odd −k·c. Odd functions are constant far out, and even ones vanish there."""

    def __init__(self, count: int, spacing: float) -> None:
        self._end = count * spacing
        s = (np.arange(count) + 0.5) * spacing
        self._waves = (np.arange(count) + 0.5) * pi / self._end
        self.y = _SCALE * np.sinh(s)
        root = np.sqrt(_SCALE * np.cosh(s))[:, None]
        sines, cosines = (
            f(np.outer(s, self._waves)) * (2 / count) ** 0.5 for f in (np.sin, np.cos)
        )
        even, self.k, odd = np.linalg.svd(cosines / root * self._waves @ (sines / root).T)
        # Values are coefficients @ `odd`, and coefficients are values @ `to_odd`.
        self.odd, self.even = odd / root.T, even.T / root.T
        self.to_odd, self.to_even = odd.T * root, even * root
        self._odd_waves = (self.odd @ sines).T * (2 / count) ** 0.5
        self._even_waves = (self.even @ cosines).T * (2 / count) ** 0.5
        self.tanh = np.tanh(self.y) @ self.to_odd

    def _phases(self, y: Floats) -> Floats:
        return np.minimum(np.arcsinh(y / _SCALE), self._end)[..., None] * self._waves

    def odd_at(self, coefficients: Floats, y: Floats) -> Floats:
        """A row of points for each row of coefficients."""
        waves = coefficients @ self._odd_waves.T
        return (np.sin(self._phases(y)) @ waves[..., None])[..., 0]

    def slope_at_zero(self, coefficients: Floats) -> float:
        """Of an odd function."""
        return float(self._waves @ self._odd_waves @ coefficients) / _SCALE

    def law(self, y: Floats, weights: Floats) -> Floats:
        """Coefficients whose product with those of an even function is its mean over the points."""
        return weights @ np.cos(self._phases(y)) @ self._even_waves


_built = lru_cache(maxsize=64)(Basis)


def basis(beta: float, spacing: float) -> Basis:
    return _built(ceil(asinh((20 + 7 * beta) / _SCALE) / spacing), spacing)
