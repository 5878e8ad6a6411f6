"""`rsnum.sample`, and the data that every finite-n function starts from."""

from dataclasses import dataclass
from math import sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from rsnum.arrays import Floats, Values, single, whole
from rsnum.finite.lazy import LazyMatrix
from rsnum.finite.matrix import BLOCK, checked, inner
from rsnum.priors.draw import Seed, draw, generator
from rsnum.priors.prior import Prior, PriorLike, as_prior

MAX_DENSE, MAX_LAZY = 60_000, 50_000_000
_MAX_SPIKE = 1e30  # λm₂²; within this, single precision does not overflow


@dataclass(frozen=True, eq=False)
class Instance:
    """One draw of the model. `matrix` is Y, with a zero diagonal unless it is lazy."""

    prior: Prior
    lam: float
    signal: Floats  # n numbers, or n × k
    matrix: Any


def sample(
    prior: PriorLike,
    lam: float,
    n: int,
    rng: Seed = None,
    *,
    lazy: bool = False,
    dtype: DTypeLike = np.float64,
) -> Instance:
    """Draw X and Y = √(λ/n)·XXᵀ + Z. A lazy Y is never stored, and can only multiply vectors.

    >>> instance = sample("rademacher", 2, 5, rng=0)
    >>> instance.signal.shape, instance.matrix.shape
    ((5,), (5, 5))
    """
    prior, rng = as_prior(prior), generator(rng)
    lam = _checked_lam(prior, lam)
    n = whole("n", n, 2, MAX_LAZY if lazy else MAX_DENSE, "" if lazy else "; beyond, use lazy=True")
    if dtype not in (float, np.float32, np.float64, "float32", "float64"):
        raise ValueError(f"dtype must be float32 or float64, got {dtype!r}")
    signal = draw(prior, n, rng)
    signal.flags.writeable = False
    spike = signal * (lam / n) ** 0.25
    if lazy:
        return Instance(prior, lam, signal, LazyMatrix(spike, rng.spawn(1)[0], dtype))
    matrix, columns = np.empty((n, n), dtype), spike.reshape(n, -1)
    for start in range(0, n, BLOCK):
        rows = slice(start, start + BLOCK)
        band = rng.standard_normal((len(spike[rows]), n - start), dtype=matrix.dtype)
        band += columns[rows] @ columns[start:].T
        corner = np.triu(band[:, :BLOCK], 1)
        band[:, :BLOCK] = corner + corner.T
        matrix[rows, start:], matrix[start:, rows] = band, band.T
    matrix.flags.writeable = False
    return Instance(prior, lam, signal, matrix)


def _checked_lam(prior: Prior, lam: float) -> float:
    value = single("lam", lam)
    if value * np.sum(np.square(prior.second_moment)) > _MAX_SPIKE:
        raise ValueError(f"lam·m₂² must be at most {_MAX_SPIKE:g} at finite n, got lam = {value}")
    return value


class Problem(NamedTuple):
    """What an algorithm is given. The signal serves only to score it."""

    matrix: Any
    prior: Prior
    lam: float
    signal: Floats | None

    @property
    def n(self) -> int:
        return self.matrix.shape[0]

    @property
    def coupling(self) -> float:
        return sqrt(self.lam / self.n)

    def overlap(self, estimate: Floats) -> Values:
        return None if self.signal is None else inner(estimate, self.signal) / self.n

    @property
    def shape(self) -> tuple[int, ...]:
        """Of the signal."""
        return self.n, *np.shape(self.prior.mean)

    def stored(self, purpose: str) -> np.ndarray:
        if isinstance(self.matrix, LazyMatrix):
            raise ValueError(f"{purpose} needs the matrix's entries, so it cannot be lazy")
        return self.matrix


def problem(data: Any, prior: PriorLike, lam: float | None) -> Problem:
    """From an `Instance`, whose prior and λ are the defaults, or from a matrix with both."""
    if isinstance(data, Instance):
        prior, lam = data.prior if prior is None else prior, data.lam if lam is None else lam
    elif prior is None or lam is None:
        raise ValueError("with a matrix of your own, give prior and lam too")
    prior = as_prior(prior)
    lam = _checked_lam(prior, lam)
    matrix, signal = unpacked(data)
    if signal is not None and signal.shape[1:] != np.shape(prior.mean):
        signal = None  # an estimate of another rank cannot be scored against it
    return Problem(matrix, prior, lam, signal)


def unpacked(data: Any) -> tuple[Any, Floats | None]:
    """The matrix and, if it is known, the signal."""
    if isinstance(data, Instance):
        return data.matrix, data.signal
    return data if isinstance(data, LazyMatrix) else checked(data), None
