"""Numbers or arrays in, the same shape out."""

import reprlib
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
# A Python scalar for a number, a read-only array for an array.
Values: TypeAlias = Any

LARGEST = 1e300


def real(name: str, value: ArrayLike) -> Floats:
    try:
        given = np.asarray(value)
        if given.dtype.kind not in "iufO" or np.ma.is_masked(value) or value is None:
            raise TypeError
        return given.astype(float) + 0.0  # the sum turns -0.0 into 0.0
    except (TypeError, ValueError, OverflowError):
        message = f"{name} must be a real number or an array of them, got {reprlib.repr(value)}"
        raise ValueError(message) from None


def finite_list(name: str, values: ArrayLike) -> Floats:
    array = np.ravel(real(name, values))
    if not (len(array) and np.isfinite(array).all()):
        raise ValueError(f"{name} must be one or more finite numbers, got {reprlib.repr(values)}")
    return shaped(array, array.shape)


def non_negative(name: str, value: ArrayLike, unit: float = 1.0) -> Floats:
    """A checked copy of an argument, which must not overflow when multiplied by `unit`."""
    array, limit = real(name, value), LARGEST / max(unit, 1.0)
    valid = (array >= 0) & (array <= limit)
    if not valid.all():
        bad = np.extract(~valid, array)[0]
        if limit < bad < np.inf:
            raise ValueError(f"{name} must be at most {limit:.3g} for this prior, got {bad}")
        raise ValueError(f"{name} must be finite and non-negative, got {bad}")
    return np.asarray(array)


def shaped(values: NDArray[Any], shape: tuple[int, ...]) -> Values:
    """Flat results in the shape of the argument that they answer."""
    if not shape:
        return values.item()
    values = values.reshape(shape)
    values.flags.writeable = False
    return values


def single(name: str, value: ArrayLike) -> float:
    array = non_negative(name, value)
    if array.ndim:
        raise ValueError(f"{name} must be a single number, got an array of shape {array.shape}")
    return float(array)


def whole(name: str, value: Any, least: int, most: int, hint: str = "") -> int:
    """A count; 1e6 will do."""
    if isinstance(value, Real) and least <= float(value) <= most and not float(value) % 1:
        return int(float(value))
    raise ValueError(
        f"{name} must be a whole number from {least} to {most:,}, got {reprlib.repr(value)}{hint}"
    )


def vector(name: str, values: Any, *shape: int) -> Floats:
    array = real(name, values)
    if array.shape != shape or not (np.abs(array) < 1e100).all():
        size = " × ".join(map(str, shape))
        raise ValueError(f"{name} must be {size} finite numbers, got {reprlib.repr(values)}")
    return array


def square_root(matrices: Floats) -> Floats:
    """The symmetric root of positive semidefinite matrices."""
    values, axes = np.linalg.eigh(matrices)
    return axes * np.sqrt(np.maximum(values, 0))[..., None, :] @ axes.mT


def gram_root(factor: Floats) -> Floats:
    """The symmetric root of factorᵀ·factor, without the rounding of that product."""
    _, sizes, axes = np.linalg.svd(factor, full_matrices=False)
    return axes.T * sizes @ axes
