"""Stretches of q with Chebyshev nodes, which crowd towards the top of the measure's support."""

from functools import cache

import numpy as np
from numpy.polynomial import chebyshev

from rsnum.arrays import Floats, Values


@cache
def rule(degree: int) -> tuple[Floats, Values, Values]:
    """The nodes on [−1, 1], the matrix from values to a series, and the weights of the integral."""
    nodes = chebyshev.chebpts2(degree + 1)
    to_series = np.linalg.inv(chebyshev.chebvander(nodes, degree)).T
    return nodes, to_series, chebyshev.chebval(1, chebyshev.chebint(to_series.T, lbnd=-1))


class Panels:
    """Between ascending edges, along the last axis. Each is linear in log(1 + 2β²(top − q))."""

    def __init__(self, beta: float, edges: Floats) -> None:
        self._rate, self.edges = 2 * beta**2 + 1e-9, edges
        self._low = edges[..., :-1, None]
        self._room = 1 / self._rate + edges[..., -1:, None] - self._low
        self._length = -np.log1p(-np.diff(edges)[..., None] / self._room)

    def q(self, x: Floats) -> Floats:
        return self._low - self._room * np.expm1(self._length * (x + 1) / -2)

    def x(self, q: Floats) -> Floats:
        rise = -np.log1p((self._low - q) / self._room)
        return 2 * np.divide(rise, self._length, out=0 * rise, where=self._length != 0) - 1

    def stretch(self, x: Floats) -> Floats:
        """dq/dx."""
        return self._room * self._length / 2 * np.exp(self._length * (x + 1) / -2)

    def weights(self, degree: int) -> Floats:
        nodes, _, weights = rule(degree)
        return self.stretch(nodes) * weights

    def interpolated(self, values: Floats, q: Floats) -> Values:
        series = values @ rule(values.shape[-1] - 1)[1]
        return chebyshev.chebval(self.x(q), np.moveaxis(series, -1, 0)[..., None], tensor=False)
