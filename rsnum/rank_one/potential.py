"""`rsnum.potential` and `rsnum.fixed_points`."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from rsnum.arrays import LARGEST, Floats, Values, non_negative, shaped
from rsnum.priors.prior import Prior, PriorLike, as_prior
from rsnum.priors.standard import Standard
from rsnum.rank_one.branches import Branches
from rsnum.scalar.channel import overlap
from rsnum.scalar.table import Table


@dataclass(frozen=True)
class FixedPoint:
    """A solution of q = G(λq). It is stable if state evolution nearby converges to it."""

    q: float
    potential: float
    stable: bool


def potential(prior: PriorLike, lam: ArrayLike, q: ArrayLike) -> Values:
    """𝓕(λ, q) = ψ(λq) − λq²/4, with `lam` and `q` broadcast against each other.

    >>> round(potential("rademacher", 1, 1), 12)
    -0.086830820347
    """
    prior = as_prior(prior)
    if prior.is_vector:
        from rsnum.rank_k.channel import potential as of_vector

        return of_vector(prior, checked_lam(prior, lam), q)
    lam, q = checked_lam(prior, lam), non_negative("q", q)
    try:
        lam, q = np.broadcast_arrays(lam, q)
    except ValueError:
        raise ValueError(f"lam has shape {lam.shape} but q has shape {q.shape}") from None
    with np.errstate(over="ignore"):
        if (lam * q * np.maximum(q, max(prior.second_moment, 1)) > LARGEST).any():
            raise ValueError(f"lam·q and lam·q² must be at most {LARGEST:g}")
    return shaped(potential_values(prior.standard, lam.ravel(), q.ravel())[0], lam.shape)


def fixed_points(prior: PriorLike, lam: float) -> tuple[FixedPoint, ...]:
    """Every stationary point of the potential at one λ, in ascending order of q.

    >>> [(round(p.q, 4), p.stable) for p in fixed_points("sparse_rademacher(0.05)", 0.8)]
    [(0.0, True), (0.1774, False), (0.6945, True)]
    """
    prior = as_prior(prior)
    prior.require_scalar("fixed_points")
    standard, checked = prior.standard, checked_lam(prior, lam)
    if checked.ndim:
        raise ValueError(f"lam must be a single number, got an array of shape {checked.shape}")
    q, stable = np.array([standard.mean_squared]), [True]
    if standard.variance:
        curve, level = Branches.of(standard).curve, levels(standard, checked.ravel())
        ends = np.concatenate([[-np.inf], curve.turning_levels, [np.inf]])
        # A turning point counts once, with the stable branch that ends there.
        present = (ends[:-1] <= level) & (level <= ends[1:])
        present[1::2] = (ends[2::2] < level) & (level < ends[1:-1:2])
        stretch = np.flatnonzero(present)
        gamma = curve.strengths(stretch, level.repeat(len(stretch)))
        if standard.floor and ((gamma > 0) & (gamma <= standard.floor)).any():
            raise standard.out_of_reach()
        q, stable = overlap(standard, gamma, curve.table.gain(gamma)), (stretch % 2 == 0).tolist()
        if prior.is_centred and level > (-np.inf if standard.always_unstable else 0):
            q, stable = np.append(0, q), [False, *stable]
        elif curve.leaves_zero_at_once and level == 0:
            stable[0] = False
    values = potential_values(standard, checked.repeat(len(q)), q)[0]
    return tuple(map(FixedPoint, q.tolist(), values.tolist(), stable))


def checked_lam(prior: Prior, lam: ArrayLike) -> Floats:
    power = np.trace(prior.second_moment) if prior.is_vector else prior.second_moment
    return non_negative("lam", lam, max(power, power**2))


def levels(prior: Standard, lam: Floats) -> Floats:
    """log λ in standard form."""
    with np.errstate(divide="ignore"):
        return np.log(lam / prior.lambda_unit)


def potential_values(prior: Standard, lam: Floats, q: Floats) -> tuple[Floats, Floats]:
    """𝓕(λ, q) and i(λq)."""
    gamma = lam * q
    if not prior.variance:
        return gamma * (prior.mean_squared / 2 - q / 4), np.zeros_like(gamma)
    prior.require(gamma * prior.variance)
    information, rate, surplus = Table.of(prior).integrals(gamma * prior.variance)
    # Next to a threshold ψ and λq²/4 nearly cancel, so their ratio is taken as a difference from 1.
    excess = (lam - prior.lambda_unit) / prior.lambda_unit
    centred = np.where(
        (np.abs(surplus) < 0.5) & (excess < 1),
        q / 4 * ((np.minimum(excess, 1) - surplus) / np.maximum(1 + surplus, 0.5)),
        prior.variance * rate - q / 4,
    )
    return gamma * (prior.mean_squared / 2 + centred) + 0.0, information
