"""The averages that describe a vector channel, and the packing of their symmetric matrices."""

from functools import cache
from typing import NamedTuple

import numpy as np

from rsnum.arrays import Floats, Indices


class Packing:
    """A symmetric matrix as its upper triangle. `pack` and `unpack` keep the Frobenius norm."""

    def __init__(self, size: int) -> None:
        self.rows, self.columns = np.triu_indices(size)
        self.places: Indices = np.empty((size, size), np.intp)
        order = np.arange(len(self.rows))
        self.places[self.rows, self.columns] = self.places[self.columns, self.rows] = order
        self._factors = np.where(self.rows == self.columns, 1, np.sqrt(2))

    def upper(self, matrices: Floats) -> Floats:
        return matrices[..., self.rows, self.columns]

    def pack(self, matrix: Floats) -> Floats:
        return self.upper(matrix) * self._factors

    def unpack(self, packed: Floats) -> Floats:
        return (packed / self._factors)[..., self.places]

    def sandwich(self, products: Floats) -> Floats:
        """The map Δ ↦ E[C·Δ·C] on packed matrices, from E[CᵢⱼCₖₗ] over the upper triangle."""
        i, j, place = self.rows, self.columns, self.places
        straight = products[place[np.ix_(i, i)], place[np.ix_(j, j)]]
        crossed = products[place[np.ix_(i, j)], place[np.ix_(j, i)]]
        return (straight + crossed) * np.outer(self._factors, self._factors / 2)


packing = cache(Packing)


class Moments(NamedTuple):
    """Of Y = R·U + Z for a centred U with unit covariance; C is the posterior covariance."""

    overlap: Floats  # E⟨u⟩⟨u⟩ᵀ
    mmse: Floats  # E C
    information: float
    products: Floats  # E[CᵢⱼCₖₗ], which gives the derivative of the overlap


class Sums:
    """The same, while they are being integrated. A negative mass takes a part away."""

    def __init__(self, size: int) -> None:
        self._packing, count = packing(size), size * (size + 1) // 2
        self._overlap, self._mmse = np.zeros((size, size)), np.zeros(count)
        self._products = np.zeros((count, count))
        self.information = 0.0

    def add(self, mass: Floats, mean: Floats, second: Floats) -> None:
        """Posterior moments at points along the last axis; `second` is used up."""
        row = 0
        for first, entry in enumerate(mean):
            second[row : (row := row + len(mean) - first)] -= entry * mean[first:]
        self.add_centred(mass, mean, second)

    def add_centred(self, mass: Floats, mean: Floats, covariance: Floats) -> None:
        self._overlap += (mean * mass) @ mean.T
        self._mmse += covariance @ mass
        self._products += (covariance * mass) @ covariance.T

    def add_overlap(self, matrix: Floats) -> None:
        self._overlap += matrix

    def moments(self) -> Moments:
        # The two add up to I. Dividing by their sum keeps each accurate where it is small.
        mmse = self._mmse[self._packing.places]
        totals, axes = np.linalg.eigh(self._overlap + mmse)
        even = axes / np.sqrt(totals) @ axes.T
        return Moments(
            even @ self._overlap @ even, even @ mmse @ even, self.information, self._products
        )
