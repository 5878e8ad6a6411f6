"""Interpolation on Chebyshev points, as fixed matrices that act on many pieces at once."""

import numpy as np
from numpy.polynomial.chebyshev import chebpts2, chebvander
from numpy.polynomial.legendre import leggauss

from rsnum.arrays import Floats, Indices

SIZE = 32
POINTS = chebpts2(SIZE)
_BATCH = 2048


def _to_series() -> Floats:
    # The angles are reduced as integers, which keeps every cosine good to the last bit.
    turns = np.outer(np.arange(SIZE), np.arange(SIZE - 1, -1, -1)) % (2 * SIZE - 2)
    matrix = np.sin(
        np.pi * (SIZE - 1 - 2 * np.minimum(turns, 2 * SIZE - 2 - turns)) / (2 * SIZE - 2)
    )
    matrix[:, [0, -1]] /= 2
    matrix[[0, -1]] /= 2
    return matrix * (2 / (SIZE - 1))


def _to_powers() -> Floats:
    matrix = np.eye(SIZE)
    for degree in range(2, SIZE):
        matrix[:, degree] = 2 * np.roll(matrix[:, degree - 1], 1) - matrix[:, degree - 2]
    return matrix


_TO_SERIES, _TO_POWERS = _to_series(), _to_powers()

# A Gauss rule between each point and the next, with shape (SIZE − 1, 8).
_nodes, _weights = leggauss(8)
_halves = np.diff(POINTS)[:, None] / 2
BETWEEN = POINTS[:-1, None] + _halves * (1 + _nodes)
BETWEEN_WEIGHTS = _halves * _weights
_AT_BETWEEN = chebvander(BETWEEN.ravel(), SIZE - 1)


def series(values: Floats) -> Floats:
    """Chebyshev coefficients of the rows of values at POINTS."""
    # Taking out a constant first keeps its rounding out of the high coefficients.
    level = values[:, SIZE // 2]
    coefficients = (values - level[:, None]) @ _TO_SERIES.T
    coefficients[:, 0] += level
    return coefficients


def error(coefficients: Floats) -> Floats:
    """An estimate of each row's interpolation error."""
    return np.abs(coefficients[:, -3:]).max(axis=1)


def between(coefficients: Floats) -> Floats:
    """Each row's values at BETWEEN."""
    return (coefficients @ _AT_BETWEEN.T).reshape(-1, *BETWEEN.shape)


def powers(coefficients: Floats) -> Floats:
    """Ordinary coefficients, a column to a piece; safe as the series decay faster than 2.5⁻ᵏ."""
    return _TO_POWERS @ coefficients.T


def derivative(powers: Floats) -> Floats:
    result = np.zeros_like(powers)
    result[:-1] = powers[1:] * np.arange(1, SIZE)[:, None]
    return result


def evaluate(powers: Floats, piece: Indices, x: Floats) -> Floats:
    """Polynomials (degree first, piece last) at x, by Estrin's scheme: five array steps."""
    if len(x) > _BATCH:
        parts = [slice(start, start + _BATCH) for start in range(0, len(x), _BATCH)]
        return np.concatenate([evaluate(powers, piece[part], x[part]) for part in parts], axis=-1)
    terms = powers.take(piece, axis=-1)
    while len(terms) > 1:
        odd = terms[1::2] * x
        odd += terms[::2]
        terms, x = odd, x * x
    return terms[0]
