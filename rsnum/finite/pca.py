"""`rsnum.pca`."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np

from rsnum.arrays import Floats, Values, single, whole
from rsnum.finite.instance import Instance, problem, unpacked
from rsnum.finite.lazy import LazyMatrix, Rows
from rsnum.finite.matrix import inner, multiplier
from rsnum.priors.draw import Seed, generator
from rsnum.priors.prior import PriorLike

MAX_STEPS = 100_000


@dataclass(frozen=True, eq=False)
class Spectral:
    """The top of the spectrum of Y/√n. Overlaps are means over the n sites.

    For a prior on ℝᵏ there are k eigenvalues, and the vectors are columns.
    """

    eigenvalue: Values
    eigenvector: Floats  # with v·v = 1; its sign is arbitrary
    estimate: Floats | None  # the multiple of v whose square is best for XXᵀ; needs prior and λ
    overlap: Values  # v·X, if the signal is known
    converged: bool
    steps: int


def pca(
    data: Any,
    prior: PriorLike = None,
    lam: float | None = None,
    *,
    steps: int | None = None,
    tolerance: float = 1e-6,
    rng: Seed = 0,
) -> Spectral:
    """The top eigenpair of an instance or a symmetric matrix, by Lanczos's method.

    It stops when the residual is below `tolerance` times the eigenvalue, or after `steps`.
    """
    if isinstance(data, Instance) or prior is not None or lam is not None:
        matrix, prior, lam, signal = problem(data, prior, lam)
    else:
        matrix, signal = unpacked(data)
    n = matrix.shape[0]
    steps = whole("steps", usual_steps(matrix, 500) if steps is None else steps, 1, MAX_STEPS)
    task = multiplier(matrix), n, steps, single("tolerance", tolerance), generator(rng)
    value: Any
    power: Any
    if lam is not None and prior.is_vector:
        value, vector, converged, taken = top_eigenpairs(whole("k", prior.dimension, 1, n), *task)
        power = np.maximum(np.linalg.eigvalsh(prior.second_moment)[::-1], 0)
    else:
        value, vector, converged, taken = top_eigenpair(*task)
        power = None if lam is None else prior.second_moment
    estimate = None
    if lam is not None:
        estimate = np.sqrt(power * (1 - 1 / np.maximum(lam * power**2, 1))) * vector
    overlap = None if signal is None else vector.T @ signal / n
    return Spectral(value, vector, estimate, overlap, converged, taken)


def usual_steps(matrix: Any, most: int) -> int:
    """Each step on a lazy matrix is remembered, so a large one gets fewer by default."""
    lazy = isinstance(matrix, LazyMatrix)
    return min(most, max(10**8 // matrix.shape[0], 30)) if lazy else most


def top_eigenpairs(
    count: int, multiply: Callable[[Floats], Floats], n: int, *rest: Any
) -> tuple[Floats, Floats, bool, int]:
    """One after another, each orthogonal to those before: equal eigenvalues are all found."""
    vectors, pairs = np.empty((n, 0)), []

    def deflated(vector: Floats) -> Floats:
        known = vectors @ (vector @ vectors) / n
        image = multiply(vector - known)
        # Those already found are moved to below the rest of the spectrum.
        return image - vectors @ (image @ vectors) / n - 3 * sqrt(n) * known

    for _ in range(count):
        pairs.append(top_eigenpair(deflated, n, *rest))
        vectors = np.column_stack([vectors, pairs[-1][1]])
    values, _, converged, steps = zip(*pairs, strict=True)
    return np.array(values), vectors, all(converged), sum(steps)


def top_eigenpair(
    multiply: Callable[[Floats], Floats],
    n: int,
    steps: int,
    tolerance: float,
    rng: np.random.Generator,
) -> tuple[float, Floats, bool, int]:
    """Unlike ARPACK this never restarts, which on a lazy matrix would cost memory."""
    from scipy.linalg import eigh_tridiagonal

    # A stream of its own: the caller's seed may well be the one that drew the signal.
    basis, vector = Rows(n, float), rng.spawn(2)[1].standard_normal(n)
    vector /= np.linalg.norm(vector)
    before, diagonal, beside = np.zeros(n), [], [0.0]
    for taken in range(1, steps + 1):
        basis.append(vector)
        image = multiply(vector) / sqrt(n) - beside[-1] * before
        diagonal.append(inner(image, vector))
        image -= diagonal[-1] * vector
        values, vectors = eigh_tridiagonal(
            diagonal, beside[1:], select="i", select_range=(taken - 1, taken - 1)
        )
        beside.append(sqrt(inner(image, image)))
        size = max(abs(values[0]), *beside[:2])
        converged = beside[-1] * abs(vectors[-1, 0]) <= max(tolerance, 1e-14) * size
        if converged:
            break
        before, vector = vector, image / beside[-1]
    top = basis.combined(vectors[:, 0])
    return float(values[0]), top * (sqrt(n) / np.linalg.norm(top)), bool(converged), taken
