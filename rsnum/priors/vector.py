"""Laws on ℝᵏ: Gaussian mixtures, atoms included, and products of other laws."""

from fractions import Fraction
from math import prod
from typing import Any, NamedTuple

import numpy as np

from rsnum.arrays import Floats
from rsnum.priors.law import MAX_COMPONENTS, integers
from rsnum.priors.standard import CENTRED, SCALE_LIMIT

MAX_DIMENSION = 100
_MAX_NUMBERS = 200_000_000
_LIGHTEST = 1e-30


class Blend(NamedTuple):
    """A mixture, in doubles. Its offsets from the mean are rounded once from their exact values."""

    mean: Floats
    offsets: Floats  # components × k
    covariances: Floats | None  # components × k × k; None if all are atoms
    weights: Floats
    simplex: float = 0.0  # for the equally likely corners of a regular simplex, their variance

    @property
    def covariance(self) -> Floats:
        if self.simplex:
            return self.simplex * np.eye(len(self.mean))
        between = (self.offsets.T * self.weights) @ self.offsets
        if self.covariances is not None:
            between += np.tensordot(self.weights, self.covariances, 1)
        return (between + between.T) / 2

    def mapped(self, matrix: Floats) -> "Blend":
        """The law of matrix·X."""
        spread = None if self.covariances is None else matrix @ self.covariances @ matrix.T
        return Blend(matrix @ self.mean, self.offsets @ matrix.T, spread, self.weights)

    def centred(self) -> "Blend":
        return self._replace(mean=np.zeros_like(self.mean))

    def standardized(self) -> "Blend":
        variances, axes = self.principal_axes()
        if len(variances) < len(self.mean):
            raise ValueError("its covariance is singular, so it cannot be standardized")
        white = self.centred().mapped(axes / np.sqrt(variances) @ axes.T)
        return white._replace(simplex=float(bool(self.simplex)))

    def scaled(self, c: Fraction) -> "Blend":
        found = self.mapped(doubles("c", c) * np.eye(len(self.mean)))
        return found._replace(simplex=self.simplex * float(c) ** 2).checked()

    def principal_axes(self) -> tuple[Floats, Floats]:
        return principal_axes(self.covariance)

    def checked(self) -> "Blend":
        variance, square = np.trace(self.covariance), self.mean @ self.mean
        size = variance or square
        if (size or self.offsets.any()) and not SCALE_LIMIT**-2 <= size <= SCALE_LIMIT**2 - square:
            raise ValueError(
                f"its size must lie between {1 / SCALE_LIMIT:g} and {SCALE_LIMIT:g}; rescale it"
            )
        return self.centred() if square * float(CENTRED) <= square + variance else self


class Product(NamedTuple):
    """Independent blocks of coordinates. No factor is itself a product."""

    factors: tuple[Any, ...]

    def centred(self) -> "Product":
        return Product(tuple(factor.centred() for factor in self.factors))

    def standardized(self) -> "Product":
        return Product(tuple(factor.standardized() for factor in self.factors))


def principal_axes(covariance: Floats) -> tuple[Floats, Floats]:
    """The variances that are not lost in rounding, descending, and their axes as columns."""
    variances, axes = np.linalg.eigh(covariance)
    kept = variances > 1e-15 * len(variances) * variances[-1]
    return variances[kept][::-1], axes[:, kept][:, ::-1]


def doubles(name: str, exact: Any) -> Floats:
    if np.abs(np.ravel(np.asarray(exact, dtype=object))).max() > SCALE_LIMIT**2:
        raise ValueError(f"{name} is too large; rescale the prior")
    return np.asarray(exact, dtype=float)


def check_size(count: int, dimension: int, smooth: bool = False) -> None:
    if dimension > MAX_DIMENSION:
        raise ValueError(f"the dimension may be at most {MAX_DIMENSION}, got {dimension:,}")
    most = min(2 * MAX_COMPONENTS, _MAX_NUMBERS // dimension ** (1 + smooth))
    if count > most:
        raise ValueError(f"a mixture of this dimension may have {most:,} components, not {count:,}")


def semidefinite(name: str, matrices: Floats) -> Floats:
    """Refuse matrices that are not symmetric and positive semidefinite, but for rounding."""
    rounding = 1e-12 * np.abs(matrices).max(axis=(-2, -1), keepdims=True, initial=0)
    if (np.abs(matrices - matrices.mT) > rounding).any():
        raise ValueError(f"{name} must be symmetric")
    matrices = (matrices + matrices.mT) / 2
    lowest = np.linalg.eigvalsh(matrices)[..., :1, None]
    if (negative := lowest < -rounding).any():
        raise ValueError(
            f"{name} must be positive semidefinite, but an eigenvalue is {lowest[negative][0]:.3g}"
        )
    return matrices


def blend(means: np.ndarray, covariances: Floats | None, weights: list[Fraction]) -> Blend:
    """From exact means, a row each. Zero weights are dropped and repeats are merged."""
    count, dimension = means.shape
    check_size(count, dimension, covariances is not None)
    covariances = covariances if covariances is not None and covariances.any() else None
    entries, scale = integers(means.ravel().tolist())
    whole = np.array(entries, dtype=object).reshape(means.shape)
    merged: dict[Any, list[int]] = {}
    for row, (point, weight) in enumerate(zip(whole.tolist(), integers(weights)[0], strict=True)):
        if weight:
            key = *point, b"" if covariances is None else covariances[row].tobytes()
            merged.setdefault(key, [row, 0])[1] += weight
    rows, counts = np.array(list(merged.values()), dtype=object).T
    rows, total = rows.astype(np.intp), counts.sum()
    if counts.min() / total < _LIGHTEST:
        raise ValueError(f"a weight must be 0 or at least {_LIGHTEST:g} of the total")
    if np.abs(whole[rows]).max() > int(SCALE_LIMIT**2) * scale:
        raise ValueError("a value is too large; rescale the prior")
    first = counts @ whole[rows]
    exact = first / (total * scale), (whole[rows] * total - first) / (total * scale), counts / total
    mean, offsets, shares = (each.astype(float) for each in exact)
    spread = None if covariances is None or not covariances[rows].any() else covariances[rows]
    return Blend(mean, offsets, spread, shares).checked()


def simplex(corners: int) -> Blend:
    """Helmert's contrasts, scaled so that E XXᵀ = I."""
    order = np.arange(1, corners)
    contrasts = np.triu(np.ones((corners, corners - 1))) - np.eye(corners, corners - 1, -1) * order
    offsets = contrasts * np.sqrt(corners / (order * (order + 1)))
    return Blend(np.zeros(corners - 1), offsets, None, np.full(corners, 1 / corners), 1.0)


def side_by_side(parts: list[Blend]) -> Blend:
    """The mixture whose blocks of coordinates are independent, and have these laws."""
    counts = [len(part.weights) for part in parts]
    mean = np.concatenate([part.mean for part in parts])
    smooth = any(part.covariances is not None for part in parts)
    check_size(prod(counts), len(mean), smooth)
    rows = np.arange(prod(counts))
    choices = [rows // prod(counts[k + 1 :]) % count for k, count in enumerate(counts)]
    pairs = list(zip(parts, choices, strict=True))
    covariances, start = np.zeros((prod(counts), len(mean), len(mean))) if smooth else None, 0
    for part, choice in pairs:
        own = slice(start, start := start + len(part.mean))
        if covariances is not None and part.covariances is not None:
            covariances[:, own, own] = part.covariances[choice]
    weights = np.prod([part.weights[choice] for part, choice in pairs], axis=0)
    offsets = np.hstack([part.offsets[choice] for part, choice in pairs])
    return Blend(mean, offsets, covariances, weights)
