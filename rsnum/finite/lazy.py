"""A noise matrix that is drawn only as far as it is looked at."""

from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from rsnum.arrays import Floats

MAX_BYTES = 16e9
_ROWS = 64  # allocated at once; the system commits a row only when it is written


class Rows:
    """A growing stack of vectors that is never copied."""

    def __init__(self, size: int, dtype: DTypeLike) -> None:
        self._blocks: list[np.ndarray] = []
        self._size, self._dtype, self.count = size, np.dtype(dtype), 0
        self._rows = int(np.clip(2**30 // (size * self._dtype.itemsize), 1, _ROWS))

    def append(self, vector: np.ndarray) -> None:
        if (self.count + 1) * self._size * self._dtype.itemsize > MAX_BYTES / 2:
            raise ValueError(
                f"so many steps at this n would take over {MAX_BYTES / 1e9:g} GB; ask for fewer"
            )
        if not self.count % self._rows:
            self._blocks.append(np.empty((self._rows, self._size), self._dtype))
        self._blocks[-1][self.count % self._rows] = vector
        self.count += 1

    def _filled(self) -> list[tuple[int, np.ndarray]]:
        starts = range(0, self.count, self._rows)
        return [(k, block[: self.count - k]) for k, block in zip(starts, self._blocks, strict=True)]

    def dots(self, vector: np.ndarray) -> np.ndarray:
        parts = [block @ vector for _, block in self._filled()]
        return np.concatenate([np.empty(0, self._dtype), *parts])

    def combined(self, weights: np.ndarray) -> np.ndarray:
        weights = weights.astype(self._dtype)
        parts = (weights[k : k + len(block)] @ block for k, block in self._filled())
        first = next(parts, None)
        return np.zeros(self._size, self._dtype) if first is None else sum(parts, first)


class LazyMatrix:
    """Y = √(λ/n)·XXᵀ, less its diagonal, plus GOE noise. It can only multiply: `Y @ v`.

    The noise is Σ (qₖhₖᵀ + hₖqₖᵀ) over the orthonormal directions qₖ asked for so far, and terms
    not yet drawn. Each hₖ is Gaussian and orthogonal to the earlier directions, so the law is
    exactly the GOE's however the questions depend on the answers. Each costs 2n numbers.
    """

    def __init__(self, spike: Floats, rng: np.random.Generator, dtype: DTypeLike) -> None:
        self.shape = len(spike), len(spike)
        self.dtype: Any = np.dtype(dtype)
        self._spike, self._rng = spike, rng
        self._directions, self._images = Rows(len(spike), dtype), Rows(len(spike), dtype)

    def __matmul__(self, vector: np.ndarray) -> Floats:
        given = np.asarray(vector, dtype=self.dtype)
        if given.shape != self.shape[:1]:
            raise ValueError(f"the vector must have shape {self.shape[:1]}, got {given.shape}")
        if not np.isfinite(given).all():
            raise ValueError("the vector must be finite")
        # Single precision would underflow on the squares of a vector that has almost vanished.
        size = float(np.abs(given).max()) or 1.0
        given = given / size
        coordinates = self._extend(given)
        noise = self._images.combined(coordinates)
        noise += self._directions.combined(self._images.dots(given))
        spike = self._spike
        if spike.ndim == 1:
            return size * (noise + spike * (spike @ given - spike * given))
        return size * (
            noise + spike @ (given @ spike) - np.einsum("ij,ij->i", spike, spike) * given
        )

    def _extend(self, vector: np.ndarray) -> np.ndarray:
        """Draw what this vector needs, and return its coordinates."""
        known, size = self._directions, np.linalg.norm(vector)
        coordinates = known.dots(vector)
        rest = vector - known.combined(coordinates)
        if (length := np.linalg.norm(rest)) < size / 2:  # once is not enough after cancellation
            correction = known.dots(rest)
            rest -= known.combined(correction)
            coordinates, length = coordinates + correction, np.linalg.norm(rest)
        if length <= 8 * np.finfo(self.dtype).eps * size or known.count == len(vector):
            return coordinates
        rest /= length
        fresh = self._rng.standard_normal(len(vector), dtype=self.dtype)
        fresh -= known.combined(known.dots(fresh))
        # The diagonal entry has variance 2, and counts twice in the sum.
        fresh += (sqrt(0.5) - 1) * (fresh @ rest) * rest
        known.append(rest)
        self._images.append(fresh)
        return np.append(coordinates, length)
