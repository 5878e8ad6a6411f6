"""A user's symmetric matrix: checked and multiplied in place, with its diagonal left out."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rsnum.arrays import Floats, Values
from rsnum.finite.lazy import LazyMatrix

BLOCK = 256
_LARGEST = 1e18


def checked(given: Any) -> np.ndarray:
    try:
        matrix = np.asarray(given)
    except ValueError:
        raise ValueError("the matrix must have rows of equal length") from None
    if matrix.dtype.kind not in "biuf" or np.ma.is_masked(given):
        kind = f"{type(given).__name__} of {matrix.dtype}"
        raise ValueError(f"the matrix must be a dense array of real numbers, got {kind}")
    if matrix.ndim != 2 or not 2 <= len(matrix) == matrix.shape[1]:
        raise ValueError(f"the matrix must be square and at least 2 × 2, got shape {matrix.shape}")
    rounding = 8 * float(np.finfo(matrix.dtype).eps) if matrix.dtype.kind == "f" else 0.0
    for i in range(0, len(matrix), BLOCK):
        for j in range(i, len(matrix), BLOCK):
            upper, lower = (
                matrix[i : i + BLOCK, j : j + BLOCK],
                matrix[j : j + BLOCK, i : i + BLOCK],
            )
            size = max(float(upper.max()), -float(upper.min()))
            if not (size < _LARGEST and np.array_equal(upper, lower.T)):
                _explain(upper.astype(float), lower.T.astype(float), i, j, rounding)
    return matrix


def _explain(upper: Floats, lower: Floats, top: int, left: int, rounding: float) -> None:
    """Raise, unless two blocks differ only by rounding."""
    finite = (np.abs(upper) < _LARGEST) & (np.abs(lower) < _LARGEST)
    if finite.all():
        bad, rule = np.abs(upper - lower) > rounding * np.abs(upper).max(), "symmetric"
    else:
        bad, rule = ~finite, f"finite, with entries below {_LARGEST:g}"
    for row, column in np.argwhere(bad)[:1]:
        i, j = top + row, left + column
        raise ValueError(
            f"the matrix must be {rule}, but [{i}, {j}] is {upper[row, column]} and [{j}, {i}] is "
            f"{lower[row, column]}"
        )


def inner(first: Floats, second: Floats) -> Values:
    """firstᵀ·second, without NumPy's BLAS. Its idle threads spin, which doubles the time of the
    next product in SciPy's."""
    left, right = ("ia" if first.ndim > 1 else "i"), ("ib" if second.ndim > 1 else "i")
    return np.einsum(f"{left},{right}", first, second)


def multiplier(matrix: Any) -> Callable[[Floats], Floats]:
    """v ↦ Y·v for a vector or for columns, in doubles whatever the matrix holds."""
    one = _of_vector(matrix)
    return lambda v: one(v) if v.ndim == 1 else np.column_stack([one(column) for column in v.T])


def _of_vector(matrix: Any) -> Callable[[Floats], Floats]:
    if isinstance(matrix, LazyMatrix):
        return matrix.__matmul__
    diagonal = matrix.diagonal().astype(float)
    if matrix.dtype in (np.float32, np.float64) and matrix.flags.forc and matrix.flags.aligned:
        from scipy.linalg.blas import get_blas_funcs

        # BLAS wants column order, and a symmetric matrix is its own transpose.
        columns = matrix if matrix.flags.f_contiguous else matrix.T
        symv = get_blas_funcs("symv", (columns,))

        def product(vector: Floats) -> Floats:
            return symv(1, columns, vector, lower=1)
    else:
        bands = [matrix[start : start + BLOCK] for start in range(0, len(matrix), BLOCK)]

        def product(vector: Floats) -> Floats:
            return np.concatenate([band.astype(float) @ vector for band in bands])

    def multiply(vector: Floats) -> Floats:
        size = np.abs(vector).max() or 1.0  # keeps single precision in its range
        return size * product(vector / size).astype(float) - diagonal * vector

    return multiply
