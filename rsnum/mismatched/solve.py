"""`rsnum.solve_mismatched` and `rsnum.parisi`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from math import copysign, sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from rsnum.arrays import Values, non_negative, real, shaped, whole
from rsnum.errors import AccuracyError
from rsnum.mismatched import breaking
from rsnum.mismatched.breaking import Point
from rsnum.mismatched.functional import Evaluation
from rsnum.mismatched.limits import MAX_MU, MAX_STEPS, checked
from rsnum.mismatched.measure import ParisiMeasure
from rsnum.mismatched.saddle import fine
from rsnum.mismatched.signal import Signal, signal_of
from rsnum.mismatched.symmetric import Symmetric, symmetric
from rsnum.priors.prior import Prior, PriorLike, as_prior

PHASES = "paramagnetic", "ferromagnetic", "spin_glass", "mixed"


@dataclass(frozen=True, eq=False)
class MismatchedSolution:
    """The large-N limit. Every field has the shape of `mu`, `nu` and `field`, broadcast."""

    pressure: Values
    magnetization: Values  # without a field, the non-negative one
    q_ea: Values  # the top of the measure's support
    q2: Values  # ∫q² dχ
    mse: Values  # (E ξ²)²/4 − x²/2 + q2/4, which is the receiver's error if ν = μ and field = 0
    phase: Values
    measure: Values  # a `ParisiMeasure`
    _gaps: list[Callable[[], float]] = field(repr=False)

    @cached_property
    def gap(self) -> Values:
        """By convexity, the functional of `measure` exceeds its minimum by at most this."""
        return shaped(np.array([gap() for gap in self._gaps]), np.shape(self.pressure))


def solve_mismatched(
    signal: PriorLike,
    mu: ArrayLike,
    nu: ArrayLike | None = None,
    field: ArrayLike = 0,
    *,
    steps: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> MismatchedSolution:
    """The supremum over x of 𝒫(√μ, νx + field) − νx²/2; ν defaults to μ.

    `steps=0` gives the replica-symmetric approximation, and `steps=k` that with k + 1 atoms.

    >>> found = solve_mismatched("gaussian", 4, 2.5)
    >>> round(found.pressure, 9), round(found.magnetization, 8), found.phase
    (1.597104731, 0.36043271, 'mixed')
    """
    prior = as_prior(signal)
    mu, nu, field = checked(prior, mu, nu, field)
    steps = None if steps is None else whole("steps", steps, 0, MAX_STEPS)
    rows = []
    for arguments in zip(*(each.ravel().tolist() for each in (mu, nu, field)), strict=True):
        rows.append(_solved(prior, steps, *arguments))
        if progress:
            progress(len(rows), mu.size)
    *columns, gaps = list(zip(*rows, strict=True)) or [()] * 8
    return MismatchedSolution(*(shaped(np.array(c), mu.shape) for c in columns), list(gaps))  # type: ignore[call-arg]


def parisi(
    signal: PriorLike, beta: ArrayLike, h: ArrayLike = 0, *, steps: int | None = None
) -> MismatchedSolution:
    """The SK model in the random field h·ξ. Its pressure is 𝒫(β, h), and its magnetisation ∂𝒫/∂h.

    >>> [round(parisi("rademacher", 2, steps=k).pressure, 6) for k in (0, 1, None)]
    [1.584786, 1.582418, 1.582355]
    """
    beta = non_negative("beta", beta)
    if (beta > sqrt(MAX_MU)).any():
        raise ValueError(f"beta must be at most {sqrt(MAX_MU):g}, got {beta.max()}")
    return solve_mismatched(signal, beta**2, 0, real("h", h), steps=steps)


def _symmetric_at(
    prior: Prior, mu: float, nu: float, field: float
) -> tuple[Signal, Symmetric, str]:
    """The replica-symmetric saddle point, which is all that the true phase depends on."""
    signal = signal_of(prior, abs(field) + nu * sqrt(prior.second_moment))
    field, beta = _strength(field, signal), sqrt(mu)
    simple = symmetric(signal, beta, nu, field)
    magnetised = field > 0 or nu * signal.power > max(beta, 1)
    unstable = mu > 1 and (simple.replicon > 1 or not magnetised or not simple.h)
    return signal, simple, PHASES[magnetised + 2 * unstable]


def _strength(field: float, signal: Signal) -> float:
    """A field so weak that its square would underflow is raised to one that still moves nothing."""
    return max(abs(field), 1e-60 / sqrt(signal.power)) if field and signal.power else 0.0


def _solved(prior: Prior, steps: int | None, mu: float, nu: float, field: float) -> tuple[Any, ...]:
    signal, simple, phase = _symmetric_at(prior, mu, nu, field)
    problem, found = (signal, sqrt(mu), nu, _strength(field, signal)), None
    if phase in PHASES[2:] and steps != 0:
        found = breaking.broken(*problem, simple)
        if found and steps:
            found = breaking.stepped(*problem, steps, found)
    if not found:
        measure = ParisiMeasure(np.array([simple.q]), sqrt(mu), np.empty((0, 2)))
        gap = partial(_symmetric_gap, signal, sqrt(mu), simple)
        found = Point(simple.h, simple.magnetization, simple.pressure, measure, gap)
        # Up to μ(1 − q) = 1, E u² rises more slowly than q, so that stability implies optimality.
        if steps != 0 and mu * (1 - simple.q) > 1 + 1e-9 and gap() > 1e-9:
            raise AccuracyError(
                f"at mu = {mu}, nu = {nu} the symmetric solution is stable but not optimal"
            )
    x, q2 = found.magnetization, found.measure.moment(2)
    # In this form the pressure is stationary in h, and a small error in that does not show.
    pressure = found.pressure - x * (found.h - problem[3]) + nu * x * x / 2
    mse = signal.power**2 / 4 - x * x / 2 + q2 / 4
    x = copysign(x, field) + 0.0
    measure = found.measure
    return pressure, x, measure.support[1], q2, max(mse, 0.0), phase, measure, found.gap


def _symmetric_gap(signal: Signal, beta: float, simple: Symmetric) -> float:
    resolution = fine(beta)
    levels = np.empty((1, 0, resolution.degree + 1))
    h, atoms = np.array([simple.h]), np.array([[simple.q]])
    return Evaluation(signal, beta, h, atoms, levels, resolution).gap
